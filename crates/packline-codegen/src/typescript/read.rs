//! The functions that decode.
//!
//! Each keeps the step of a path that it is at in a local variable, which only its `catch` reads.

use super::context::Context;
use super::fields::{When, is_inherited, step, versions_read};
use super::syntax::{self, block, bound, guarded, property};
use super::types::{is_plain, is_primitive, spell, spell_record};
use crate::code::{Code, literal};
use crate::model::{Slot, is_required, oldest_version};
use packline_reflect::__plan::{Enum, Field, Id, Integer, Keys, Kind, Record, Style, Versioned};

/// Prints the function that reads `id`, and those that only it calls.
pub fn function(context: &Context<'_>, code: &mut Code, id: Id) {
    let (model, name, spelled) = (context.model, context.reader(id), spell(context, id));
    let signature = format!("{name}(r: Cursor): {spelled}");
    if let Some(expression) = expression(context, id) {
        return syntax::function(code, signature, |code| {
            code.line(format!("return {expression};"))
        });
    }
    match &model[id].kind {
        Kind::Record(record) if model.pointee(id).is_none() => {
            return fields(context, code, (&name, &spelled), record, None);
        }
        Kind::Enum(choice) => return variants(context, code, id, choice),
        _ => {}
    }
    syntax::function(code, signature, |code| match model[id].kind {
        Kind::List { element, max, .. } => {
            code.line(format!(
                "const count = readCount(r, {}{});",
                model.memory(element),
                bound(max)
            ));
            elements(context, code, element);
            code.line("r.depth++;\nreturn list;");
        }
        Kind::Array { element, len } => {
            code.line(format!("const count = {len};"));
            code.line(format!("charge(r, count * {}, r.at);", model.memory(element)));
            elements(context, code, element);
            code.line("return list;");
        }
        Kind::Result([ok, err]) => {
            code.line("const isErr = readBool(r, \"Result tag\");");
            guarded(code, "within(error, isErr ? \".Err\" : \".Ok\")", |code| {
                code.line(format!(
                    "if (isErr) return {{ kind: \"Err\", value: {}(r) }};",
                    context.reader(err)
                ));
                code.line(format!("return {{ kind: \"Ok\", value: {}(r) }};", context.reader(ok)));
            });
        }
        Kind::Versioned(ref it) => versioned(context, code, it, &spelled),
        _ => {
            let target = model.pointee(id).expect("every other type is read above");
            code.line(format!("descend(r, r.at);\ncharge(r, {}, r.at);", model.memory(target)));
            code.line(format!("const value = {}(r);", context.reader(target)));
            code.line("r.depth++;\nreturn value;");
        }
    });
}

/// What reads `id`, if one expression does.
fn expression(context: &Context<'_>, id: Id) -> Option<String> {
    let model = context.model;
    Some(match model[id].kind {
        Kind::Integer(Integer { bits, signed, fixed, nonzero }) => {
            let read = match (fixed, bits) {
                (true, ..=32) => format!("readFixed(r, {bits}, {signed})"),
                (true, _) => format!("readFixedBig(r, {bits}, {signed})"),
                (false, _) => format!("read{}{bits}(r)", if signed { 'I' } else { 'U' }),
            };
            if nonzero { format!("nonzero(r.at, {read})") } else { read }
        }
        Kind::Text { max } => format!("readText(r{})", bound(max)),
        Kind::List { element, max, keys: None } if model[element].is_byte() => {
            format!("readBytes(r{})", bound(max))
        }
        Kind::Array { element, len } if model[element].is_byte() => {
            format!("readByteArray(r, {len})")
        }
        Kind::List { element, keys: Some(keys), .. } => {
            let list =
                format!("readList(r, {}, {})", model.memory(element), context.reader(element));
            match keys {
                Keys::Repeated => list,
                _ if is_primitive(context, element) => format!("new Set({list})"),
                _ => format!("distinct({list}, {})", context.writer(element)),
            }
        }
        Kind::Map { key, value, .. } => {
            let memory = model.memory(key) + model.memory(value);
            let readers = [key, value].map(|part| context.reader(part)).join(", ");
            if is_primitive(context, key) {
                return Some(format!("readMap(r, {memory}, {readers})"));
            }
            let entries = format!("readEntries(r, {memory}, {readers})");
            format!("distinct({entries}, (w, [key]) => {}(w, key))", context.writer(key))
        }
        Kind::Batch(row) => format!("readBatch(r, {}, {})", model.memory(row), context.reader(row)),
        Kind::Option(inner) => {
            let read = format!("{}(r)", context.reader(inner));
            let some = if model[inner].is_nullable { format!("{{ some: {read} }}") } else { read };
            format!("readBool(r, \"Option tag\") ? {some} : null")
        }
        _ => return None,
    })
}

