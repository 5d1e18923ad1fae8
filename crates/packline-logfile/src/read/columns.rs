//! The bytes that each field takes in a batch.
//!
//! A batch does not name its columns. A rebuilt row says which column each of its bytes is from, and
//! the schema says which field each belongs to.

use crate::contents::groups_in;
use crate::format::longest_body;
use packline_codec::__backend::columns::{Body, Column, ColumnKind, Layout, Span};
use packline_codec::{Config, Result};
use packline_columns::__backend::Rebuilder;
use packline_reflect::Schema;
use std::collections::BTreeMap;
use std::ops::Range;

/// The columns that no row has used yet, by their offsets.
type Unseen<'c, 'a> = BTreeMap<usize, &'c Column<'a>>;
/// The path of one value of each column, by its offset.
type Paths = BTreeMap<usize, String>;

/// What one field takes in a batch.
#[derive(Clone, Debug, Default)]
pub struct FieldSize {
    /// Such as `items[].name`. Without a schema, columns go by their position.
    pub path: String,
    /// The spec's name for the encoding of each of its columns.
    pub encodings: Vec<&'static str>,
    /// Its bytes before compression.
    pub plain_len: u64,
    /// Its bytes in the file. It is an estimate where fields were compressed together.
    pub stored_len: u64,
}

/// For offsets in a layout, the place of the field that has the bytes from there on.
pub(super) type Owners = BTreeMap<usize, usize>;

pub(super) fn field_sizes(
    batch: &Layout<'_>,
    schema: Option<&Schema>,
    config: &Config,
) -> Result<(Vec<FieldSize>, Owners)> {
    let Body::Columns(group) = &batch.body else { return Ok(Default::default()) };
    let mut totals = Totals::default();
    if let Some(schema) = schema {
        let (mut unseen, mut rebuilder) =
            (Unseen::new(), Rebuilder::new(batch, longest_body(config)));
        group.columns.iter().for_each(|column| list(column, &mut unseen));
        let mut indices = 0..batch.rows();
        while let Some(index) = indices.next().filter(|_| !unseen.is_empty()) {
            rebuilder.row(index)?;
            let (row, spans) = rebuilder.last();
            let values = first_values(spans, row.len(), &mut unseen);
            if !values.is_empty() {
                name(&values, row, (schema, config), &mut totals.paths);
            }
        }
    }
    for (position, column) in group.columns.iter().enumerate() {
        totals.add(column, &format!("column {position}"), &[]);
    }
    Ok((totals.sizes, totals.owners))
}

/// The columns inside `column` that are counted apart from it.
fn parts<'c, 'a>(column: &'c Column<'a>) -> impl Iterator<Item = &'c Column<'a>> {
    let is_whole = match &column.kind {
        // A run of numbers, such as the bytes of a string, counts as the column around it.
        ColumnKind::Sequence(_, group) => {
            matches!(group.columns[..], [Column { kind: ColumnKind::Numbers(..), .. }])
        }
        kind => matches!(kind, ColumnKind::Array(..)),
    };
    groups_in(column).filter(move |_| !is_whole).flat_map(|group| &group.columns)
}

