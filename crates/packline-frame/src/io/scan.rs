//! Going through a file of checked frames, past any damage.

use super::window::Window;
use crate::format::FrameFormat;
use crate::frame::Frame;
use core::ops::Range;
use packline_codec::{Config, Error, Result};
use packline_wire::frame::{BadHeader, CRC_LEN, Header};
use std::fmt;
use std::io::Read;

/// Gives every intact checked frame of a stream, and every range between them.
///
/// It takes linear time on any input, and memory for twice `max_frame_len` at most. It stops where
/// the stream first ends, so beside a running writer it finds a torn tail at worst.
///
/// ```
/// use packline::frame::{FrameWriter, Scanned, Scanner};
///
/// let mut writer = FrameWriter::checked(Vec::new());
/// ["one", "two", "six"].iter().try_for_each(|word| writer.write(word))?;
/// let mut log = writer.into_inner();
/// log[20] ^= 1;
///
/// let (mut scanner, mut words, mut lost) = (Scanner::new(&log[..]), Vec::new(), Vec::new());
/// while let Some(scanned) = scanner.read()? {
///     match scanned {
///         Scanned::Frame(frame) => words.push(frame.decode::<String>()?),
///         Scanned::Damage(damage) => lost.push((damage.range.start, damage.range.end)),
///     }
/// }
/// assert_eq!(words, ["one", "six"]);
/// assert_eq!(lost, [(13, 26)]);
/// # Ok::<(), packline::Error>(())
/// ```
pub struct Scanner<R> {
    window: Window<R>,
    format: FrameFormat,
    /// The damage that the position is in. Its end is not known yet.
    damage: Option<Damage>,
    /// The end of the last frame, intact or not, whose length is certain. No other starts before it.
    next_due: u64,
    /// How far the valid headers of bad frames claim that they go.
    claimed_until: u64,
    /// The last frame that was over the limit: where it claims to end, and its payload's length.
    too_long: (u64, u64),
    /// Whether the first damage has been read a second time.
    has_reread: bool,
}

/// What a [`Scanner`] finds.
#[derive(Debug)]
pub enum Scanned<'a> {
    /// An intact frame.
    Frame(Frame<'a>),
    /// Bytes that are none.
    Damage(Damage),
}

/// A range in which a [`Scanner`] found no intact frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct Damage {
    /// Where it lies. If the frames on both sides share bytes, because the second completed the CRC
    /// of the first by chance, these are the shared bytes.
    pub range: Range<u64>,
    /// What is wrong at its start. The kind `LimitExceeded` marks a frame above `max_frame_len`, which
    /// was not checked and may be intact.
    pub cause: Error,
    /// The first valid header after the start of the bad frame, up to the end of the range.
    /// A torn tail has none.
    pub next_header: Option<u64>,
}

/// What starts at the position.
enum Start {
    End,
    NoHeader(BadHeader),
    TooLong(Header),
    Intact {
        payload: Range<usize>,
        len: usize,
    },
    /// A valid header, and fewer bytes than the `len` that it claims.
    Cut {
        len: usize,
    },
    /// A valid header, and a frame of `len` bytes that fails its CRC.
    Mismatch {
        len: usize,
    },
}

impl<R: Read> Scanner<R> {
    /// Scans `reader`, which needs no buffer.
    pub fn new(reader: R) -> Self {
        Self {
            window: Window::new(reader),
            format: FrameFormat::CHECKED,
            damage: None,
            next_due: 0,
            claimed_until: 0,
            too_long: (0, 0),
            has_reread: false,
        }
    }

    /// Sets `max_frame_len`, and the settings of [`Frame::decode`].
    #[must_use]
    pub fn with_config(mut self, config: Config) -> Self {
        self.format.config = config;
        self
    }

