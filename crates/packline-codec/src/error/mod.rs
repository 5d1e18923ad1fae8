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
use fault::TERSE;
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
    /// One more than the offset, which keeps the inline form below the size that clippy warns of.
    ordinal: Option<NonZero<usize>>,
    /// One, unless errors are terse.
    context: [Context; !TERSE as usize],
    #[cfg(feature = "std")]
    source: Option<std::io::Error>,
    /// A path whose names are not static, outside the steps of `path`.
    #[cfg(feature = "std")]
    path_text: std::string::String,
}

struct Context {
    numbers: [u64; 2],
    /// Follows the fault's message.
    text: Bounded<u8, 30>,
    path: Bounded<Segment, 3>,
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
        let path = self.0.context.first().map(|context| &context.path);
        ErrorPath {
            outer,
            innermost_first: path.map_or(&[], Bounded::items),
            lacks_outer: path.is_some_and(Bounded::dropped_some),
        }
    }
}

#[doc(hidden)]
impl Error {
    #[cold]
    #[cfg_attr(packline_small, inline(always))]
    #[cfg_attr(not(packline_small), inline(never))]
    pub fn new(fault: &'static Fault, numbers: (u64, u64)) -> Self {
        Self(Holder::from(Details {
            fault,
            ordinal: None,
            context: core::array::from_fn(|_| Context {
                numbers: numbers.into(),
                text: Bounded::new(),
                path: Bounded::new(),
            }),
            #[cfg(feature = "std")]
            source: None,
            #[cfg(feature = "std")]
            path_text: std::string::String::new(),
        }))
    }

    #[cold]
    #[cfg_attr(packline_small, inline(always))]
    #[cfg_attr(not(packline_small), inline(never))]
    pub fn with_text(self, text: &dyn fmt::Display) -> Self {
        // Only a faulty `Display` fails here, and then what it wrote is the best there is.
        self.edit(|context| _ = write!(context.text, "{text}"))
    }

    #[inline]
    fn edit(mut self, edit: impl FnOnce(&mut Context)) -> Self {
        self.0.context.first_mut().map(edit);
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
    #[cfg_attr(packline_small, inline(always))]
    #[cfg_attr(not(packline_small), inline(never))]
    pub fn in_field(self, name: &'static str) -> Self {
        self.edit(|context| context.path.extend(&[Segment::Field(name)]))
    }

    #[cold]
    #[cfg_attr(packline_small, inline(always))]
    #[cfg_attr(not(packline_small), inline(never))]
    pub fn in_element(self, index: usize) -> Self {
        self.edit(|context| context.path.extend(&[Segment::Index(index)]))
    }

    /// Raises the outermost index, for a run of elements that had `count` others before it.
    #[cfg(feature = "alloc")]
    #[cold]
    #[inline(never)]
    pub(crate) fn after_elements(self, count: usize) -> Self {
        self.edit(|context| {
            if let Some(Segment::Index(index)) = context.path.last_mut() {
                *index += count;
            }
        })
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

    /// Keeps the place of an error, with the cause of `other`.
    #[cfg(feature = "columns")]
    pub(crate) fn with_cause_of(mut self, other: &Self) -> Self {
        self.0.fault = other.0.fault;
        self.edit(|context| context.text = Bounded::new())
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
    pub(crate) fn without_path(self) -> Self {
        self.edit(|context| context.path = Bounded::new())
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn truncated(offset: usize) -> Self {
        fault!(Truncated, "truncated input").at(offset)
    }

    #[cold]
    #[inline(never)]
    pub fn out_of_range(index: usize, count: usize, start: usize) -> Self {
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
        let mut help = "";
        match (self.0.fault.words.first(), self.0.context.first()) {
            (Some(&(describe, advice)), Some(Context { numbers, text, .. })) => {
                describe(formatter, *numbers)?;
                formatter.write_str(core::str::from_utf8(text.items()).unwrap_or_default())?;
                if text.dropped_some() {
                    formatter.write_str("...")?;
                }
                help = advice;
            }
            _ => write!(formatter, "{:?}", self.kind())?,
        }
        if let Some(offset) = self.offset() {
            write!(formatter, " at byte {offset}")?;
        }
        if !self.path().is_empty() {
            formatter.write_str(", in ")?;
            self.path().write_briefly(formatter)?;
        }
        if !help.is_empty() {
            write!(formatter, "; {help}")?;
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
