//! Seeded data sets. Each generator takes a scale, or a count.
//!
//! `log`, `mesh`, `save` and `game` have the shapes of the public rust_serialization_benchmark.

#![allow(missing_docs, reason = "the fields are sample data, which their names describe")]

pub mod game;
pub mod log;
pub mod mesh;
pub mod others;
pub mod record;
pub mod save;
pub mod shapes;
pub mod text;
pub mod user;
pub mod variants;
pub mod versioned;
pub mod views;
