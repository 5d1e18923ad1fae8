//! The routines of batches that know no user type. `spec/columns.md` defines the bytes.

mod append;
mod bits;
mod check;
mod chunk;
mod counts;
mod dictionary;
mod heads;
mod index;
mod lane;
mod layout;
mod measure;
mod node;
mod number;
mod offsets;
mod pack;
mod ranges;
mod ranks;
mod rows;
mod run;
mod simd;
mod storage;
mod sums;
mod transform;

pub use append::{append_arrays, append_numbers, append_pieces, append_values};
pub use check::chunks;
pub use chunk::{Access, NumberChunk, TextChunk};
pub use counts::Counts;
pub use dictionary::WordFinder;
pub use index::Index;
pub use layout::{Body, Column, ColumnKind, Dictionary, Flaw, Group, Layout, Malformed};
pub use layout::{Variant, kind};
pub use measure::Measure;
pub use node::{Node, NodeKind};
pub use number::{Class, Form, Number};
pub use offsets::Offsets;
pub use pack::{
    Packing, count_each_block, largest, sum_each_block, weight_of, write_numbers, write_run,
};
pub use ranges::ranges_of;
pub use ranks::Ranks;
pub use rows::{CHUNK, Rows};
pub use run::{Run, put_varint, take_varint};
pub use storage::transformed;
pub use transform::Numbers;

/// The values between two totals, or two restarts.
pub const BLOCK: usize = 256;
