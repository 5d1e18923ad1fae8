//! Writing, in layers: `disk` has the file, `recover` finds where to go on in it, `appender` writes
//! and syncs blocks, `blocks` gathers encoded records into them, and `records` encodes values.

mod appender;
mod blocks;
mod columns;
mod disk;
mod records;
mod recover;

pub use blocks::BlockWriter;
pub use disk::Disk;
pub use records::Writer;
