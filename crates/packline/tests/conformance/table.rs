//! The Rust types that stand for the vectors' schemas.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::ffi::CString;
use std::num::NonZero;
use std::time::{Duration, SystemTime};

use arrayvec::{ArrayString, ArrayVec};
use indexmap::{IndexMap, IndexSet};
use packline::columns::Columns;
use packline::schema::Schema;
use packline::{Config, Describe, DeserializeOwned, Fixed, Result, Serialize};
use serde_json::Value;

use crate::frames::{self, KINDS};
use crate::sample::{Random, Sample};
use crate::types::*;

pub struct Row {
    pub name: &'static str,
    pub schema: Schema,
    pub frame: Option<&'static str>,
    /// Encodes the typed value that the JSON spells.
    pub encode: fn(&Value) -> Result<Vec<u8>>,
    /// Decodes a typed value, and encodes it.
    pub rewrite: fn(&Config, &[u8]) -> Result<Vec<u8>>,
    /// Encodes a random typed value.
    pub random: fn(&mut Random) -> Result<Vec<u8>>,
}

impl Row {
    fn of<T: Sample + Serialize + DeserializeOwned + Describe>() -> Self {
        Self {
            name: type_name::<T>(),
            schema: Schema::of::<T>(),
            frame: None,
            encode: |json| packline::encode(&T::from_json(json)),
            rewrite: |config, bytes| Ok(packline::encode(&config.decode::<T>(bytes)?).unwrap()),
            random: |random| packline::encode(&T::random(random)),
        }
    }

    fn framed<T: Sample + Serialize + DeserializeOwned + Describe, const KIND: usize>() -> Self {
        Self {
            frame: Some(KINDS[KIND]),
            encode: |json| frames::write::<T>(KINDS[KIND], Vec::from_json(json)),
            rewrite: |config, bytes| {
                let values = frames::read(KINDS[KIND], config, bytes, |frame| frame.decode::<T>())?;
                frames::write(KINDS[KIND], values)
            },
            random: |random| frames::write::<T>(KINDS[KIND], Vec::random(random)),
            ..Self::of::<T>()
        }
    }

    /// What the schema alone makes of the bytes.
    pub fn json(&self, bytes: &[u8]) -> Result<String> {
        let Some(kind) = self.frame else { return json_of(&self.schema, bytes) };
        let values = frames::read(kind, &Config::new(), bytes, |frame| {
            json_of(&self.schema, frame.payload)
        })?;
        Ok(format!("[{}]", values.join(",")))
    }
}

pub fn json_of(schema: &Schema, bytes: &[u8]) -> Result<String> {
    let mut json = Vec::new();
    schema.write_json(bytes, &mut json, &Config::new())?;
    Ok(String::from_utf8(json).unwrap())
}

/// A group of vectors runs on every row that has its schema and frame.
pub fn rows() -> Vec<Row> {
    macro_rules! rows {
        ($($type:ty),* $(,)?) => { vec![$(Row::of::<$type>()),*] };
    }
    let mut rows = rows! {
        u8, u16, u32, u64, u128, i8, i16, i32, i64, i128,
        Fixed<u16>, Fixed<u32>, Fixed<u64>, Fixed<u128>, Fixed<i16>, Fixed<i32>, Fixed<i64>, Fixed<i128>,
        NonZero<u8>, NonZero<u32>, Fixed<NonZero<i64>>,
        bool, f32, f64, char, String, ArrayString<3>, CString, Duration, SystemTime, uuid::Uuid,
        Box<u8>, Option<u8>, Option<Option<u8>>, std::result::Result<u8, String>,
        (), (u8, bool), [u16; 2], [u16; 0], [u8; 3],
        Vec<u16>, VecDeque<u16>, Vec<u8>, Vec<bool>, Vec<Fixed<u32>>, Vec<()>, ArrayVec<u16, 2>,
        BTreeSet<u8>, BTreeSet<u16>, HashSet<u16>, BTreeSet<i32>, IndexSet<u16>, BinaryHeap<u16>,
        BTreeMap<u8, u8>, BTreeMap<String, u16>, HashMap<String, u16>, IndexMap<u8, u8>,
        Record, Empty, Pair, Option<Maybe>, Tree, Plain, Sparse,
        Two, Keeper, Outer, Retired, Life, Announced, Open, Catching, Limits,
        Columns<u8>, Columns<u16>, Columns<i64>, Columns<(f32, bool)>, Columns<String>, Columns<()>,
        Columns<BTreeMap<u8, [u16; 2]>>, Columns<Option<u8>>, Columns<Keeper>, Columns<Catching>,
        (Columns<Columns<u8>>, bool),
    };
    rows.extend([Row::framed::<String, 0>(), Row::framed::<(), 0>()]);
    rows.extend([Row::framed::<String, 1>(), Row::framed::<(), 1>()]);
    rows.extend([Row::framed::<String, 2>(), Row::framed::<(), 2>()]);
    rows.push(Row::framed::<((Fixed<i32>, u8), (u8, Option<u8>)), 2>());
    rows.extend([Row::framed::<String, 3>(), Row::framed::<(), 3>()]);
    rows
}
