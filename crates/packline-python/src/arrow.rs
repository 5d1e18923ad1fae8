//! Scans and the Arrow writer, over the capsules of Arrow's C interface.

use crate::budget::config_of;
use crate::failure::{Failure, Result};
use crate::object::Object;
use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{RecordBatchIterator, RecordBatchReader};
use arrow_schema::{ArrowError, TimeUnit};
use packline_arrow::{Scan, ScanOptions, Writer};
use packline_codec::{Error, ErrorKind};
use packline_logfile::Compression;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use std::ffi::CStr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

const STREAM: &CStr = c"arrow_array_stream";

/// A planned scan. `packline.Scan` wraps it.
#[pyclass(frozen, module = "packline._native")]
pub struct Plan {
    scan: Scan,
    /// The damage that its streams have passed, and then that of each plan that it was made from.
    /// Streams run on threads that must not wait for Python.
    skipped: Vec<Arc<Mutex<Vec<String>>>>,
}

impl From<Scan> for Plan {
    fn from(scan: Scan) -> Self {
        Self { scan, skipped: vec![Arc::default()] }
    }
}

impl Plan {
    fn part(&self, scan: Scan) -> Self {
        Self { scan, skipped: [&[Arc::default()], &self.skipped[..]].concat() }
    }
}

#[pymethods]
impl Plan {
    #[new]
    fn new(sent: &[u8]) -> Result<Self> {
        Ok(Scan::from_bytes(sent)?.into())
    }

    #[staticmethod]
    fn open(
        py: Python<'_>,
        paths: Vec<PathBuf>,
        columns: Option<Vec<String>>,
        ranges: Vec<(String, Option<String>, Option<String>)>,
        units: (String, u8),
        flags: (bool, bool, bool, bool),
        limits: Option<&Object<'_>>,
    ) -> Result<Self> {
        let time_unit = match &units.0[..] {
            "s" => TimeUnit::Second,
            "ms" => TimeUnit::Millisecond,
            "us" => TimeUnit::Microsecond,
            "ns" => TimeUnit::Nanosecond,
            _ => return Err(PyValueError::new_err("time_unit is 's', 'ms', 'us' or 'ns'").into()),
        };
        let mut options =
            (ScanOptions::new().with_config(config_of(limits)?).with_time_unit(time_unit))
                .with_decimal_scale(units.1)
                .with_truncate_times(flags.0)
                .with_as_stored(flags.1)
                .with_skip_damage(flags.2)
                .with_accept_rename(flags.3);
        options = columns.into_iter().fold(options, ScanOptions::with_columns);
        for (column, from, to) in ranges {
            options = options.with_range(&column, from.as_deref(), to.as_deref());
        }
        Ok(py.detach(|| Scan::open(paths, &options))?.into())
    }

    fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.scan.to_bytes()?)
    }

    fn columns(&self) -> Vec<String> {
        self.scan.schema().fields().iter().map(|field| field.name().clone()).collect()
    }

    fn select(&self, columns: Vec<String>) -> Result<Self> {
        Ok(self.part(self.scan.select(columns)?))
    }

    fn splits(&self, py: Python<'_>, size: u64) -> Result<Vec<Self>> {
        Ok(py.detach(|| self.scan.splits(size))?.into_iter().map(|it| self.part(it)).collect())
    }

    fn skipped(&self) -> Vec<String> {
        self.skipped[0].lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn schema<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyCapsule>> {
        let schema = FFI_ArrowSchema::try_from(&*self.scan.schema()).map_err(unsupported)?;
        Ok(PyCapsule::new_with_value(py, schema, c"arrow_schema")?)
    }

    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let (mut batches, skipped) = (self.scan.batches(), self.skipped.clone());
        let next = move || {
            let batch = batches.next();
            for damage in batches.skipped().iter().map(ToString::to_string) {
                for list in &skipped {
                    let mut list = list.lock().unwrap_or_else(PoisonError::into_inner);
                    // Each stream passes the same damage.
                    if !list.contains(&damage) {
                        list.push(damage.clone());
                    }
                }
            }
            batch.map(|batch| batch.map_err(for_engine))
        };
        let reader = RecordBatchIterator::new(std::iter::from_fn(next), self.scan.schema());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), STREAM)
    }
}

/// Only an error's text gets through the stream, as a C string.
fn for_engine(error: Error) -> ArrowError {
    let text = error.to_string().replace("Config::with_", "Limits.").replace('\0', "\\0");
    ArrowError::ExternalError(text.into())
}

fn unsupported(error: ArrowError) -> Failure {
    Failure::new(ErrorKind::Unsupported, error)
}

/// Writes all batches of the `stream`, or none.
#[pyfunction]
pub fn write_arrow(
    path: PathBuf,
    stream: &Bound<'_, PyCapsule>,
    append: bool,
    compression: &str,
    limits: Option<&Object<'_>>,
) -> Result<u64> {
    let compression = match compression {
        "none" => Compression::None,
        "lz4" => Compression::Lz4,
        "zstd" => Compression::Zstd,
        _ => return Err(PyValueError::new_err("compression is 'none', 'lz4' or 'zstd'").into()),
    };
    let (py, options) = (
        stream.py(),
        Writer::OPTIONS.with_compression(compression).with_config(config_of(limits)?),
    );
    let pointer = stream.pointer_checked(Some(STREAM))?;
    // SAFETY: a capsule of this name holds an `ArrowArrayStream`, by Arrow's PyCapsule interface. This moves
    // it out and marks it as released, and no Python code runs meanwhile.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.as_ptr().cast()) };
    // A producer may need the GIL on its own threads.
    let mut batches =
        py.detach(|| RecordBatchStreamReader::try_new(stream)).map_err(unsupported)?;
    let open = if append { Writer::append } else { Writer::create };
    let schema = batches.schema();
    let mut writer = py.detach(|| open(&path, &schema, &options))?;
    while let Some(batch) = py.detach(|| batches.next()) {
        let batch = batch.map_err(Failure::invalid)?;
        // Ctrl-C is seen between the pieces of a long batch.
        for start in (0..batch.num_rows()).step_by(1 << 18) {
            let piece = batch.slice(start, (batch.num_rows() - start).min(1 << 18));
            py.detach(|| writer.write(&piece))?;
            py.check_signals()?;
        }
    }
    Ok(py.detach(|| writer.finish())?)
}
