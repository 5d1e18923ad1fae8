//! The functions that encode. Each takes a `value` of any class, checks it, and appends to `out`.

use super::module::{Class, Job, Module};
use super::source::{bool_literal, bytes_literal, varint};
use super::values::{is_bytes, may_be_none, struct_code};
use crate::code::{Code, literal};
use crate::model::{Slot, is_required};
use packline_reflect::__plan::{Enum, Field, Id, Integer, Keys, Kind, Scalar, Versioned};

/// Prints the writer of `id`, or for an enum those of its variants.
pub fn function(module: &Module<'_>, code: &mut Code, id: Id) {
    let (node, head) = (&module.model[id], signature(&module.writer(id), "object"));
    match &node.kind {
        Kind::Enum(choice) => variants(module, code, id, choice),
        Kind::Versioned(it) => code.indented(head, |code| versioned(module, code, id, it)),
        Kind::Record(it) if node.name.is_some() => code.indented(head, |code| {
            check_class(code, module.class(id));
            record(module, code, module.class(id), &it.fields, "");
        }),
        Kind::Record(it) if module.model.pointee(id).is_none() => code.indented(head, |code| {
            code.line(format!("members = _as_tuple(value, {})", it.fields.len()));
            fields(code, &it.fields, |code, index, field| {
                code.line(format!("step = \"[{index}]\""));
                write(module, code, field.node, &format!("members[{index}]"));
            });
        }),
        _ => code.indented(head, |code| write(module, code, id, "value")),
    }
}

/// Prints the table that is the writer of `id`, if that is an enum.
pub fn enum_table(module: &Module<'_>, code: &mut Code, id: Id) {
    let Kind::Enum(choice) = &module.model[id].kind else { return };
    let (writer, name) = (module.writer(id), literal(&module.class(id).name));
    code.indented(format!("{writer}: _Writer = _enum_writer({name}, {{"), |code| {
        for variant in &choice.variants {
            let writer = match variant.record.fields.is_empty() {
                true => header(variant.tag, choice.is_open),
                false => module.variant_function("write", id, variant.tag),
            };
            code.line(format!("{}: {writer},", module.variant(id, variant.tag).name));
        }
        if choice.keeps_unknown {
            let tags: Vec<_> = choice.variants.iter().map(|it| it.tag.to_string()).collect();
            code.line(format!("UnknownVariant: _unknown_variant_writer([{}]),", tags.join(", ")));
        }
    });
    code.line("})");
}

fn signature(name: &str, annotation: &str) -> String {
    format!("\n\ndef {name}(out: bytearray, value: {annotation}, state: _State) -> None:")
}

/// A tag or a version, and if a body follows one byte for its length.
fn header(number: u32, has_body: bool) -> String {
    bytes_literal(&[varint(number), vec![0; has_body.into()]].concat())
}

fn check_class(code: &mut Code, Class { name, .. }: &Class) {
    code.line(format!("if not isinstance(value, {name}):"));
    code.line(format!("    raise _expected({}, value)", literal(name)));
}

/// Has `each` print the writing of a field, inside the handler for them all.
fn fields(code: &mut Code, fields: &[Field], each: impl Fn(&mut Code, usize, &Field)) {
    if !fields.is_empty() {
        code.line("item: typing.Any");
        code.indented("try:", |code| {
            fields.iter().enumerate().for_each(|(index, field)| each(code, index, field));
        });
        code.line("except _WRITE_FAULTS as error:\n    raise _locate_value(error, step) from None");
    }
}

/// `path` leads from the value to its fields.
fn record(module: &Module<'_>, code: &mut Code, class: &Class, record: &[Field], path: &str) {
    fields(code, record, |code, index, field| {
        code.line(format!("step = {}", literal(&format!("{path}.{}", field.name))));
        write(module, code, field.node, &format!("value.{}", class.fields[index]));
    });
}

fn variants(module: &Module<'_>, code: &mut Code, id: Id, choice: &Enum) {
    for variant in choice.variants.iter().filter(|it| !it.record.fields.is_empty()) {
        let class = module.variant(id, variant.tag);
        let head = signature(&module.variant_function("write", id, variant.tag), &class.name);
        code.indented(head, |code| {
            code.line(format!("out += {}", header(variant.tag, choice.is_open)));
            if choice.is_open {
                code.line("first = len(out)");
            }
            record(module, code, class, &variant.record.fields, &format!(".{}", variant.name));
            if choice.is_open {
                code.line("_close_body(out, first)");
            }
        });
    }
}

fn versioned(module: &Module<'_>, code: &mut Code, id: Id, owner: &Versioned) {
    let (class, own) = (module.class(id), owner.version);
    check_class(code, class);
    match class.fields.get(owner.fields.len()) {
        Some(kept) => {
            code.line(format!("version, tail = _kept_tail(value.{kept}, {own})"));
            code.line("_put_varint(out, version)\nout.append(0)");
        }
        None => code.line(format!("out += {}", header(own, true))),
    }
    code.line("first = len(out)");
    fields(code, &owner.fields, |code, index, field| {
        code.line(format!("step = {}", literal(&format!(".{}", field.name))));
        let value = format!("value.{}", class.fields[index]);
        let print = |code: &mut Code, slot| self::slot(module, code, owner, field, slot, &value);
        // No slot changes after the next version.
        let (now, later) = (Slot::of(field, own), Slot::of(field, own.saturating_add(1)));
        if now == later || !owner.keeps_unknown {
            return print(code, now);
        }
        for (test, slot) in [("==", now), (">", later)] {
            if slot != Slot::Absent {
                code.indented(format!("if version {test} {own}:"), |code| print(code, slot));
            }
        }
    });
    if owner.keeps_unknown {
        code.line("out += tail");
    }
    code.line("_close_body(out, first)");
}

