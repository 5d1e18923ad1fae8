//! packline's bytes against pack-io's and postcard's, and the benchmark's own machinery.

// Version 1's derive has no `crate` attribute, so it needs the plain name.
extern crate pack_io as pack_io2;
extern crate pack_io1 as pack_io;

// The workloads' sources, which `pack_io1_workloads` compiles again, look for these here.
use bench_suite::{random, scale};

#[macro_use]
mod agreement;

mod command_line;
mod derived;
mod gate;
mod pack_io1_workloads;
mod rows;
mod serde_forms;
mod serial;
mod std_types;
mod versioned;
mod workloads;
