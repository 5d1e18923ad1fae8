//! Finding out how much of a file of checked frames is intact.

use super::scan::{Scanned, Scanner};
use packline_codec::{Config, ErrorKind, Result};
use std::io::Read;

/// What [`recover`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recovery {
    /// The number of intact frames at the start.
    pub frames: u64,
    /// Their length in bytes.
    pub valid_len: u64,
    /// What follows them.
    pub tail: Tail,
}

/// What follows the intact frames of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tail {
    /// Nothing.
    Clean,
    /// A bad frame with no valid header after it, as a crash or a running writer leaves.
    Torn,
    /// A bad frame with a valid header after it. Truncating would lose data.
    Corrupt {
        /// The offset of that header, from which a [`FrameReader`](super::FrameReader) can go on.
        next_header: u64,
    },
}

/// Scans checked frames, and says how far they are intact and what follows.
///
/// It fails only if reading does, or if a valid header announces more than `max_frame_len`. A
/// [`Scanner`] goes on after the damage.
///
/// ```
/// use packline::frame::{FrameWriter, Tail, recover};
///
/// let mut writer = FrameWriter::checked(Vec::new());
/// writer.write("kept")?;
/// writer.write("cut short")?;
/// let log = writer.into_inner();
///
/// let found = recover(&log[..log.len() - 1])?;
/// assert_eq!((found.frames, found.valid_len, found.tail), (1, 14, Tail::Torn));
/// # Ok::<(), packline::Error>(())
/// ```
pub fn recover(reader: impl Read) -> Result<Recovery> {
    recover_with(reader, &Config::new())
}

/// [`recover`] with another `max_frame_len`.
pub fn recover_with(reader: impl Read, config: &Config) -> Result<Recovery> {
    let mut scanner = Scanner::new(reader).with_config(*config);
    let (mut frames, mut valid_len) = (0, 0);
    let tail = loop {
        match scanner.read()? {
            None => break Tail::Clean,
            Some(Scanned::Frame(frame)) => (frames, valid_len) = (frames + 1, frame.range.end),
            Some(Scanned::Damage(damage)) if damage.cause.kind() == ErrorKind::LimitExceeded => {
                return Err(damage.cause);
            }
            Some(Scanned::Damage(damage)) => match damage.next_header {
                Some(next_header) => break Tail::Corrupt { next_header },
                None => break Tail::Torn,
            },
        }
    };
    Ok(Recovery { frames, valid_len, tail })
}
