//! Random schemas and rows, and the way back from an array to a row.

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Int32Type};
use fastrand::Rng;
use packline::Serialize;
use packline::schema::Schema;
use packline_reflect::JsonEncoder;
use serde_json::{Map, Value, json};

const SECOND: i64 = 1_000_000_000;
const DAY: i64 = 86_400 * SECOND;
const SCALARS: &str = "u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 fixed_u32 fixed_i64 nonzero_u16 bool f32 f64 char string string \
    c_string duration system_time uuid date time_of_day date_time offset_time zoned_time signed_duration decimal json";

pub enum Type {
    Scalar(&'static str),
    Seq(Box<Type>),
    Batch(Box<Type>),
    Array(Box<Type>, usize),
    Map(Box<[Type; 2]>),
    Option(Box<Type>),
    Result(Box<[Type; 2]>),
    Tuple(Vec<Type>),
    Newtype(Box<Type>),
    /// Field `i` is there since version `i + 1`, and has this default.
    Versioned(Vec<(Type, Vec<u8>)>),
    /// Whether it is open, and the variant with each tag `2 * i`.
    Enum(bool, Vec<Option<Type>>),
}

fn put(value: impl Serialize, row: &mut Vec<u8>) {
    row.extend(packline::encode(&value).unwrap());
}

fn put_body(number: usize, body: Vec<u8>, has_len: bool, row: &mut Vec<u8>) {
    put(number, row);
    if has_len { put(body, row) } else { row.extend(body) }
}

fn put_json(text: &str, row: &mut Vec<u8>) {
    let schema = Type::Scalar("json").schema();
    row.extend(JsonEncoder::new(&schema, text.as_bytes()).encode_next().unwrap().unwrap());
}

fn put_batch(element: &Type, rows: &[u8], count: usize, row: &mut Vec<u8>) {
    let (schema, settings) =
        (element.schema(), (&packline::Config::new(), packline::columns::Goal::Size));
    let plan = packline_reflect::__plan::plan_of(&schema);
    packline_reflect::__plan::write_batch(plan, plan.root, rows, count, settings, row).unwrap();
}

impl Type {
    pub fn random(rng: &mut Rng, depth: u32) -> Self {
        let part = |rng: &mut Rng| Self::random(rng, depth - 1);
        match if depth == 0 { 99 } else { rng.u32(..15) } {
            0 => Self::Seq(part(rng).into()),
            1 => Self::Array(part(rng).into(), rng.usize(..4)),
            2 => Self::Map([Self::random(rng, 1.min(depth - 1)), part(rng)].into()),
            3..=5 => Self::Option(part(rng).into()),
            6 => Self::Result([part(rng), part(rng)].into()),
            7 => Self::Tuple((0..rng.usize(..4)).map(|_| part(rng)).collect()),
            8 => Self::Newtype(part(rng).into()),
            9 | 10 => Self::record(rng, depth),
            11 => Self::Enum(
                rng.bool(),
                (0..rng.usize(1..4)).map(|_| rng.bool().then(|| part(rng))).collect(),
            ),
            _ => Self::Scalar(rng.choice(Vec::from_iter(SCALARS.split_whitespace())).unwrap()),
        }
    }

    pub fn record(rng: &mut Rng, depth: u32) -> Self {
        let field = |_| {
            let ty = match Self::random(rng, depth - 1) {
                ty if rng.u32(..12) == 0 => Self::Batch(ty.into()),
                ty => ty,
            };
            let default = ty.value(rng)[1].clone();
            (ty, default)
        };
        Self::Versioned((0..3).map(field).collect())
    }

    pub fn schema(&self) -> Schema {
        let mut types = Map::new();
        let root = self.describe(&mut types);
        Schema::from_json(json!({ "packline_schema": 2, "root": root, "types": types }).to_string())
            .unwrap()
    }

