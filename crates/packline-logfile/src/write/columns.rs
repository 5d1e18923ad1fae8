//! Making a batch of waiting rows by their schema, for a writer that has no Rust type.

use crate::contents::{Rows, parse_batch};
use crate::schema::StoredSchema;
use packline_codec::Config;

/// The batch of the records in `frames`, if they make one that a reader with these limits takes.
pub(super) fn batch_of(frames: &[u8], schema: &StoredSchema, config: &Config) -> Option<Vec<u8>> {
    let rows = Vec::from_iter(Rows(frames));
    // The thread that flushes has the usual stack. Deeper records stay rows.
    let config = &config.with_max_depth(config.max_depth().min(Config::new().max_depth()));
    let batch = schema.get().ok()?.rows_to_batch(&rows.concat(), rows.len(), config).ok()?;
    parse_batch(&batch, config).is_ok().then_some(batch)
}
