//! Typed values from JSON and from a seed. Neither goes through packline, so a mistake that its
//! encoder and decoder share still shows.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::ffi::CString;
use std::num::NonZero;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use arrayvec::{ArrayString, ArrayVec};
use indexmap::{IndexMap, IndexSet};
use packline::Fixed;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::json::{FLOAT, from_hex};

/// SplitMix64, and the depth of the value being made.
pub struct Random {
    state: u64,
    depth: u32,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { state: seed, depth: 0 }
    }

    fn word(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn wide(&mut self) -> u128 {
        u128::from(self.word()) << 64 | u128::from(self.word())
    }

    pub fn below(&mut self, end: u32) -> u32 {
        (self.word() % u64::from(end)) as u32
    }
}

pub trait Sample: Sized {
    /// Whether `null` is a value, so that an option around it needs an array.
    const NULLABLE: bool = false;
    fn from_json(json: &Value) -> Self;
    fn random(random: &mut Random) -> Self;
}

macro_rules! sample {
    ([$($generics:tt)*] $type:ty, |$json:pat_param| $from_json:expr, |$random:pat_param| $make:expr) => {
        impl<$($generics)*> Sample for $type {
            fn from_json($json: &Value) -> Self {
                $from_json
            }

            fn random($random: &mut Random) -> Self {
                $make
            }
        }
    };
}
pub(crate) use sample;

/// A type whose JSON is that of `$form`.
macro_rules! like {
    ([$($generics:tt)*] $type:ty, $form:ty, $convert:expr) => {
        sample!(
            [$($generics)*] $type,
            |json| ($convert)(<$form>::from_json(json)),
            |random| ($convert)(<$form>::random(random))
        );
    };
}
pub(crate) use like;

macro_rules! integers {
    ($($type:ty)*) => {$(
        sample!(
            [] $type,
            |json| json.to_string().trim_matches('"').parse().unwrap(),
            |random| random.wide() as Self >> random.below(Self::BITS)
        );
        like!([] NonZero<$type>, $type, |it| Self::new(it).unwrap_or(Self::MAX));
    )*};
}
integers!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);

macro_rules! floats {
    ($($type:ty, $bits:ty, $nan:literal;)*) => {$(
        sample!(
            [] $type,
            |json| match json.as_str().unwrap() {
                "NaN" => Self::from_bits($nan),
                text => match text.strip_prefix("NaN:0x") {
                    Some(bits) => Self::from_bits(<$bits>::from_str_radix(bits, 16).unwrap()),
                    None => text.trim_start_matches(FLOAT).parse().unwrap(),
                },
            },
            |random| Self::from_bits(random.word() as $bits)
        );
    )*};
}
floats!(f32, u32, 0x7fc0_0000; f64, u64, 0x7ff8_0000_0000_0000;);

sample!([](), |_| {}, |_| {});
sample!([] bool, |json| json.as_bool().unwrap(), |random| random.below(2) == 1);
sample!([] char, |json| json.as_str().unwrap().parse().unwrap(), |random| {
    char::from_u32(random.below(0x11_0000) >> random.below(16)).unwrap_or('"')
});
sample!([] String, |json| json.as_str().unwrap().into(), |random| {
    Vec::<char>::random(random).into_iter().collect()
});
sample!([const N: usize] ArrayString<N>, |json| Self::from(json.as_str().unwrap()).unwrap(), |random| {
    let text = String::random(random);
    Self::from(&text[..text.floor_char_boundary(N)]).unwrap()
});
sample!([] Uuid, |json| json.as_str().unwrap().parse().unwrap(), |random| Self::from_u128(random.wide()));
sample!(
    [] Duration,
    |json| Self::new(u64::from_json(&json["secs"]), u32::from_json(&json["nanos"])),
    |random| Self::new(u64::random(random), u32::random(random) % 1_000_000_000)
);
sample!(
    [] SystemTime,
    |json| time(i64::from_json(&json["secs"]), u32::from_json(&json["nanos"])),
    |random| time(i32::random(random).into(), u32::random(random) % 1_000_000_000)
);

fn time(secs: i64, nanos: u32) -> SystemTime {
    let distance = Duration::from_secs(secs.unsigned_abs());
    (if secs < 0 { UNIX_EPOCH - distance } else { UNIX_EPOCH + distance }) + Duration::new(0, nanos)
}

/// The elements of any collection's JSON.
fn elements(json: &Value) -> Vec<Value> {
    match json {
        Value::Object(map) => map.iter().map(|(key, value)| json!([key, value])).collect(),
        Value::Array(items) => items.clone(),
        hex => from_hex(hex).into_iter().map(Value::from).collect(),
    }
}

sample!([T: Sample] Vec<T>, |json| elements(json).iter().map(T::from_json).collect(), |random| {
    let is_long = random.depth == 0 && random.below(10) == 0;
    let count = random.below(if is_long { 150 } else { 5 - random.depth });
    random.depth += 1;
    let items = (0..count).map(|_| T::random(random)).collect();
    random.depth -= 1;
    items
});
sample!(
    [T: Sample, const N: usize] [T; N],
    |json| Vec::from_json(json).try_into().ok().unwrap(),
    |random| std::array::from_fn(|_| T::random(random))
);
sample!(
    [A: Sample, B: Sample] (A, B),
    |json| (A::from_json(&json[0]), B::from_json(&json[1])),
    |random| (A::random(random), B::random(random))
);
sample!(
    [T: Sample, E: Sample] Result<T, E>,
    |json| json.get("Ok").map(T::from_json).ok_or_else(|| E::from_json(&json["Err"])),
    |random| if bool::random(random) { Ok(T::random(random)) } else { Err(E::random(random)) }
);

impl<T: Sample> Sample for Option<T> {
    const NULLABLE: bool = true;

    fn from_json(json: &Value) -> Self {
        (!json.is_null()).then(|| T::from_json(if T::NULLABLE { &json[0] } else { json }))
    }

    fn random(random: &mut Random) -> Self {
        bool::random(random).then(|| T::random(random))
    }
}

like!([T: Sample] Box<T>, T, Box::new);
like!([T: Sample] Fixed<T>, T, Fixed);
like!([] CString, Vec<NonZero<u8>>, Self::from);
like!([T: Sample, const N: usize] ArrayVec<T, N>, Vec<T>, |it: Vec<T>| it.into_iter().take(N).collect());
like!([T: Sample] packline::columns::Columns<T>, Vec<T>, Self);
like!([T: Sample] VecDeque<T>, Vec<T>, Self::from);
like!([T: Sample + Ord] BinaryHeap<T>, Vec<T>, Self::from);
like!([T: Sample + Ord] BTreeSet<T>, Vec<T>, Self::from_iter);
like!([K: Sample + Ord, V: Sample] BTreeMap<K, V>, Vec<(K, V)>, Self::from_iter);
like!([] HashSet<u16>, Vec<u16>, Self::from_iter);
like!([] IndexSet<u16>, Vec<u16>, Self::from_iter);
like!([] HashMap<String, u16>, Vec<(String, u16)>, Self::from_iter);
like!([] IndexMap<u8, u8>, Vec<(u8, u8)>, Self::from_iter);
