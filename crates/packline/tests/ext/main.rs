//! Other crates' types, and the public hooks that their impls stand on.
#![forbid(unsafe_code)]

#[path = "../common/mod.rs"]
mod common;

mod batches;
mod containers;
mod defaults;
mod described;
mod heapless_collections;
mod hooks;
mod json;
mod numbers;
mod text;
mod times;
mod vectors;

use std::fmt::Debug;

use packline::schema::Schema;
use packline::{Columnar, Describe, DeserializeOwned, Serialize};

/// Asserts that each of `values` comes back from its bytes, which its schema can read too, and from a batch.
#[track_caller]
fn assert_survive<T, const N: usize>(values: [T; N])
where
    T: Serialize + DeserializeOwned + Describe + Columnar + PartialEq + Debug,
{
    batches::assert_batch(&values);
    for value in values {
        let bytes = packline::encode(&value).unwrap();
        let back: T = common::CANONICAL.decode(&bytes).unwrap();
        assert_eq!(back, value);
        // Equality may pass over an offset or a scale.
        assert_eq!(packline::encode(&back).unwrap(), bytes);
        assert!(packline::max_size::<T>().is_none_or(|max| bytes.len() <= max));
        json_of::<T>(&bytes);
    }
}

/// What a tool that has only the schema of `T` makes of `bytes`.
#[track_caller]
fn json_of<T: Describe>(bytes: &[u8]) -> String {
    let mut json = Vec::new();
    Schema::of::<T>().write_json(bytes, &mut json, &packline::Config::new()).unwrap();
    String::from_utf8(json).unwrap()
}

/// Encodes `value`, and decodes the bytes as another type.
fn read_as<T: DeserializeOwned>(value: &impl Serialize) -> packline::Result<T> {
    packline::decode(&packline::encode(value)?)
}
