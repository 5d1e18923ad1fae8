//! Reading a log block by block, with no type.

use super::block::{Block, Scratch};
use super::damage::Damage;
use super::scan::{Step, step};
use super::search::{Located, Search};
use super::start::Start;
use super::window::{Input, Window};
use crate::format::{Place, for_schemas, kind, longest_body};
use crate::schema::StoredSchema;
use packline_codec::{Config, Result, fault};
use packline_wire::frame::CRC_LEN;
use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::ops::Range;
use std::path::Path;

/// Reads a log by its own schemas, for tools that have no Rust type for it.
///
/// ```
/// use packline::logfile::__backend::{BlockReader, Entry};
/// use packline::logfile::Writer;
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("events.log");
/// Writer::open(&path)?.append(&(7u8, true))?;
///
/// let (mut log, mut json) = (BlockReader::open(&path)?, Vec::new());
/// while let Some(entry) = log.read()? {
///     let Entry::Block(mut block) = entry else { continue };
///     let schema = block.schema()?;
///     for row in block.rows()? {
///         schema.write_json(row, &mut json, &packline::Config::new())?;
///     }
/// }
/// assert_eq!(json, b"[7,true]");
/// # Ok::<(), packline::Error>(())
/// ```
pub struct BlockReader {
    pub(crate) search: Search,
    pub(crate) start: Start,
    pub(super) config: Config,
    pub(super) scratch: Scratch,
    /// The last intact block, the damage after it, the length and the torn tail's offset, as of the
    /// last refresh.
    pub(crate) last: Option<Located>,
    pub(crate) last_damage: Option<Damage>,
    len: u64,
    torn: u64,
    place: Place,
    /// The CRC of the block before `place`, by which a refresh knows that it is still there.
    last_crc: Option<[u8; CRC_LEN]>,
    /// The number that the last seek asked for, until it is reached.
    pub(super) target: Option<u64>,
    is_at_end: bool,
    /// The damage at the end that was given already. `place` stays before it, since a writer may
    /// replace it.
    given: Option<Damage>,
    /// The schema of the blocks at `place`, and its offset.
    pub(super) schema: (u64, StoredSchema),
}

/// What a [`BlockReader`] finds.
#[derive(Debug)]
pub enum Entry<'a> {
    /// Intact records.
    Block(Block<'a>),
    /// Numbers that were left without records, as when the log was salvaged. That is no damage.
    Gap(Range<u64>),
    /// Bytes that are no intact block.
    Damage(Damage),
}

