//! What went wrong and where, on its way to becoming an exception.

use crate::package;
use packline_codec::{Error, ErrorKind};
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRecursionError};
use pyo3::prelude::*;
use std::error::Error as _;
use std::fmt::Display;
use std::io;
use std::ops::Range;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// One pointer, so that a result fits two registers.
pub struct Failure(Box<Details>);

struct Details {
    cause: Cause,
    offset: Option<u64>,
    /// The path, from its innermost step.
    steps: Vec<String>,
    /// The numbers that it costs, and whether it may cost later ones too.
    records: Option<(Range<u64>, bool)>,
}

enum Cause {
    /// Bad bytes, which `Reader` of `packline-reflect` has yet to explain.
    Malformed,
    Refused(ErrorKind, String),
    /// An exception that is no `PacklineError`, and passes through as it is.
    Raised(PyErr),
}

impl Failure {
    #[cold]
    fn of(cause: Cause) -> Self {
        Self(Box::new(Details { cause, offset: None, steps: Vec::new(), records: None }))
    }

    #[cold]
    pub fn new(kind: ErrorKind, reason: impl Display) -> Self {
        Self::of(Cause::Refused(kind, reason.to_string()))
    }

    #[cold]
    pub fn invalid(reason: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, reason)
    }

    #[cold]
    #[inline(never)]
    pub fn malformed() -> Self {
        Self::of(Cause::Malformed)
    }

    #[cold]
    #[inline(never)]
    pub fn out_of_memory() -> Self {
        Self::new(ErrorKind::LimitExceeded, "out of memory; lower Limits.max_alloc")
    }

    #[cold]
    pub fn no_default() -> Self {
        let reason = "the schema records no default for this field; give the Rust type \
            #[packline(describe_defaults)], and generate again";
        Self::new(ErrorKind::Unsupported, reason)
    }

    #[cold]
    pub fn expected(what: impl Display, found: &Bound<'_, PyAny>) -> Self {
        let unexpected = package::item(found.py(), "unexpected");
        match unexpected.and_then(|it| it.call1((what.to_string(), found))) {
            Ok(message) => Self::invalid(message),
            Err(error) => error.into(),
        }
    }

    pub fn is_malformed(&self) -> bool {
        matches!(self.0.cause, Cause::Malformed)
    }

    /// Whether the cause lies outside the data, as Ctrl-C or a failing disk does.
    pub fn is_raised(&self) -> bool {
        matches!(self.0.cause, Cause::Raised(_))
    }

    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// Sets the offset, unless an inner item has.
    #[cold]
    pub fn at(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset as u64);
        self
    }

    /// For a failure in bytes that are not the input's.
    #[cold]
    pub fn without_offset(mut self) -> Self {
        self.0.offset = None;
        self
    }

    #[cold]
    pub fn moved_to(mut self, offset: u64) -> Self {
        self.0.offset = Some(offset);
        self
    }

    /// Puts `step`, such as `.name`, in front of the path.
    #[cold]
    #[inline(never)]
    pub fn within(mut self, step: &str) -> Self {
        self.0.steps.push(step.into());
        self
    }

    #[cold]
    #[inline(never)]
    pub fn in_element(self, index: usize) -> Self {
        self.within(&format!("[{index}]"))
    }

    /// For the payload of a frame or a record, which more input cannot mend.
    #[cold]
    pub fn in_whole_payload(mut self) -> Self {
        if let Cause::Refused(ErrorKind::Truncated, _) = self.0.cause {
            let reason = "the payload ends inside its value".into();
            self.0.cause = Cause::Refused(ErrorKind::Invalid, reason);
        }
        self
    }

    /// Names the numbers of the records that it costs.
    #[cold]
    pub fn costing(mut self, records: Range<u64>) -> Self {
        self.0.records = Some((records, false));
        self
    }

    /// As `costing`, where more records may be lost after those.
    #[cold]
    pub fn costing_all_from(mut self, records: Range<u64>) -> Self {
        self.0.records = Some((records, true));
        self
    }

    #[cold]
    pub fn without_path(mut self) -> Self {
        self.0.steps.clear();
        self
    }

    /// For a failure that is no fault of the data, whatever its kind.
    #[cold]
    pub fn into_raised(self) -> Self {
        Self::of(Cause::Raised(self.into()))
    }

    fn exception(self, py: Python<'_>) -> PyResult<PyErr> {
        let Details { cause, offset, steps, records } = *self.0;
        let (kind, reason) = match cause {
            Cause::Raised(error) => return Ok(error),
            Cause::Refused(kind, reason) => (kind, reason),
            Cause::Malformed => (ErrorKind::Invalid, "the bytes are no value of the type".into()),
        };
        let kind = match kind {
            ErrorKind::Truncated => "Truncated",
            ErrorKind::Invalid => "Invalid",
            ErrorKind::TrailingBytes => "TrailingBytes",
            ErrorKind::Checksum => "Checksum",
            ErrorKind::LimitExceeded | ErrorKind::OutOfMemory => "LimitExceeded",
            _ => "Unsupported",
        };
        let path: String = steps.into_iter().rev().collect();
        let path = path.strip_prefix('.').unwrap_or(&path);
        let records = records.map(|(lost, is_open_ended)| (lost.start, lost.end, is_open_ended));
        let error = package::item(py, "error")?.call1((kind, reason, offset, path, records))?;
        Ok(PyErr::from_value(error))
    }
}

impl From<Failure> for PyErr {
    #[cold]
    fn from(failure: Failure) -> Self {
        Python::attach(|py| failure.exception(py).unwrap_or_else(|error| error))
    }
}

impl From<PyErr> for Failure {
    #[cold]
    fn from(error: PyErr) -> Self {
        Python::attach(|py| match () {
            () if error.is_instance_of::<PyMemoryError>(py) => Self::out_of_memory(),
            () if error.is_instance_of::<PyRecursionError>(py) => {
                Self::new(ErrorKind::LimitExceeded, "nesting exceeds sys.getrecursionlimit()")
            }
            () => Self::of(Cause::Raised(error)),
        })
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        if matches!(error.kind(), ErrorKind::Io | ErrorKind::Poisoned) {
            return Self::of(Cause::Raised(os_error(&error)));
        }
        let (offset, path) = (error.offset(), error.path().to_string());
        let error = error.with_path_text(String::new());
        let mut reason = error.to_string().replace("Config::with_", "Limits.");
        reason = reason.replace("Options::with_rename", "check_schema or accept_rename");
        if let Some(offset) = offset {
            reason = reason.replacen(&format!(" at byte {offset}"), "", 1);
        }
        let mut failure = Self::new(error.kind(), reason);
        failure.0.offset = offset.map(|offset| offset as u64);
        failure.within(&format!(".{path}"))
    }
}

/// The exception that a file object raised, or else the `OSError` of the same cause.
fn os_error(error: &Error) -> PyErr {
    let Some(source) = error.source().and_then(|it| it.downcast_ref::<io::Error>()) else {
        return PyOSError::new_err(error.to_string());
    };
    match (source.get_ref().and_then(|it| it.downcast_ref::<PyErr>()), source.raw_os_error()) {
        (Some(raised), _) => Python::attach(|py| raised.clone_ref(py)),
        (None, Some(number)) if cfg!(unix) => PyOSError::new_err((number, source.to_string())),
        (None, _) => io::Error::new(source.kind(), source.to_string()).into(),
    }
}
