//! Finding out how a log stores its records, so that a tool can go on alike.

use super::blocks::BlockReader;
use crate::compression::{Compression, SHORT_BLOCK};
use crate::format::Head;
use packline_codec::Result;

/// How many blocks are looked at, at each end of the log.
const MOST_BLOCKS: usize = 500;

impl BlockReader {
    /// Whether its latest records are stored as batches, and their compression. If the last blocks
    /// are too short to tell, the first ones do.
    pub fn storage(&mut self) -> Result<(bool, Compression)> {
        let (mut is_batch, mut compression) = (false, None);
        let mut is_settled_by = |head: &Head| {
            is_batch |= head.is_batch();
            let is_compressed = head.compression != Compression::None as u8;
            if is_compressed {
                compression = compression.or(Compression::from_byte(head.compression));
            }
            // A record that is longer than a block is a row in any log.
            let is_typical = head.is_batch() || head.count > 1;
            is_typical && (is_compressed || head.plain_len >= SHORT_BLOCK as u64)
        };
        let mut block = self.last.clone();
        for step in 1..2 * MOST_BLOCKS {
            let Some(passed) = block.filter(|it| !is_settled_by(&it.head)) else { break };
            block = match step {
                ..MOST_BLOCKS => self.search.last_intact(passed.range.start)?,
                MOST_BLOCKS => self.search.first_intact(0..u64::MAX)?,
                _ => self.search.first_intact(passed.range.end..u64::MAX)?,
            };
        }
        Ok((is_batch, compression.unwrap_or_default()))
    }
}
