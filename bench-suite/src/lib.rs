//! packline's benchmarks. [`catalog`] defines each [`row::Row`] once, from [`workloads`],
//! [`operations`] and [`formats`]; `bench-suite`, `bench-count` and Criterion all run them.

#[macro_use]
mod derives;

mod batches;
mod blocks;
mod bridge;
pub mod catalog;
mod evolution;
mod fields;
pub mod formats;
pub mod growth;
mod hand_written;
pub mod heap;
pub mod measure;
pub mod memory;
pub mod operations;
pub mod random;
pub mod records;
pub mod refusals;
pub mod row;
pub mod scale;
#[cfg(feature = "peers")]
pub mod sizes;
pub mod streams;
pub mod table;
pub mod workloads;
