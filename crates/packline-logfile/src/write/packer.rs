//! Choosing the kind of a block, and making its body.

use super::appender::Body;
use super::cut::{bounds_of, values_of};
use crate::buffer::release_spare;
use crate::compression::{Compression, Compressor, MOST_GROWTH, SHORT_BLOCK};
use crate::contents::{batch_to_rows, column_starts, parse_batch};
use crate::directory::Part;
use crate::format::{kind, longest_body};
use crate::options::Options;
use packline_codec::{Config, Result, fault};
use packline_columns::Goal;
use std::mem;

/// Appends the batch of some records, for this goal.
pub type MakeBatch<'a> = &'a mut dyn FnMut(Goal, &mut Vec<u8>) -> Result<()>;

/// A short block of fewer records is not worth a directory.
const FEW: u64 = 64;
/// A first block of fewer may be all of its log, which has no use for bounds.
const MANY: u64 = 1024;
/// One in this many short blocks is compressed, and a batch, even if it grows by that. So a log of
/// nothing else still shows tools how it is written.
const TELLING: u64 = 256;

/// How the blocks of `Goal::Storage` are laid out.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// Each column is compressed by itself.
    Apart,
    /// A batch for size, with bounds, and all columns in one part. It suits those that repeat each other.
    Together,
    /// A batch for size, and no more.
    Batch,
}

/// A block that is ready to be written.
#[derive(Default)]
struct Made {
    kind: u8,
    compression: Compression,
    plain_len: usize,
    body: Vec<u8>,
}

pub(super) struct Packer {
    compressor: Compressor,
    config: Config,
    goal: Goal,
    always_cuts: bool,
    blocks: u64,
    /// What the last trial chose, for how many records, and the number of the block with the next.
    form: Form,
    trial_count: u64,
    next_trial: u64,
    made: Made,
    batch: Vec<u8>,
    joined: Vec<u8>,
    parts: Vec<u8>,
}

impl Packer {
    pub(super) fn new(options: &Options) -> Result<Self> {
        let (made, batch, joined, parts) = Default::default();
        Ok(Self {
            compressor: Compressor::new(options.compression, options.zstd_level)?,
            config: options.config,
            goal: options.goal,
            always_cuts: options.always_cuts,
            blocks: 0,
            form: Form::Apart,
            trial_count: 0,
            next_trial: 0,
            made,
            batch,
            joined,
            parts,
        })
    }

    /// The block of `count` plain frames.
    pub(super) fn rows<'a>(&'a mut self, count: u64, rows: &'a [u8]) -> Result<Body<'a>> {
        if !self.compresses(rows) {
            return Ok(Body::plain(kind::ROWS, count, rows));
        }
        self.whole(kind::ROWS, rows).map(|()| self.finish(count))
    }

    /// The block of `count` records that `make` has the columns of. It fails if they exceed a limit.
    pub(super) fn columns(&mut self, count: u64, make: MakeBatch<'_>) -> Result<Body<'_>> {
        let mut batch = mem::take(&mut self.batch);
        let outcome = self.choose(count, make, &mut batch);
        let len = batch.len();
        [&mut batch, &mut self.joined, &mut self.parts]
            .into_iter()
            .for_each(|it| release_spare(it, len));
        self.batch = batch;
        outcome.map(|()| self.finish(count))
    }

    fn finish(&mut self, count: u64) -> Body<'_> {
        self.blocks += 1;
        let Made { kind, compression, plain_len, ref mut body } = self.made;
        release_spare(body, body.len());
        Body {
            kind,
            count,
            compression: compression as u8,
            plain_len: plain_len as u64,
            bytes: body,
        }
    }

    fn choose(&mut self, count: u64, make: MakeBatch<'_>, batch: &mut Vec<u8>) -> Result<()> {
        let (config, is_for_storage) = (self.config, self.goal == Goal::Storage);
        let mut make = |goal, batch: &mut Vec<u8>| {
            batch.clear();
            make(goal, batch).and_then(|()| check_len(batch.len(), &config))
        };
        if self.always_cuts {
            return make(self.goal, batch).and_then(|()| self.lay_out(Form::Apart, batch));
        }
        if !is_for_storage || count < FEW {
            make(if is_for_storage { Goal::Size } else { self.goal }, batch)?;
            if is_for_storage && batch.len() < SHORT_BLOCK && !self.blocks.is_multiple_of(TELLING) {
                let mut rows = Vec::new();
                let rebuilt = batch_to_rows(&parse_batch(batch, &config)?, &config, &mut rows);
                if rebuilt.is_ok() && rows.len() <= batch.len() {
                    return self.whole(kind::ROWS, &rows);
                }
            }
            if !is_for_storage || batch.len() < SHORT_BLOCK {
                return self.lay_out(Form::Batch, batch);
            }
        }
        let is_alike = count / 4 <= self.trial_count && self.trial_count / 4 <= count;
        if self.blocks < self.next_trial && is_alike && self.form != Form::Batch {
            make(if self.form == Form::Apart { Goal::Storage } else { Goal::Size }, batch)?;
            return self.lay_out(self.form, batch);
        }

        // The transforms go by estimates, and a column by itself cannot match the bytes of another. So now
        // and then a block is made both ways.
        make(Goal::Storage, batch)?;
        self.lay_out(Form::Apart, batch)?;
        let apart = mem::take(&mut self.made);
        make(Goal::Size, batch)?;
        self.lay_out(Form::Batch, batch)?;
        let (apart_len, plain) = (apart.body.len(), mem::take(&mut self.made));
        let tolerated = plain.body.len() + plain.body.len() / 64;
        (self.form, self.made) = (Form::Apart, apart);
        if apart_len > tolerated {
            let apart = mem::take(&mut self.made);
            self.lay_out(Form::Together, batch)?;
            match self.made.body.len() {
                len if len > tolerated && count < MANY && self.blocks == 0 => {
                    (self.form, self.made) = (Form::Batch, plain)
                }
                len if len + len / 200 < apart_len => self.form = Form::Together,
                _ => self.made = apart,
            }
        }
        let is_clear = apart_len + apart_len / 16 < tolerated;
        (self.trial_count, self.next_trial) =
            (count, self.blocks + if is_clear { 128 } else { 32 });
        Ok(())
    }

