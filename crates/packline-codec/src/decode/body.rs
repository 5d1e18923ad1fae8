//! Reading fields that a length encloses.
//!
//! The window is not cut at the body's end, which would turn off the wide loads in every small
//! body. Each field is checked against the end once it is read.

use super::{Decoder, Source};
use crate::error::Fault;
use crate::{Error, ErrorKind, Result};

static SHORT_BODY: Fault = Fault::new(
    ErrorKind::Invalid,
    |formatter, _| formatter.write_str("the body is shorter than its fields"),
    "is this the type that wrote it?",
);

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
    /// The name of the type that it belongs to, for errors; empty if that is not known.
    owner: &'static str,
}

impl Body {
    /// Reads a length and enters the body of the type called `owner`.
    #[inline(always)]
    pub fn open<'de, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        owner: &'static str,
    ) -> Result<Self> {
        let (header, len) = (decoder.position(), decoder.read_len()?);
        let (start, outer_end) = (decoder.position(), decoder.body_end);
        let end = start.saturating_add(len);
        if end > outer_end {
            return Err(overruns_parent(len, header));
        }
        let at_hand = decoder.source.window().rest().len();
        if S::HOLDS_ALL_INPUT && len > at_hand {
            return Err(cut_short(len, at_hand, header, owner));
        }
        decoder.body_end = end;
        Ok(Self { header, start, end, outer_end, owner })
    }

    /// Checks the `outcome` of reading the field `name` from `start` on, which has that in the path of its errors.
    #[inline(always)]
    pub fn field<'de, S: Source<'de>, R>(
        self,
        name: &'static str,
        start: usize,
        outcome: Result<R>,
        decoder: &mut Decoder<S>,
    ) -> Result<R> {
        let failure = match outcome {
            Ok(value) if decoder.position() <= self.end => return Ok(value),
            Ok(_) => None,
            Err(error) => Some(error),
        };
        decoder.body_end = self.outer_end;
        let position = decoder.position();
        Err(match failure {
            Some(error)
                if !S::HOLDS_ALL_INPUT
                    && position < self.end
                    && error.kind() == ErrorKind::Truncated =>
            {
                self.explain_cut(error, position)
            }
            _ => field_error(failure, position, self.end, start, name),
        })
    }

    /// Makes `target` a copy of the bytes of the body that are unread.
    #[cfg(feature = "alloc")]
    pub fn read_rest<'de, S: Source<'de>>(
        self,
        decoder: &mut Decoder<S>,
        target: &mut alloc::vec::Vec<u8>,
        start: usize,
    ) -> Result<()> {
        let outcome = decoder.read_bytes_into(target, self.left(decoder), start);
        outcome.map_err(|error| self.explain_cut(error, decoder.position()))
    }

    /// Gives a stream that ended at `position` the error that `open` gives a slice.
    #[inline]
    fn explain_cut(self, error: Error, position: usize) -> Error {
        if error.kind() != ErrorKind::Truncated {
            return error;
        }
        cut_short(self.end - self.start, position - self.start, self.header, self.owner)
    }

    /// The bytes of the body that are unread.
    #[inline]
    pub fn left<'de, S: Source<'de>>(self, decoder: &Decoder<S>) -> usize {
        self.end.saturating_sub(decoder.position())
    }

    /// Leaves the body, skipping what is unread.
    #[inline(always)]
    pub fn close<'de, S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<()> {
        while decoder.position() < self.end {
            if let Err(error) = decoder.read_piece(self.left(decoder), self.header) {
                return Err(self.explain_cut(error, decoder.position()));
            }
        }
        decoder.body_end = self.outer_end;
        Ok(())
    }
}

/// The error for the field `name`, which began at `start` and was read up to `position`. It is the
/// field's own `failure` if that lies before the `end` of the body. Otherwise the body is too short.
#[cold]
#[inline(never)]
fn field_error(
    failure: Option<Error>,
    position: usize,
    end: usize,
    start: usize,
    name: &'static str,
) -> Error {
    let is_inside = |error: &Error| match error.kind() {
        // The whole body is there, so the field asked for more than that.
        ErrorKind::Truncated => false,
        ErrorKind::Io => true,
        // Elements that take no bytes may lie at the very end.
        ErrorKind::LimitExceeded => position <= end,
        // An inner body lies within this one, however far its field ran.
        _ if error.is(&SHORT_BODY) => true,
        _ => position <= end && error.offset().is_none_or(|offset| offset < end),
    };
    failure
        .filter(is_inside)
        .unwrap_or_else(|| Error::new(&SHORT_BODY, (0, 0)).at(start).in_field(name))
}

/// The error for a body of `len` bytes, of which the input has only `present`.
#[cold]
#[inline(never)]
fn cut_short(len: usize, present: usize, header: usize, owner: &str) -> Error {
    let error = fault!(
        Truncated,
        "truncated input: {missing} of {len} byte(s) are missing from the body",
        missing = len - present,
        len = len,
    );
    if owner.is_empty() { error } else { error.with_text(&format_args!(" of `{owner}`")) }
        .at(header)
}

#[cold]
#[inline(never)]
fn overruns_parent(len: usize, header: usize) -> Error {
    fault!(Invalid, "a body of {len} bytes overruns the body around it", len = len).at(header)
}
