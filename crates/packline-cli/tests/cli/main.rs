//! Runs the real binary on files that the tests make.

mod diff;
mod serial;
mod shell;
mod support;
mod values;
mod verify;
