//! Input that arrives in chunks.

use super::source::Captured;
use super::{Decoder, Source};
use crate::{Config, Result};
use alloc::vec::Vec;
use packline_wire::{Chunks, Window};

/// A reader or a `Buf`. Nothing that it says is trusted for memory safety.
pub trait ChunkProvider {
    /// Drops `consumed` bytes of the last chunk, and gives the next ones: none at the end. The value has
    /// at least `needed` bytes to come.
    fn next_chunk(&mut self, consumed: usize, needed: usize) -> Result<&[u8]>;

    /// Drops `consumed` bytes of the last chunk.
    fn consume(&mut self, consumed: usize);

    /// Takes the next `len` bytes, if that needs no copy.
    #[cfg(feature = "bytes")]
    fn share(&mut self, _len: usize) -> Option<bytes::Bytes> {
        None
    }
}

/// Reads from any [`ChunkProvider`], with one copy of each type's code for them all.
pub struct ChunkSource<'s> {
    chunks: Chunks<'s, dyn ChunkProvider + 's>,
    /// The bytes before the current chunk.
    passed: usize,
    block_varints: bool,
    open_captures: usize,
    /// While a capture is open: the input from `recorded_from` on, as far as it has been copied.
    recorded: Vec<u8>,
    recorded_from: usize,
}

impl ChunkSource<'_> {
    /// Copies what was read of the chunk, for the open captures.
    #[cold]
    fn record(&mut self) {
        let already = self.recorded_from + self.recorded.len() - self.passed;
        self.recorded.extend_from_slice(&self.chunks.consumed()[already..]);
    }

    /// Accounts for the chunk before it goes, and gives how much of it was read.
    #[inline]
    fn leave_chunk(&mut self) -> usize {
        if self.open_captures > 0 {
            self.record();
        }
        let consumed = self.chunks.consumed().len();
        self.passed = self.passed.saturating_add(consumed);
        consumed
    }

    #[inline]
    fn release(&mut self) -> &mut dyn ChunkProvider {
        let consumed = self.leave_chunk();
        let provider = self.chunks.release();
        provider.consume(consumed);
        provider
    }
}

impl<'de> Source<'de> for ChunkSource<'_> {
    const HOLDS_ALL_INPUT: bool = false;

    #[inline]
    fn window(&mut self) -> Window<'_, '_> {
        self.chunks.window()
    }

    #[inline]
    fn borrowed_window(&mut self) -> Option<Window<'_, 'de>> {
        None
    }

    #[inline]
    fn refill(&mut self, needed: usize) -> Result<bool> {
        let consumed = self.leave_chunk();
        self.chunks.load(self.block_varints, |provider| provider.next_chunk(consumed, needed))?;
        Ok(!self.chunks.window().rest().is_empty())
    }

    #[inline]
    fn position(&self) -> usize {
        self.passed.wrapping_add(self.chunks.consumed().len())
    }

    fn start_capture(&mut self) {
        if self.open_captures == 0 {
            self.recorded.clear();
            self.recorded_from = self.position();
        }
        self.open_captures += 1;
    }

    fn end_capture(&mut self, start: usize) -> Captured<'de> {
        self.record();
        self.open_captures -= 1;
        self.recorded[start - self.recorded_from..].to_vec().into()
    }

    #[cfg(feature = "bytes")]
    fn share(&mut self, len: usize) -> Option<bytes::Bytes> {
        if self.open_captures > 0 {
            return None;
        }
        let shared = self.release().share(len)?;
        self.passed = self.passed.saturating_add(len);
        Some(shared)
    }
}

/// Runs `read` on `provider`, consuming what it read and no more. Puts that length in `consumed`.
///
/// Unless the value `may_be_empty`, the first chunk is fetched at once, to start on the hot path.
#[inline(always)]
pub fn read_chunked<R>(
    provider: &mut dyn ChunkProvider,
    config: &Config,
    may_be_empty: bool,
    consumed: &mut usize,
    read: impl FnOnce(&mut Decoder<ChunkSource<'_>>) -> Result<R>,
) -> Result<R> {
    let mut source = ChunkSource {
        chunks: Chunks::new(provider),
        passed: 0,
        block_varints: !config.is_canonical(),
        open_captures: 0,
        recorded: Vec::new(),
        recorded_from: 0,
    };
    let first = |source: &mut ChunkSource<'_>| {
        source.chunks.load(source.block_varints, |provider| provider.next_chunk(0, 1))
    };
    if !may_be_empty && let Err(error) = first(&mut source) {
        return Err(error.at(0));
    }
    let mut decoder = Decoder::new(source, config);
    let outcome = read(&mut decoder);
    decoder.source.release();
    *consumed = decoder.source.passed;
    outcome
}
