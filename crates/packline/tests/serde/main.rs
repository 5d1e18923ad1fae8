//! The serde bridge in each dialect. bench-suite compares its bytes with bincode's and postcard's own.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

#[macro_use]
mod dialects;

mod agreement;
mod attribute;
mod borrowing;
mod check;
mod errors;
mod limits;
mod mismatch;
mod native;
mod pod;
mod postcard_modules;
mod readers;
mod stack;
mod tolerated;
