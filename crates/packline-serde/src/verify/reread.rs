//! Runs a type's `Deserialize` on a sample, and marks the parts that it reads as they were written.

use super::record::Write;
use super::sample::{Part, Role};
use crate::bridge::expect_end;
use crate::dialect::Dialect;
use alloc::boxed::Box;
use core::cell::Cell;
use packline_codec::__backend::{ChunkProvider, ChunkSource, read_chunked};
use packline_codec::{Config, Decoder, Result};

/// Reads a value, and hands it to the last argument to be written again.
pub(super) type Read<'a> =
    &'a dyn Fn(Watched<'_>, &mut Decoder<ChunkSource<'_>>, &mut dyn FnMut(Write<'_>)) -> Result<()>;

#[derive(Default)]
pub(super) struct Reading<'a> {
    /// In the order of their starts.
    pub(super) parts: &'a [Part],
    /// Whether strings are leaked for the reader to borrow. Its lifetime is the caller's choice, so no
    /// buffer of ours lives long enough.
    pub(super) lends: bool,
    pub(super) asked_for_description: Cell<bool>,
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
        let mut len = 0;
        read_chunked(&mut Unread(bytes), &config, true, &mut len, |decoder| {
            read(Watched(self), decoder, then)
        })?;
        expect_end(bytes, len)
    }

    fn mark(&self, start: usize, is_same: impl Fn(Role) -> bool) {
        let from_start = &self.parts[self.parts.partition_point(|part| part.bytes.start < start)..];
        let here = from_start.iter().take_while(|part| part.bytes.start == start);
        here.filter(|part| is_same(part.role)).for_each(|part| part.is_matched.set(true));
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
            Role::Variant(_) => false,
        });
    }

    fn reads_variant(self, start: usize, name: Option<&'static str>) {
        self.0.mark(start, |role| Some(role) == name.map(Role::Variant));
    }

    fn asks_for_description(self) {
        self.0.asked_for_description.set(true);
    }

    fn lend<T: ?Sized>(self, part: &T) -> Option<&'static T>
    where
        for<'a> Box<T>: From<&'a T>,
    {
        self.0.lends.then(|| &*Box::leak(part.into()))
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
