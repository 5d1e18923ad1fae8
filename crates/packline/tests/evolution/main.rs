//! Versioned structs and open enums, through the facade.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod allocation;
mod bad_input;
mod canonical;
mod history;
mod nesting;
mod open_enums;
mod rollout;
mod unknown;
mod upgrading;
mod versioned;

/// Decodes the bytes in `input`, after checking that skipping takes them too.
#[track_caller]
fn read<T: packline::DeserializeOwned>(input: &str) -> T {
    let bytes = common::hex(input);
    common::skip::<T>(&packline::Config::new(), &bytes).unwrap();
    packline::decode(&bytes).unwrap()
}
