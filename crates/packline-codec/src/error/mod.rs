//! The error type. It is built in cold functions and gathers its path on the way out.

#[macro_use]
mod fault;
mod bounded;
#[cfg(feature = "std")]
mod io;
mod kind;
mod path;

pub use fault::{Fault, pad};
pub use kind::ErrorKind;
pub use path::ErrorPath;

use bounded::Bounded;
use core::fmt::{self, Write};
use core::num::NonZero;
use path::Segment;

/// The result of every packline call.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// What went wrong, at which byte, and in which field.
///
/// ```
/// #[derive(Debug, packline::Deserialize)]
/// struct Order { gifts: Vec<bool> }
///
/// let error = packline::decode::<Order>(&[2, 1, 7]).unwrap_err();
/// assert_eq!(error.kind(), packline::ErrorKind::Invalid);
/// assert_eq!(error.to_string(), "invalid bool 0x07 at byte 2, in gifts[1]");
/// ```
pub struct Error(Holder);

#[cfg(feature = "alloc")]
type Holder = alloc::boxed::Box<Details>;
#[cfg(not(feature = "alloc"))]
type Holder = Details;

struct Details {
    fault: &'static Fault,
    numbers: [u64; 2],
    /// Follows the fault's message.
    text: Bounded<u8, 30>,
    /// One more than the offset, which keeps the inline form below the size that clippy warns of.
    ordinal: Option<NonZero<usize>>,
    path: Bounded<Segment, 3>,
    #[cfg(feature = "std")]
    source: Option<std::io::Error>,
    /// A path whose names are not static, outside the steps of `path`.
    #[cfg(feature = "std")]
    path_text: std::string::String,
}

impl Error {
    /// An error of kind [`ErrorKind::Custom`], for hand-written impls. The caller adds the offset
    /// and the path. Without `alloc`, the message is cut at 30 bytes.
    #[cold]
    pub fn custom(message: impl fmt::Display) -> Self {
        fault!(Custom, "").with_text(&message)
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.fault.kind
    }

    /// Where in the input the bad item starts. Errors of encoding have no offset.
    pub fn offset(&self) -> Option<usize> {
        Some(self.0.ordinal?.get() - 1)
    }

    /// The fields and indices that lead to the bad item.
    pub fn path(&self) -> ErrorPath<'_> {
        let outer = core::cfg_select! {
            feature = "std" => &self.0.path_text,
            _ => "",
        };
        ErrorPath {
            outer,
            innermost_first: self.0.path.items(),
            lacks_outer: self.0.path.dropped_some(),
        }
    }
}

#[doc(hidden)]
impl Error {
    #[cold]
    #[inline(never)]
    pub fn new(fault: &'static Fault, numbers: (u64, u64)) -> Self {
        Self(Holder::from(Details {
            fault,
            numbers: numbers.into(),
            text: Bounded::new(),
            ordinal: None,
            path: Bounded::new(),
            #[cfg(feature = "std")]
            source: None,
            #[cfg(feature = "std")]
            path_text: std::string::String::new(),
        }))
    }

    #[cold]
    #[inline(never)]
    pub fn with_text(mut self, text: &dyn fmt::Display) -> Self {
        // Only a faulty `Display` fails here, and then what it wrote is the best there is.
        let _ = write!(self.0.text, "{text}");
        self
    }

    pub(crate) fn is(&self, fault: &'static Fault) -> bool {
        core::ptr::eq(self.0.fault, fault)
    }

    /// Sets the offset, unless an inner item has.
    #[cold]
    #[inline(never)]
    pub fn at(mut self, offset: usize) -> Self {
        self.0.ordinal.get_or_insert(NonZero::<usize>::MIN.saturating_add(offset));
        self
    }

    #[cold]
    #[inline(never)]
    pub fn in_field(mut self, name: &'static str) -> Self {
        self.0.path.extend(&[Segment::Field(name)]);
        self
    }

    #[cold]
    #[inline(never)]
    pub fn in_element(mut self, index: usize) -> Self {
        self.0.path.extend(&[Segment::Index(index)]);
        self
    }

