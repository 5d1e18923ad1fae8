//! What dividing a log among several readers takes.

use super::blocks::BlockReader;
use packline_codec::Result;
use std::ops::Range;

impl BlockReader {
    /// The bytes that tell this log from any other.
    pub fn marker(&self) -> &[u8] {
        self.search.marker()
    }

    /// Where the first intact block that starts in these `bytes` starts, and its first number.
    pub fn first_block_in(&mut self, bytes: Range<u64>) -> Result<Option<(u64, u64)>> {
        let block = self.search.first_intact(bytes)?;
        Ok(block.map(|block| (block.range.start, block.head.place.number)))
    }
}
