//! Values in frames, which say where each one ends.
//!
//! A plain frame is a length and a payload. A checked frame adds CRCs, for files that must survive
//! crashes and damage. A reader can pass over a frame that it cannot decode, and can view one without
//! copying its strings.
//!
//! ```
//! use packline::frame::{FrameReader, FrameWriter};
//!
//! let mut writer = FrameWriter::checked(Vec::new());
//! writer.write(&(1u8, "started"))?;
//! let log = writer.into_inner();
//!
//! let mut reader = FrameReader::checked(&log[..]);
//! assert_eq!(reader.read::<(u8, &str)>()?, Some((1, "started")));
//! assert_eq!(reader.read::<(u8, &str)>()?, None);
//! # Ok::<(), packline::Error>(())
//! ```

mod file;
pub(crate) mod format;
mod input;
mod reader;
pub(crate) mod recover;
mod writer;

pub use reader::FrameReader;
pub use recover::{Recovery, Tail, recover, recover_with};
pub use writer::FrameWriter;
