//! Reading fields that a length encloses.
//!
//! The window is not cut at the body's end, which would turn off the wide loads in every small
//! body. Each field is checked against the end once it is read.

use super::{Decoder, Source};
use crate::error::Fault;
use crate::{Error, ErrorKind, Result};

static SHORT_BODY: Fault = Fault {
    kind: ErrorKind::Invalid,
    describe: |formatter, _| formatter.write_str("the body is shorter than its fields"),
    help: "is this the type that wrote it?",
};

/// An open body.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// Where its length is.
    pub header: usize,
    /// Where its first field is.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
    outer_end: usize,
}

impl Body {
    /// Reads a length and enters the body.
    #[inline(always)]
    pub fn open<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let (header, len) = (decoder.position(), decoder.read_len()?);
        let (start, outer_end) = (decoder.position(), decoder.body_end);
        let end = start.saturating_add(len);
        if end > outer_end {
            return Err(overruns_parent(len, header));
        }
        if S::WHOLE && len > decoder.source.window().rest().len() {
            return Err(Error::truncated(header));
        }
        decoder.body_end = end;
        Ok(Self { header, start, end, outer_end })
    }

    /// Runs `read`, which reads the field `name` and puts that in the path of its errors.
    #[inline(always)]
    pub fn field<'de, S: Source<'de>, R>(
        self,
        decoder: &mut Decoder<S>,
        name: &'static str,
        read: impl FnOnce(&mut Decoder<S>) -> Result<R>,
    ) -> Result<R> {
        let start = decoder.position();
        let failure = match read(decoder) {
            Ok(value) if decoder.position() <= self.end => return Ok(value),
            Ok(_) => None,
            Err(error) => Some(error),
        };
        decoder.body_end = self.outer_end;
        Err(blame(
            failure,
            S::WHOLE || decoder.position() >= self.end,
            decoder.position(),
            self.end,
            start,
            name,
        ))
    }

    /// The bytes of the body that are unread.
    #[inline(always)]
    pub fn left<'de, S: Source<'de>>(self, decoder: &Decoder<S>) -> usize {
        self.end.saturating_sub(decoder.position())
    }

    /// Leaves the body, skipping what is unread.
    #[inline(always)]
    pub fn close<'de, S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<()> {
        while decoder.position() < self.end {
            decoder.read_piece(self.left(decoder), self.header)?;
        }
        decoder.body_end = self.outer_end;
        Ok(())
    }
}

/// Whatever went wrong beyond the `end` of the body, the cause is that the body is too short. So
/// it is if the input ran out although the body is `complete`.
#[cold]
#[inline(never)]
fn blame(
    failure: Option<Error>,
    complete: bool,
    position: usize,
    end: usize,
    start: usize,
    name: &'static str,
) -> Error {
    let is_its_own = |error: &Error| match error.kind() {
        ErrorKind::Truncated => !complete,
        ErrorKind::Io => true,
        // An inner body lies within this one, however far its field ran.
        _ if error.is(&SHORT_BODY) => true,
        _ => position <= end && error.offset().is_none_or(|offset| offset < end),
    };
    failure
        .filter(is_its_own)
        .unwrap_or_else(|| Error::new(&SHORT_BODY, (0, 0)).at(start).in_field(name))
}

#[cold]
#[inline(never)]
fn overruns_parent(len: usize, header: usize) -> Error {
    fault!(Invalid, "a body of {len} bytes overruns the body around it", len = len).at(header)
}
