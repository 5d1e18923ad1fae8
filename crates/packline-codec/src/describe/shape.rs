//! What a type's bytes mean, apart from the Rust type.

#![allow(missing_docs, reason = "hidden; the spec of schema files explains each item")]

use crate::{Config, Encoder, Result};
use alloc::{borrow::ToOwned, boxed::Box, string::String, vec, vec::Vec};
use core::fmt;
use packline_wire::{Store, Writer};

/// A type where it is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar(Scalar),
    Integer(Integer),
    Seq(Box<Shape>),
    Array(Box<Shape>, u64),
    /// Rows of this type, in columns.
    Batch(Box<Shape>),
    Tuple(Vec<Shape>),
    Option(Box<Shape>),
    Result(Box<[Shape; 2]>),
    /// A set if it has no value.
    Keyed(Keys, Box<Shape>, Option<Box<Shape>>),
    /// A string or a sequence of at most this length.
    Bounded(Box<Shape>, u64),
    Named(String),
    /// Written by functions of the user's, and known only by this name.
    Opaque(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    F32,
    F64,
    Char,
    String,
    CString,
    Duration,
    SystemTime,
    Uuid,
    OffsetTime,
    ZonedTime,
    Date,
    TimeOfDay,
    DateTime,
    SignedDuration,
    Decimal,
    Json,
}

impl Scalar {
    pub const NAMES: [(Self, &str); 17] = [
        (Self::Bool, "bool"),
        (Self::F32, "f32"),
        (Self::F64, "f64"),
        (Self::Char, "char"),
        (Self::String, "string"),
        (Self::CString, "c_string"),
        (Self::Duration, "duration"),
        (Self::SystemTime, "system_time"),
        (Self::Uuid, "uuid"),
        (Self::OffsetTime, "offset_time"),
        (Self::ZonedTime, "zoned_time"),
        (Self::Date, "date"),
        (Self::TimeOfDay, "time_of_day"),
        (Self::DateTime, "date_time"),
        (Self::SignedDuration, "signed_duration"),
        (Self::Decimal, "decimal"),
        (Self::Json, "json"),
    ];

    /// Its name in a schema file.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|it| it.0 == self).map_or("", |it| it.1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub bits: u32,
    pub signed: bool,
    /// Never set for 8 bits, which have only one form.
    pub fixed: bool,
    pub nonzero: bool,
}

impl Integer {
    pub const BYTE: Self = Self { bits: 8, signed: false, fixed: false, nonzero: false };
}

/// Its name in a schema file.
impl fmt::Display for Integer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fixed = if self.fixed { "fixed_" } else { "" };
        let nonzero = if self.nonzero { "nonzero_" } else { "" };
        write!(formatter, "{fixed}{nonzero}{}{}", if self.signed { 'i' } else { 'u' }, self.bits)
    }
}

/// The rule for the keys of a map or a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    Sorted,
    /// In an order that is part of the value.
    Ordered,
    /// Sorted, and allowed to repeat.
    Repeated,
}

impl Keys {
    /// Each rule, with whether there are values, and the name of such a collection.
    pub const NAMES: [(Self, bool, &str); 5] = [
        (Self::Sorted, true, "map"),
        (Self::Sorted, false, "set"),
        (Self::Ordered, true, "ordered_map"),
        (Self::Ordered, false, "ordered_set"),
        (Self::Repeated, false, "multiset"),
    ];

    pub fn name(self, has_values: bool) -> &'static str {
        Self::NAMES.iter().find(|it| (it.0, it.1) == (self, has_values)).map_or("map", |it| it.2)
    }
}

/// A named type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Definition {
    /// A struct without `has_upgrade` records no defaults, and may have an upgrade.
    Struct {
        version: Option<u32>,
        keeps_unknown: bool,
        has_upgrade: Option<bool>,
        fields: Vec<Field>,
    },
    Enum {
        open: bool,
        keeps_unknown: bool,
        variants: Vec<Variant>,
    },
}

/// A field that has bytes at some version. Those of a tuple struct are named by their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
    pub since: u32,
    pub retired: Option<u32>,
    pub removed: Option<u32>,
    /// The bytes of its default, if they are known.
    pub default: Option<Vec<u8>>,
}

impl Field {
    /// A field that every version has.
    pub fn new(name: &str, shape: Shape) -> Self {
        Self { name: name.to_owned(), shape, since: 1, retired: None, removed: None, default: None }
    }

