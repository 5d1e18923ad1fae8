//! The part of a typed reader that needs only the type's schema: which blocks to decode, and which
//! numbers are lost.

use super::block::Block;
use super::blocks::{BlockReader, Entry};
use super::outline::Outline;
use crate::schema::StoredSchema;
use packline_codec::{Error, Result, fault};
use packline_reflect::Schema;
use std::ops::Range;
use std::sync::Arc;

pub(super) struct Source {
    pub blocks: BlockReader,
    schema: Schema,
    accepts_rename: bool,
    /// The text of the stored schema that passed the check last.
    readable: Arc<[u8]>,
    pub next: u64,
    pub lost: Range<u64>,
    /// Whether a seek asked for the next number, so that it is an error if that has no record.
    pub is_sought: bool,
    /// An I/O error would repeat without end, so nothing is read after one until a seek or a refresh.
    pub has_failed: bool,
}

impl Source {
    pub(super) fn new(
        mut blocks: BlockReader,
        schema: Schema,
        accepts_rename: bool,
    ) -> Result<Self> {
        let (mut readable, mut refusal) = (Arc::default(), None);
        for stored in blocks.schemas_up_to(blocks.last.clone())? {
            refusal = stored.check_reader(&schema, accepts_rename).err();
            if refusal.is_none() {
                readable = stored.text;
                break;
            }
        }
        let (is_sought, has_failed) = (false, false);
        let source = Self {
            blocks,
            schema,
            accepts_rename,
            readable,
            next: 0,
            lost: 0..0,
            is_sought,
            has_failed,
        };
        refusal.map_or(Ok(source), Err)
    }

    /// Passes the next blocks while the type can read them and their outline `is_unwanted`.
    pub(super) fn skip_while(
        &mut self,
        mut is_unwanted: impl FnMut(&Outline<'_>) -> bool,
    ) -> Result<()> {
        if self.has_failed {
            return Ok(());
        }
        let Self { blocks, readable, schema, accepts_rename, .. } = self;
        let skipped = blocks.skip_while(|outline| {
            admit(outline.schema, (schema, *accepts_rename), readable).is_ok()
                && is_unwanted(outline)
        });
        if skipped.map_err(|error| self.fail(error))? {
            (self.next, self.is_sought) = (self.blocks.next_number(), false);
        }
        Ok(())
    }

    /// Gives `load` the next block that has records, and how many of them are before the next number.
    pub(super) fn next_block(
        &mut self,
        load: &mut dyn FnMut(&mut Block<'_>, usize) -> Result<()>,
    ) -> Option<Result<()>> {
        let (numbers, error) = loop {
            if self.has_failed {
                return None;
            }
            let entry = match self.blocks.read() {
                Ok(entry) => entry?,
                Err(error) => return Some(Err(self.fail(error))),
            };
            let is_sought = std::mem::take(&mut self.is_sought);
            // Only a seek starts inside an entry. Numbers go back where a writer has replaced damage.
            let from = |start: u64| if is_sought { start.max(self.next) } else { start };
            match entry {
                Entry::Block(mut block) => {
                    let (records, stored) = (block.records(), block.schema);
                    self.next = from(records.start).min(records.end - 1);
                    let check =
                        admit(stored, (&self.schema, self.accepts_rename), &mut self.readable);
                    let passed = usize::try_from(self.next - records.start).unwrap_or(usize::MAX);
                    match check.and_then(|()| load(&mut block, passed)) {
                        Ok(()) => return Some(Ok(())),
                        Err(error) => break (self.next..records.end, error),
                    }
                }
                Entry::Gap(gap) if is_sought => {
                    let error = fault!(
                        Absent,
                        "the log has a gap in place of records {first}..{end}",
                        first = gap.start,
                        end = gap.end,
                    );
                    break (from(gap.start)..gap.end, error);
                }
                Entry::Gap(gap) => self.next = gap.end,
                Entry::Damage(damage) if damage.lost.is_empty() && !damage.is_open_ended => {}
                Entry::Damage(damage) => break (damage.lost.clone(), damage.into()),
            }
        };
        (self.next, self.lost) = (numbers.end, numbers);
        Some(Err(error))
    }

    /// For an error in the record before the next.
    #[cold]
    pub(super) fn lose_last(&mut self, error: Error) -> Error {
        self.lost = self.next - 1..self.next;
        error.in_whole_frame().in_element(usize::try_from(self.lost.start).unwrap_or(usize::MAX))
    }

    /// For an error in reading the file.
    pub(super) fn fail(&mut self, error: Error) -> Error {
        (self.lost, self.has_failed) = (self.next..self.next, true);
        error
    }
}

/// Fails if a type with the schema `own` would misread `stored`, unless that is the last `readable` one.
fn admit(
    stored: &StoredSchema,
    (own, accepts_rename): (&Schema, bool),
    readable: &mut Arc<[u8]>,
) -> Result<()> {
    if stored.text.is_empty() || stored.text != *readable {
        stored.check_reader(own, accepts_rename)?;
    }
    *readable = stored.text.clone();
    Ok(())
}
