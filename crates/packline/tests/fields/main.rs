//! Field access, in-place updates and `Seq`, through the facade.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod allocation;
mod bad_input;
mod each;
mod order;
mod properties;
mod seq;
mod shapes;
mod versions;

use packline::{Error, ErrorKind, Serialize};

fn bytes_of<T: Serialize>(value: &T) -> Vec<u8> {
    packline::encode(value).unwrap()
}

/// Asserts that the call failed with `kind`, and that its message has `words`.
#[track_caller]
fn assert_fails<T>(result: packline::Result<T>, kind: ErrorKind, words: &str) -> Error {
    let error = common::failure(result);
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "`{error}` should say `{words}`");
    error
}