    /// The next frame or damage, or `None` at the end. It fails only if reading does or memory runs
    /// out, and can then be called again.
    #[inline(always)]
    pub fn read(&mut self) -> Result<Option<Scanned<'_>>> {
        loop {
            let position = self.window.position();
            if position < self.next_due {
                self.pass_payload_byte()?;
                continue;
            }
            let start = self.examine()?;
            let ends_damage = match start {
                Start::End | Start::Intact { .. } => true,
                Start::TooLong(_) => position >= self.too_long.0,
                _ => position == self.too_long.0,
            };
            if let Some(damage) = &mut self.damage {
                damage.range.end = position;
                if !matches!(start, Start::End | Start::NoHeader(_)) {
                    damage.next_header.get_or_insert(position);
                }
                if ends_damage {
                    return Ok(self.damage.take().map(Scanned::Damage));
                }
            }
            match start {
                Start::End => return Ok(None),
                Start::Intact { payload, len } => {
                    return Ok(Some(Scanned::Frame(self.take_frame(payload, len))));
                }
                // A writer replaces only the first damage, so reading twice stays linear.
                _ if !core::mem::replace(&mut self.has_reread, true) && self.window.reread() => {}
                bad => {
                    if let Some(shared) = self.pass_bad_start(&bad)? {
                        return Ok(Some(Scanned::Damage(shared)));
                    }
                }
            }
        }
    }

    /// The reader.
    pub fn get_ref(&self) -> &R {
        &self.window.input.reader
    }

    #[inline(always)]
    fn examine(&mut self) -> Result<Start> {
        let header = match self.window.header(0)? {
            Ok(header) => header,
            Err(_) if self.window.ahead().is_empty() => return Ok(Start::End),
            Err(flaw) => return Ok(Start::NoHeader(flaw)),
        };
        let Some((payload, len)) = self.format.extent(&header) else {
            return Ok(Start::TooLong(header));
        };
        if !self.window.fill(len)? {
            return Ok(Start::Cut { len });
        }
        let length_crc = self.window.ahead()[..payload.start].last_chunk().copied();
        let length_crc = u32::from_le_bytes(length_crc.unwrap_or_default());
        Ok(match self.window.matches_crc(length_crc, payload.clone()) {
            true => Start::Intact { payload, len },
            false => Start::Mismatch { len },
        })
    }

    #[inline(always)]
    fn take_frame(&mut self, payload: Range<usize>, len: usize) -> Frame<'_> {
        let start = self.window.position();
        self.next_due = start + len as u64;
        let payload_start = start + payload.start as u64;
        let payload = self.window.take_frame(payload, len);
        let mut frame =
            Frame::new(start..self.next_due, payload_start, payload, &self.format.config);
        frame.may_be_embedded = self.next_due <= self.claimed_until.max(self.too_long.0);
        frame
    }

    /// Inside a damaged frame of certain length, what looks like a frame is only payload.
    #[cold]
    fn pass_payload_byte(&mut self) -> Result<()> {
        if let Some(Damage { next_header: next_header @ None, .. }) = &mut self.damage {
            *next_header = self.window.header(0)?.is_ok().then_some(self.window.position());
        }
        self.window.step();
        Ok(())
    }

    /// Notes what a `bad` start claims, and moves one byte on: a writer that did not truncate a torn
    /// frame went on inside it. If the frame before shares bytes with the next, it gives those instead.
    #[cold]
    fn pass_bad_start(&mut self, bad: &Start) -> Result<Option<Damage>> {
        let position = self.window.position();
        let is_too_long = matches!(bad, Start::TooLong(_));
        if self.damage.is_none() && !is_too_long && self.window.back_up_to_header()? {
            self.next_due = self.window.position();
            let (range, cause) = (self.next_due..position, self.cause(bad, position));
            return Ok(Some(Damage { range, cause, next_header: Some(self.next_due) }));
        }
        if let Start::TooLong(header) = bad
            && position >= self.too_long.0
        {
            let len = header.extent().map_or(u64::MAX, |(_, len)| len as u64);
            self.too_long = (position.saturating_add(len), header.payload_len);
        }
        if let Some((len, is_confirmed)) = self.claim(bad)? {
            let end = position.saturating_add(len as u64);
            // Only outside earlier claims, so that no byte is searched twice.
            if is_confirmed && position >= self.claimed_until && !self.is_overlapped(len)? {
                self.next_due = end;
            } else {
                self.claimed_until = self.claimed_until.max(end);
            }
        }
        if self.damage.is_none() {
            let cause = self.cause(bad, position);
            self.damage = Some(Damage { range: position..position, cause, next_header: None });
        }
        self.window.step();
        Ok(None)
    }

    /// The length that a `bad` frame claims, and whether the bytes at that end confirm it: they are
    /// its CRC, a valid header, or the end of the stream.
    fn claim(&mut self, bad: &Start) -> Result<Option<(usize, bool)>> {
        Ok(match *bad {
            Start::NoHeader(_) if self.window.position() == self.next_due => {
                self.len_despite_header()?.map(|len| (len, true))
            }
            Start::Mismatch { len } => {
                Some((len, self.window.header(len)?.is_ok() || self.window.ahead().len() == len))
            }
            Start::Cut { len } => Some((len, false)),
            _ => None,
        })
    }

    /// Whether a frame may start inside the next `len` bytes, and end with them or after them.
    fn is_overlapped(&mut self, len: usize) -> Result<bool> {
        let goes_on = self.window.fill(len + 1)?;
        for start in 1..len - CRC_LEN {
            let header = self.window.header(start)?.ok();
            if let Some((_, claimed)) = header.and_then(|it| self.format.extent(&it))
                && (claimed == len - start || goes_on && claimed > len - start)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The length of a frame that is damaged only in its header, as its last CRC proves.
    fn len_despite_header(&mut self) -> Result<Option<usize>> {
        for (header, length_crc) in Header::repairs(self.window.ahead()) {
            if let Some((payload, len)) = self.format.extent(&header)
                && self.window.fill(len)?
                && self.window.matches_crc(length_crc, payload)
            {
                return Ok(Some(len));
            }
        }
        Ok(None)
    }

    fn cause(&self, bad: &Start, position: u64) -> Error {
        let (too_long_until, too_long_len) = self.too_long;
        let error = match bad {
            _ if position < too_long_until => self.format.too_long(too_long_len).at(0),
            Start::NoHeader(flaw) => FrameFormat::bad_header(*flaw),
            Start::Cut { .. } => FrameFormat::truncated(),
            _ => FrameFormat::bad_checksum(),
        };
        error.shifted(position)
    }
}

impl<R: fmt::Debug> fmt::Debug for Scanner<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reader = &self.window.input.reader;
        formatter.debug_struct("Scanner").field("reader", reader).finish_non_exhaustive()
    }
}
