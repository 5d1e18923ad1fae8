//! A batch, as a list of its rows.

use super::Decoder;
use super::input::Input;
use crate::failure::{Failure, Result};
use crate::object::{self, Object};
use crate::types::Type;
use packline_codec::{Error, ErrorKind};
use packline_columns::__backend::Rebuilder;
use packline_wire::columns::{Body, Layout};

/// The stack for the 128 levels that columns may have.
const COLUMNS_STACK: usize = if cfg!(debug_assertions) { 768 << 10 } else { 192 << 10 };

impl<'py> Decoder<'_, 'py> {
    #[inline(never)]
    pub(super) fn batch(&mut self, input: &mut Input<'_>, row: Type) -> Result<Object<'py>> {
        let base = self.pile.len();
        self.pile_rows(input, row)?;
        object::list(self.py, self.pile.take(base))
    }

    pub(super) fn pile_rows(&mut self, input: &mut Input<'_>, row: Type) -> Result<()> {
        let bytes = input.counted(u64::MAX)?;
        self.budget.expect_stack(COLUMNS_STACK)?;
        let layout = Layout::parse(bytes).map_err(|it| from_columns(it.into()))?;
        // A batch that another has rebuilt from fewer bytes has not paid for its weight.
        let room = if bytes.len() <= self.room { bytes.len() } else { 0 };
        let excess = layout.excess_weight(room == bytes.len());
        self.budget.count_empty(excess.try_into().unwrap_or(usize::MAX))?;
        // Who reads the empty elements counts them.
        { self.budget }.count_empty(layout.empty_elements.try_into().unwrap_or(usize::MAX))?;
        self.budget.charge(layout.rows(), row.memory)?;
        self.budget.enter()?;

        // Inside another batch, each level would try both ways once for each way of that one.
        let is_outermost = self.depth_of_batches == 0;
        self.depth_of_batches += 1;
        let outer_room = std::mem::replace(&mut self.room, room) - room;
        if !(is_outermost && self.try_columns(&layout, row)?) {
            self.rebuilt_rows(&layout, row).map_err(Failure::without_offset)?;
        }
        (self.room, self.depth_of_batches) = (outer_room, self.depth_of_batches - 1);
        self.budget.leave();
        Ok(())
    }

    /// Piles up the rows straight from the columns, or gives false and leaves all as it was.
    fn try_columns(&mut self, layout: &Layout<'_>, row: Type) -> Result<bool> {
        let Body::Columns(group) = &layout.body else { return Ok(false) };
        let (base, before) = (self.pile.len(), (self.budget, self.room, self.depth_of_batches));
        match self.columns(group, row) {
            Ok(()) => Ok(true),
            Err(failure) if failure.is_raised() => Err(failure),
            Err(_) => {
                (self.budget, self.room, self.depth_of_batches) = before;
                self.pile.take(base);
                Ok(false)
            }
        }
    }

    /// Piles up the rows, each from its rebuilt bytes.
    fn rebuilt_rows(&mut self, layout: &Layout<'_>, row: Type) -> Result<()> {
        let mut rebuilder = Rebuilder::whole(layout, self.budget.memory);
        for index in 0..layout.rows() {
            self.budget.tick(self.py)?;
            let bytes = rebuilder.row(index).map_err(from_columns);
            let value = bytes.and_then(|bytes| self.whole(bytes, row));
            self.pile.push(value.map_err(|failure| failure.in_element(index))?)?;
        }
        self.budget.count_empty(if row.has_bytes { 0 } else { layout.rows() })
    }
}

/// Rust's reader finds a fault of the bytes again, and knows its place in the input.
fn from_columns(error: Error) -> Failure {
    if error.kind() == ErrorKind::Invalid { Failure::malformed() } else { error.into() }
}
