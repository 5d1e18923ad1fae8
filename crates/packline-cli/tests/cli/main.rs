//! Runs the real binary on files that the tests make.

mod diff;
mod encode;
#[cfg(target_os = "linux")]
mod files;
mod generate;
mod logs;
mod serial;
mod shell;
mod support;
mod text;
mod values;
mod verify;
