//! The Rust types that stand for the vectors' schemas.

use std::any::type_name;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::ffi::CString;
use std::num::NonZero;
use std::time::{Duration, SystemTime};

use arrayvec::{ArrayString, ArrayVec};
use indexmap::{IndexMap, IndexSet};
use packline::frame::{FrameReader, FrameWriter};
use packline::schema::Schema;
use packline::{Config, Describe, DeserializeOwned, Fixed, Result, Serialize};
use serde_json::Value;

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

    fn framed<T: Sample + Serialize + DeserializeOwned + Describe, const CHECKED: bool>() -> Self {
        Self {
            frame: Some(if CHECKED { "checked" } else { "plain" }),
            encode: |json| write_frames::<T>(CHECKED, Vec::from_json(json)),
            rewrite: |config, bytes| {
                let mut frames = reader(CHECKED, bytes).with_config(*config);
                let values = std::iter::from_fn(|| frames.read::<T>().transpose());
                write_frames(CHECKED, values.collect::<Result<_>>()?)
            },
            random: |random| write_frames::<T>(CHECKED, Vec::random(random)),
            ..Self::of::<T>()
        }
    }

    /// What the schema alone makes of the bytes.
    pub fn json(&self, bytes: &[u8]) -> Result<String> {
        let Some(frame) = self.frame else { return json_of(&self.schema, bytes) };
        let (mut frames, mut values) = (reader(frame == "checked", bytes), Vec::new());
        while let Some(payload) = frames.read_payload()? {
            values.push(json_of(&self.schema, payload)?);
        }
        Ok(format!("[{}]", values.join(",")))
    }
}

pub fn json_of(schema: &Schema, bytes: &[u8]) -> Result<String> {
    let mut json = Vec::new();
    schema.write_json(bytes, &mut json, &Config::new())?;
    Ok(String::from_utf8(json).unwrap())
}

fn reader(checked: bool, bytes: &[u8]) -> FrameReader<&[u8]> {
    if checked { FrameReader::checked(bytes) } else { FrameReader::new(bytes) }
}

fn write_frames<T: Serialize>(checked: bool, values: Vec<T>) -> Result<Vec<u8>> {
    let mut writer = if checked { FrameWriter::checked(vec![]) } else { FrameWriter::new(vec![]) };
    values.iter().try_for_each(|value| writer.write(value))?;
    Ok(writer.into_inner())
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
    };
    rows.extend([Row::framed::<String, false>(), Row::framed::<String, true>()]);
    rows.extend([Row::framed::<(), false>(), Row::framed::<(), true>()]);
    rows
}
