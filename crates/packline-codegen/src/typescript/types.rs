//! The TypeScript type of each type of a schema.

use super::context::Context;
use super::fields::{When, versions_read};
use super::syntax::block;
use crate::code::{Code, literal};
use crate::model::{Slot, is_required};
use packline_reflect::__plan::{Enum, Id, Keys, Kind, Record, Scalar, Style, Variant};

/// Prints the declaration of a struct or an enum, after `export`.
pub fn declare(context: &Context<'_>, code: &mut Code, id: Id, export: &str) {
    let name = context.type_name(id);
    let interface = format!("{export}interface {name}");
    match &context.model[id].kind {
        Kind::Record(Record { style: Style::Named, fields }) if !fields.is_empty() => {
            block(code, interface, |code| {
                for field in fields {
                    code.line(format!(
                        "{}: {};",
                        context.key(&field.name),
                        spell(context, field.node)
                    ));
                }
            });
        }
        Kind::Versioned(versioned) => block(code, interface, |code| {
            for field in &versioned.fields {
                let (key, spelled) = (context.key(&field.name), spell(context, field.node));
                if is_required(versioned, field) {
                    code.line(format!("{key}: {spelled};"));
                } else if When::of(field, Slot::Value, versions_read(versioned)) != When::Never {
                    code.line(format!("/** Not in use at version {}. */", versioned.version));
                    code.line(format!("{key}?: {spelled};"));
                }
            }
            if versioned.keeps_unknown {
                code.line("$unknown?: UnknownTail;");
            }
        }),
        Kind::Enum(choice) => {
            let known = choice.variants.iter().map(|variant| match is_plain(choice) {
                true => literal(&variant.name),
                false => spell_variant(context, variant),
            });
            let unknown = choice.keeps_unknown.then(|| "UnknownVariant".into());
            let members: String = known.chain(unknown).map(|it| format!("\n  | {it}")).collect();
            let members = if members.is_empty() { " never" } else { &members };
            code.line(format!("{export}type {name} ={members};"));
        }
        _ => code.line(format!("{export}type {name} = {};", structure(context, id))),
    }
}

/// The type where it is used.
pub fn spell(context: &Context<'_>, id: Id) -> String {
    if context.model[id].name.is_some() { context.type_name(id) } else { structure(context, id) }
}

fn structure(context: &Context<'_>, id: Id) -> String {
    let (model, spell) = (context.model, |id| spell(context, id));
    let array = |element: Id| match spell(element) {
        union if union.contains(" | ") => format!("({union})[]"),
        other => other + "[]",
    };
    match model[id].kind {
        Kind::Integer(integer) => if integer.bits > 32 { "bigint" } else { "number" }.into(),
        Kind::Scalar(scalar) => spell_scalar(scalar).into(),
        Kind::Text { .. } => "string".into(),
        Kind::List { element, keys: None, .. } | Kind::Array { element, .. }
            if model[element].is_byte() =>
        {
            "Bytes".into()
        }
        Kind::List { element, keys: Some(Keys::Sorted | Keys::Ordered), .. }
            if is_primitive(context, element) =>
        {
            format!("Set<{}>", spell(element))
        }
        Kind::List { element, .. } | Kind::Array { element, .. } | Kind::Batch(element) => {
            array(element)
        }
        Kind::Map { key, value, .. } => match is_primitive(context, key) {
            true => format!("Map<{}, {}>", spell(key), spell(value)),
            false => format!("[{}, {}][]", spell(key), spell(value)),
        },
        Kind::Option(inner) if model[inner].is_nullable => {
            format!("{{ some: {} }} | null", spell(inner))
        }
        Kind::Option(inner) => format!("{} | null", spell(inner)),
        Kind::Result([ok, err]) => format!(
            "{{ kind: \"Ok\"; value: {} }} | {{ kind: \"Err\"; value: {} }}",
            spell(ok),
            spell(err)
        ),
        Kind::Record(ref record) => spell_record(context, record),
        Kind::Versioned(_) | Kind::Enum(_) | Kind::Opaque(_) => {
            unreachable!("these have names, or were refused")
        }
    }
}

fn spell_scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "boolean",
        Scalar::F32 | Scalar::F64 | Scalar::Date | Scalar::TimeOfDay => "number",
        Scalar::Char | Scalar::String | Scalar::Uuid | Scalar::Decimal => "string",
        Scalar::CString => "Bytes",
        Scalar::Duration | Scalar::SystemTime | Scalar::SignedDuration => "Seconds",
        Scalar::OffsetTime => "OffsetTime",
        Scalar::ZonedTime => "ZonedTime",
        Scalar::DateTime => "DateTime",
        Scalar::Json => "JsonValue",
    }
}

pub fn spell_record(context: &Context<'_>, record: &Record) -> String {
    let members = record.fields.iter().map(|field| match record.style {
        Style::Named => format!("{}: {}", context.key(&field.name), spell(context, field.node)),
        _ => spell(context, field.node),
    });
    let members: Vec<_> = members.collect();
    match record.style {
        Style::Newtype => members.concat(),
        Style::Tuple | Style::Numbered => format!("[{}]", members.join(", ")),
        Style::Named if members.is_empty() => "Record<string, never>".into(),
        Style::Named => format!("{{ {} }}", members.join("; ")),
    }
}

fn spell_variant(context: &Context<'_>, Variant { name, record, .. }: &Variant) -> String {
    match record.fields.is_empty() {
        true => format!("{{ kind: {} }}", literal(name)),
        false => format!("{{ kind: {}; value: {} }}", literal(name), spell_record(context, record)),
    }
}

/// Whether its values are just the names of its variants. An open enum is expected to gain fields.
pub fn is_plain(choice: &Enum) -> bool {
    !choice.is_open && choice.variants.iter().all(|variant| variant.record.fields.is_empty())
}

/// Whether a `Map` tells its values apart as their bytes do, and quickly. It would join 0 and -0, and
/// would not join equal objects. V8 hashes only the low 64 bits of a `bigint`.
pub fn is_primitive(context: &Context<'_>, id: Id) -> bool {
    match &context.model[context.model.unwrapped(id)].kind {
        Kind::Integer(integer) => integer.bits <= 64,
        Kind::Text { .. } => true,
        Kind::Scalar(Scalar::F32 | Scalar::F64) => false,
        Kind::Scalar(scalar) => matches!(spell_scalar(*scalar), "boolean" | "number" | "string"),
        Kind::Enum(choice) => is_plain(choice),
        Kind::Option(inner) => !context.model[*inner].is_nullable && is_primitive(context, *inner),
        _ => false,
    }
}
