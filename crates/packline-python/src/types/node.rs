//! The parts of a table.

use crate::failure::Result;
use crate::object::{self, Class, Object};
use packline_reflect::__plan::{self as plan, Id, Integer, Keys};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use std::ops::RangeInclusive;

/// A type where it is used. The commonest ones need no look at their node.
#[derive(Clone, Copy)]
pub struct Type {
    pub leaf: Leaf,
    /// Whether an option lies around it, as `None` or the value itself.
    pub is_optional: bool,
    pub has_bytes: bool,
    /// Its place in the table.
    pub node: u32,
    /// What a value is charged to `max_alloc` by the collection that holds it.
    pub memory: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Leaf {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    Bool,
    F32,
    F64,
    Text,
    Other,
}

pub enum Node {
    Int(Int),
    Bool,
    F32,
    F64,
    Char,
    Text {
        max: u64,
    },
    Bytes {
        max: u64,
    },
    CString,
    ByteArray(u64),
    /// The class, and the value of its `is_safe`.
    Uuid(Class, Py<PyAny>),
    /// `parts` are the scale and the mantissa.
    Decimal {
        class: Py<PyAny>,
        parts: [Type; 2],
    },
    /// A record that has a zone's name last.
    Zoned(Type),
    Json {
        array: Type,
        object: Type,
    },
    List {
        element: Type,
        max: u64,
    },
    Array {
        element: Type,
        len: u64,
    },
    Keyed(Keyed),
    /// `id` is that of the row in the model.
    Batch {
        row: Type,
        id: Id,
    },
    /// An option whose value is in a `Some`.
    Some(Type),
    Result([Type; 2]),
    /// Where a type holds itself.
    Pointer(Type),
    Record(Record),
    Versioned(Versioned),
    Enum(Enum),
}

pub struct Int {
    pub integer: Integer,
    /// A `u128` may also be above it.
    pub range: RangeInclusive<i128>,
    /// Whether the bytes are those of a `u64` with the bits of this `i64`, as in an instant.
    pub is_cast: bool,
}

/// A map, or without values a set.
pub struct Keyed {
    pub key: Type,
    pub value: Option<Type>,
    pub keys: Keys,
    /// Whether it is a `dict` or a `set`. Otherwise it is a list.
    pub is_hashed: bool,
}

pub struct Record {
    pub form: Form,
    pub fields: Vec<Field>,
    /// What its dicts are charged to `max_alloc`, beyond their values.
    pub overhead: usize,
}

pub struct Field {
    pub ty: Type,
    /// Its part of an error's path.
    pub step: String,
}

/// What holds the fields of a record.
pub enum Form {
    Class(Class),
    Tuple {
        is_acyclic: bool,
    },
    /// The keys, and a dict that has them all.
    Dict(Vec<Py<PyString>>, Py<PyDict>),
    /// Nothing: the record is its only field.
    Inner,
}

pub struct Versioned {
    pub name: String,
    pub record: Record,
    /// The versions and the defaults of the record's fields.
    pub plan: plan::Versioned,
    /// For each field, whether it needs a `Some` where it may be missing.
    pub needs_some: Vec<bool>,
    /// Whether a payload of its own version has exactly the fields of the record.
    pub is_simple: bool,
}

pub struct Enum {
    /// As Python calls it.
    pub name: String,
    pub is_open: bool,
    pub keeps_unknown: bool,
    /// In the order of their tags.
    pub variants: Vec<Variant>,
    /// The address of each variant's class and its place in `variants`, sorted.
    pub by_class: Vec<(usize, usize)>,
}

pub struct Variant {
    pub tag: u32,
    pub record: Record,
    /// The value, if it has no fields.
    pub constant: Option<Py<PyAny>>,
    /// The key of a dict around the record, if there is no class to tell the variant by.
    pub key: Option<Py<PyString>>,
}

impl Node {
    /// The class of a struct.
    #[inline]
    pub fn class(&self) -> Option<&Class> {
        match self {
            Self::Record(Record { form: Form::Class(class), .. })
            | Self::Versioned(Versioned {
                record: Record { form: Form::Class(class), .. }, ..
            }) => Some(class),
            _ => None,
        }
    }
}

impl Int {
    pub fn new(integer: Integer) -> Self {
        let unused = 128 - integer.bits;
        let range = match integer.signed {
            true => i128::MIN >> unused..=i128::MAX >> unused,
            false => 0..=(u128::MAX >> unused).try_into().unwrap_or(i128::MAX),
        };
        Self { integer, range, is_cast: false }
    }

    pub fn is_u128(&self) -> bool {
        self.integer.bits == 128 && !self.integer.signed
    }

    /// Its length, unless it is a varint.
    pub fn width(&self) -> Option<usize> {
        (self.integer.fixed || self.integer.bits == 8).then_some(self.integer.bits as usize / 8)
    }
}

impl Form {
    /// The value that has these fields.
    #[inline(always)]
    pub fn make<'py>(
        &self,
        py: Python<'py>,
        mut fields: impl ExactSizeIterator<Item = Object<'py>>,
    ) -> Result<Object<'py>> {
        match self {
            Self::Class(class) => class.make(py, fields),
            Self::Tuple { is_acyclic } => object::tuple(py, fields, *is_acyclic),
            Self::Dict(keys, template) => {
                // A copy has room for all keys, and none to hash or to move.
                let dict = template.bind(py).copy()?;
                keys.iter().zip(fields).try_for_each(|(key, field)| dict.set_item(key, field))?;
                Ok(dict.into_any())
            }
            Self::Inner => Ok(fields.next().expect("a newtype has a field")),
        }
    }
}

impl Enum {
    #[inline]
    pub fn variant(&self, tag: u32) -> Option<&Variant> {
        // A tag is nearly always its variant's position.
        self.variants.get(tag as usize).filter(|variant| variant.tag == tag).or_else(|| {
            let index = self.variants.binary_search_by_key(&tag, |variant| variant.tag).ok()?;
            Some(&self.variants[index])
        })
    }
}

impl Variant {
    /// The value of the enum, given that of the variant's record.
    #[inline]
    pub fn labelled<'py>(&self, record: Object<'py>) -> Result<Object<'py>> {
        let Some(key) = &self.key else { return Ok(record) };
        let dict = PyDict::new(record.py());
        dict.set_item(key, record)?;
        Ok(dict.into_any())
    }
}
