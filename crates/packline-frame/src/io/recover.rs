//! Finding out how much of a file of checked frames is intact.

use super::input::Input;
use crate::format::FrameFormat;
use packline_codec::{Config, ErrorKind, Result};
use packline_wire::frame::{Framing, LONGEST_HEADER};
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
    /// A bad frame with no valid header after it, as a crash leaves. Truncating loses no frame.
    Torn,
    /// A bad frame with a valid header after it. Truncating would lose data.
    Corrupt {
        /// The offset of that header, from which a [`FrameReader`](super::FrameReader) can go on.
        next_header: u64,
    },
}

/// Scans checked frames, and says how far they are intact and what follows.
///
/// It fails only if reading does, or if a valid header announces more than `max_frame_len`.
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
    recover_each(reader, config, |_, _| ())
}

/// [`recover_with`], which shows the offset and the payload of each intact frame to `visit`.
pub fn recover_each(
    reader: impl Read,
    config: &Config,
    mut visit: impl FnMut(u64, &[u8]),
) -> Result<Recovery> {
    let format = FrameFormat { framing: Framing::Checked, config: config.with_canonical(false) };
    let (mut input, mut frames) = (Input::new(reader), 0);
    let mut last_crc = None;
    let ends_cleanly = loop {
        match input.next_frame(&format) {
            Ok(Some((offset, payload))) => {
                visit(offset, input.payload(payload.clone()));
                frames += 1;
                last_crc = input.payload(payload.end..payload.end + 4).first_chunk().copied();
            }
            Ok(None) => break true,
            Err(error) => match error.kind() {
                ErrorKind::Truncated | ErrorKind::Invalid | ErrorKind::Checksum => break false,
                _ => return Err(error),
            },
        }
    };
    let valid_len = input.position();
    let tail = if ends_cleanly { Tail::Clean } else { classify_tail(input, last_crc)? };
    Ok(Recovery { frames, valid_len, tail })
}

/// Tries every offset, also inside the bad frame: a writer that did not truncate it went on there.
fn classify_tail(mut input: Input<impl Read>, last_crc: Option<[u8; 4]>) -> Result<Tail> {
    let mut has_more = true;
    while has_more && input.unread().len() < LONGEST_HEADER {
        has_more = input.read_more(LONGEST_HEADER)?;
    }
    // The last intact frame may have been torn in its CRC, and completed by chance by the next one.
    if let Some(crc) = last_crc {
        let seam = [&crc[..], &input.unread()[..input.unread().len().min(LONGEST_HEADER)]].concat();
        if let Some(start) =
            (0..crc.len()).find(|&start| Framing::Checked.header(&seam[start..]).is_ok())
        {
            return Ok(Tail::Corrupt {
                next_header: input.position() - (crc.len() - start) as u64,
            });
        }
    }
    while !input.unread().is_empty() {
        input.consume(1);
        while has_more && input.unread().len() < LONGEST_HEADER {
            has_more = input.read_more(LONGEST_HEADER)?;
        }
        if Framing::Checked.header(input.unread()).is_ok() {
            return Ok(Tail::Corrupt { next_header: input.position() });
        }
    }
    Ok(Tail::Torn)
}
