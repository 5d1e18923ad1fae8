//! A type with a variant for each kind of decoding, so that a few bytes reach any of them.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::time::Duration;

use packline::buf::bytes::Bytes;
use packline::schema::{Unknown, UnknownVariant};
use packline::{Config, Describe, Deserialize, Result, Serialize};

use crate::LIMITS;

#[derive(Serialize, Deserialize, Describe, Clone, Debug, PartialEq)]
pub enum Value {
    List(Vec<Value>),
    Text(String),
    Blob(Vec<u8>),
    Words(Vec<String>),
    Longs(Vec<u64>),
    Pixels(Vec<Pixel>),
    Scalars(i16, u32, i128, char, bool),
    Deltas(VecDeque<i32>),
    Flags(Vec<bool>),
    Pair([Option<String>; 2]),
    Map(BTreeMap<u16, String>),
    Index(HashMap<String, u8>),
    Set(BTreeSet<i64>),
    Elapsed(Duration),
    Shared(Bytes),
    Units(Vec<()>),
    Record(Record),
    Event(Event),
    Boxed(Box<Value>),
    #[packline(index = 200)]
    Empty,
}

/// Its memory is its wire form.
#[derive(Serialize, Deserialize, Describe, Clone, Debug, PartialEq)]
#[repr(C)]
pub struct Pixel {
    #[packline(fixed)]
    pub depth: u32,
    pub rgba: [u8; 4],
}

#[derive(Serialize, Deserialize, Describe, Clone, Debug, PartialEq)]
#[packline(version = 3)]
pub struct Record {
    pub name: String,
    #[packline(retired = 3)]
    pub rank: u16,
    #[packline(since = 2)]
    pub children: Vec<Value>,
    #[packline(unknown)]
    pub rest: Unknown,
}

#[derive(Serialize, Deserialize, Describe, Clone, Debug, PartialEq)]
#[packline(open)]
pub enum Event {
    Tick,
    Note(String, u64),
    #[packline(other)]
    Other(UnknownVariant),
}

/// Any other target's use of the slice decoder would compile it again.
#[inline(never)]
pub fn decode_prefix<'a>(config: &Config, input: &'a [u8]) -> Result<(Value, &'a [u8])> {
    config.decode_prefix(input)
}

/// The value at the start of `input`, and its bytes.
pub fn leading(input: &[u8]) -> Option<(Value, &[u8])> {
    let (value, rest) = decode_prefix(&LIMITS, input).ok()?;
    Some((value, &input[..input.len() - rest.len()]))
}

/// The bytes of a value that was decoded, with no spare capacity.
#[inline(never)]
pub fn encode(value: &Value) -> Box<[u8]> {
    packline::encode(value).expect("a decoded value encodes").into()
}
