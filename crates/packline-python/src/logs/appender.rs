//! Writing records to a log.

use crate::budget::{config_of, with_stack};
use crate::codec::Codec;
use crate::failure::{Failure, Result};
use crate::object::Object;
use packline_codec::Config;
use packline_logfile::__backend::Timed;
use packline_logfile::{BlockReader, BlockWriter, Compression, Options};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

/// A log that is open for writing. Threads may share it.
#[pyclass(frozen, module = "packline._native")]
pub struct Appender {
    codec: Py<Codec>,
    config: Config,
    /// No Python code runs while it is locked, so no thread can wait for itself.
    writer: Mutex<Option<Timed>>,
    /// The offsets of the bytes that opening cut off, and the file that has them now.
    #[pyo3(get)]
    cut_tail: Option<(u64, u64, Option<PathBuf>)>,
}

#[pymethods]
impl Appender {
    /// Without `columns` or `compression`, it goes on as the log was written.
    #[new]
    fn new(
        codec: &Object<'_>,
        path: PathBuf,
        limits: Option<&Object<'_>>,
        columns: Option<bool>,
        compression: Option<&Object<'_>>,
        flush_interval: Option<f64>,
        accept_rename: bool,
    ) -> Result<Self> {
        let (py, codec, config) = (codec.py(), Codec::cast(codec)?, config_of(limits)?);
        let (schema, compression) = (codec.get().schema(py)?, compression.map(named).transpose()?);
        let interval = flush_interval.map(Duration::try_from_secs_f64).transpose();
        let interval =
            interval.map_err(|error| Failure::invalid(format!("flush_interval: {error}")))?;
        let writer = py.detach(|| {
            // If the log cannot be read, the writer says why.
            let stored = BlockReader::open_with(&path, &config).and_then(|mut log| log.storage());
            let (has_columns, usual) = stored.unwrap_or_default();
            let options = Options::new().with_config(config).with_rename(accept_rename);
            let options = options.with_compression(compression.unwrap_or(usual));
            let writer = BlockWriter::open_as(&path, &options, &schema)?;
            Ok::<_, Failure>(writer.with_columns(columns.unwrap_or(has_columns)))
        })?;
        let cut_tail =
            writer.cut_tail().map(|it| (it.range.start, it.range.end, it.saved_to.clone()));
        Ok(Self { codec, config, writer: Mutex::new(Some(Timed::new(writer, interval))), cut_tail })
    }

    fn append(&self, record: &Object<'_>) -> Result<u64> {
        let py = record.py();
        self.codec.get().with_payload(record, &self.config, |row| {
            let mut guard = self.lock(py);
            let Some(writer) = guard.as_mut() else { return closed_after(guard) };
            let outcome = writer.append(|blocks| match blocks.has_room_for(row.len()) {
                true => blocks.append(row),
                false => py.detach(|| with_stack(&self.config, |_| blocks.append(row))),
            });
            drop(guard);
            Ok(outcome?)
        })
    }

    fn length(&self, py: Python<'_>) -> PyResult<u64> {
        self.lock(py).as_ref().map(Timed::len).ok_or_else(closed)
    }

    fn flush(&self, py: Python<'_>) -> Result<()> {
        self.run(py, BlockWriter::flush)
    }

    fn sync(&self, py: Python<'_>) -> Result<()> {
        self.run(py, BlockWriter::sync)
    }

    /// Syncs, and lets the next writer in whether that works or not.
    fn close(&self, py: Python<'_>) -> Result<()> {
        let Some(mut writer) = self.lock(py).take() else { return Ok(()) };
        Ok(py.detach(|| with_stack(&self.config, move |_| writer.with(BlockWriter::sync)))?)
    }

    /// Closes it in the child of a `fork`. The waiting records are the parent's to write.
    fn abandon(&self) {
        // The thread that holds the lock may not exist here.
        std::mem::forget(self.writer.try_lock().map(|mut writer| writer.take()).ok());
    }
}

impl Appender {
    fn lock(&self, py: Python<'_>) -> MutexGuard<'_, Option<Timed>> {
        self.writer.lock_py_attached(py).unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn run(
        &self,
        py: Python<'_>,
        run: fn(&mut BlockWriter) -> packline_codec::Result<()>,
    ) -> Result<()> {
        let mut guard = self.lock(py);
        let Some(writer) = guard.as_mut() else { return closed_after(guard) };
        let outcome = py.detach(|| with_stack(&self.config, |_| writer.with(run)));
        drop(guard);
        Ok(outcome?)
    }
}

fn closed() -> PyErr {
    PyValueError::new_err("the log is closed")
}

/// Making an exception can run the collector, and so any code.
fn closed_after<T>(guard: MutexGuard<'_, Option<Timed>>) -> Result<T> {
    drop(guard);
    Err(closed().into())
}

fn named(compression: &Object<'_>) -> Result<Compression> {
    match compression.extract() {
        Ok("none") => Ok(Compression::None),
        Ok("lz4") => Ok(Compression::Lz4),
        Ok("zstd") => Ok(Compression::Zstd),
        _ => Err(Failure::expected("the compression 'none', 'lz4' or 'zstd'", compression)),
    }
}
