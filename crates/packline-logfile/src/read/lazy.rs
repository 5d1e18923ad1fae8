//! A block whose columns are decompressed when its batch is asked for them.

use super::block::{Block, in_records, is_selected};
use crate::buffer::release_spare;
use crate::compression::Compression;
use crate::contents::{Rows, check_count, parse_counted};
use crate::directory::{Directory, Packed, Unpacker};
use packline_codec::__backend::{Origin, SliceSource};
use packline_codec::{Config, Decoder, Error, Result};
use packline_columns::__backend::{Lazy, Opened, Selection};
use packline_wire::heap;
use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

/// Each selection has a copy of the contents, so after this many the whole batch is cheaper.
const MOST_SELECTIONS: usize = 12;

type Parsed<'a> = Opened<'a, 'a>;

self_cell::self_cell!(
    /// Contents that have the values of some columns.
    struct Unpacked {
        owner: Vec<u8>,
        #[covariant]
        dependent: Parsed,
    }
);

#[derive(Default)]
pub(super) struct LazyBlock {
    /// The contents, with zeros in their holes. Their layout starts at `base`.
    pub outline: Vec<u8>,
    base: usize,
    body: Vec<u8>,
    directory: Directory,
    compression: Compression,
    records: Range<u64>,
    config: Config,
    /// Batches borrow from these, so each is set only once for a block.
    selections: [OnceLock<(Selection, Unpacked)>; MOST_SELECTIONS],
    whole: OnceLock<Unpacked>,
    unpacker: Mutex<Unpacker>,
}

impl LazyBlock {
    /// Takes the place of the last block, with a block of columns.
    pub(super) fn load(&mut self, block: &mut Block<'_>, config: &Config) -> Result<()> {
        (self.selections, self.whole) = Default::default();
        (self.records, self.config) = (block.records(), *config);
        let outcome = block.with_parts(|packed, unpacker, _| {
            self.outline.clear();
            unpacker.outline(packed, &mut self.outline)?;
            let count = self.records.end - self.records.start;
            self.base = packed.plain_len - parse_counted(&self.outline, count, config)?.bytes.len();
            (self.directory, self.compression) = (packed.directory.clone(), packed.compression);
            release_spare(&mut self.body, packed.body.len());
            self.body.clear();
            heap::append(&mut self.body, packed.body, &[]).ok_or_else(Error::out_of_memory)
        });
        outcome.map_err(|error| block.locate(error))
    }

    fn make(&self, selection: Option<&Selection>, unpacker: &mut Unpacker) -> Result<Unpacked> {
        let Self { outline, base, body, directory, compression, config, .. } = self;
        let packed =
            Packed { directory, body, compression: *compression, plain_len: outline.len() };
        let mut contents = Vec::new();
        heap::append(&mut contents, outline, &[]).ok_or_else(Error::out_of_memory)?;
        let is_wanted = |hole| selection.is_none_or(|it| is_selected(hole, *base, it));
        unpacker.fill(packed, is_wanted, &mut contents)?;
        Unpacked::try_new(contents, |contents| {
            let batch = Rows(contents)
                .next()
                .filter(|it| it.len() + base == contents.len())
                .unwrap_or_default();
            let decoder = &mut Decoder::new(SliceSource::new(batch, config), config);
            let opened = Opened::new(batch, Some(batch), (*base, Origin::Input), decoder)?;
            // A hole over a header may have changed the number of rows.
            check_count(&opened.layout, self.records.end - self.records.start).map(|()| opened)
        })
    }
}

impl Lazy for LazyBlock {
    fn unpack(&self, selection: Option<&Selection>) -> Result<&Opened<'_, '_>> {
        if let Some(whole) = self.whole.get() {
            return Ok(whole.borrow_dependent());
        }
        let unpacker = &mut self.unpacker.lock().unwrap_or_else(PoisonError::into_inner);
        let mut make = |selection| {
            self.make(selection, unpacker).map_err(|it| in_records(it, self.records.clone()))
        };
        let room = self.config.max_alloc() / self.outline.len().max(1);
        let slot = selection.and_then(|wanted| {
            let mut slots = self.selections.iter().take(room);
            Some((slots.find(|slot| slot.get().is_none_or(|(held, _)| held == wanted))?, wanted))
        });
        let unpacked = match slot {
            Some((slot, _)) if let Some((_, unpacked)) = slot.get() => unpacked,
            Some((slot, wanted)) => {
                make(selection).map(|it| &slot.get_or_init(|| (wanted.clone(), it)).1)?
            }
            None => make(None).map(|it| self.whole.get_or_init(|| it))?,
        };
        Ok(unpacked.borrow_dependent())
    }
}
