//! Record batches as lines of JSON, in the spelling of `packline json`.

use super::{Pending, describe};
use crate::read::{Stop, layout_of};
use arrow_array::RecordBatch;
use packline_codec::{Config, Result};
use packline_columns::__backend::Rebuilder;
use packline_columns::Goal;
use std::io::Write;

/// Prints each row as an object.
pub struct JsonLines {
    pending: Pending,
    config: Config,
}

impl JsonLines {
    /// For batches of this schema.
    pub fn new(schema: &arrow_schema::Schema, config: &Config) -> Result<Self> {
        Ok(Self { pending: Pending::new(describe(schema, true)?.into(), config)?, config: *config })
    }

    /// Writes a line for each row.
    pub fn write(&mut self, batch: &RecordBatch, mut output: impl Write) -> Result<()> {
        let (pending, mut bytes) = (&mut self.pending, Vec::new());
        pending.add(&batch.clone().into(), 0..batch.num_rows())?;
        pending.batch(Goal::Speed, &mut bytes)?;
        pending.clear();
        let layout = layout_of(&bytes).map_err(Stop::into_error)?;
        let mut rebuilder = Rebuilder::whole(&layout, self.config.max_alloc());
        (0..layout.rows()).try_for_each(|index| {
            pending.model.schema.write_json(rebuilder.row(index)?, &mut output, &self.config)?;
            Ok(output.write_all(b"\n")?)
        })
    }
}