fn encoding(column: &Column<'_>) -> &'static str {
    match &column.kind {
        ColumnKind::Numbers(_, numbers) => numbers.encoding(),
        ColumnKind::Sequence(_, group) | ColumnKind::Array(_, group)
            if let [Column { kind: ColumnKind::Numbers(_, numbers), .. }] = &group.columns[..] =>
        {
            numbers.encoding()
        }
        ColumnKind::Rows(..) => "rows",
        ColumnKind::Sequence(..) => "sequence",
        ColumnKind::Dictionary(_) => "dictionary",
        ColumnKind::Array(..) => "array",
        ColumnKind::Versioned(..) => "versioned",
        ColumnKind::Enum { .. } => "tags",
    }
}

fn list<'c, 'a>(column: &'c Column<'a>, unseen: &mut Unseen<'c, 'a>) {
    unseen.insert(column.offset, column);
    parts(column).for_each(|part| list(part, unseen));
}

/// Where a row has a value of each unseen column, in order, with that column's offset.
fn first_values(
    spans: &[Span],
    row_len: usize,
    unseen: &mut Unseen<'_, '_>,
) -> Vec<(Range<usize>, usize)> {
    let value = |(index, span): (usize, &Span)| {
        let column = unseen.remove(&span.offset)?;
        // Only these two start with a field's bytes, and not with a header of their own.
        let end = match column.kind {
            ColumnKind::Rows(..) | ColumnKind::Array(..) => {
                let is_inside = |it: &&Span| (column.offset + 1..column.end).contains(&it.offset);
                let after = spans[index + 1..].iter().find(|it| !is_inside(it));
                after.map_or(row_len, |after| after.start)
            }
            _ => span.start + 1,
        };
        Some((span.start..end, column.offset))
    };
    spans.iter().enumerate().filter_map(value).collect()
}

/// Gives each of `values` the path that all fields in it share.
fn name(
    values: &[(Range<usize>, usize)],
    row: &[u8],
    (schema, config): (&Schema, &Config),
    paths: &mut Paths,
) {
    // Columns after an opaque field, or in a row that the schema does not fit, stay unnamed.
    let _ = schema.inspect_each(row, config, |field| {
        let passed = values.partition_point(|(bytes, _)| bytes.end <= field.range.start);
        for (_, offset) in values[passed..].iter().take_while(|it| it.0.start < field.range.end) {
            let path = paths.entry(*offset).or_insert_with(|| field.path.clone());
            path.truncate(common_len(path, &field.path));
        }
        Ok(())
    });
}

/// The length of the steps that both paths start with.
fn common_len(one: &str, other: &str) -> usize {
    let steps = |path| str::split(path, ['.', '[']);
    let shared = steps(one).zip(steps(other)).take_while(|(one, other)| one == other);
    shared.map(|(step, _)| step.len() + 1).sum::<usize>().saturating_sub(1)
}

/// `items[3].name` as `items[].name`, for the brackets at these positions, and the whole record as `.`.
fn without_indices(path: &str, brackets: &[usize]) -> String {
    let parts = path.split('[').enumerate().map(|(position, part)| match part.find(']') {
        Some(end) if brackets.contains(&position) => &part[end..],
        _ => part,
    });
    if path.is_empty() { ".".into() } else { parts.collect::<Vec<_>>().join("[") }
}

/// The bytes of each field, in the order of the columns.
#[derive(Default)]
struct Totals {
    paths: Paths,
    sizes: Vec<FieldSize>,
    owners: Owners,
    places: BTreeMap<String, usize>,
}

impl Totals {
    /// A column without a path counts as the `outer` one. `brackets` says which of a path's indices
    /// are those of the sequences around it, and not the members of tuples.
    fn add(&mut self, column: &Column<'_>, outer: &str, brackets: &[usize]) {
        let path = self.paths.get(&column.offset);
        let path = path.map_or_else(|| outer.into(), |path| without_indices(path, brackets));
        let place = *self.places.entry(path.clone()).or_insert_with(|| {
            self.sizes.push(FieldSize { path: path.clone(), ..FieldSize::default() });
            self.sizes.len() - 1
        });
        self.owners.insert(column.offset, place);
        self.sizes[place].encodings.push(encoding(column));
        let mut brackets = brackets.to_vec();
        if let ColumnKind::Sequence(..) = column.kind {
            brackets.push(path.split('[').count());
        }
        let mut len = column.end - column.offset;
        for part in parts(column) {
            len -= part.end - part.offset;
            self.add(part, &path, &brackets);
            self.owners.insert(part.end, place);
        }
        self.sizes[place].plain_len += len as u64;
    }
}
