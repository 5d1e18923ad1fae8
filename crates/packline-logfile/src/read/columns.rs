//! The bytes that each field takes in a batch.
//!
//! A batch does not name its columns. A rebuilt row says which column each of its bytes is from, and
//! the schema says which field each belongs to.

use crate::format::longest_body;
use packline_codec::__backend::columns::{Body, Column, ColumnKind, Group, Layout, Span};
use packline_codec::{Config, Result};
use packline_columns::__backend::Rebuilder;
use packline_reflect::Schema;
use std::collections::BTreeMap;
use std::ops::Range;

/// The paths of the columns that start at these offsets. `None` until a row has shown it.
type Paths = BTreeMap<usize, Option<String>>;

pub(super) fn column_lens(
    batch: &Layout<'_>,
    schema: Option<&Schema>,
    config: &Config,
) -> Result<Vec<(String, u64)>> {
    let Body::Columns(group) = &batch.body else { return Ok(Vec::new()) };
    let mut paths = Paths::new();
    if let Some(schema) = schema {
        list(group, &mut paths);
        let (mut unseen, mut rebuilder) =
            (paths.len(), Rebuilder::new(batch, longest_body(config)));
        for index in 0..batch.rows() {
            if unseen == 0 {
                break;
            }
            rebuilder.row(index)?;
            unseen -= name_by_row(rebuilder.last(), schema, config, &mut paths);
        }
    }
    let mut totals = Totals::default();
    for (position, column) in group.columns.iter().enumerate() {
        totals.add(column, &format!("column {position}"), &paths);
    }
    Ok(totals.lens)
}

fn groups<'c, 'a>(column: &'c Column<'a>) -> Vec<&'c Group<'a>> {
    match &column.kind {
        // A run of numbers, such as the bytes of a string, counts as the column around it.
        ColumnKind::Sequence(_, group) | ColumnKind::Array(_, group) => match &group.columns[..] {
            [Column { kind: ColumnKind::Numbers(..), .. }] => vec![],
            _ => vec![group],
        },
        ColumnKind::Versioned(_, group) => vec![group],
        ColumnKind::Enum { variants, .. } => variants.iter().map(|it| &it.fields).collect(),
        _ => vec![],
    }
}

fn list(group: &Group<'_>, paths: &mut Paths) {
    for column in &group.columns {
        paths.insert(column.offset, None);
        groups(column).into_iter().for_each(|group| list(group, paths));
    }
}

/// Names the columns that this row is the first to use, and gives their number.
fn name_by_row(
    (row, spans): (&[u8], &[Span]),
    schema: &Schema,
    config: &Config,
    paths: &mut Paths,
) -> usize {
    let mut wanted: Vec<(Range<usize>, usize, Option<String>)> = Vec::new();
    for (index, span) in spans.iter().enumerate() {
        if let Some(path @ None) = paths.get_mut(&span.offset) {
            *path = Some(String::new());
            // A column of row bytes is copied whole, and may hold several fields.
            let copy = spans.get(index + 1).filter(|next| next.start == span.start);
            let len = copy.map_or(0, |copy| copy.copied).max(1);
            wanted.push((span.start..span.start + len, span.offset, None));
        }
    }
    if wanted.is_empty() {
        return 0;
    }
    // Columns after an opaque field, or a row that the schema does not fit, stay unnamed.
    let _ = schema.inspect_each(row, config, |field| {
        let passed = wanted.partition_point(|(bytes, ..)| bytes.end <= field.range.start);
        let overlap = |it: &&mut (Range<usize>, _, _)| it.0.start < field.range.end;
        for (.., path) in wanted[passed..].iter_mut().take_while(overlap) {
            let so_far = path.get_or_insert_with(|| field.path.clone());
            so_far.truncate(common_len(so_far, &field.path));
        }
        Ok(())
    });
    let count = wanted.len();
    let named = wanted.into_iter().filter_map(|(_, offset, path)| Some((offset, path?)));
    paths.extend(named.map(|(offset, path)| (offset, Some(without_indices(&path)))));
    count
}

/// The length of the steps that both paths start with.
fn common_len(one: &str, other: &str) -> usize {
    let steps = |path| str::split(path, ['.', '[']);
    let shared = steps(one).zip(steps(other)).take_while(|(one, other)| one == other);
    shared.map(|(step, _)| step.len() + 1).sum::<usize>().saturating_sub(1)
}

/// `items[3].name` as `items[].name`, and the whole record as `.`.
fn without_indices(path: &str) -> String {
    let parts = path.split('[').map(|part| part.find(']').map_or(part, |end| &part[end..]));
    if path.is_empty() { ".".into() } else { parts.collect::<Vec<_>>().join("[") }
}

/// The bytes of each path, in the order of the columns.
#[derive(Default)]
struct Totals {
    lens: Vec<(String, u64)>,
    places: BTreeMap<String, usize>,
}

impl Totals {
    /// A column without a path counts as the `outer` one.
    fn add(&mut self, column: &Column<'_>, outer: &str, paths: &Paths) {
        let path = paths.get(&column.offset).and_then(Option::as_deref);
        let path = path.filter(|path| !path.is_empty()).unwrap_or(outer);
        let place = *self.places.entry(path.into()).or_insert_with(|| {
            self.lens.push((path.into(), 0));
            self.lens.len() - 1
        });
        let mut len = column.end - column.offset;
        for inner in groups(column).into_iter().flat_map(|group| &group.columns) {
            len -= inner.end - inner.offset;
            self.add(inner, path, paths);
        }
        self.lens[place].1 += len as u64;
    }
}
