//! Batches, held against what the same rows decode to.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod access;
mod building;
mod checking;
mod damage;
mod edits;
mod kept;
mod limits;
mod paths;
#[rustfmt::skip]
mod random_types;
mod sample;
mod schemas;
mod storage;
mod types;
mod views;
