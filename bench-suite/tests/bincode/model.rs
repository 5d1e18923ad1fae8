//! One type that reaches all of serde's data model, and seeded values and damage for it.

use std::collections::BTreeMap;

use bench_suite::random::Random;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub enum Value {
    UnitVariant,
    Bool(bool),
    Unsigned(u8, u16, u32, u64, u128),
    Signed(i8, i16, i32, i64, i128),
    Floats(f32, f64),
    Char(char),
    Text(String),
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    Option(Option<Box<Value>>),
    Units((), UnitStruct),
    Newtype(Newtype),
    Seq(Vec<Value>),
    Tuple((u16, [i32; 2])),
    TupleStruct(TupleStruct),
    Map(BTreeMap<i32, Value>),
    Struct(Struct),
    StructVariant {
        first: Box<Value>,
        second: isize,
    },
    /// Its form depends on `is_human_readable`.
    Address(std::net::Ipv4Addr),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct UnitStruct;

#[derive(Debug, Serialize, Deserialize)]
pub struct Newtype(usize);

#[derive(Debug, Serialize, Deserialize)]
pub struct TupleStruct(u32, bool);

#[derive(Debug, Serialize, Deserialize)]
pub struct Struct {
    name: String,
    numbers: Vec<u16>,
}

/// Any width, and often next to a place where the width changes, zigzagged or not.
fn integer(random: &mut Random) -> u128 {
    let edge =
        random.pick(&[0, 125, 251, 1 << 15, 1 << 16, 1 << 31, 1 << 32, 1 << 63, 1 << 64, 1 << 127]);
    let near = u128::wrapping_sub(edge + random.within(0..3) as u128, 1);
    let any =
        (u128::from(random.bits()) << 64 | u128::from(random.bits())) >> random.within(0..128);
    random.pick(&[near, near.wrapping_neg(), any, !any])
}

fn letter(random: &mut Random) -> char {
    let end = random.pick(&[0x80, 0x80, 0x800, 0x1_0000, 0x11_0000]);
    char::from_u32(random.within(0..end) as u32).unwrap_or(char::MAX)
}

fn len(random: &mut Random) -> usize {
    let end = random.pick(&[4, 4, 20, 70, 300]);
    random.within(0..end)
}

fn text(random: &mut Random) -> String {
    let len = len(random);
    if random.bool() { random.letters(len) } else { (0..len).map(|_| letter(random)).collect() }
}

pub fn value(random: &mut Random, depth: usize) -> Value {
    let inner = |random: &mut Random| value(random, depth - 1);
    let [a, b, c, d, e] = [(); 5].map(|()| integer(random));
    let len = len(random);
    match random.within(0..if depth == 0 { 14 } else { 22 }) {
        0 => Value::UnitVariant,
        1 => Value::Bool(random.bool()),
        2 => Value::Unsigned(a as _, b as _, c as _, d as _, e),
        3 => Value::Signed(a as _, b as _, c as _, d as _, e as _),
        4 => Value::Floats(f32::from_bits(a as _), f64::from_bits(b as _)),
        5 => Value::Char(letter(random)),
        6 => Value::Text(text(random)),
        7 => Value::Bytes(random.many(len, |random| random.bits() as u8)),
        8 => Value::Units((), UnitStruct),
        9 => Value::Newtype(Newtype(a as _)),
        10 => Value::Tuple((a as _, [b as _, c as _])),
        11 => Value::TupleStruct(TupleStruct(a as _, random.bool())),
        12 => {
            let numbers = random.many(len, |random| integer(random) as u16);
            Value::Struct(Struct { name: text(random), numbers })
        }
        13 => Value::Address((a as u32).into()),
        14 | 15 => Value::Option(random.option(inner).map(Box::new)),
        16 | 17 => Value::Seq(random.some(0..6, inner)),
        18 | 19 => Value::Map(
            random
                .some(0..4, |random| (integer(random) as i32, inner(random)))
                .into_iter()
                .collect(),
        ),
        _ => Value::StructVariant { first: Box::new(inner(random)), second: a as _ },
    }
}

/// Changes, adds or removes a byte, or cuts the end off.
pub fn damage(random: &mut Random, bytes: &mut Vec<u8>) {
    let at = random.within(0..bytes.len());
    let any = random.bits() as u8;
    let byte = random.pick(&[any, any, 0, 1, 2, 0xfb, 0xfc, 0xfd, 0xfe, 0xff]);
    match random.within(0..6) {
        0 | 1 => bytes[at] = byte,
        2 => bytes[at] ^= 1 << (any % 8),
        3 => bytes.insert(at, byte),
        4 => drop(bytes.remove(at)),
        _ => bytes.truncate(at),
    }
}
