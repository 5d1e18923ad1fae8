//! Log files, through the facade's public API and on simulated disks.

#[path = "../../../packline/tests/common/counting.rs"]
mod counting;

mod appending;
mod clock;
mod columns;
mod crashes;
mod damage;
mod disk;
mod files;
mod flushing;
mod forged;
mod gathering;
mod limits;
mod moved;
mod reading;
mod support;
mod tools;
mod types;
mod vectors;
mod versions;
mod within;
