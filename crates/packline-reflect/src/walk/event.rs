//! What the walker tells a visitor.

use crate::plan::{Style, Variant};
use packline_codec::Result;
use std::fmt::{self, Display};
use std::ops::Range;

/// Receives the events of one payload, in the order of its bytes.
pub trait Visitor {
    /// `range` has the bytes that the event stands for, and is empty for many.
    fn visit(&mut self, event: Event<'_>, range: Range<usize>, path: Path<'_>) -> Result<()>;
}

/// Ignores the events, which leaves only the walker's checks.
impl Visitor for () {
    fn visit(&mut self, _: Event<'_>, _: Range<usize>, _: Path<'_>) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Value(Value<'a>),
    /// An option that holds nothing.
    None,
    /// The events of the group's parts follow. The range is its header, if it has one.
    Begin(Group<'a>),
    End(Group<'a>),
    /// Names the next part of a versioned struct, an unknown variant, or a record with names.
    Field(&'a str),
    /// Stands between the key and the value of a map's entry.
    EntryValue {
        is_object: bool,
    },
    /// A batch's column, up to the first column inside it. `place` has its number at each level.
    Column {
        place: &'a [usize],
        count: usize,
        kind: &'a str,
    },
    /// The next piece of a [`Group::Bytes`].
    Bytes(&'a [u8]),
}

/// A value with parts. A `count` is absent if the bytes have none.
#[derive(Clone, Copy)]
pub enum Group<'a> {
    List {
        count: Option<u64>,
    },
    /// A list of `u8`, or bytes that the schema does not explain.
    Bytes {
        count: Option<u64>,
    },
    Map {
        count: u64,
        is_object: bool,
    },
    Entry {
        is_object: bool,
    },
    /// The columns follow, and then the rows, whose events have an empty range at the batch's end.
    Batch {
        rows: usize,
    },
    Record(Style),
    Versioned {
        version: u32,
        body_len: usize,
    },
    Some {
        needs_brackets: bool,
        holds_json: bool,
    },
    /// `Ok` or `Err`.
    Result(&'a str),
    /// Holds a record, unless it has no fields.
    Variant(&'a Variant),
    UnknownVariant {
        tag: u32,
    },
}

/// A value with no parts. It has been checked.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    /// An integer of 64 bits, which a double may not hold.
    U64(u64),
    I64(i64),
    U128(u128),
    I128(i128),
    /// Floats are given by their bits, so that a NaN keeps its own.
    F32(u32),
    F64(u64),
    /// A string or a `char`.
    Text(&'a str),
    CString(&'a [u8]),
    Uuid([u8; 16]),
    /// A duration, or the time since 1970. The nanoseconds add to the seconds.
    Seconds {
        secs: i128,
        nanos: u32,
    },
    /// An instant, the seconds by which its place is ahead of UTC, and a zone's name or nothing.
    OffsetTime {
        secs: i64,
        nanos: u32,
        offset: i32,
        zone: &'a str,
    },
    Date {
        days: i32,
    },
    TimeOfDay {
        nanos: u64,
    },
    DateTime {
        days: i32,
        nanos: u64,
    },
    Decimal {
        scale: u8,
        mantissa: i128,
    },
    /// The `null` of a JSON value.
    Null,
    /// A number of a JSON value, as it was written.
    Number(&'a str),
}

/// One step from a value to a part of it.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Field(&'a str),
    Index(u64),
}

/// The steps from the root to a part, shown as in `items[2].name`.
#[derive(Clone, Copy)]
pub struct Path<'a>(pub &'a [Step<'a>]);

impl Display for Path<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Field(name) if position == 0 => formatter.write_str(name),
            Step::Field(name) => write!(formatter, ".{name}"),
            Step::Index(index) => write!(formatter, "[{index}]"),
        })
    }
}