impl BlockReader {
    /// Opens a log, with the default limits. It reads only the file's two ends.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Config::new())
    }

    /// [`open`](Self::open) with these limits. `max_frame_len` bounds each block.
    pub fn open_with(path: impl AsRef<Path>, config: &Config) -> Result<Self> {
        Self::new(File::open(path)?, config)
    }

    /// Reads the log that is all of `input`, which needs no buffer.
    pub fn new(input: impl Read + Seek + Send + 'static, config: &Config) -> Result<Self> {
        Self::from_boxed(Box::new(input), config)
    }

    pub(crate) fn from_boxed(input: Box<dyn Input>, config: &Config) -> Result<Self> {
        let mut search = Search::new(Window::new(input)?, longest_body(&for_schemas(config)));
        let start = Start::read(&mut search, config)?;
        let mut reader = Self {
            search,
            start,
            config: *config,
            scratch: Scratch::default(),
            last: None,
            last_damage: None,
            len: 0,
            torn: 0,
            place: start.place(),
            last_crc: None,
            target: None,
            is_at_end: false,
            given: None,
            schema: Default::default(),
        };
        reader.find_end().map(|()| reader)
    }

    /// The number that the next record would get, as of the last refresh. Lost records count.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether that is 0.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The file's length in bytes, as of the last refresh.
    pub fn file_len(&self) -> u64 {
        self.search.window.len()
    }

    /// The bytes of an unfinished last block. It is being written, its writer died, or the file was
    /// cut short.
    pub fn torn_tail(&self) -> Option<Range<u64>> {
        Some(self.torn..self.file_len()).filter(|tail| !tail.is_empty())
    }

    /// The next entry, or `None` at the end. It fails only if reading does or memory runs out, and can
    /// then be called again.
    pub fn read(&mut self) -> Result<Option<Entry<'_>>> {
        let block = loop {
            if self.is_at_end {
                return Ok(None);
            }
            let mut damage = match step(&mut self.search, self.place)? {
                Step::Block(block) => {
                    self.pass(&block)?;
                    let records = block.head.records();
                    if records.is_empty() || self.target.is_some_and(|it| records.end <= it) {
                        continue;
                    }
                    break block;
                }
                Step::Damage(damage) => {
                    self.place = damage.place_after();
                    self.last_crc = None;
                    let Some(damage) = damage.beyond(self.given.take().as_ref()) else { continue };
                    damage
                }
                Step::End { damage, .. } => {
                    self.is_at_end = true;
                    let given = std::mem::replace(&mut self.given, damage.clone());
                    let Some(damage) = damage.and_then(|it| it.beyond(given.as_ref())) else {
                        continue;
                    };
                    damage
                }
            };
            if let Some(target) = self.target {
                if damage.lost.end <= target && !damage.is_open_ended {
                    continue;
                }
                damage.lost = damage.lost.start.max(target)..damage.lost.end.max(target);
            }
            return Ok(Some(Entry::Damage(damage)));
        };
        self.target = None;
        if block.head.kind == kind::GAP {
            return Ok(Some(Entry::Gap(block.head.records())));
        }
        let body = self.search.body(&block)?;
        let block = Block::new((block, body), &self.schema.1, self.config, &mut self.scratch);
        Ok(Some(Entry::Block(block)))
    }

    /// Moves to the entry that has `number`, or to the end if that is [`len`](Self::len). A higher
    /// number is an `Absent` error, and moves nothing.
    pub fn seek(&mut self, number: u64) -> Result<()> {
        if number > self.len {
            return Err(fault!(
                Absent,
                "record {number} is past the end of a log of {len}",
                number = number,
                len = self.len,
            ));
        }
        if number == self.len {
            return self.seek_end();
        }
        self.place = match self.search.bisect(number)? {
            Some(block) => {
                self.jump_to_schema_of(&block)?;
                Place { offset: block.range.start, ..block.head.place }
            }
            None => self.start.place(),
        };
        (self.last_crc, self.target, self.is_at_end, self.given) =
            (None, Some(number), false, None);
        Ok(())
    }

    /// Stops before any damage at the end, so that no block is missed if a writer replaces that.
    fn seek_end(&mut self) -> Result<()> {
        (self.place, self.last_crc) = match self.last.clone() {
            Some(last) => {
                self.jump_to_schema_of(&last)?;
                (last.place_after(), self.crc_before(last.range.end)?)
            }
            None => (self.start.place(), None),
        };
        // Its numbers lie before the end, but what it may hide does not.
        self.given = self.last_damage.clone().map(|it| Damage { is_open_ended: false, ..it });
        (self.target, self.is_at_end) = (None, false);
        Ok(())
    }

    fn jump_to_schema_of(&mut self, block: &Located) -> Result<()> {
        if block.head.schema != self.schema.0 {
            self.schema = (block.head.schema, self.look_up_schema(block)?);
        }
        Ok(())
    }

    /// Sees what a writer has added since.
    ///
    /// It fails once if blocks that were read have left the file. Reading then goes on with the same
    /// number, or at the end.
    pub fn refresh(&mut self) -> Result<()> {
        self.search.window.refresh()?;
        self.is_at_end = false;
        let is_cut = match self.last_crc {
            Some(crc) => self.crc_before(self.place.offset)? != Some(crc),
            None => self.start != Start::Unfinished && self.place.offset > self.file_len(),
        };
        if is_cut || self.start == Start::Unfinished {
            self.start = Start::read(&mut self.search, &self.config)?;
            self.schema = Default::default();
        }
        self.find_end()?;
        if !is_cut {
            return Ok(());
        }
        self.seek(self.place.number.min(self.len))?;
        Err(
            fault!(Invalid, "blocks that were read are no longer in the log"; "it was cut short or rewritten"),
        )
    }

    /// The block that has the next number and starts at the next byte, with only its head checked.
    pub(super) fn peek(&mut self) -> Result<Option<Located>> {
        if self.is_at_end
            || self.target.is_some_and(|it| it != self.place.number)
            || self.given.is_some()
        {
            return Ok(None);
        }
        Ok(self
            .search
            .locate(self.place.offset)?
            .filter(|it| it.head.place.number == self.place.number))
    }

    /// The number of the next entry.
    pub fn next_number(&self) -> u64 {
        self.place.number.max(self.target.unwrap_or(0))
    }

    /// Moves past a block that was just checked.
    pub(super) fn pass(&mut self, block: &Located) -> Result<()> {
        let head = &block.head;
        if head.kind == kind::SCHEMA {
            self.schema = (head.schema, self.read_schema(block.clone())?);
        } else if head.schema != self.schema.0 {
            self.schema = (head.schema, self.later_copy(Some(block.clone()), head.schema)?);
        }
        self.last_crc = self.crc_before(block.range.end)?;
        self.place = block.place_after();
        if self.place.number > self.len {
            (self.last, self.last_damage, self.len) =
                (Some(block.clone()), None, self.place.number);
        }
        Ok(())
    }

    fn crc_before(&mut self, end: u64) -> Result<Option<[u8; CRC_LEN]>> {
        Ok(self.search.window.bytes(end - CRC_LEN as u64, CRC_LEN)?.try_into().ok())
    }

    fn find_end(&mut self) -> Result<()> {
        if self.start == Start::Unfinished {
            (self.last, self.last_damage, self.len, self.torn) = (None, None, 0, 0);
            return Ok(());
        }
        self.last = self.search.last_intact(u64::MAX)?;
        // More blocks follow only if a writer has just replaced a torn tail.
        let mut place = self.last.as_ref().map_or(self.start.place(), Located::place_after);
        loop {
            place = match step(&mut self.search, place)? {
                Step::Block(block) => self.last.insert(block).place_after(),
                Step::Damage(damage) => damage.place_after(),
                Step::End { damage, torn } => {
                    self.len = damage.as_ref().map_or(place.number, |it| it.lost.end);
                    (self.last_damage, self.torn) = (damage, torn);
                    return Ok(());
                }
            };
        }
    }
}

impl fmt::Debug for BlockReader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = formatter.debug_struct("BlockReader");
        debug.field("len", &self.len).field("offset", &self.place.offset).finish_non_exhaustive()
    }
}
