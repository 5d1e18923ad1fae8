//! Runs the real binary on files that the tests make.

mod compact;
mod diff;
mod encode;
#[cfg(target_os = "linux")]
mod files;
mod generate;
mod logs;
mod serial;
mod several;
mod shell;
mod support;
mod tables;
mod text;
mod values;
mod verify;
