//! What a log is read from while the GIL is released: a file, or a file object.

use crate::encode::as_bytes;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

/// How many bytes are read between two looks for Ctrl-C, each of which waits for the GIL.
const SIGNAL_INTERVAL: usize = 16 << 20;

pub enum Source {
    /// With the bytes read since the last look for Ctrl-C. A search through damage can be long.
    File(File, usize),
    Object(Arc<Py<PyAny>>),
}

/// Runs Python code. `Failure` finds its exception in the error, and raises that again.
fn attached<R>(run: impl FnOnce(Python<'_>) -> PyResult<R>) -> io::Result<R> {
    Python::attach(|py| py.check_signals().and_then(|()| run(py))).map_err(io::Error::other)
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file, unchecked) => {
                if *unchecked >= SIGNAL_INTERVAL {
                    *unchecked = 0;
                    attached(|_| Ok(()))?;
                }
                file.read(buffer).inspect(|len| *unchecked += len)
            }
            Self::Object(file) => attached(|py| {
                let piece = as_bytes(&file.bind(py).call_method1("read", (buffer.len(),))?)?;
                let (piece, too_long) = (piece.as_bytes(), "read() gave more than was asked for");
                let room = buffer.get_mut(..piece.len()).ok_or(PyOSError::new_err(too_long))?;
                room.copy_from_slice(piece);
                Ok(piece.len())
            }),
        }
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let file = match self {
            Self::File(file, _) => return file.seek(to),
            Self::Object(file) => file,
        };
        let (offset, whence) = match to {
            SeekFrom::Start(offset) => (i128::from(offset), 0),
            SeekFrom::Current(offset) => (offset.into(), 1),
            SeekFrom::End(offset) => (offset.into(), 2),
        };
        // Not every `seek` gives the position: that of `mmap` does not before Python 3.13.
        attached(|py| {
            file.bind(py).call_method1("seek", (offset, whence))?;
            file.bind(py).call_method0("tell")?.extract()
        })
    }
}