/// Reads `count` elements into `list`. Each type has its own loop, so that the call is inlined.
fn elements(context: &Context<'_>, code: &mut Code, element: Id) {
    if !context.model[element].has_bytes {
        code.line("countEmpty(r, count);");
    }
    code.line(format!("const list = new Array<{}>(firstRoom(count));", spell(context, element)));
    code.line("let i = 0;");
    guarded(code, "within(error, i)", |code| {
        code.line(format!("for (; i < count; i++) list[i] = {}(r);", context.reader(element)));
    });
}

/// Prints a function that reads `record`. `variant` is the step to it, and whether it has a body.
fn fields(
    context: &Context<'_>,
    code: &mut Code,
    (name, spelled): (&str, &str),
    record: &Record,
    variant: Option<(&str, bool)>,
) {
    let (prefix, has_body) = variant.unwrap_or_default();
    let members = record.fields.iter().enumerate();
    let value = match record.style {
        Style::Newtype => "f0".into(),
        Style::Named => object(context, members),
        _ => format!(
            "[{}]",
            Vec::from_iter(members.map(|(index, _)| format!("f{index}"))).join(", ")
        ),
    };
    if record.fields.is_empty() {
        return syntax::function(code, format!("{name}(_: Cursor): {spelled}"), |code| {
            code.line(format!("return {value};"))
        });
    }
    syntax::function(code, format!("{name}(r: Cursor): {spelled}"), |code| {
        with_steps(code, has_body, |code| {
            for (index, field) in record.fields.iter().enumerate() {
                begin_field(code, &step(prefix, field), has_body);
                code.line(format!("const f{index} = {}(r);", context.reader(field.node)));
            }
            if has_body {
                code.line(format!("step = {};\ncloseBody(r, outerEnd);", literal(prefix)));
            }
            code.line(format!("return {value};"));
        });
    });
}

fn with_steps(code: &mut Code, has_body: bool, body: impl FnOnce(&mut Code)) {
    if has_body {
        code.line("const outerEnd = openBody(r);\nlet start = r.at;");
    }
    code.line("let step = \"\";");
    let rethrown = if has_body { "withinBody(error, step, start)" } else { "within(error, step)" };
    guarded(code, rethrown, body);
}

fn begin_field(code: &mut Code, step: &str, has_body: bool) {
    code.line(format!("step = {step};{}", if has_body { " start = r.at;" } else { "" }));
}

/// An object whose fields are in the variables `f0`, `f1` and so on.
fn object<'f>(context: &Context<'_>, fields: impl Iterator<Item = (usize, &'f Field)>) -> String {
    let member = |(index, field): (_, &Field)| match &*field.name {
        // Without the brackets it would set the prototype.
        "__proto__" => format!("[\"__proto__\"]: f{index}"),
        name => format!("{}: f{index}", context.key(name)),
    };
    let members: Vec<_> = fields.map(member).collect();
    if members.is_empty() { "{}".into() } else { format!("{{ {} }}", members.join(", ")) }
}

