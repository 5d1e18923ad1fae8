//! Runs the real binary on files that the tests make.

mod diff;
mod generate;
mod serial;
mod shell;
mod support;
mod values;
mod verify;
