//! Scans and the writer, on files that the tests make. `crates/packline-python/tests` has the engines.

mod damage;
mod properties;
mod queries;
mod random;
mod support;
mod types;
mod versions;
mod writing;