    /// Sets its versions.
    pub fn with_history(self, since: u32, retired: Option<u32>, removed: Option<u32>) -> Self {
        Self { since, retired, removed, ..self }
    }

    /// Records the bytes that `write` gives its default. A default that cannot be encoded is left out.
    pub fn with_default(self, write: impl FnOnce(&mut Encoder<Writer<'_>>) -> Result<()>) -> Self {
        let mut bytes = Vec::new();
        let mut store = Store::vec(&mut bytes);
        let mut encoder = Encoder::new(Writer::new(&mut store), &Config::new());
        let is_written = write(&mut encoder).is_ok() && encoder.sink.finish().is_ok();
        Self { default: is_written.then_some(bytes), ..self }
    }
}

/// A variant of an enum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    pub tag: u32,
    pub name: String,
    pub fields: Vec<Field>,
}

impl Variant {
    /// The variant with this tag.
    pub fn new(tag: u32, name: &str, fields: impl Into<Vec<Field>>) -> Self {
        Self { tag, name: name.to_owned(), fields: fields.into() }
    }
}

impl Shape {
    /// This string or sequence, with a greatest length if there is one.
    pub fn up_to(self, max: Option<usize>) -> Self {
        match max {
            Some(max) => Self::Bounded(self.into(), max as u64),
            None => self,
        }
    }

    /// A field that only its own functions can read.
    pub fn opaque(name: &str) -> Self {
        Self::Opaque(name.to_owned())
    }

    /// That of a list under `#[packline(columns)]`.
    pub fn in_columns(self) -> Self {
        match self {
            Self::Seq(row) | Self::Array(row, _) => Self::Batch(row),
            Self::Bounded(list, _) => list.in_columns(),
            other => other,
        }
    }

    /// The bytes of its zero, `None` or empty value, if it has one that needs no definition.
    pub fn zero(&self) -> Option<Vec<u8>> {
        use Scalar::*;
        let len = match self {
            Self::Integer(Integer { nonzero: true, .. }) => return None,
            Self::Integer(Integer { bits, fixed: true, .. }) => *bits as usize / 8,
            Self::Integer(_) | Self::Seq(_) | Self::Option(_) | Self::Keyed(..) => 1,
            Self::Bounded(..) => 1,
            Self::Scalar(Bool | Char | String | CString | Date | TimeOfDay | Json) => 1,
            Self::Scalar(Duration | SystemTime | DateTime | SignedDuration | Decimal) => 2,
            Self::Scalar(OffsetTime) => 3,
            Self::Scalar(F32 | ZonedTime) => 4,
            Self::Scalar(F64) => 8,
            Self::Scalar(Uuid) => return Some([&[16][..], &[0; 16]].concat()),
            Self::Batch(_) => return Some(vec![1, 0]),
            Self::Array(element, len @ ..=32) => {
                return Some(element.zero()?.repeat(*len as usize));
            }
            Self::Tuple(members) => {
                return Some(members.iter().map(Self::zero).collect::<Option<Vec<_>>>()?.concat());
            }
            Self::Array(..) | Self::Result(_) | Self::Named(_) | Self::Opaque(_) => return None,
        };
        Some(vec![0; len])
    }

    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Scalar(_) | Self::Integer(_) | Self::Named(_) | Self::Opaque(_) => Vec::new(),
            Self::Seq(inner)
            | Self::Batch(inner)
            | Self::Array(inner, _)
            | Self::Option(inner)
            | Self::Bounded(inner, _) => [&**inner].into(),
            Self::Tuple(members) => members.iter().collect(),
            Self::Result(both) => both.iter().collect(),
            Self::Keyed(_, key, value) => {
                [Some(&**key), value.as_deref()].into_iter().flatten().collect()
            }
        }
    }
}

impl Definition {
    /// A struct with no version.
    pub fn plain(fields: Vec<Field>) -> Self {
        Self::Struct { version: None, keeps_unknown: false, has_upgrade: None, fields }
    }

    pub fn fields(&self) -> Vec<&Field> {
        match self {
            Self::Struct { fields, .. } => fields.iter().collect(),
            Self::Enum { variants, .. } => {
                variants.iter().flat_map(|variant| &variant.fields).collect()
            }
        }
    }
}
