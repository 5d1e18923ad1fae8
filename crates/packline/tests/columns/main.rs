//! Batches, held against what the same rows decode to.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod access;
mod building;
mod damage;
mod edits;
mod limits;
mod paths;
mod sample;
mod types;
