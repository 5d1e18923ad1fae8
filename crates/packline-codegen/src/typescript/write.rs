//! The functions that encode. Each checks its value, since JavaScript callers have no types.

use super::context::Context;
use super::fields::{When, is_inherited, step, versions_written};
use super::syntax::{self, block, bound, guarded, property};
use super::types::{is_plain, is_primitive, spell, spell_record};
use crate::code::{Code, literal};
use crate::model::{Slot, is_required};
use packline_reflect::__plan::{
    Class, Column, Enum, Field, FieldColumns, Id, Integer, Keys, Kind, Record, Style, Versioned,
};

/// Prints the function that writes `id`, and those that only it calls.
pub fn function(context: &Context<'_>, code: &mut Code, id: Id) {
    let (name, spelled) = (context.writer(id), spell(context, id));
    match &context.model[id].kind {
        Kind::Record(record) if context.model.pointee(id).is_none() => {
            fields(context, code, (&name, &spelled), record, None);
        }
        Kind::Enum(choice) => variants(context, code, id, choice),
        _ => syntax::function(code, signature(&name, &spelled), |code| body(context, code, id)),
    }
}

fn signature(name: &str, spelled: &str) -> String {
    format!("{name}(w: Cursor, v: {spelled}): void")
}

fn body(context: &Context<'_>, code: &mut Code, id: Id) {
    let model = context.model;
    let listed = |key, class| match is_primitive(context, key) {
        true => format!("listed(v, \"{class}\")"),
        false => "v".into(),
    };
    match model[id].kind {
        Kind::Integer(Integer { bits, signed, fixed, nonzero }) => {
            let value = if nonzero { "nonzero(0, v)" } else { "v" };
            code.line(match (fixed, bits) {
                (true, ..=32) => format!("writeFixed(w, {value}, {bits}, {signed});"),
                (true, _) => format!("writeFixedBig(w, {value}, {bits}, {signed});"),
                (false, _) => format!("write{}{bits}(w, {value});", if signed { 'I' } else { 'U' }),
            });
        }
        Kind::Text { max } => code.line(format!("writeText(w, v{});", bound(max))),
        Kind::List { element, max, keys: None } if model[element].is_byte() => {
            code.line(format!("writeBytes(w, v{});", bound(max)));
        }
        Kind::Array { element, len } if model[element].is_byte() => {
            code.line(format!("writeByteArray(w, v, {len});"));
        }
        Kind::List { element, max, keys: None } => {
            code.line(format!("const count = writeCount(w, v{});", bound(max)));
            elements(context, code, element);
            code.line("w.depth++;");
        }
        Kind::Array { element, len } => {
            code.line(format!("const count = {len};\ncheckArray(v, count);"));
            elements(context, code, element);
        }
        Kind::List { element, keys: Some(keys), .. } => {
            let list = if keys == Keys::Repeated { "v".into() } else { listed(element, "Set") };
            code.line(format!(
                "writeKeys(w, {list}, {}, {});",
                rule(keys),
                context.writer(element)
            ));
        }
        Kind::Map { key, value, keys, .. } => {
            let writers = [key, value].map(|part| context.writer(part)).join(", ");
            code.line(format!(
                "writeEntries(w, {}, {}, {writers});",
                listed(key, "Map"),
                rule(keys)
            ));
        }
        Kind::Batch(row) => {
            code.indented(format!("writeBatch(w, v, {}, [", context.writer(row)), |code| {
                for each in &model.plan.columns(row) {
                    code.line(format!("{},", column(context, each)));
                }
            });
            code.line("]);");
        }
        Kind::Option(inner) => {
            code.line("writeByte(w, v === null ? 0 : 1);\nif (v === null) return;");
            code.line(match model[inner].is_nullable {
                true => format!("checkObject(v);\n{}(w, v.some);", context.writer(inner)),
                false => format!("{}(w, v);", context.writer(inner)),
            });
        }
        Kind::Result([ok, err]) => {
            code.line(
                "if (v?.kind !== \"Ok\" && v?.kind !== \"Err\") throw unknownKind(v, \"Result\");",
            );
            code.line("writeByte(w, v.kind === \"Ok\" ? 0 : 1);");
            guarded(code, "within(error, \".\" + v.kind)", |code| {
                code.line(format!("if (v.kind === \"Ok\") {}(w, v.value);", context.writer(ok)));
                code.line(format!("else {}(w, v.value);", context.writer(err)));
            });
        }
        Kind::Versioned(ref it) => versioned(context, code, it),
        _ => {
            let target = model.pointee(id).expect("every other type is written elsewhere");
            code.line(format!("descend(w);\n{}(w, v);\nw.depth++;", context.writer(target)));
        }
    }
}