    fn describe(&self, types: &mut Map<String, Value>) -> Value {
        let mut of = |ty: &Self| ty.describe(types);
        let definition = match self {
            Self::Scalar(name) => return json!(name),
            Self::Seq(it) => return json!({ "seq": of(it) }),
            Self::Batch(it) => return json!({ "batch": of(it) }),
            Self::Array(it, len) => return json!({ "array": of(it), "len": len }),
            Self::Map(both) => return json!({ "ordered_map": both.each_ref().map(of) }),
            Self::Option(it) => return json!({ "option": of(it) }),
            Self::Result(both) => return json!({ "result": both.each_ref().map(of) }),
            Self::Tuple(members) => {
                return json!({ "tuple": Vec::from_iter(members.iter().map(of)) });
            }
            Self::Newtype(it) => json!({ "struct": [{ "name": "0", "type": of(it) }] }),
            Self::Versioned(fields) => {
                let field = |(index, (ty, default)): (usize, &(Self, Vec<u8>))| {
                    let default =
                        String::from_iter(default.iter().map(|byte| format!("{byte:02x}")));
                    json!({ "name": format!("f{index}"), "type": of(ty), "since": index + 1, "default": default })
                };
                json!({ "version": fields.len(), "upgrade": false, "struct": Vec::from_iter(fields.iter().enumerate().map(field)) })
            }
            Self::Enum(is_open, variants) => {
                let variant = |(index, ty): (usize, &Option<Self>)| {
                    let fields =
                        Vec::from_iter(ty.iter().map(|ty| json!({ "name": "0", "type": of(ty) })));
                    json!({ "tag": 2 * index, "name": format!("V{index}"), "fields": fields })
                };
                json!({ "open": is_open, "enum": Vec::from_iter(variants.iter().enumerate().map(variant)) })
            }
        };
        let name = format!("T{}", types.len());
        types.insert(name.clone(), definition);
        json!({ "ref": name })
    }

    /// The bytes of a value in which each struct has any version, and of the same with the highest.
    pub fn value(&self, rng: &mut Rng) -> [Vec<u8>; 2] {
        let all = |types: &mut dyn Iterator<Item = &Self>, rng: &mut Rng| {
            let values = Vec::from_iter(types.map(|ty| ty.value(rng)));
            [0, 1].map(|side| Vec::from_iter(values.iter().flat_map(|it| it[side].clone())))
        };
        let after = |number: usize, has_len: bool, bodies: [Vec<u8>; 2]| {
            bodies.map(|body| {
                let mut row = Vec::new();
                put_body(number, body, has_len, &mut row);
                row
            })
        };
        let (count, flag) = (rng.usize(..4), usize::from(rng.u32(..4) > 0));
        match self {
            Self::Scalar(name) => {
                let row = scalar(name, rng);
                [row.clone(), row]
            }
            Self::Seq(it) => after(count, false, all(&mut [&**it].repeat(count).into_iter(), rng)),
            Self::Batch(it) => all(&mut [&**it].repeat(count).into_iter(), rng).map(|rows| {
                let mut row = Vec::new();
                put_batch(it, &rows, count, &mut row);
                row
            }),
            Self::Array(it, len) => all(&mut [&**it].repeat(*len).into_iter(), rng),
            Self::Map(both) => {
                after(count, false, all(&mut both.iter().cycle().take(2 * count), rng))
            }
            Self::Option(it) => after(flag, false, all(&mut [&**it].repeat(flag).into_iter(), rng)),
            Self::Result(both) => after(flag, false, both[flag].value(rng)),
            Self::Tuple(members) => all(&mut members.iter(), rng),
            Self::Newtype(it) => it.value(rng),
            Self::Versioned(fields) => {
                let version = rng.usize(1..=fields.len());
                let [stored, mut highest] = all(&mut fields[..version].iter().map(|it| &it.0), rng);
                highest.extend(fields[version..].iter().flat_map(|it| &it.1));
                let [stored, _] = after(version, true, [stored, vec![]]);
                let [highest, _] = after(fields.len(), true, [highest, vec![]]);
                [stored, highest]
            }
            Self::Enum(is_open, variants) => {
                let index = rng.usize(..variants.len());
                after(2 * index, *is_open, all(&mut variants[index].iter(), rng))
            }
        }
    }

