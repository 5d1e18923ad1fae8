//! The routines of batches that know no user type. `spec/columns.md` defines the bytes.

mod append;
mod bits;
mod chunk;
mod counts;
mod dictionary;
mod lane;
mod layout;
mod number;
mod offsets;
mod pack;
mod ranks;
mod run;
mod simd;

pub use append::{append_pieces, append_values};
pub use chunk::{Access, NumberChunk, TextChunk};
pub use counts::Counts;
pub use dictionary::WordFinder;
pub use layout::{Body, Column, ColumnKind, Dictionary, Flaw, Group, Layout, Malformed};
pub use layout::{Variant, kind};
pub use number::{Class, Form, Number};
pub use offsets::Offsets;
pub use pack::{Packing, count_each_block, largest, sum_each_block, write_numbers, write_run};
pub use ranks::Ranks;
pub use run::{Numbers, Run, put_varint, take_varint};

/// The values between two totals, or two restarts.
pub const BLOCK: usize = 256;
