//! The functions that decode.
//!
//! Each takes `data`, the offset `at` and the limits' `state`, and gives a value and the offset
//! after it. `at` moves only when an item is whole, and `step` names the field at hand, so one
//! handler in each function can give any fault its offset and its path.

use super::classes::is_keyword_only;
use super::module::Module;
use super::source::{bool_literal, bytes_literal};
use super::values::{is_bytes, may_be_none, struct_code};
use crate::code::{Code, literal};
use crate::model::{Slot, is_required, oldest_version};
use packline_reflect::__plan::{Enum, Field, Id, Integer, Keys, Kind, Record, Scalar, Versioned};

/// Prints the reader of `id`, or for an enum those of its variants.
pub fn function(module: &Module<'_>, code: &mut Code, id: Id) {
    let (node, annotation) = (&module.model[id], module.annotation(id));
    let head = signature(&module.reader(id), &annotation);
    match &node.kind {
        Kind::Enum(choice) => variants(module, code, id, choice),
        Kind::Versioned(it) => code.indented(head, |code| versioned(module, code, id, it)),
        Kind::Record(it) if node.name.is_some() => code.indented(head, |code| {
            let values = record(module, code, it, &|_, field| format!(".{}", field.name), false);
            code.line(format!("return {annotation}({}), at", values.join(", ")));
        }),
        Kind::Record(it) if module.model.pointee(id).is_none() => code.indented(head, |code| {
            let values = record(module, code, it, &|index, _| format!("[{index}]"), false);
            let comma = if values.len() == 1 { "," } else { "" };
            code.line(format!("return ({}{comma}), at", values.join(", ")));
        }),
        _ => code.indented(head, |code| match call(module, id) {
            Some(call) => code.line(format!("return {call}")),
            None => {
                code.indented("try:", |code| statements(module, code, id, "value"));
                handler(code, "_locate(error, at, \"\")");
                code.line("return value, at");
            }
        }),
    }
}

/// Prints the table that is the reader of `id`, if that is an enum.
pub fn enum_table(module: &Module<'_>, code: &mut Code, id: Id) {
    let Kind::Enum(choice) = &module.model[id].kind else { return };
    let head =
        format!("\n{}: _Reader[{}] = _enum_reader(", module.reader(id), module.annotation(id));
    code.indented(head, |code| {
        code.line(format!("{},", literal(module.model[id].name.as_deref().unwrap_or_default())));
        for wants_constants in [true, false] {
            code.indented("{", |code| {
                for variant in &choice.variants {
                    let tag = variant.tag;
                    match (is_constant(choice, &variant.record), wants_constants) {
                        (true, true) => {
                            code.line(format!("{tag}: {}(),", module.variant(id, tag).name));
                        }
                        (false, false) => {
                            let reader = module.variant_function("read", id, tag);
                            code.line(format!("{tag}: {reader},"));
                        }
                        _ => {}
                    }
                }
            });
            code.line("},");
        }
        if choice.keeps_unknown {
            code.line("_read_unknown_variant,");
        }
    });
    code.line(")");
}

fn is_constant(choice: &Enum, variant: &Record) -> bool {
    variant.fields.is_empty() && !choice.is_open
}

fn signature(name: &str, annotation: &str) -> String {
    format!("\n\ndef {name}(data: bytes, at: int, state: _State) -> tuple[{annotation}, int]:")
}

fn handler(code: &mut Code, error: &str) {
    code.line(format!("except _READ_FAULTS as error:\n    raise {error} from None"));
}

fn variants(module: &Module<'_>, code: &mut Code, id: Id, choice: &Enum) {
    for variant in choice.variants.iter().filter(|it| !is_constant(choice, &it.record)) {
        let class = &module.variant(id, variant.tag).name;
        let head = signature(&module.variant_function("read", id, variant.tag), class);
        code.indented(head, |code| {
            if choice.is_open {
                code.line("at, end = _open_body(data, at)");
            }
            let step = |_, field: &Field| format!(".{}.{}", variant.name, field.name);
            let values = record(module, code, &variant.record, &step, choice.is_open);
            if choice.is_open {
                code.line("if at != end:\n    raise _leftover(at, end)");
            }
            code.line(format!("return {class}({}), at", values.join(", ")));
        });
    }
}