    fn has_nulls(&self) -> bool {
        match self {
            Self::Option(_) | Self::Array(_, 0) => true,
            Self::Tuple(members) => members.is_empty(),
            Self::Newtype(it) => it.has_nulls(),
            _ => false,
        }
    }

    /// Appends the row bytes of one value of `array`, by the table in `docs/arrow.md`.
    pub fn put_back(&self, array: &dyn Array, index: usize, row: &mut Vec<u8>) {
        let child = |name: &str| &**array.as_struct().column_by_name(name).unwrap();
        let each = |ty: &Self, items: &dyn Array, row: &mut Vec<u8>| {
            (0..items.len()).for_each(|at| ty.put_back(items, at, row))
        };
        let name_in = |names: &dyn Array| {
            let names = names.as_dictionary::<Int32Type>();
            assert!(names.values().len() <= 3, "pandas takes no dictionary that repeats a name");
            names.values().as_string::<i32>().value(names.key(index).unwrap()).to_owned()
        };
        match self {
            Self::Scalar(name) => scalar_back(name, array, index, row),
            Self::Seq(it) if matches!(**it, Self::Scalar("u8")) => {
                put(array.as_binary::<i32>().value(index), row)
            }
            Self::Array(_, 0) => {}
            Self::Array(it, _) if matches!(**it, Self::Scalar("u8")) => {
                row.extend(array.as_fixed_size_binary().value(index))
            }
            Self::Array(it, _) => each(it, &array.as_fixed_size_list().value(index), row),
            Self::Seq(it) => {
                let items = array.as_list::<i32>().value(index);
                put(items.len(), row);
                each(it, &items, row);
            }
            Self::Batch(it) => {
                let (items, mut rows) = (array.as_list::<i32>().value(index), Vec::new());
                each(it, &items, &mut rows);
                put_batch(it, &rows, items.len(), row);
            }
            Self::Map(both) => {
                let entries = match both[0].has_nulls() {
                    true => array.as_list::<i32>().value(index).as_struct().clone(),
                    false => array.as_map().value(index),
                };
                put(entries.len(), row);
                (0..2 * entries.len())
                    .for_each(|at| both[at % 2].put_back(entries.column(at % 2), at / 2, row));
            }
            Self::Option(_) if array.is_null(index) => row.push(0),
            Self::Option(it) => {
                row.push(1);
                it.put_back(if it.has_nulls() { child("value") } else { array }, index, row);
            }
            Self::Result(both) => {
                let name = name_in(child("kind"));
                assert!(
                    child(if name == "Ok" { "Err" } else { "Ok" })
                        .logical_nulls()
                        .unwrap()
                        .is_null(index)
                );
                row.push((name == "Err").into());
                both[usize::from(name == "Err")].put_back(child(&name), index, row);
            }
            Self::Tuple(members) => members
                .iter()
                .enumerate()
                .for_each(|(at, it)| it.put_back(child(&at.to_string()), index, row)),
            Self::Newtype(it) => it.put_back(array, index, row),
            Self::Versioned(fields) => {
                let mut body = Vec::new();
                fields
                    .iter()
                    .enumerate()
                    .for_each(|(at, it)| it.0.put_back(child(&format!("f{at}")), index, &mut body));
                put_body(fields.len(), body, true, row);
            }
            Self::Enum(is_open, variants) => {
                let name = name_in(if variants.iter().any(Option::is_some) {
                    child("kind")
                } else {
                    array
                });
                let (position, mut body) = (name[1..].parse::<usize>().unwrap(), Vec::new());
                variants[position]
                    .iter()
                    .for_each(|it| it.put_back(child(&name), index, &mut body));
                put_body(2 * position, body, *is_open, row);
            }
        }
    }
}

fn scalar(name: &str, rng: &mut Rng) -> Vec<u8> {
    let (mut bytes, number) = (Vec::new(), rng.i64(..) >> rng.u32(..64));
    let texts = [
        "",
        "a",
        "é",
        "sixteen bytes ..",
        "seventeen bytes .",
        "a longer string, with a \" and a 𝄞",
    ];
    let (row, text) = (&mut bytes, rng.choice(texts).unwrap());
    match name {
        "u128" => put((number as u128).rotate_left(40), row),
        "i128" => put(i128::from(number) << 50, row),
        "nonzero_u16" => put(number as u16 | 1, row),
        "bool" => put(rng.bool(), row),
        "f32" if rng.bool() => put(f32::from(number as i8) / 10.0, row),
        "f64" if rng.bool() => put(f64::from(number as i16) / 100.0, row),
        "char" => put(rng.char(..), row),
        "string" | "c_string" => put(text, row),
        "uuid" => put(&rng.u128(..).to_le_bytes()[..], row),
        "duration" => number_back(name, number & i64::MAX, row),
        "time_of_day" => put(number.rem_euclid(DAY) as u64, row),
        "offset_time" | "zoned_time" => {
            number_back("system_time", number, row);
            put(rng.i32(-50_000..50_000), row);
            (name == "zoned_time").then(|| put(rng.choice(["", "Europe/Paris"]).unwrap(), row));
        }
        "decimal" => put((9u8, i128::from(number) << 20), row),
        "json" => put_json(rng.choice(["null", "1.5", r#"{"a":[true,"b"]}"#]).unwrap(), row),
        _ => number_back(name, number, row),
    }
    bytes
}

/// The row bytes of the type that Arrow has as this `number`.
fn number_back(name: &str, number: i64, row: &mut Vec<u8>) {
    let (seconds, nanos) = (number.div_euclid(SECOND), number.rem_euclid(SECOND) as u32);
    match name {
        "u8" | "i8" => row.push(number as u8),
        "u16" | "nonzero_u16" => put(number as u16, row),
        "i16" => put(number as i16, row),
        "u32" => put(number as u32, row),
        "i32" | "date" => put(number as i32, row),
        "u64" | "time_of_day" => put(number as u64, row),
        "i64" => put(number, row),
        "fixed_u32" | "f32" => row.extend((number as u32).to_le_bytes()),
        "fixed_i64" | "f64" => row.extend(number.to_le_bytes()),
        "duration" | "system_time" => put((seconds as u64, nanos), row),
        "signed_duration" => put((seconds, nanos), row),
        "date_time" => put((number.div_euclid(DAY) as i32, number.rem_euclid(DAY) as u64), row),
        _ => unreachable!("{name}"),
    }
}

fn scalar_back(name: &str, array: &dyn Array, index: usize, row: &mut Vec<u8>) {
    assert!(array.is_valid(index));
    let text = || array.as_string::<i32>().value(index);
    match name {
        "u128" => put(text().parse::<u128>().unwrap(), row),
        "i128" => put(text().parse::<i128>().unwrap(), row),
        "bool" => put(array.as_boolean().value(index), row),
        "char" => put(text().parse::<char>().unwrap(), row),
        "string" => put(text(), row),
        "json" => put_json(text(), row),
        "c_string" => put(array.as_binary::<i32>().value(index), row),
        "uuid" => put(array.as_fixed_size_binary().value(index), row),
        "decimal" => put((9u8, array.as_primitive::<Decimal128Type>().value(index)), row),
        "offset_time" | "zoned_time" => {
            let parts =
                ["system_time", "i32", "string"].into_iter().zip(array.as_struct().columns());
            parts.for_each(|(name, part)| scalar_back(name, part, index, row));
        }
        _ => {
            let data = array.to_data();
            let number = match array.data_type().primitive_width().unwrap() {
                1 => data.buffer::<i8>(0)[index].into(),
                2 => data.buffer::<i16>(0)[index].into(),
                4 => data.buffer::<i32>(0)[index].into(),
                _ => data.buffer::<i64>(0)[index],
            };
            number_back(name, number, row);
        }
    }
}