fn versioned(context: &Context<'_>, code: &mut Code, versioned: &Versioned, spelled: &str) {
    let (own, oldest) = (versioned.version, oldest_version(versioned));
    let upgrade = if versioned.has_upgrade == Some(true) { ", true" } else { "" };
    code.line(format!("const version = readVersion(r, {oldest}{upgrade});"));
    with_steps(code, true, |code| {
        let mut optional = Vec::new();
        for (index, field) in versioned.fields.iter().enumerate() {
            if slot(context, code, versioned, index) && !is_required(versioned, field) {
                optional.push((format!("f{index}"), &*field.name));
            }
        }
        code.line("step = \"\";");
        let required =
            versioned.fields.iter().enumerate().filter(|it| is_required(versioned, it.1));
        let required = object(context, required);
        // To tsc, an object that lacks its own `toString` has one of another type.
        code.line(match optional.iter().any(|(_, name)| is_inherited(name)) {
            true => format!("const value = {required} as unknown as {spelled};"),
            false => format!("const value: {spelled} = {required};"),
        });
        for (variable, name) in optional {
            let set = match is_inherited(name) {
                true => format!("setOwn(value, {}, {variable})", literal(name)),
                false => format!("{} = {variable}", property("value", name)),
            };
            code.line(format!("if ({variable} !== undefined) {set};"));
        }
        code.line(match versioned.keeps_unknown {
            true => format!("if (version > {own}) value.$unknown = readTail(r, version, {own});"),
            false => format!("if (version > {own}) r.at = r.end;"),
        });
        code.line("closeBody(r, outerEnd);\nreturn value;");
    });
}

/// Reads the field at `index`, and says whether that gives it a variable.
fn slot(context: &Context<'_>, code: &mut Code, versioned: &Versioned, index: usize) -> bool {
    let field = &versioned.fields[index];
    let [value, retired] =
        [Slot::Value, Slot::Retired].map(|slot| When::of(field, slot, versions_read(versioned)));
    if (&value, &retired) == (&When::Never, &When::Never) {
        return false;
    }
    let reader = context.reader(field.node);
    begin_field(code, &step("", field), true);
    if let Some(skip) = retired.guard(|| format!("{reader}(r);")) {
        code.line(skip);
    }
    let otherwise = match &field.default {
        _ if !is_required(versioned, field) => "undefined".into(),
        Some(bytes) => format!("readDefault(r, {}, {reader})", syntax::bytes(bytes)),
        None => "noDefault(r)".into(),
    };
    match value {
        When::Never => return false,
        When::Always => code.line(format!("const f{index} = {reader}(r);")),
        When::If(it) => code.line(format!("const f{index} = {it} ? {reader}(r) : {otherwise};")),
    }
    true
}

fn variants(context: &Context<'_>, code: &mut Code, id: Id, choice: &Enum) {
    let name = context.reader(id);
    syntax::function(code, format!("{name}(r: Cursor): {}", spell(context, id)), |code| {
        if !choice.keeps_unknown {
            code.line("const start = r.at;");
        }
        code.line("const tag = readU32(r);");
        block(code, "switch (tag)", |code| {
            for variant in &choice.variants {
                let (tag, kind) = (variant.tag, literal(&variant.name));
                let action = match (variant.record.fields.is_empty(), choice.is_open) {
                    _ if is_plain(choice) => format!("return {kind};"),
                    (true, false) => format!("return {{ kind: {kind} }};"),
                    (true, true) => {
                        let step = literal(&format!(".{}", variant.name));
                        format!("closeBody(r, openBody(r), {step}); return {{ kind: {kind} }};")
                    }
                    (false, _) => format!("return {{ kind: {kind}, value: {name}${tag}(r) }};"),
                };
                code.line(format!("case {tag}: {action}"));
            }
            let shown = literal(context.model[id].name.as_deref().unwrap_or_default());
            code.line(match choice.keeps_unknown {
                true => "default: return readUnknownVariant(r, tag);".into(),
                false => format!("default: throw unknownTag(tag, {shown}, start);"),
            });
        });
    });
    for variant in choice.variants.iter().filter(|variant| !variant.record.fields.is_empty()) {
        let (name, prefix) = (format!("{name}${}", variant.tag), format!(".{}", variant.name));
        let spelled = spell_record(context, &variant.record);
        fields(context, code, (&name, &spelled), &variant.record, Some((&prefix, choice.is_open)));
    }
}