fn rule(keys: Keys) -> String {
    literal(&format!("{keys:?}").to_lowercase())
}

fn elements(context: &Context<'_>, code: &mut Code, element: Id) {
    if !context.model[element].has_bytes {
        code.line("countEmpty(w, count);");
    }
    code.line("let i = 0;");
    guarded(code, "within(error, i)", |code| {
        code.line(format!("for (; i < count; i++) {}(w, v[i]!);", context.writer(element)));
    });
}

/// An expression that makes the column.
fn column(context: &Context<'_>, column: &Column) -> String {
    let group = |columns: &[Column]| {
        let each: Vec<_> = columns.iter().map(|it| self::column(context, it)).collect();
        format!("[{}]", each.join(", "))
    };
    match column {
        Column::Number(number) => {
            let packing = match number.class {
                Class::Byte => "byte",
                Class::Bool | Class::Unsigned => "unsigned",
                Class::Signed => "signed",
                Class::Float => "float",
                Class::Fixed => "raw",
            };
            format!("numberColumn({:#04x}, {})", number.kind(), literal(packing))
        }
        Column::Text => "textColumn()".into(),
        Column::Rows(id) => format!("rowsColumn({})", context.reader(*id)),
        Column::WideVarint => "rowsColumn(readU128)".into(),
        Column::Sequence(elements) => format!("sequenceColumn({})", group(elements)),
        Column::Array(len, elements) => format!("arrayColumn({len}, {})", group(elements)),
        Column::Versioned { version, keeps_unknown: false, slots } => {
            let fields = group(&Vec::from_iter(FieldColumns::at(slots, *version).cloned()));
            format!("versionedColumn({version}, {fields})")
        }
        // A kept row has a newer version, which may have announced slots or lack removed ones.
        Column::Versioned { version: own, keeps_unknown: true, slots } => {
            let (mut parts, mut parameter) = (Vec::new(), "");
            for FieldColumns { since, removed, columns } in slots {
                let from = (since > own).then(|| format!("version >= {since}"));
                let until = removed.map(|removed| format!("version < {removed}"));
                let test = Vec::from_iter(from.into_iter().chain(until)).join(" && ");
                if test.is_empty() {
                    parts.extend(columns.iter().map(|it| self::column(context, it)));
                } else if removed.is_none_or(|removed| removed > *own) {
                    parts.push(format!("...({test} ? {} : [])", group(columns)));
                    parameter = "version";
                }
            }
            format!("versionsColumn({own}, ({parameter}) => [{}])", parts.join(", "))
        }
        Column::Enum { is_open, keeps_unknown, variants } => {
            let listed = variants.iter().filter(|(_, fields)| *keeps_unknown || !fields.is_empty());
            let each = Vec::from_iter(listed.map(|(tag, it)| format!("[{tag}, {}]", group(it))))
                .join(", ");
            match keeps_unknown {
                true => format!("keepingColumn([{each}])"),
                false => format!("enumColumn({is_open}, [{each}])"),
            }
        }
    }
}

/// Prints a function that writes `record`. `variant` is the step to it, and whether it has a body.
fn fields(
    context: &Context<'_>,
    code: &mut Code,
    (name, spelled): (&str, &str),
    record: &Record,
    variant: Option<(&str, bool)>,
) {
    let (prefix, has_body) = variant.unwrap_or_default();
    let check = match record.style {
        Style::Newtype => None,
        Style::Named => Some("checkObject(v);".into()),
        _ => Some(format!("checkArray(v, {});", record.fields.len())),
    };
    if record.fields.is_empty() {
        let signature = format!("{name}(_: Cursor, v: {spelled}): void");
        return syntax::function(code, signature, |code| code.line(check.unwrap_or_default()));
    }
    syntax::function(code, signature(name, spelled), |code| {
        with_steps(code, prefix, has_body, |code| {
            check.into_iter().for_each(|check| code.line(check));
            for (index, field) in record.fields.iter().enumerate() {
                let value = match record.style {
                    Style::Newtype => "v".into(),
                    Style::Named => field_of_value(field),
                    _ => format!("v[{index}]"),
                };
                code.line(format!("step = {};", step(prefix, field)));
                code.line(format!("{}(w, {value});", context.writer(field.node)));
            }
        });
    });
}

