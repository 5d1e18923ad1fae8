//! The repository's chores. Each subcommand is a module with a `run`, listed in `main.rs`.

pub mod bench;
pub mod compile_time;
pub mod conformance;
pub mod cross;
pub mod fuzz;
pub mod gate;
pub mod languages;
pub mod machine;
pub mod package;
pub mod programs;
pub mod python;
pub mod report;
pub mod results;
pub mod shell;
pub mod size;

/// Errors are only ever printed.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
