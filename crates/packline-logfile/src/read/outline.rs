//! Passing blocks by their bounds, without reading the rest of them.

use super::block::{Block, unmask};
use super::blocks::BlockReader;
use super::search::Located;
use crate::contents::parse_counted;
use crate::directory::{Directory, Packed, directory_end};
use crate::format::kind;
use crate::schema::StoredSchema;
use packline_codec::Result;
use packline_reflect::Schema;
use packline_wire::columns::{Column, ColumnKind, Layout};
use packline_wire::varint;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// What a block of columns says of itself before any of its values.
pub struct Outline<'a> {
    /// The headers of its batch. The values in it are wrong.
    pub layout: &'a Layout<'a>,
    /// The numbers of its records.
    pub records: Range<u64>,
    pub(super) schema: &'a StoredSchema,
    directory: &'a Directory,
}

impl<'a> Outline<'a> {
    /// As [`Block::schema`].
    pub fn schema(&self) -> Result<&'a Arc<Schema>> {
        self.schema.get()
    }

    /// Ranges that together hold each number of `column`, both ends included, if the block has any.
    ///
    /// The ends are bits, at the column's width. Those of each range agree in the highest, so they are
    /// also its least and its greatest signed integer. As floats they are its extremes, or both NaN, or
    /// one is NaN and the range says nothing. A time has a column for each of its numbers.
    pub fn bounds(&self, column: &Column<'_>) -> Option<&'a [[u64; 2]]> {
        let ColumnKind::Numbers(_, numbers) = &column.kind else { return None };
        let top = |end: u64| end >> (8 * numbers.width() - 1);
        let is_usable =
            |&[least, greatest]: &[u64; 2]| top(least) == top(greatest) && top(least) <= 1;
        self.directory.bounds(column.id).filter(|ranges| ranges.iter().all(is_usable))
    }
}

impl BlockReader {
    /// Passes each next block that has bounds, and whose outline `is_unwanted`, and says whether there
    /// was one. Only their heads and directories are read and checked, so damage to the rest of them is not seen.
    pub fn skip_while(
        &mut self,
        mut is_unwanted: impl FnMut(&Outline<'_>) -> bool,
    ) -> Result<bool> {
        self.search.window.is_skipping = true;
        let outcome = self.skip(&mut is_unwanted);
        self.search.window.is_skipping = false;
        outcome
    }

    fn skip(&mut self, is_unwanted: &mut dyn FnMut(&Outline<'_>) -> bool) -> Result<bool> {
        let mut has_skipped = false;
        while let Some(block) = self.peek()? {
            let head = block.head;
            if head.kind == kind::COLUMNS && head.count > 0 {
                if !self.has_outline(&block, is_unwanted)? || !self.is_followed(&block)? {
                    break;
                }
                (has_skipped, self.target) = (true, None);
            } else if head.count > 0 || !self.search.is_intact(&block)? {
                break;
            }
            self.pass(&block)?;
        }
        Ok(has_skipped)
    }

    /// Whether the next block starts where `block` says that it ends. If not, it may start inside it.
    fn is_followed(&mut self, block: &Located) -> Result<bool> {
        Ok(self.search.locate(block.range.end)?.is_some_and(|next| {
            next.head.place.number == block.head.records().end
                && next.head.place.offset.wrapping_sub(block.head.place.offset)
                    == block.range.end - block.range.start
        }))
    }

    /// Whether `block` has a sound outline that passes the `test`. Reading it names any fault.
    fn has_outline(
        &mut self,
        block: &Located,
        test: &mut dyn FnMut(&Outline<'_>) -> bool,
    ) -> Result<bool> {
        let (Self { search, scratch, config, schema, .. }, head) = (self, block.head);
        let admitted = Block::new((block.clone(), Some(&[])), &schema.1, *config, scratch).admit();
        let Some((compression, _, plain_len)) = admitted.ok().filter(|_| head.schema == schema.0)
        else {
            return Ok(false);
        };
        let body_len = block.body_len() as usize;
        let start = search.window.bytes(block.body.start, varint::max_len(64))?;
        let end = directory_end(unmask(start, head.mask, &mut scratch.unmasked)?);
        let Some(end) = end.filter(|&end| end <= body_len) else { return Ok(false) };
        let body =
            unmask(search.window.bytes(block.body.start, end)?, head.mask, &mut scratch.unmasked)?;
        let passes = Directory::parse(body, body_len, plain_len).and_then(|directory| {
            let (directory, contents) = (&directory, &mut scratch.contents);
            scratch
                .unpacker
                .outline(Packed { directory, body, compression, plain_len }, contents)?;
            let layout = &parse_counted(contents, head.count, config)?;
            Ok(test(&Outline { layout, records: head.records(), schema: &schema.1, directory }))
        });
        Ok(passes.unwrap_or(false))
    }
}

impl fmt::Debug for Outline<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Outline").field("records", &self.records).finish_non_exhaustive()
    }
}
