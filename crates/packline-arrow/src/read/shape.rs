//! Whether a batch has the columns that the plan gives its type. Writers may choose others.

use crate::types::Table;
use packline_reflect::__plan::{self as plan, FieldColumns};
use packline_wire::columns::{Body, Column, ColumnKind, Form, Group, Layout};

/// The columns of `layout`, if their headers are those of `table`.
pub fn fitting_columns<'c, 'a>(table: &Table, layout: &'c Layout<'a>) -> Option<&'c [Column<'a>]> {
    match &layout.body {
        Body::Columns(group) if fits(table.columns.iter(), group) => Some(&group.columns),
        _ => None,
    }
}

fn fits<'p>(mut expected: impl Iterator<Item = &'p plan::Column>, group: &Group<'_>) -> bool {
    let is_next = |found: &Column<'_>| expected.next().is_some_and(|it| is_like(it, &found.kind));
    group.count == 0 || group.columns.iter().all(is_next) && expected.next().is_none()
}

/// Stands for any column of row bytes.
const TAIL: &plan::Column = &plan::Column::WideVarint;

fn is_like(expected: &plan::Column, found: &ColumnKind<'_>) -> bool {
    use plan::Column as Planned;
    match (expected, found) {
        (Planned::Number(number), ColumnKind::Numbers(form, numbers)) => {
            // A varint may have been written from a narrower integer.
            let width = usize::from(number.width);
            *form == number.form
                && (numbers.width() == width || numbers.width() < width && *form != Form::Fixed)
        }
        (Planned::Text, found) => found.text().is_some(),
        (Planned::Rows(_) | Planned::WideVarint, ColumnKind::Rows(..)) => true,
        (Planned::Sequence(elements), ColumnKind::Sequence(_, group)) => {
            fits(elements.iter(), group)
        }
        (Planned::Array(len, elements), ColumnKind::Array(found, group)) => {
            *len as usize == *found && fits(elements.iter(), group)
        }
        (Planned::Versioned { version: own, slots, .. }, found) => {
            let has_slots = |version, group| {
                version > 0
                    && fits(
                        FieldColumns::at(slots, version).chain((version > *own).then_some(TAIL)),
                        group,
                    )
            };
            match found {
                ColumnKind::Versioned(version, group) => has_slots(*version, group),
                ColumnKind::Enum { open: true, variants, .. } => {
                    variants.iter().all(|it| has_slots(it.tag, &it.fields))
                }
                _ => false,
            }
        }
        (
            Planned::Enum { is_open, variants: known, .. },
            ColumnKind::Enum { open, variants, .. },
        ) => {
            is_open == open
                && variants.iter().all(|variant| {
                    match known.binary_search_by_key(&variant.tag, |it| it.0) {
                        Ok(index) => fits(known[index].1.iter(), &variant.fields),
                        Err(_) => *open,
                    }
                })
        }
        _ => false,
    }
}
