//! packline's benchmarks. [`catalog`] defines each [`row::Row`] once, from [`workloads`],
//! [`operations`] and [`formats`]; the `bench-suite` binary and Criterion both run those rows.

#[macro_use]
mod derives;

pub mod catalog;
pub mod formats;
pub mod heap;
pub mod measure;
pub mod operations;
pub mod random;
pub mod row;
pub mod table;
pub mod workloads;
