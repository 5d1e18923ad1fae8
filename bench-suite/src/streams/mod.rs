//! The rows of streams, `Buf` and the tokio codec. Their floor, `slice`, is packline's own slice path.

mod adapters;
mod checked;
mod codec;
mod json;
mod log_file;
mod log_queries;
mod repeating;
pub mod replay;
mod serial;
mod shared;

use crate::row::{Data, Row};
use crate::scale::Scale;
use crate::workloads::{log, record};

/// `record` and `log` through each adapter, a message with a large `Bytes`, the codec, frames, logs and JSON.
pub fn rows(scale: Scale) -> Vec<Row> {
    let record = &Data::new(move || record::generate(scale));
    let log = &Data::new(move || log::generate(scale));
    let mut rows = adapters::rows(record, log);
    rows.extend(shared::rows(scale));
    rows.extend(codec::rows(record));
    rows.extend(checked::rows(record));
    rows.extend(log_file::rows(log));
    rows.extend(log_queries::rows(scale));
    rows.extend(json::rows(log));
    rows.extend(serial::rows());
    rows
}
