//! Plain and checked frames over `std::io`.

mod file;
mod input;
mod reader;
mod recover;
mod writer;

pub use reader::FrameReader;
pub use recover::{Recovery, Tail, recover, recover_each, recover_with};
pub use writer::FrameWriter;
