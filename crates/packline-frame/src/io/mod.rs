//! Plain and checked frames over `std::io`.
//!
//! What opens, syncs and repairs files is `#[inline]`, so that only a program that calls it compiles it.

mod checkpoints;
mod directory;
mod file;
mod input;
mod lock;
mod reader;
mod recover;
mod scan;
mod tail;
mod window;
mod writer;

pub use directory::sync_directory_of;
pub(crate) use input::Input;
pub use lock::{Lock, open_locked};
pub use reader::FrameReader;
pub use recover::{Recovery, Tail, recover, recover_with};
pub use scan::{Damage, Scanned, Scanner};
pub use tail::{CutTail, cut_tail};
pub use writer::FrameWriter;
