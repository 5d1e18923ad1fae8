//! Tests of the chores.

mod bench;
mod skipping;
mod timed_gate;
