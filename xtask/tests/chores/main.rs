//! Tests of the chores, and checks of the repository itself.

mod bench;
mod imports;
mod public;
mod skipping;
mod timed_gate;
