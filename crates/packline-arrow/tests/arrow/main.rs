//! Scans and the writer, on files that the tests make. `crates/packline-python/tests` has the engines.

#![cfg(target_endian = "little")]

mod damage;
mod properties;
mod queries;
mod random;
mod support;
mod types;
mod versions;
mod writing;
