//! Which of a log's schemas is the newest. In a rollout, that need not be the last one used.

use packline::schema::{Schema, compare};
use std::sync::Arc;

/// The one that reads the records of the others. Of two that read each other's, it is the one that
/// says more, and then the later one.
pub fn newest(schemas: &[Arc<Schema>]) -> Option<&Arc<Schema>> {
    // `compare` calls a falling version a break.
    let rank = |schema: &Schema, other| {
        let report = compare(other, schema);
        (report.findings().iter().all(|it| !it.hurts_new_readers()), schema.to_json().len())
    };
    schemas
        .iter()
        .reduce(|best, next| if rank(best, next) > rank(next, best) { best } else { next })
}