    /// A reader with the same limits would refuse to decompress more than `max_alloc`.
    fn compresses(&self, contents: &[u8]) -> bool {
        self.compressor.compression() != Compression::None
            && contents.len() <= self.config.max_alloc()
    }

    /// Makes a block whose contents are compressed as one.
    fn whole(&mut self, kind: u8, contents: &[u8]) -> Result<()> {
        let (mut body, mut compression) = (mem::take(&mut self.made.body), Compression::None);
        body.clear();
        if self.compresses(contents) {
            let breaks = if kind == kind::BATCH { column_starts(contents) } else { Vec::new() };
            let has_room = contents.len()
                < SHORT_BLOCK.min(self.config.max_frame_len().saturating_sub(MOST_GROWTH));
            let must = has_room && self.blocks.is_multiple_of(TELLING);
            compression = self.compressor.append((contents, &breaks), must, &mut body)?;
        } else {
            body.extend_from_slice(contents);
        }
        self.made = Made { kind, compression, plain_len: contents.len(), body };
        Ok(())
    }

    fn lay_out(&mut self, form: Form, batch: &[u8]) -> Result<()> {
        let layout = parse_batch(batch, &self.config)?;
        if form == Form::Batch || batch.len() > self.config.max_alloc() {
            return self.whole(kind::BATCH, batch);
        }
        // Fewer bytes do not pay for their place in the directory, and stay in the outline.
        let fewest = match form {
            _ if self.always_cuts => 1,
            Form::Apart => 128,
            _ => 1024,
        };
        let mut columns = values_of(&layout, batch.len() - layout.bytes.len(), fewest);
        if form == Form::Together && !columns.is_empty() {
            columns = vec![columns.concat()];
        }
        let (Self { compressor, joined, parts, made, .. }, mut directory) =
            (&mut *self, bounds_of(&layout));
        parts.clear();
        for pieces in columns {
            let (start, first, mut breaks) = (parts.len(), directory.holes.len(), Vec::new());
            joined.clear();
            for piece in pieces {
                breaks.extend((!joined.is_empty()).then_some(joined.len()));
                joined.extend_from_slice(&batch[piece.clone()]);
                match directory.holes[first..].last_mut() {
                    Some(hole) if hole.end == piece.start => hole.end = piece.end,
                    _ => directory.holes.push(piece),
                }
            }
            compressor.append((joined, &breaks), false, parts)?;
            directory
                .parts
                .push(Part { stored: start..parts.len(), holes: first..directory.holes.len() });
        }
        joined.clear();
        directory.gaps(batch.len()).for_each(|gap| joined.extend_from_slice(&batch[gap]));
        let mut outline = Vec::new();
        // Each column in the outline starts with other data.
        let (mut breaks, mut holes, mut in_holes) =
            (column_starts(batch), directory.holes.iter().peekable(), 0);
        for start in &mut breaks {
            while let Some(hole) = holes.next_if(|hole| hole.end <= *start) {
                in_holes += hole.len();
            }
            *start -= in_holes;
        }
        compressor.append((joined, &breaks), false, &mut outline)?;

        made.body.clear();
        directory.write(&outline, &mut made.body);
        made.body.extend_from_slice(parts);
        (made.kind, made.compression, made.plain_len) =
            (kind::COLUMNS, compressor.compression(), batch.len());
        if check_len(self.made.body.len(), &self.config).is_err() {
            return self.whole(kind::BATCH, batch);
        }
        Ok(())
    }
}

fn check_len(len: usize, config: &Config) -> Result<()> {
    match len <= longest_body(config) {
        true => Ok(()),
        false => Err(fault!(
            LimitExceeded,
            "a batch of {len} bytes exceeds max_frame_len";
            "see Config::with_max_frame_len",
            len = len,
        )),
    }
}
