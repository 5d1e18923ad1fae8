//! The fast path for an element that is a few scalars.
//!
//! It is read from a block of input whose length is a constant, so that the compiler drops the test for the
//! end of the input from each field. If one mask shows that all its varints are single bytes, the test for
//! that goes too.

use super::{Budget, Decoder, Deserialize, NonBorrowingSource, SliceSource, Source, read_layout};
use crate::Config;
use crate::layout::Size;
use crate::raw::Filled;
use crate::stack::Stack;
use core::mem::MaybeUninit;
use packline_wire::all_clear;

impl<'de, S: Source<'de>> Decoder<S> {
    /// Builds a value in `place`. Near the end of the input, and on any error, it consumes nothing.
    #[inline(always)]
    pub(super) fn read_in_block<'p, T: Deserialize<'de>, const FIXED: bool>(
        &mut self,
        place: &'p mut MaybeUninit<T>,
    ) -> Option<Filled<'p, T>> {
        let (stack, mut window) = (self.stack, self.source.window());
        let block = window.block(const { read_layout::<T, FIXED>().block_len() }?)?;
        let (value, len) = if let Some(masks) = const { top_bits(read_layout::<T, FIXED>().size) }
            && all_clear(block, masks)
        {
            read_block::<T, FIXED, true>(block, stack, place)?
        } else {
            core::hint::cold_path();
            read_block::<T, FIXED, false>(block, stack, place)?
        };
        window.take(len).map(|_| value)
    }
}

/// The value at the start of `block`, and its length.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_block<'de, 'p, T: Deserialize<'de>, const FIXED: bool, const IS_SHORT: bool>(
    block: &[u8],
    stack: Stack<1>,
    place: &'p mut MaybeUninit<T>,
) -> Option<(Filled<'p, T>, usize)> {
    let config = &Config::new();
    let source = NonBorrowingSource::<true, IS_SHORT>(SliceSource::new(block, config));
    let mut decoder = Budget::of(config).decoder_with(source, stack);
    let value = decoder.read_into::<T, FIXED>(place).ok()?;
    Some((value, block.len() - decoder.source.0.rest().len()))
}

/// The top bit of each byte that may be a varint, in the first words of a value whose varints are short.
const fn top_bits(size: Size) -> Option<[u64; 4]> {
    let (mut masks, mut byte) = ([0; 4], 0);
    while byte < 32 {
        masks[byte / 8] |= (size.varint_bytes >> byte & 1) << (byte % 8 * 8 + 7);
        byte += 1;
    }
    if size.varint_bytes != 0 && size.short_max <= 32 { Some(masks) } else { None }
}
