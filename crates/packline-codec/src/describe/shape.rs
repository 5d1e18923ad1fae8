//! What a type's bytes mean, apart from the Rust type.

#![allow(missing_docs, reason = "hidden; the spec of schema files explains each item")]

use alloc::{borrow::ToOwned, boxed::Box, string::String, vec::Vec};
use core::fmt;

/// A type where it is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar(Scalar),
    Integer(Integer),
    Seq(Box<Shape>),
    Array(Box<Shape>, u64),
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
}

impl Scalar {
    pub const NAMES: [(Self, &str); 9] = [
        (Self::Bool, "bool"),
        (Self::F32, "f32"),
        (Self::F64, "f64"),
        (Self::Char, "char"),
        (Self::String, "string"),
        (Self::CString, "c_string"),
        (Self::Duration, "duration"),
        (Self::SystemTime, "system_time"),
        (Self::Uuid, "uuid"),
    ];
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
    Struct { version: Option<u32>, keeps_unknown: bool, fields: Vec<Field> },
    Enum { open: bool, keeps_unknown: bool, variants: Vec<Variant> },
}

/// A field that has bytes at some version. Those of a tuple struct are named by their numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub shape: Shape,
    pub since: u32,
    pub retired: Option<u32>,
    pub removed: Option<u32>,
}

impl Field {
    /// A field that every version has.
    pub fn new(name: &str, shape: Shape) -> Self {
        Self { name: name.to_owned(), shape, since: 1, retired: None, removed: None }
    }

    /// Sets its versions.
    pub fn with_history(self, since: u32, retired: Option<u32>, removed: Option<u32>) -> Self {
        Self { since, retired, removed, ..self }
    }

    pub fn has_slot(&self, version: u32) -> bool {
        self.since <= version && self.removed.is_none_or(|removed| version < removed)
    }

    pub fn is_numbered(&self) -> bool {
        self.name.starts_with(|letter: char| letter.is_ascii_digit())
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
    /// A field that only its own functions can read.
    pub fn opaque(name: &str) -> Self {
        Self::Opaque(name.to_owned())
    }

    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Scalar(_) | Self::Integer(_) | Self::Named(_) | Self::Opaque(_) => Vec::new(),
            Self::Seq(inner)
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
    pub fn fields(&self) -> Vec<&Field> {
        match self {
            Self::Struct { fields, .. } => fields.iter().collect(),
            Self::Enum { variants, .. } => {
                variants.iter().flat_map(|variant| &variant.fields).collect()
            }
        }
    }
}

/// The short form of messages. For integers and scalars it is also their name in a file.
impl fmt::Display for Shape {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self {
            Self::Scalar(scalar) => {
                return formatter.write_str(
                    Scalar::NAMES.iter().find(|it| it.0 == *scalar).map_or("", |it| it.1),
                );
            }
            Self::Integer(Integer { bits, signed, fixed, nonzero }) => {
                let word = |is_set: &bool, word| if *is_set { word } else { "" };
                let sign = if *signed { 'i' } else { 'u' };
                return write!(
                    formatter,
                    "{}{}{sign}{bits}",
                    word(fixed, "fixed_"),
                    word(nonzero, "nonzero_")
                );
            }
            Self::Named(name) => return formatter.write_str(name),
            Self::Opaque(name) => return write!(formatter, "opaque `{name}`"),
            Self::Array(element, len) => return write!(formatter, "[{element}; {len}]"),
            Self::Bounded(inner, max) => return write!(formatter, "{inner} of at most {max}"),
            Self::Seq(_) => "seq",
            Self::Tuple(_) => "tuple",
            Self::Option(_) => "option",
            Self::Result(_) => "result",
            Self::Keyed(keys, _, value) => keys.name(value.is_some()),
        };
        write!(formatter, "{kind}<")?;
        for (index, part) in self.parts().into_iter().enumerate() {
            write!(formatter, "{}{part}", if index == 0 { "" } else { ", " })?;
        }
        formatter.write_str(">")
    }
}
