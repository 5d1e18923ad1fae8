//! Batches whose columns are unpacked when they are asked for, as those of a log are.

use crate::open::{Opened, context};
use alloc::vec::Vec;
use core::{ops::Range, panic::RefUnwindSafe};
use packline_codec::__backend::Budget;
use packline_codec::__backend::columns::{ColumnPath, Route};
use packline_codec::Result;
use packline_wire::columns::{Body, Column, ColumnKind, Layout};

/// Has the values of a batch, of which a [`Batch`](crate::Batch) holds only the headers.
pub trait Lazy: Sync + RefUnwindSafe {
    /// The batch, with the values of at least the `selection`, or of all columns. Any others are wrong.
    fn unpack(&self, selection: Option<&Selection>) -> Result<&Opened<'_, '_>>;
}

/// Some columns of one batch, by their offsets in its layout.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(Vec<Range<usize>>);

impl Selection {
    /// Adds a column, with all that lie inside it.
    pub fn add(&mut self, column: &Column<'_>) {
        self.0.push(column.offset..column.end);
    }

    /// Adds the tags of an enum or the counts of a sequence, and none of the columns inside it.
    pub fn add_outer(&mut self, column: &Column<'_>) {
        let first_inside = match &column.kind {
            ColumnKind::Enum { variants, .. } => {
                variants.iter().find_map(|it| it.fields.columns.first())
            }
            ColumnKind::Sequence(_, group)
            | ColumnKind::Array(_, group)
            | ColumnKind::Versioned(_, group) => group.columns.first(),
            _ => None,
        };
        self.0.push(column.offset..first_inside.map_or(column.end, |inside| inside.offset));
    }

    /// Whether it has any of these bytes of the layout.
    pub fn overlaps(&self, bytes: Range<usize>) -> bool {
        self.0.iter().any(|range| range.start < bytes.end && bytes.start < range.end)
    }
}

/// Where `path` leads in `layout`. `None` if only whole rows show that.
pub fn route<'c, 'a, P: ColumnPath<'a>>(
    layout: &'c Layout<'a>,
    budget: Budget,
) -> Option<Route<'c, 'a>> {
    let Body::Columns(group) = &layout.body else { return None };
    P::follow(Route::new(&group.columns), Some(layout.bytes), &mut context(budget))
}

impl From<Route<'_, '_>> for Selection {
    fn from(route: Route<'_, '_>) -> Self {
        let mut selection = Self::default();
        route.options.into_iter().flatten().for_each(|option| selection.add_outer(option));
        route.columns.into_iter().flatten().for_each(|column| selection.add(column));
        selection
    }
}
