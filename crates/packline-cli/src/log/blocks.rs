//! Gathering payloads into the blocks of a log, as rows or as columns.

use crate::args::{Compression, Goal, Layout};
use packline::logfile::__backend::BlockWriter;
use packline::logfile::{self, Options};
use packline::schema::Schema;
use packline::{Config, ErrorKind, Result, columns};

/// The bytes of rows that make a batch, as in a `Writer` with the default options.
const BATCH_LEN: usize = 256 << 10;

/// Whether a log has columns, and its compression.
pub type Storage = (bool, logfile::Compression);

impl Layout {
    /// What the flags ask for, and otherwise the `usual`.
    pub fn storage(&self, usual: Storage) -> Storage {
        let compression = match self.compression {
            None => usual.1,
            Some(Compression::None) => logfile::Compression::None,
            Some(Compression::Lz4) => logfile::Compression::Lz4,
            Some(Compression::Zstd) => logfile::Compression::Zstd,
        };
        (self.columns || usual.0 && !self.rows, compression)
    }

    pub fn options(&self, usual: Storage, config: Config) -> Options {
        let goal = match self.goal.unwrap_or(Goal::Storage) {
            Goal::Storage => columns::Goal::Storage,
            Goal::Size => columns::Goal::Size,
            Goal::Speed => columns::Goal::Speed,
        };
        Options::new().with_config(config).with_compression(self.storage(usual).1).with_goal(goal)
    }
}

/// The rows that wait for their batch.
pub struct Waiting {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// Their bytes as plain frames, and the most that a batch has room for.
    framed_len: usize,
    room: usize,
    /// Whether a type that has no columns is an error.
    needs_columns: bool,
    config: Config,
}

impl Waiting {
    pub fn new(as_columns: bool, needs_columns: bool, config: Config) -> Self {
        let room = if as_columns { BATCH_LEN.min(config.max_frame_len()) } else { 0 };
        Self { bytes: Vec::new(), ends: Vec::new(), framed_len: 0, room, needs_columns, config }
    }

    pub fn len(&self) -> u64 {
        self.ends.len() as u64
    }

    pub fn is_for_columns(&self) -> bool {
        self.room > 0
    }

    /// Adds a value of `schema`, which is also that of the waiting rows.
    pub fn add(&mut self, payload: &[u8], schema: &Schema, log: &mut BlockWriter) -> Result<()> {
        let len = payload.len() + packline::encoded_len(&payload.len())?;
        if self.framed_len + len > self.room {
            self.write(schema, log)?;
        }
        if len > self.room {
            return log.append(payload).map(drop);
        }
        self.framed_len += len;
        self.bytes.extend_from_slice(payload);
        self.ends.push(self.bytes.len());
        Ok(())
    }

    /// Rows that exceed a limit as a batch are written as rows. So are those with an opaque field,
    /// unless columns are needed.
    pub fn write(&mut self, schema: &Schema, log: &mut BlockWriter) -> Result<()> {
        let (bytes, ends) = (std::mem::take(&mut self.bytes), std::mem::take(&mut self.ends));
        self.framed_len = 0;
        if ends.is_empty() {
            return Ok(());
        }
        let make = &mut |goal, batch: &mut _| {
            schema.rows_to_batch(&bytes, ends.len(), (&self.config, goal), batch)
        };
        match log.append_columns(ends.len() as u64, make) {
            Err(error)
                if error.kind() == ErrorKind::LimitExceeded
                    || error.kind() == ErrorKind::Unsupported && !self.needs_columns =>
            {
                let starts = [0].into_iter().chain(ends.iter().copied());
                starts
                    .zip(&ends)
                    .try_for_each(|(start, &end)| log.append(&bytes[start..end]).map(drop))
            }
            outcome => outcome.map(drop),
        }
    }
}