/// Reads the fields, and gives the variables that hold them.
fn record(
    module: &Module<'_>,
    code: &mut Code,
    record: &Record,
    step: &dyn Fn(usize, &Field) -> String,
    is_in_body: bool,
) -> Vec<String> {
    let values = variables(module, &record.fields);
    fields(code, &record.fields, is_in_body, |code, index, field| {
        begin_field(code, &step(index, field), is_in_body);
        slot(module, code, field, &values[index], is_in_body);
    });
    values
}

fn variables(module: &Module<'_>, fields: &[Field]) -> Vec<String> {
    (0..fields.len()).map(|index| module.private(format!("v{index}"))).collect()
}

/// Has `each` print the reading of a field, inside the handler for them all.
fn fields(
    code: &mut Code,
    fields: &[Field],
    is_in_body: bool,
    mut each: impl FnMut(&mut Code, usize, &Field),
) {
    if !fields.is_empty() {
        code.indented("try:", |code| {
            fields.iter().enumerate().for_each(|(index, field)| each(code, index, field));
        });
        match is_in_body {
            true => handler(code, "_locate_in_body(error, at, step, field, end)"),
            false => handler(code, "_locate(error, at, step)"),
        }
    }
}

fn begin_field(code: &mut Code, step: &str, is_in_body: bool) {
    match is_in_body {
        true => code.line(format!("step, field = {}, at", literal(step))),
        false => code.line(format!("step = {}", literal(step))),
    }
}

fn slot(module: &Module<'_>, code: &mut Code, field: &Field, value: &str, is_in_body: bool) {
    read(module, code, field.node, value);
    // Cutting the body out would copy it once for each level.
    if is_in_body {
        code.line("if at > end:\n    raise _truncated(at)");
    }
}

/// The versions for which some code runs.
enum Versions {
    None,
    All,
    /// Those that meet this condition.
    Some(String),
}

impl Versions {
    /// From `first` up to `end`, among those from `oldest` on.
    fn between(first: u32, end: Option<u32>, oldest: u32) -> Self {
        match end {
            Some(end) if end <= oldest => Self::None,
            Some(end) if first > oldest => Self::Some(format!("{first} <= version < {end}")),
            Some(end) => Self::Some(format!("version < {end}")),
            None if first > oldest => Self::Some(format!("version >= {first}")),
            None => Self::All,
        }
    }

    fn guard(&self, code: &mut Code, body: impl FnOnce(&mut Code)) {
        match self {
            Self::None => {}
            Self::All => body(code),
            Self::Some(condition) => code.indented(format!("if {condition}:"), body),
        }
    }
}

fn versioned(module: &Module<'_>, code: &mut Code, id: Id, owner: &Versioned) {
    let (class, own, oldest) = (module.class(id), owner.version, oldest_version(owner));
    code.line("start = at\nversion, at, end = _open_versioned(data, at)");
    if oldest > 1 {
        let name = literal(module.model[id].name.as_deref().unwrap_or_default());
        let has_upgrade = bool_literal(owner.has_upgrade == Some(true));
        code.line(format!("if version < {oldest}:"));
        code.line(format!("    raise _too_old({name}, version, {has_upgrade}, start)"));
    }
    let mut values = variables(module, &owner.fields);
    fields(code, &owner.fields, true, |code, index, field| {
        begin_field(code, &format!(".{}", field.name), true);
        let value = values[index].clone();
        Versions::between(field.since, field.removed, oldest)
            .guard(code, |code| slot(module, code, field, &value, true));
        let retired = field.retired.filter(|&it| Slot::of(field, it) == Slot::Retired);
        let with_value = Versions::between(field.since, retired.or(field.removed), oldest);
        if !is_required(owner, field) {
            let held = module.private(format!("{value}_held"));
            code.line(format!("{held}: {} = None", module.optional(field.node)));
            let present = present(module, field.node, &value);
            with_value.guard(code, |code| code.line(format!("{held} = {present}")));
            values[index] = held;
        } else if let Versions::Some(condition) = with_value {
            code.indented(format!("if not {condition}:"), |code| match &field.default {
                Some(bytes) => {
                    let (read, bytes) = (module.reader(field.node), bytes_literal(bytes));
                    code.line(format!("{value} = _read_default({read}, {bytes}, state, start)"));
                }
                None => code.line("raise _no_default(start)"),
            });
        }
    });
    code.line(format!("if at != end and version <= {own}:\n    raise _leftover(at, end)"));
    let (by_keyword, by_position): (Vec<_>, Vec<_>) =
        (0..values.len()).partition(|&index| is_keyword_only(owner, index));
    let mut arguments: Vec<_> = by_position.into_iter().map(|it| values[it].clone()).collect();
    if owner.keeps_unknown {
        code.line(format!(
            "tail = Unknown(version, data[at:end], {own}) if version > {own} else None"
        ));
        arguments.push("tail".into());
    }
    arguments
        .extend(by_keyword.into_iter().map(|it| format!("{}={}", class.fields[it], values[it])));
    code.line(format!("return {}({}), end", class.name, arguments.join(", ")));
}