fn with_steps(code: &mut Code, first: &str, has_body: bool, body: impl FnOnce(&mut Code)) {
    if has_body {
        code.line("const start = beginCounted(w);");
    }
    code.line(format!("let step = {};", literal(first)));
    guarded(code, "within(error, step)", body);
    if has_body {
        code.line("endCounted(w, start);");
    }
}

fn field_of_value(field: &Field) -> String {
    match is_inherited(&field.name) {
        true => format!("getOwn(v, {})!", literal(&field.name)),
        false => property("v", &field.name),
    }
}

fn versioned(context: &Context<'_>, code: &mut Code, versioned: &Versioned) {
    let when = |field, slot| When::of(field, slot, versions_written(versioned));
    let is_conditional = |field| {
        [Slot::Value, Slot::Retired].iter().any(|&it| matches!(when(field, it), When::If(_)))
    };
    let variable =
        if versioned.fields.iter().any(is_conditional) { "const version = " } else { "" };
    code.line("checkObject(v);");
    code.line(match versioned.keeps_unknown {
        true => format!("{variable}writeVersion(w, v.$unknown, {});", versioned.version),
        false => format!("writeVarint(w, {});", versioned.version),
    });
    with_steps(code, "", true, |code| {
        for field in &versioned.fields {
            let default = || match &field.default {
                Some(bytes) => write_default(context, field.node, bytes),
                None => "noDefault(w)".into(),
            };
            let value = when(field, Slot::Value).guard(|| {
                let value = field_of_value(field);
                let write = format!("{}(w, {value})", context.writer(field.node));
                match is_required(versioned, field) {
                    true => write + ";",
                    false => format!("{value} === undefined ? {} : {write};", default()),
                }
            });
            let retired = when(field, Slot::Retired).guard(|| default() + ";");
            if value.is_some() || retired.is_some() {
                code.line(format!("step = {};", step("", field)));
            }
            value.into_iter().chain(retired).for_each(|statement| code.line(statement));
        }
        if versioned.keeps_unknown {
            code.line("if (v.$unknown) writeRaw(w, v.$unknown.bytes);");
        }
    });
}

/// A default that has parts is written as a value, so that the limits hold for it.
fn write_default(context: &Context<'_>, id: Id, bytes: &[u8]) -> String {
    let bytes = syntax::bytes(bytes);
    match context.model[id].kind {
        Kind::Integer(_) | Kind::Text { .. } => format!("writeRaw(w, {bytes})"),
        _ => format!("{}(w, {}(unlimited({bytes})))", context.writer(id), context.reader(id)),
    }
}

fn variants(context: &Context<'_>, code: &mut Code, id: Id, choice: &Enum) {
    let (name, spelled) = (context.writer(id), spell(context, id));
    let shown = literal(context.model[id].name.as_deref().unwrap_or_default());
    if choice.variants.is_empty() && !choice.keeps_unknown {
        let signature = format!("{name}(_: Cursor, v: {spelled}): void");
        return syntax::function(code, signature, |code| {
            code.line(format!("throw unknownKind(v, {shown});"))
        });
    }
    syntax::function(code, signature(&name, &spelled), |code| {
        block(code, if is_plain(choice) { "switch (v)" } else { "switch (v?.kind)" }, |code| {
            for variant in &choice.variants {
                let (tag, kind) = (variant.tag, literal(&variant.name));
                let action = match (variant.record.fields.is_empty(), choice.is_open) {
                    (true, false) => format!("return writeVarint(w, {tag});"),
                    (true, true) => format!("writeVarint(w, {tag}); return writeByte(w, 0);"),
                    (false, _) => {
                        format!("writeVarint(w, {tag}); return {name}${tag}(w, v.value);")
                    }
                };
                code.line(format!("case {kind}: {action}"));
            }
            if choice.keeps_unknown {
                let known: Vec<_> = choice.variants.iter().map(|variant| variant.tag).collect();
                code.line(format!(
                    "case \"$unknown\": return writeUnknownVariant(w, v, {known:?});"
                ));
            }
            code.line(format!("default: throw unknownKind(v, {shown});"));
        });
    });
    for variant in choice.variants.iter().filter(|variant| !variant.record.fields.is_empty()) {
        let (name, prefix) = (format!("{name}${}", variant.tag), format!(".{}", variant.name));
        let spelled = spell_record(context, &variant.record);
        fields(context, code, (&name, &spelled), &variant.record, Some((&prefix, choice.is_open)));
    }
}
