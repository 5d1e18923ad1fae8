//! Writing, in layers: `disk` has the file, `recover` finds where to go on in it, `appender` writes
//! and syncs blocks, `packer` and `cut` make their bodies, `blocks` gathers encoded records into them, `timer` flushes those that have
//! waited, and `records` encodes values.

mod appender;
mod blocks;
mod clock;
mod cut;
mod disk;
mod gather;
mod packer;
mod records;
mod recover;
mod timer;

pub use blocks::{BlockWriter, check_reads_all};
pub use clock::Clock;
pub use disk::Disk;
pub use records::Writer;
pub use timer::Timed;