/// `value`, of the type `id`, as an option that is present.
fn present(module: &Module<'_>, id: Id, value: &str) -> String {
    if may_be_none(module.model, id) { format!("Some({value})") } else { value.into() }
}

/// Reads one `id` into the variable `value`.
fn read(module: &Module<'_>, code: &mut Code, id: Id, value: &str) {
    match call(module, id) {
        Some(call) => code.line(format!("{value}, at = {call}")),
        None => statements(module, code, id, value),
    }
}

/// The call that reads `id`, unless that is done in line.
fn call(module: &Module<'_>, id: Id) -> Option<String> {
    let (model, reader) = (module.model, |id| module.reader(id));
    let is_hashed = module.hashing.is_hashed(&model[id].kind);
    let bound = |max: Option<u64>| max.map(|max| format!(", most={max}")).unwrap_or_default();
    // The last arguments of a collection whose elements have these parts.
    let cost = |parts: &[Id]| {
        let memory: u64 = parts.iter().map(|&part| model.memory(part)).sum();
        let is_empty = parts.iter().all(|&part| !model[part].has_bytes);
        format!("{memory}{}", if is_empty { ", empty=True" } else { "" })
    };
    let (function, rest) = match model[id].kind {
        Kind::Integer(Integer { bits, signed, fixed, nonzero: true }) => {
            let (signed, fixed) = (bool_literal(signed), bool_literal(fixed || bits == 8));
            return Some(format!("_read_nonzero(data, at, {bits}, {signed}, {fixed})"));
        }
        Kind::Integer(Integer { bits: bits @ 16.., signed, fixed: true, .. }) => {
            return Some(format!("_read_fixed(data, at, {bits}, {})", bool_literal(signed)));
        }
        Kind::Integer(_) | Kind::Scalar(Scalar::Bool | Scalar::F32 | Scalar::F64) => return None,
        Kind::Text { max: None } | Kind::Option(_) => return None,
        Kind::Record(_) if model.pointee(id).is_some() => return None,
        Kind::Text { max } => return Some(format!("_read_string(data, at{})", bound(max))),
        Kind::Scalar(scalar @ (Scalar::Json | Scalar::CString)) => {
            (format!("_read_{}", scalar.name()), String::new())
        }
        Kind::Scalar(scalar) => return Some(format!("_read_{}(data, at)", scalar.name())),
        Kind::Array { len, .. } if is_bytes(model, id) => {
            return Some(format!("_read_byte_array(data, at, {len})"));
        }
        Kind::Array { element, len } => {
            let rest = cost(&[element]) + &struct_code(model, element);
            ("_read_array".into(), format!(", {}, {len}, {rest}", reader(element)))
        }
        Kind::List { max, .. } if is_bytes(model, id) => ("_read_bytes".into(), bound(max)),
        Kind::List { element, max, keys } => {
            let (read, cost) = (reader(element), cost(&[element]));
            match keys {
                _ if is_hashed => ("_read_set".into(), format!(", {read}, {cost}")),
                Some(Keys::Sorted | Keys::Ordered) => {
                    let write = module.writer(element);
                    ("_read_distinct".into(), format!(", {read}, {write}, {cost}"))
                }
                _ => {
                    let rest = bound(max) + &struct_code(model, element);
                    ("_read_list".into(), format!(", {read}, {cost}{rest}"))
                }
            }
        }
        Kind::Map { key, value, .. } => {
            let (read, rest) = (reader(key), format!("{}, {}", reader(value), cost(&[key, value])));
            match is_hashed {
                true => ("_read_dict".into(), format!(", {read}, {rest}")),
                false => {
                    ("_read_pairs".into(), format!(", {read}, {}, {rest}", module.writer(key)))
                }
            }
        }
        Kind::Batch(row) => {
            ("_read_batch".into(), format!(", {}, {}", reader(row), model.memory(row)))
        }
        Kind::Result([ok, err]) => {
            ("_read_result".into(), format!(", {}, {}", reader(ok), reader(err)))
        }
        Kind::Record(_) | Kind::Versioned(_) | Kind::Enum(_) | Kind::Opaque(_) => {
            (reader(id), String::new())
        }
    };
    Some(format!("{function}(data, at, state{rest})"))
}

