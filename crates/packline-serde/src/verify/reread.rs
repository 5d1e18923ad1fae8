//! Runs a type's `Deserialize` on a sample, and marks the parts that it reads as they were written.

use super::record::Write;
use super::sample::{Part, Role};
use crate::bridge::expect_end;
use crate::dialect::Dialect;
use core::cell::Cell;
use packline_codec::__backend::{ChunkProvider, ChunkSource, read_chunked};
use packline_codec::{Config, Decoder, Result, Source};

/// Reads a value, and hands it to the last argument to be written again.
pub(super) type Read<'a> =
    &'a dyn Fn(Watched<'_>, &mut Decoder<ChunkSource<'_>>, &mut dyn FnMut(Write<'_>)) -> Result<()>;

#[derive(Default)]
pub(super) struct Reading<'a> {
    /// In the order of their starts.
    pub(super) parts: &'a [Part],
    /// Whether matched variants are identified by their names.
    pub(super) by_name: bool,
    pub(super) asked_for_description: Cell<bool>,
    /// How many bytes the reader took, also if it failed.
    pub(super) taken: Cell<usize>,
}

impl Reading<'_> {
    /// Fails unless the value takes all of `bytes`.
    pub(super) fn run(
        &self,
        read: Read<'_>,
        bytes: &[u8],
        max_depth: usize,
        then: &mut dyn FnMut(Write<'_>),
    ) -> Result<()> {
        let max_alloc = Config::new().max_alloc().max(bytes.len().saturating_mul(64));
        let config = Config::new().with_max_depth(max_depth).with_max_alloc(max_alloc);
        read_chunked(&mut Unread(bytes), &config, true, &mut 0, |decoder| {
            let outcome = read(Watched(self), decoder, then);
            self.taken.set(decoder.position());
            outcome
        })?;
        expect_end(bytes, self.taken.get())
    }

    pub(super) fn unmatched(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| !part.is_matched.get())
    }

    fn parts_at(&self, start: usize) -> impl Iterator<Item = &Part> {
        let from_start = &self.parts[self.parts.partition_point(|part| part.bytes.start < start)..];
        from_start.iter().take_while(move |part| part.bytes.start == start)
    }

    fn mark(&self, start: usize, is_same: impl Fn(Role) -> bool) {
        let same = self.parts_at(start).filter(|part| is_same(part.role));
        same.for_each(|part| part.is_matched.set(true));
    }
}

/// The native dialect, for a [`Reading`].
#[derive(Clone, Copy)]
pub(super) struct Watched<'a>(&'a Reading<'a>);

impl Dialect for Watched<'_> {
    fn reads_member(self, start: usize, names: &[&str], index: usize) {
        self.0.mark(start, |role| match role {
            // The list has the aliases too, which move a field's name to a later place.
            Role::Named(name) => names.get(index..).is_some_and(|rest| rest.contains(&name)),
            Role::Unnamed(written) => names.is_empty() && written == index,
            Role::Variant(_) | Role::Scalar(_) => false,
        });
    }

    fn reads_variant(self, start: usize, name: Option<&'static str>) {
        self.0.mark(start, |role| Some(role) == name.map(Role::Variant));
    }

    fn reads_scalar<'de, S: Source<'de>>(self, decoder: &Decoder<S>, visit: &str) {
        let name = visit.trim_start_matches("visit_");
        self.0.mark(decoder.position(), |role| matches!(role, Role::Scalar(it) if it == name));
    }

    fn variant_name(self, start: usize) -> Option<&'static str> {
        self.0.parts_at(start).find_map(|part| match part.role {
            Role::Variant(name) if self.0.by_name && part.is_matched.get() => Some(name),
            _ => None,
        })
    }

    fn asks_for_description(self) {
        self.0.asked_for_description.set(true);
    }

    fn lend(self, bytes: &[u8]) -> Option<&'static str> {
        super::stand_in::constant(bytes)
    }
}

/// Bytes that cannot be borrowed, and so serve a reader of any lifetime.
struct Unread<'a>(&'a [u8]);

impl ChunkProvider for Unread<'_> {
    fn next_chunk(&mut self, consumed: usize, _: usize) -> Result<&[u8]> {
        self.consume(consumed);
        Ok(self.0)
    }

    fn consume(&mut self, consumed: usize) {
        self.0 = &self.0[consumed..];
    }
}
