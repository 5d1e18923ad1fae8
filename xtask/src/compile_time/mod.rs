//! `cargo xtask bench --compile-time`.

pub mod clean;
mod program;
mod wide;

use crate::Result;

/// Prints the times of wide types and of clean builds, and fails if either is above its limit.
pub fn run() -> Result {
    let wide = wide::run();
    let clean = clean::Builds::measure()?;
    print!("\n{clean}");
    wide.and(clean.check())
}
