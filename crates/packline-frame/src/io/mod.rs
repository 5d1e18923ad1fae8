//! Plain and checked frames over `std::io`.
//!
//! What opens, syncs and repairs files is `#[inline]`, so that only a program that calls it compiles it.

mod access;
mod checkpoints;
mod file;
mod input;
mod lock;
mod reader;
mod recover;
mod scan;
mod sync;
mod tail;
mod window;
mod writer;

pub use access::create_like;
pub(crate) use input::Input;
pub use lock::{Lock, open_locked};
pub use reader::FrameReader;
pub use recover::{Recovery, Tail, recover, recover_with};
pub use scan::{Damage, Scanned, Scanner};
pub use sync::{rewrite, sync_directory_of, sync_file};
pub use tail::{CutTail, cut_tail};
pub use writer::FrameWriter;