fn slot(
    module: &Module<'_>,
    code: &mut Code,
    owner: &Versioned,
    field: &Field,
    slot: Slot,
    value: &str,
) {
    let default = match &field.default {
        Some(bytes) => format!("out += {}", bytes_literal(bytes)),
        None => "raise _no_default(None)".into(),
    };
    match slot {
        Slot::Absent => {}
        Slot::Retired => code.line(default),
        Slot::Value if is_required(owner, field) => write(module, code, field.node, value),
        Slot::Value => {
            code.line(format!("if {value} is None:\n    {default}"));
            code.indented("else:", |code| present(module, code, field.node, value));
        }
    }
}

/// Writes the `id` in an option that is present.
fn present(module: &Module<'_>, code: &mut Code, id: Id, value: &str) {
    match may_be_none(module.model, id) {
        true => code.line(format!("{}(out, _unwrap({value}), state)", module.writer(id))),
        false => write(module, code, id, value),
    }
}

/// Writes the expression `value` as an `id`.
fn write(module: &Module<'_>, code: &mut Code, id: Id, value: &str) {
    // A variable for the value, where it is used more than once.
    let named = |code: &mut Code| match value {
        "value" | "item" => value,
        _ => {
            code.line(format!("item = {value}"));
            "item"
        }
    };
    if let Some(target) = module.model.pointee(id) {
        code.line("state.enter(0, None)");
        write(module, code, target, value);
        return code.line("state.levels += 1");
    }
    match module.model[id].kind {
        Kind::Integer(Integer { bits, signed: false, fixed, nonzero: false })
            if bits == 8 || !fixed =>
        {
            let (value, end) = (named(code), if bits == 8 { 256 } else { 128 });
            code.line(format!("if type({value}) is int and 0 <= {value} < {end}:"));
            code.line(format!("    out.append({value})\nelse:\n    {}", call(module, id, value)));
        }
        Kind::Scalar(Scalar::Bool) => {
            let value = named(code);
            code.line(format!("if type({value}) is not bool:"));
            code.line(format!("    raise _expected(\"a bool\", {value})\nout.append({value})"));
        }
        Kind::Option(inner) => {
            let value = named(code);
            code.line(format!("if {value} is None:\n    out.append(0)"));
            code.indented("else:", |code| {
                code.line("out.append(1)");
                present(module, code, inner, value);
            });
        }
        _ => code.line(call(module, id, value)),
    }
}

fn call(module: &Module<'_>, id: Id, value: &str) -> String {
    let (model, writer) = (module.model, |id| module.writer(id));
    let is_hashed = module.hashing.is_hashed(&model[id].kind);
    let bound = |max: Option<u64>| max.map(|max| format!(", {max}")).unwrap_or_default();
    let entries = |source: &str, key: Id, write_value: &str, keys: Keys| {
        let order = match keys {
            Keys::Sorted => "sorted",
            Keys::Ordered => "own",
            Keys::Repeated => "repeats",
        };
        let writers = format!("{}, {write_value}", writer(key));
        format!("_write_entries(out, {source}({value}), state, {writers}, \"{order}\")")
    };
    match model[id].kind {
        Kind::Integer(Integer { bits, signed, fixed, nonzero }) => {
            let (sign, fixed) = (bool_literal(signed), fixed || bits == 8);
            match (nonzero, fixed, signed) {
                (true, ..) => {
                    format!("_write_nonzero(out, {value}, {bits}, {sign}, {})", bool_literal(fixed))
                }
                (_, true, _) => format!("_write_fixed(out, {value}, {bits}, {sign})"),
                (.., true) => format!("_write_signed(out, {value}, {bits})"),
                (.., false) => format!("_write_varint(out, {value}, {bits})"),
            }
        }
        Kind::Scalar(scalar @ (Scalar::Json | Scalar::CString)) => {
            format!("_write_{}(out, {value}, state)", scalar.name())
        }
        Kind::Scalar(scalar) => format!("_write_{}(out, {value})", scalar.name()),
        Kind::Text { max } => format!("_write_string(out, {value}{})", bound(max)),
        Kind::Array { len, .. } if is_bytes(model, id) => {
            format!("_write_byte_array(out, {value}, {len})")
        }
        Kind::Array { element, len } => {
            let code = struct_code(model, element);
            format!("_write_array(out, {value}, state, {}, {len}{code})", writer(element))
        }
        Kind::List { max, .. } if is_bytes(model, id) => {
            format!("_write_bytes(out, {value}, state{})", bound(max))
        }
        Kind::List { element, max, keys: None } => {
            let code = struct_code(model, element);
            format!("_write_list(out, {value}, state, {}{}{code})", writer(element), bound(max))
        }
        Kind::List { element, keys: Some(keys), .. } => {
            let source = if is_hashed { "_entries_of_set" } else { "_entries_of_list" };
            entries(source, element, "None", keys)
        }
        Kind::Map { key, value, keys, .. } => {
            let source = if is_hashed { "_entries_of_dict" } else { "_entries_of_pairs" };
            entries(source, key, &writer(value), keys)
        }
        Kind::Batch(row) => {
            let columns = module.function(Job::Columns, row);
            format!("_write_batch(out, {value}, state, {}, {columns}())", writer(row))
        }
        Kind::Result([ok, err]) => {
            format!("_write_result(out, {value}, state, {}, {})", writer(ok), writer(err))
        }
        _ => format!("{}(out, {value}, state)", writer(id)),
    }
}
