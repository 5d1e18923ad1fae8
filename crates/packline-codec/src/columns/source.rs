//! Decoding row bytes that came out of a batch.

use crate::decode::{Captured, Origin, SliceSource};
use crate::{Config, Decoder, Deserialize, Encoder, Error, ErrorKind, Result, Source};
use alloc::vec::Vec;
use packline_wire::Window;
use packline_wire::columns::{Flaw, Layout, Malformed};

/// Says where the bytes of a rebuilt row are from, from `start` up to the next span.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// The position in the row.
    pub start: usize,
    /// How many bytes from there on are an unchanged copy.
    pub copied: usize,
    /// Where in the batch that copy is from, or without one where the column is.
    pub offset: usize,
}

/// The span that has the row's byte at `position`, and how far into its copy that is.
fn find(spans: &[Span], position: usize) -> Option<(Span, usize)> {
    let span = spans[spans.partition_point(|span| span.start <= position).checked_sub(1)?];
    Some((span, (position - span.start).min(span.copied)))
}

/// Row bytes from a batch. What was copied from the batch unchanged can be borrowed from there.
pub struct CopiedSource<'a, 'de> {
    row: SliceSource<'a>,
    spans: &'a [Span],
    /// The batch, if it lives long enough.
    batch: Option<&'de [u8]>,
    room: usize,
}

impl<'a, 'de> CopiedSource<'a, 'de> {
    /// Reads a `row` that `spans` map to `batch`. The batches inside that one have `room` bytes left.
    #[inline]
    pub fn new(row: &'a [u8], spans: &'a [Span], batch: Option<&'de [u8]>, room: usize) -> Self {
        Self { row: SliceSource::new(row, &Config::new()), spans, batch, room }
    }

    /// Reads the value of a rows column, and lends none of it.
    #[inline]
    pub fn stored(row: &'a [u8]) -> Self {
        Self::new(row, &[], None, row.len())
    }

    /// What is left of the room.
    pub fn room(&self) -> usize {
        self.room
    }
}

impl<'de: 'x, 'x> Source<'x> for CopiedSource<'_, 'de> {
    const HOLDS_ALL_INPUT: bool = true;
    const IS_COPY: bool = true;

    #[inline(always)]
    fn window(&mut self) -> Window<'_, '_> {
        self.row.window()
    }

    #[inline(always)]
    fn borrowed_window(&mut self) -> Option<Window<'_, 'x>> {
        None
    }

    #[inline(always)]
    fn position(&self) -> usize {
        self.row.position()
    }

    /// Only canonical mode captures, and that refuses batches.
    fn end_capture(&mut self, _: usize) -> Captured<'x> {
        Captured::default()
    }

    fn original(&self, position: usize) -> Option<&'x [u8]> {
        let copy = find(self.spans, position)
            .map(|(span, passed)| span.offset + passed..span.offset + span.copied);
        self.batch?.get(copy.unwrap_or_default())
    }

    fn origin_of_batch(&mut self, len: usize) -> Origin {
        let Some(left) = self.room.checked_sub(len) else { return Origin::Expanded };
        self.room = left;
        Origin::Stored
    }
}

#[doc(hidden)]
impl Error {
    /// For an error in a rebuilt row: points into the batch, which more input cannot mend.
    #[cold]
    pub fn in_rebuilt_row(self, spans: &[Span]) -> Self {
        let place = find(spans, self.offset().unwrap_or(0));
        let error = self.moved_to(place.map_or(0, |(span, passed)| span.offset + passed));
        match error.kind() {
            ErrorKind::Truncated | ErrorKind::TrailingBytes => error.with_cause_of(&fault!(
                Invalid,
                "the batch's columns are fewer or more than the type's fields";
                "is this the type that wrote it?",
            )),
            _ => error,
        }
    }
}

#[doc(hidden)]
impl From<Malformed> for Error {
    #[cold]
    fn from(Malformed(flaw, offset): Malformed) -> Self {
        let error = match flaw {
            Flaw::Head => fault!(Invalid, "invalid head of a batch"; "is this a batch?"),
            Flaw::Depth => fault!(Invalid, "columns lie more than 128 deep"),
            Flaw::Parts => fault!(Invalid, "the parts of a column do not fit its length"),
            Flaw::Kind(kind) => fault!(
                Invalid,
                "unknown encoding {kind:#04x} of a column";
                "the batch is damaged, or needs a later release of packline",
                kind = kind,
            ),
            Flaw::Memory => Self::out_of_memory(),
        };
        error.at(offset)
    }
}

/// What a batch needs of the decoder that it lies in.
#[doc(hidden)]
impl<S> Decoder<S> {
    /// Runs `read` on `source` within what is left of the limits, and keeps what it uses of them.
    #[inline]
    pub fn with_source<O, R>(&mut self, source: O, read: impl FnOnce(&mut Decoder<O>) -> R) -> R {
        let mut inner = self.budget().decoder(source);
        let outcome = read(&mut inner);
        self.set_budget(inner.budget());
        outcome
    }

    /// Counts the weight that a batch does not pay for against `max_empty_elements`, and checks that
    /// its empty elements will fit too. Whoever reads them counts them.
    pub fn charge_batch(&mut self, batch: &Layout<'_>, has_allowance: bool) -> Result<()> {
        let count = |count: u64| usize::try_from(count).unwrap_or(usize::MAX);
        self.limits.count_empty(count(batch.excess_weight(has_allowance))).map_err(|_| {
            fault!(
                LimitExceeded,
                "a batch stands for more values than its length and max_empty_elements allow";
                "see Config::with_max_empty_elements",
            )
        })?;
        self.limits.expect_empty(count(batch.empty_elements))
    }

    /// Counts elements that take no bytes.
    pub fn count_empty(&mut self, count: usize) -> Result<()> {
        self.limits.count_empty(count)
    }

    /// What is left of `max_empty_elements`.
    pub fn empty_elements_left(&self) -> usize {
        self.limits.empty_left()
    }

    /// Whether skipping only has to find the end of a value.
    pub fn is_seeking(&self) -> bool {
        self.is_seeking
    }

    /// Moves past a length and that many bytes.
    pub fn skip_bytes<'de>(&mut self) -> Result<()>
    where
        S: Source<'de>,
    {
        self.skip_sequence::<u8, false>(None)
    }

    /// Reads one more element into the spare capacity of `target`.
    pub fn push_element<'de, T: Deserialize<'de>>(&mut self, target: &mut Vec<T>) -> Result<()>
    where
        S: Source<'de>,
    {
        self.read_each::<T, false>(1, target)
    }
}

#[doc(hidden)]
impl<S> Encoder<S> {
    /// What is left of `max_empty_elements`.
    pub fn empty_elements_left(&self) -> usize {
        self.limits.empty_left()
    }
}
