//! Tests of the chores, and checks of the repository itself.

mod bench;
mod imports;
mod skipping;
mod timed_gate;
