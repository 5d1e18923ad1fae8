//! The CRC of any range of a stream, without going over its bytes twice.
//!
//! Damage can hold a valid header every few bytes, each of which claims megabytes. Checking each
//! claim by itself would take quadratic time.

use core::ops::Range;
use packline_wire::crc;
use std::collections::VecDeque;

const STRIDE: usize = 256;

/// A running CRC at each multiple of [`STRIDE`]. Where it began does not matter: that cancels out.
#[derive(Default)]
pub(super) struct Checkpoints {
    /// The offset in the stream of the first.
    start: u64,
    crcs: VecDeque<u32>,
}

impl Checkpoints {
    /// Continues the CRC `so_far` over `bytes[range]`. `bytes` start at `offset` in the stream, which
    /// never goes down from one call to the next.
    #[inline]
    pub(super) fn crc(
        &mut self,
        so_far: u32,
        bytes: &[u8],
        offset: u64,
        range: Range<usize>,
    ) -> u32 {
        let start = offset.next_multiple_of(STRIDE as u64);
        let lead = (start - offset) as usize;
        let first = range.start.saturating_sub(lead).div_ceil(STRIDE);
        let last = range.end.saturating_sub(lead) / STRIDE;
        if last <= first {
            return crc::update(so_far, &bytes[range]);
        }
        let passed = ((start - self.start) / STRIDE as u64).min(self.crcs.len() as u64);
        self.crcs.drain(..passed as usize);
        self.start = start;
        if self.crcs.is_empty() {
            self.crcs.push_back(0);
        }
        let at = |index: usize| lead + index * STRIDE;
        for index in self.crcs.len() - 1..last {
            self.crcs.push_back(crc::update(self.crcs[index], &bytes[at(index)..at(index + 1)]));
        }
        // A CRC is linear, so the XOR takes out all that the running one saw before `first`.
        let head = crc::update(so_far, &bytes[range.start..at(first)]) ^ self.crcs[first];
        let middle = crc::concat(head, self.crcs[last], (at(last) - at(first)) as u64);
        crc::update(middle, &bytes[at(last)..range.end])
    }
}
