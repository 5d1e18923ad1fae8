//! The commands on log files.

mod blocks;
pub mod compact;
pub mod convert;
pub mod info;
mod loss;
mod newest;
mod open;
pub mod records;
pub mod salvage;
pub mod verify;
pub mod write;

pub use open::{Log, Schemas, Source};
