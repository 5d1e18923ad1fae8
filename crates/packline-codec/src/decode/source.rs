//! Where a decoder's bytes come from.

use crate::{Config, Result};
use packline_wire::{Reader, Window};

/// Input that was read a moment ago. A stream has to keep a copy.
#[cfg(feature = "alloc")]
pub type Captured<'de> = alloc::borrow::Cow<'de, [u8]>;
/// Input that was read a moment ago.
#[cfg(not(feature = "alloc"))]
pub type Captured<'de> = &'de [u8];

/// The input behind a [`Decoder`](super::Decoder). Name it in a bound; its members are packline's
/// own, and it cannot be implemented elsewhere.
pub trait Source<'de> {
    /// Whether the window holds all the input.
    #[doc(hidden)]
    const HOLDS_ALL_INPUT: bool;

    #[doc(hidden)]
    const MODE: Mode = Mode::Plain;

    /// The bytes at hand.
    #[doc(hidden)]
    fn window(&mut self) -> Window<'_, '_>;

    /// The same window, if its bytes live for `'de`.
    #[doc(hidden)]
    fn borrowed_window(&mut self) -> Option<Window<'_, 'de>>;

    /// Makes an empty window hold more, where the value has at least `needed` bytes to come. False at the end of the input.
    #[doc(hidden)]
    #[inline]
    fn refill(&mut self, _needed: usize) -> Result<bool> {
        Ok(false)
    }

    /// The bytes read so far.
    #[doc(hidden)]
    fn position(&self) -> usize;

    /// Starts to keep what is read. Captures nest, and each must be ended.
    #[doc(hidden)]
    fn start_capture(&mut self) {}

    /// Ends the capture that began at position `start`.
    #[doc(hidden)]
    fn end_capture(&mut self, start: usize) -> Captured<'de>;

    /// Whether the window holds a copy, of which some parts can be borrowed through `original`.
    #[doc(hidden)]
    const IS_COPY: bool = false;

    /// The input that the copy has from `position` on, as far as it is in one piece.
    #[doc(hidden)]
    fn original(&self, _position: usize) -> Option<&'de [u8]> {
        None
    }

    /// Notes that a batch of `len` bytes comes next, and says where it is from.
    #[doc(hidden)]
    fn origin_of_batch(&mut self, _len: usize) -> Origin {
        Origin::Input
    }

    /// Takes the next `len` bytes without copying them, if the input is shared and has them.
    #[cfg(feature = "bytes")]
    #[doc(hidden)]
    fn share(&mut self, len: usize) -> Option<bytes::Bytes> {
        let _ = len;
        None
    }
}

/// What a source knows of its window. In a block any error is discarded, and the plain path reads again.
#[derive(Clone, Copy)]
pub enum Mode {
    /// Nothing.
    Plain,
    /// It has room for the longest value.
    Block,
    /// As `Block`, and each varint of the value takes one byte.
    ShortBlock,
}

/// Where the bytes of a batch are from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is in no other batch.
    Input,
    /// It is in a batch that has room for it.
    Stored,
    /// A batch has rebuilt it from fewer bytes.
    Expanded,
}

/// Input that is all in memory.
#[derive(Clone, Copy, Debug)]
pub struct SliceSource<'de> {
    reader: Reader<'de>,
    #[cfg(feature = "bytes")]
    owner: Option<&'de bytes::Bytes>,
}

impl<'de> SliceSource<'de> {
    /// Starts at the first byte.
    #[inline]
    pub fn new(input: &'de [u8], config: &Config) -> Self {
        Self {
            reader: Reader::new(input, !config.is_canonical()),
            #[cfg(feature = "bytes")]
            owner: None,
        }
    }

    /// As `new`, and `Bytes` values share `input`.
    #[cfg(feature = "bytes")]
    #[inline]
    pub fn shared(input: &'de bytes::Bytes, config: &Config) -> Self {
        Self { owner: Some(input), ..Self::new(input, config) }
    }

    /// The unread bytes.
    #[inline]
    pub fn rest(&mut self) -> &'de [u8] {
        self.reader.window().rest()
    }
}

impl<'de> Source<'de> for SliceSource<'de> {
    const HOLDS_ALL_INPUT: bool = true;

    #[inline]
    fn window(&mut self) -> Window<'_, '_> {
        self.reader.window()
    }

    #[inline]
    fn borrowed_window(&mut self) -> Option<Window<'_, 'de>> {
        Some(self.reader.window())
    }

    #[inline]
    fn position(&self) -> usize {
        self.reader.position()
    }

    #[cfg(feature = "bytes")]
    #[inline]
    fn share(&mut self, len: usize) -> Option<bytes::Bytes> {
        Some(self.owner?.slice_ref(self.reader.window().take(len)?))
    }

    #[inline]
    fn end_capture(&mut self, start: usize) -> Captured<'de> {
        Captured::from(&self.reader.consumed()[start..])
    }
}

/// Input that is all in memory but is not lent, so that it can change once it has been read. Types
/// that borrow can be skipped in it, whatever their lifetime.
pub struct NonBorrowingSource<'a, const IS_BLOCK: bool = false, const IS_SHORT: bool = false>(
    pub(crate) SliceSource<'a>,
);

impl<'de, const IS_BLOCK: bool, const IS_SHORT: bool> Source<'de>
    for NonBorrowingSource<'_, IS_BLOCK, IS_SHORT>
{
    const HOLDS_ALL_INPUT: bool = true;
    const MODE: Mode = match (IS_BLOCK, IS_SHORT) {
        (false, _) => Mode::Plain,
        (true, false) => Mode::Block,
        (true, true) => Mode::ShortBlock,
    };

    #[inline]
    fn window(&mut self) -> Window<'_, '_> {
        self.0.window()
    }

    #[inline]
    fn borrowed_window(&mut self) -> Option<Window<'_, 'de>> {
        None
    }

    #[inline]
    fn position(&self) -> usize {
        self.0.position()
    }

    /// Only canonical mode captures, and no decoder of this source is canonical.
    fn end_capture(&mut self, _: usize) -> Captured<'de> {
        Captured::default()
    }
}
