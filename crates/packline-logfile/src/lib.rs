//! The log files of packline. Depend on `packline`, whose `logfile` module is this crate.
//!
//! `format` has the bytes of `spec/log-files.md`. `read` finds blocks in a file and unpacks them.
//! `write` recovers a file through `read`, and appends to it.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

mod buffer;
mod compression;
mod contents;
mod format;
mod options;
mod read;
mod rename;
mod schema;
mod write;

pub use compression::Compression;
pub use format::MAGIC;
pub use options::Options;
pub use read::{Batches, Block, BlockReader, Damage, Entry, Part, Reader, is_log, logs_in};
pub use write::{BlockWriter, Writer, check_reads_all};

/// For the Python package, and for tests, which write to simulated disks.
/// Any release may change it.
#[doc(hidden)]
pub mod __backend {
    pub use crate::read::Input;
    pub use crate::schema::check_reader;
    pub use crate::write::{Clock, Disk, Timed};
}
