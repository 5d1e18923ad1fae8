//! Taking a batch from the value around it.

use crate::rebuild::Rebuilder;
use alloc::{borrow::Cow, vec::Vec};
use packline_codec::__backend::columns::{Context, CopiedSource, Layout};
use packline_codec::__backend::{Budget, Origin};
use packline_codec::{Decoder, Error, Result, Source, fault};

/// Reads a batch's length, and gives the bytes after it with their offset and their origin.
pub fn take<'de, S: Source<'de>>(
    decoder: &mut Decoder<S>,
) -> Result<(Cow<'de, [u8]>, usize, Origin)> {
    let start = decoder.position();
    if decoder.is_canonical() {
        return Err(
            fault!(NonCanonical, "a batch has no canonical form"; "encode the rows as a Vec")
                .at(start),
        );
    }
    let len = decoder.read_len()?;
    let (base, origin) = (decoder.position(), decoder.source.origin_of_batch(len));
    if decoder.can_borrow(len) {
        return Ok((decoder.borrow_bytes(len, start)?.into(), base, origin));
    }
    let mut copy = Vec::new();
    decoder.without_charge(|decoder| decoder.read_bytes_into(&mut copy, len, start))?;
    Ok((copy.into(), base, origin))
}

/// A batch whose headers are checked. What is read from it may borrow for `'de`.
#[derive(Clone)]
pub struct Opened<'a, 'de> {
    /// Its columns.
    pub layout: Layout<'a>,
    /// The same bytes as the layout's, if they live long enough.
    pub(crate) borrowable: Option<&'de [u8]>,
    /// Where they start in the input.
    pub(crate) base: usize,
    pub(crate) origin: Origin,
}

impl<'a, 'de> Opened<'a, 'de> {
    /// Checks the headers in `bytes`, and charges what they stand for to the `decoder`.
    pub fn new<S>(
        bytes: &'a [u8],
        borrowable: Option<&'de [u8]>,
        (base, origin): (usize, Origin),
        decoder: &mut Decoder<S>,
    ) -> Result<Self> {
        let parsed = Layout::parse(bytes).map_err(Error::from).and_then(|layout| {
            decoder.charge_batch(&layout, origin != Origin::Expanded).map(|()| layout)
        });
        let layout = parsed.map_err(|error| error.at(0).shifted(base as u64))?;
        Ok(Self { layout, borrowable, base, origin })
    }

    /// The length that the batches inside this one may have in all, with their allowance.
    pub(crate) fn room(&self) -> usize {
        if self.origin == Origin::Expanded { 0 } else { self.layout.bytes.len() }
    }

    /// Runs `read` on the bytes that `rebuilder` has just made, which it must take all of.
    pub(crate) fn read_rebuilt<R>(
        &self,
        rebuilder: &Rebuilder<'_, '_>,
        (context, room): (&mut Context<'_>, &mut usize),
        read: impl FnOnce(&mut Decoder<CopiedSource<'_, 'de>>) -> Result<R>,
    ) -> Result<R> {
        let (row, spans) = rebuilder.last();
        let outcome =
            context.with_source(CopiedSource::new(row, spans, self.borrowable, *room), |decoder| {
                let value = read(decoder);
                *room = decoder.source.room();
                value.and_then(|value| decoder.expect_end().map(|()| value))
            });
        outcome.map_err(|error| error.in_rebuilt_row(spans).shifted(self.base as u64))
    }

    /// For an error of the rebuilder's.
    pub(crate) fn locate(&self, error: Error, index: usize) -> Error {
        error.in_element(index).shifted(self.base as u64)
    }
}

/// A context with these limits.
pub(crate) fn context<'a>(budget: Budget) -> Context<'a> {
    budget.decoder(CopiedSource::stored(&[]))
}
