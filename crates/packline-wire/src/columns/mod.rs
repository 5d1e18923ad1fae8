//! The byte-level routines of batches. `spec/columns.md` defines the bytes.

mod append;
mod bits;
mod dictionary;
mod lane;
mod offsets;
mod pack;
mod run;
mod simd;

pub use append::{append_pieces, append_values};
pub use dictionary::Dictionary;
pub use offsets::{Offsets, split_text};
pub use pack::{Packing, count_each_block, largest, sum_each_block, write_numbers, write_run};
pub use run::{Numbers, Run, put_varint, take_varint};

/// The values between two totals, or two restarts.
pub const BLOCK: usize = 256;