    /// Raises the outermost index, for a run of elements that had `count` others before it.
    #[cfg(feature = "alloc")]
    #[cold]
    #[inline(never)]
    pub(crate) fn after_elements(mut self, count: usize) -> Self {
        if let Some(Segment::Index(index)) = self.0.path.last_mut() {
            *index += count;
        }
        self
    }

    /// Moves the offset, for input that began at `base` of a longer stream.
    #[cold]
    #[inline(never)]
    pub fn shifted(mut self, base: u64) -> Self {
        let base = usize::try_from(base).unwrap_or(usize::MAX);
        self.0.ordinal = self.0.ordinal.map(|ordinal| ordinal.saturating_add(base));
        self
    }

    /// For an error in bytes that are not the input's.
    #[cold]
    #[inline(never)]
    pub(crate) fn moved_to(mut self, offset: usize) -> Self {
        self.0.ordinal = None;
        self.at(offset)
    }

    /// For the payload of a whole frame, which more input cannot mend.
    #[cold]
    #[inline(never)]
    pub fn in_whole_frame(mut self) -> Self {
        if self.kind() == ErrorKind::Truncated {
            self.0.fault = fault!(Invalid, "the frame ends inside its value").0.fault;
        }
        self
    }

    #[cold]
    #[inline(never)]
    pub fn too_long() -> Self {
        fault!(Unsupported, "the encoding is longer than usize::MAX")
    }

    #[cfg(feature = "std")]
    #[cold]
    #[inline(never)]
    pub fn poisoned() -> Self {
        fault!(Poisoned, "an earlier error left the stream inside a value"; "open it anew")
    }

    /// Replaces the path with one from a schema.
    #[cfg(feature = "std")]
    pub fn with_path_text(mut self, path: std::string::String) -> Self {
        self.0.path_text = path;
        self.without_path()
    }

    /// For a type whose parts are not fields that its user could name.
    #[cold]
    #[inline(never)]
    pub(crate) fn without_path(mut self) -> Self {
        self.0.path = Bounded::new();
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn truncated(offset: usize) -> Self {
        fault!(Truncated, "truncated input").at(offset)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn out_of_range(index: usize, count: usize, start: usize) -> Self {
        fault!(
            Absent,
            "index {index} is out of range for {count} element(s)",
            index = index,
            count = count
        )
        .at(start)
    }

    #[cold]
    #[inline(never)]
    pub fn zero(offset: usize) -> Self {
        fault!(Invalid, "zero for a NonZero integer").at(offset)
    }

    #[cold]
    #[inline(never)]
    pub fn out_of_memory() -> Self {
        fault!(OutOfMemory, "out of memory")
    }

    #[cold]
    #[inline(never)]
    pub fn buffer_too_small(needed: usize, available: usize) -> Self {
        fault!(
            BufferTooSmall,
            "the buffer has room for {available} bytes and the value needs {needed}",
            needed = needed,
            available = available,
        )
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { fault, numbers, text, .. } = &self.0 as &Details;
        (fault.describe)(formatter, *numbers)?;
        formatter.write_str(core::str::from_utf8(text.items()).unwrap_or_default())?;
        if text.dropped_some() {
            formatter.write_str("...")?;
        }
        if let Some(offset) = self.offset() {
            write!(formatter, " at byte {offset}")?;
        }
        if !self.path().is_empty() {
            formatter.write_str(", in ")?;
            self.path().write_briefly(formatter)?;
        }
        if !fault.help.is_empty() {
            write!(formatter, "; {}", fault.help)?;
        }
        Ok(())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Error({:?}: {self})", self.kind())
    }
}

impl core::error::Error for Error {
    #[cfg(feature = "std")]
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        Some(self.0.source.as_ref()?)
    }
}

// Features merge across a dependency graph, so what compiles without `alloc` or `std` must compile
// with them: the drop glue and the auto traits are the same in all cases.
impl Drop for Error {
    #[inline]
    fn drop(&mut self) {}
}
impl core::panic::UnwindSafe for Error {}
impl core::panic::RefUnwindSafe for Error {}
