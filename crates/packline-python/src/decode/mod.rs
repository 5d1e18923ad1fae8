//! From bytes to objects.
//!
//! The decoder only notices that bytes are malformed. Rust's reader of schemas then goes through them,
//! so each such error has its words, its offset and its path from there.

mod batch;
mod collections;
mod collisions;
mod columns;
mod explain;
mod input;
mod records;
mod scalars;

use crate::budget::Budget;
use crate::failure::{Failure, Result};
use crate::object::{self, Object, PausedCollector, Pile};
use crate::types::{Leaf, Node, Table, Type};
use input::Input;
use packline_codec::Config;
use packline_reflect::__plan::Id;
use pyo3::prelude::*;
use pyo3::types::PyBool;

/// The one value of the type `id` that `payload` holds.
#[inline]
pub fn decode<'py>(
    py: Python<'py>,
    table: &Table,
    id: Id,
    payload: &[u8],
    config: &Config,
) -> Result<Object<'py>> {
    let (ty, paused) = (table.type_of(id), PausedCollector::new(py));
    let mut decoder = Decoder::new(py, table, config);
    let outcome = decoder.budget.charge(1, ty.memory).and_then(|()| decoder.whole(payload, ty));
    drop((decoder, paused));
    outcome.map_err(|failure| match failure.is_malformed() {
        true => explain::explain(py, table, id, payload, config).unwrap_or(failure).at(0),
        false => failure.at(0),
    })
}

/// The rows of a batch of the type `id`. Bad bytes are left unexplained.
pub fn rows_of_batch<'py>(
    py: Python<'py>,
    table: &Table,
    id: Id,
    batch: &[u8],
    config: &Config,
) -> Result<Vec<Object<'py>>> {
    let (mut decoder, _paused) = (Decoder::new(py, table, config), PausedCollector::new(py));
    // The rows are values by themselves, so the batch takes none of their levels.
    decoder.budget.levels = decoder.budget.levels.saturating_add(1);
    decoder.pile_rows(&mut Input::new(batch), table.type_of(id))?;
    Ok(decoder.pile.take(0).collect())
}

/// The value of a default that the schema records.
pub fn default<'py>(py: Python<'py>, table: &Table, ty: Type, bytes: &[u8]) -> Result<Object<'py>> {
    Decoder::new(py, table, &Config::new()).whole(bytes, ty)
}

struct Decoder<'a, 'py> {
    py: Python<'py>,
    table: &'a Table,
    config: &'a Config,
    budget: Budget,
    pile: Pile<'py>,
    /// The total length of the batches that may still get an allowance of weight.
    room: usize,
    depth_of_batches: usize,
}

impl<'a, 'py> Decoder<'a, 'py> {
    #[inline]
    fn new(py: Python<'py>, table: &'a Table, config: &'a Config) -> Self {
        let (budget, pile) = (Budget::new(config), Pile::default());
        Self { py, table, config, budget, pile, room: usize::MAX, depth_of_batches: 0 }
    }

    /// Reads a value that takes all of `bytes`. Their length pays for its strings and its bytes.
    fn whole(&mut self, bytes: &[u8], ty: Type) -> Result<Object<'py>> {
        self.budget.charge(1, bytes.len())?;
        let mut input = Input::new(bytes);
        let value = self.value(&mut input, ty)?;
        if input.left() == 0 { Ok(value) } else { Err(Failure::malformed()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, input: &mut Input<'_>, ty: Type) -> Result<Object<'py>> {
        let py = self.py;
        if ty.is_optional && !input.flag()? {
            return Ok(py.None().into_bound(py));
        }
        match ty.leaf {
            Leaf::U8 => object::signed(py, input.byte()?.into()),
            Leaf::U16 => object::unsigned(py, input.varint::<16>()?),
            Leaf::U32 => object::unsigned(py, input.varint::<32>()?),
            Leaf::U64 => object::unsigned(py, input.varint::<64>()?),
            Leaf::I8 => object::signed(py, input.byte()?.cast_signed().into()),
            Leaf::I16 => object::signed(py, input.signed::<16>()?),
            Leaf::I32 => object::signed(py, input.signed::<32>()?),
            Leaf::I64 => object::signed(py, input.signed::<64>()?),
            Leaf::Bool => Ok(PyBool::new(py, input.flag()?).to_owned().into_any()),
            Leaf::F32 => object::float(py, scalars::widen(u32::from_le_bytes(input.array()?))),
            Leaf::F64 => object::float(py, f64::from_le_bytes(input.array()?)),
            Leaf::Text => object::text(py, input.counted(u64::MAX)?),
            Leaf::Other => self.node(input, &self.table[ty]),
        }
    }

    /// `value`, for the places that are too rare to have its code.
    #[inline(never)]
    fn part(&mut self, input: &mut Input<'_>, ty: Type) -> Result<Object<'py>> {
        self.value(input, ty)
    }

    #[inline(never)]
    fn node(&mut self, input: &mut Input<'_>, node: &Node) -> Result<Object<'py>> {
        let start = input.position();
        self.budget.step(self.py).map_err(|failure| failure.at(start))?;
        let outcome = match *node {
            Node::Record(ref record) => self.record(input, record),
            Node::List { element, max } => self.list(input, element, max),
            Node::Enum(ref choice) => self.variant(input, choice),
            Node::Versioned(ref versioned) => self.versioned(input, versioned),
            Node::Int(ref int) => self.int(input, int),
            Node::Array { element, len } => self.elements(input, element, len),
            Node::Keyed(ref keyed) => self.keyed(input, keyed),
            Node::Batch { row, .. } => self.batch(input, row),
            Node::Some(inner) => self.some(input, inner),
            Node::Result(both) => self.result(input, both),
            Node::Pointer(target) => self.pointer(input, target),
            Node::Zoned(record) => self.part(input, record),
            Node::Json { array, object } => self.json(input, array, object),
            _ => self.scalar(input, node),
        };
        outcome.map_err(|failure| failure.at(start))
    }
}
