//! `Value`, `Number` and `Map` of serde_json 1. Each build of that crate reads the others' bytes.

use crate::decode::unknown_tag;
use crate::impls::prelude::*;
use crate::number_text::{float_spelt, is_json_number};
use crate::{Error, Map};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use serde_json::{Number, Value};

type Object = serde_json::Map<String, Value>;

const NULL: u32 = 0;
const BOOL: u32 = 1;
const UNSIGNED: u32 = 2;
const NEGATIVE: u32 = 3;
const FLOAT: u32 = 4;
const STRING: u32 = 5;
const ARRAY: u32 = 6;
const OBJECT: u32 = 7;
/// A number as text. Only serde_json's `arbitrary_precision` has one that the others cannot hold.
const DIGITS: u32 = 8;

impl Serialize for Value {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        match self {
            Self::Null => encoder.write(&NULL),
            Self::Bool(flag) => write_tagged(encoder, BOOL, flag),
            Self::Number(number) => encoder.write(number),
            Self::String(text) => write_tagged(encoder, STRING, text),
            Self::Array(items) => write_tagged(encoder, ARRAY, items),
            Self::Object(entries) => write_tagged(encoder, OBJECT, entries),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        match (decoder.position(), decoder.read_tag()?) {
            (_, NULL) => Ok(Self::Null),
            (_, BOOL) => decoder.read().map(Self::Bool),
            (_, STRING) => decoder.read().map(Self::String),
            (_, ARRAY) => decoder.read().map(Self::Array),
            (_, OBJECT) => decoder.read().map(Self::Object),
            (start, tag) => read_number(decoder, tag, "Value", start).map(Self::Number),
        }
    }

    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        match (decoder.position(), decoder.read_tag()?) {
            (_, NULL) => Ok(()),
            (_, BOOL) => decoder.skip::<bool>(),
            (_, STRING) => decoder.skip::<String>(),
            (_, ARRAY) => decoder.skip::<Vec<Self>>(),
            (_, OBJECT) => decoder.skip::<Object>(),
            (start, tag) => read_number(decoder, tag, "Value", start).map(drop),
        }
    }
}

impl Serialize for Number {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        match binary(self) {
            Some(Binary::Unsigned(number)) => write_tagged(encoder, UNSIGNED, &number),
            Some(Binary::Negative(number)) => write_tagged(encoder, NEGATIVE, &number),
            Some(Binary::Float(number)) => write_tagged(encoder, FLOAT, &number),
            None => write_tagged(encoder, DIGITS, &self.to_string()),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let (start, tag) = (decoder.position(), decoder.read_tag()?);
        read_number(decoder, tag, "Number", start)
    }
}

scalar!(@describe Value => (), meaning Json, zero true);
scalar!(@describe Number => (), meaning Json);

// A value holds others, so its columns would never end.
#[cfg(feature = "columns")]
columnar_rows!(Value, Number);

impl Map for Object {
    type Key = String;
    type Value = Value;

    /// It may be a B-tree, whose smallest node has room for 11 entries and not for a table's 4.
    const ENTRY_SIZE: usize = 3 * size_of::<(String, Value)>();

    fn count(&self) -> usize {
        self.len()
    }

    fn clear(&mut self) {
        self.clear();
    }

    fn try_reserve(&mut self, _: usize) -> bool {
        true
    }

    fn insert(&mut self, key: String, value: Value) {
        self.insert(key, value);
    }
}

impl_map!(impl[] Object => String, Value);

fn write_tagged<S: Sink>(encoder: &mut Encoder<S>, tag: u32, value: &impl Serialize) -> Result<()> {
    encoder.write_tag(tag);
    encoder.write(value)
}

enum Binary {
    Unsigned(u64),
    Negative(i64),
    Float(f64),
}

/// The integer or float from which serde_json makes this very number again, if there is one.
fn binary(number: &Number) -> Option<Binary> {
    if let Some(unsigned) = number.as_u64() {
        return (Number::from(unsigned) == *number).then_some(Binary::Unsigned(unsigned));
    }
    if let Some(negative) = number.as_i64() {
        return (Number::from(negative) == *number).then_some(Binary::Negative(negative));
    }
    let float = number.as_f64()?;
    (Number::from_f64(float)? == *number).then_some(Binary::Float(float))
}

/// Reads what follows `tag` in the type `name`, which began at `start`.
fn read_number<'de, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    tag: u32,
    name: &'static str,
    start: usize,
) -> Result<Number> {
    let number = match tag {
        UNSIGNED => Ok(decoder.read::<u64>()?.into()),
        NEGATIVE => match decoder.read::<i64>()? {
            negative @ ..0 => Ok(negative.into()),
            _ => Err(fault!(Invalid, "a negative JSON integer is not below zero")),
        },
        FLOAT => Number::from_f64(decoder.read()?)
            .ok_or_else(|| fault!(Invalid, "a JSON number is NaN or infinite")),
        DIGITS => {
            let text = decoder.read::<String>()?;
            parse(&text).and_then(|number| match decoder.is_canonical() {
                true => check_canonical(&number, &text).map(|()| number),
                false => Ok(number),
            })
        }
        _ => Err(unknown_tag(tag, name, start)),
    };
    number.map_err(|error| error.at(start))
}

/// The number that `text` spells, unless this build of serde_json would lose a digit of it.
fn parse(text: &str) -> Result<Number, Error> {
    if !is_json_number(text) {
        return Err(fault!(Invalid, "the text is no JSON number"));
    }
    let keeps_digits = Number::from_u128(u128::MAX).is_some();
    // serde_json's own parser does not always give the nearest float.
    let number = match text.parse::<Number>() {
        Ok(number) if keeps_digits || !number.is_f64() => Some(number),
        _ => float_spelt(text).and_then(Number::from_f64),
    };
    number.ok_or_else(|| {
        fault!(
            Unsupported,
            "this JSON number has more digits or a wider range than an f64";
            "turn on serde_json's `arbitrary_precision` feature",
        )
    })
}

/// Canonical mode takes only what would be written again as it is.
fn check_canonical(number: &Number, text: &str) -> Result<()> {
    if number.to_string() != text {
        return Err(fault!(Unsupported, "this build of serde_json spells the number otherwise"));
    }
    match binary(number) {
        Some(_) => Err(fault!(NonCanonical, "a JSON number is text, though it need not be")),
        None => Ok(()),
    }
}
