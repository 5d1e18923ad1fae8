//! From objects to bytes.
//!
//! Python code may run at any value, such as a property's, and change the rest. So the encoder holds a
//! reference to whatever it is inside of, and looks at each part once.

mod collections;
mod records;
mod scalars;

pub use scalars::as_bytes;

use crate::budget::Budget;
use crate::failure::{Failure, Result};
use crate::object::{Object, exact_i64};
use crate::package;
use crate::types::{Leaf, Node, Table, Type};
use packline_codec::Config;
use packline_wire::{Store, Writer, Zigzag};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyString};
use std::fmt::Display;

/// Appends the bytes of `value` to `output`.
#[inline]
pub fn encode(
    table: &Table,
    ty: Type,
    value: &Object<'_>,
    config: &Config,
    output: &mut Vec<u8>,
) -> Result<()> {
    let mut encoder = Encoder { table, config, budget: Budget::new(config) };
    append(output, |out| encoder.part(out, ty, value))
}

#[inline]
fn append(output: &mut Vec<u8>, write: impl FnOnce(&mut Writer<'_>) -> Result<()>) -> Result<()> {
    let mut store = Store::vec(output);
    let mut out = Writer::new(&mut store);
    write(&mut out)?;
    out.finish().map(drop).map_err(|_| Failure::out_of_memory())
}

struct Encoder<'a> {
    table: &'a Table,
    config: &'a Config,
    budget: Budget,
}

impl Encoder<'_> {
    /// Writes a leaf of the usual class by itself, and leaves all else to its node.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, out: &mut Writer<'_>, ty: Type, value: &Object<'_>) -> Result<()> {
        fn int<T: TryFrom<i64>>(value: &Object<'_>) -> Option<T> {
            exact_i64(value)?.try_into().ok()
        }
        if ty.is_optional {
            out.array([u8::from(!value.is_none())]);
            if value.is_none() {
                return Ok(());
            }
        }
        let float = || value.cast_exact::<PyFloat>().ok().map(|it| it.value());
        let written = match ty.leaf {
            Leaf::U8 => int(value).map(|it: u8| out.array([it])),
            Leaf::U16 => int(value).map(|it| out.varint_u16(it)),
            Leaf::U32 => int(value).map(|it: u32| out.varint::<32>(it.into())),
            Leaf::U64 => int(value).map(|it| out.varint::<64>(it)),
            Leaf::I8 => int(value).map(|it: i8| out.array(it.to_le_bytes())),
            Leaf::I16 => int(value).map(|it: i16| out.varint_u16(it.zigzag() as u16)),
            Leaf::I32 => int(value).map(|it: i32| out.varint::<32>(it.zigzag() as u64)),
            Leaf::I64 => int(value).map(|it: i64| out.varint::<64>(it.zigzag() as u64)),
            Leaf::Bool => {
                value.cast_exact::<PyBool>().ok().map(|it| out.array([it.is_true().into()]))
            }
            Leaf::F32 => float().and_then(scalars::narrow).map(|it| out.array(it.to_le_bytes())),
            Leaf::F64 => float().map(|it| out.array(it.to_le_bytes())),
            Leaf::Text => (value.cast_exact::<PyString>().ok().and_then(|it| it.to_str().ok()))
                .map(|it| out.counted(it.len(), it.as_bytes())),
            Leaf::Other => None,
        };
        written.map_or_else(|| self.node(out, &self.table[ty], value), Ok)
    }

    /// `value`, for the places that are too rare to have its code.
    #[inline(never)]
    fn part(&mut self, out: &mut Writer<'_>, ty: Type, value: &Object<'_>) -> Result<()> {
        self.value(out, ty, value)
    }

    #[inline(never)]
    fn node(&mut self, out: &mut Writer<'_>, node: &Node, value: &Object<'_>) -> Result<()> {
        self.budget.step(value.py())?;
        match *node {
            Node::Record(ref record) => self.record(out, record, value),
            Node::List { element, max } => self.list(out, element, max, value),
            Node::Enum(ref choice) => self.variant(out, choice, value),
            Node::Versioned(ref versioned) => self.versioned(out, versioned, value),
            Node::Int(ref int) => scalars::int(out, int, value),
            Node::Array { element, len } => self.array(out, element, len, value),
            Node::Keyed(ref keyed) => self.keyed(out, keyed, value),
            Node::Batch { row, id } => self.batch(out, row, id, value),
            Node::Some(inner) => self.some(out, inner, value),
            Node::Result(both) => self.result(out, both, value),
            Node::Pointer(target) => {
                self.budget.enter()?;
                self.part(out, target, value).map(|()| self.budget.leave())
            }
            Node::Json { array, object } => self.json(out, array, object, value),
            _ => self.scalar(out, node, value),
        }
    }
}

/// What `take` makes of `value`, or of the plain Python value of a numpy scalar or array.
#[inline]
fn expect<'py, T>(
    what: impl Display,
    value: &Object<'py>,
    take: impl Fn(&Object<'py>) -> Option<T>,
) -> Result<T> {
    if let Some(taken) = take(value) {
        return Ok(taken);
    }
    std::hint::cold_path();
    let plain = from_numpy(value)?;
    take(&plain).ok_or_else(|| Failure::expected(what, &plain))
}

fn from_numpy<'py>(value: &Object<'py>) -> PyResult<Object<'py>> {
    package::item(value.py(), "from_numpy")?.call1((value,))
}

fn check_len(len: usize, max: u64) -> Result<()> {
    match len as u64 <= max {
        true => Ok(()),
        false => Err(Failure::invalid(format!("a length of {len} is above the bound of {max}"))),
    }
}