/// Reads a type that has no `call`.
fn statements(module: &Module<'_>, code: &mut Code, id: Id, value: &str) {
    let flag = |what: &str| {
        format!("if (flag := data[at]) > 1:\n    raise _bad_flag(\"{what}\", data, at)\nat += 1")
    };
    match module.model[id].kind {
        Kind::Integer(integer) => code.line(self::integer(integer, value)),
        Kind::Scalar(Scalar::Bool) => code.line(format!("{}\n{value} = flag == 1", flag("bool"))),
        Kind::Scalar(Scalar::F32) => {
            code.line(format!("({value},) = _unpack_f32(data, at)"));
            code.line(format!(
                "if {value} != {value}:\n    {value} = _widen_nan(data, at)\nat += 4"
            ));
        }
        Kind::Scalar(_) => code.line(format!("({value},) = _unpack_f64(data, at)\nat += 8")),
        Kind::Text { .. } => {
            code.line("first, size = at + 1, data[at]");
            code.line("if size < 128 and (stop := first + size) <= len(data):");
            code.line(format!("    {value} = data[first:stop].decode()\n    at = stop"));
            code.line(format!("else:\n    {value}, at = _read_string(data, at)"));
        }
        Kind::Option(inner) => {
            code.line(format!(
                "{}\n{value}: {} = None",
                flag("Option tag"),
                module.optional(inner)
            ));
            code.indented("if flag:", |code| {
                let some = module.private(format!("{value}_some"));
                match module.model[inner].kind {
                    // Python allows only so much indentation.
                    Kind::Option(_) => {
                        code.line(format!(
                            "{some}, at = {}(data, at, state)",
                            module.reader(inner)
                        ));
                    }
                    _ => read(module, code, inner, &some),
                }
                code.line(format!("{value} = {}", present(module, inner, &some)));
            });
        }
        _ => {
            let target = module.model.pointee(id).expect("every other type has a call");
            code.line(format!("state.enter({}, at)", module.model.memory(target)));
            read(module, code, target, value);
            code.line("state.levels += 1");
        }
    }
}

fn integer(Integer { bits, signed, .. }: Integer, value: &str) -> String {
    let zigzag =
        if signed { format!("\n{value} = {value} >> 1 ^ -({value} & 1)") } else { String::new() };
    match (bits, signed) {
        (8, false) => format!("{value} = data[at]\nat += 1"),
        (8, true) => format!("{value} = (data[at] ^ 128) - 128\nat += 1"),
        _ => format!(
            "if ({value} := data[at]) < 128:\n    at += 1\n\
             elif (high := data[at + 1]) < 128:\n    {value} += high * 128 - 128\n    at += 2\n\
             else:\n    {value}, at = _read_varint(data, at, {bits}){zigzag}"
        ),
    }
}
