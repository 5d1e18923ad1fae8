//! A batch: its columns, and then its rows, each rebuilt and walked as any other value.

use super::event::{Event, Group, Step, Visitor};
use super::walker::{Input, Walker};
use packline_codec::__backend::columns::{Body, Column, ColumnKind, CopiedSource, Form};
use packline_codec::{Decoder, Result};
use packline_columns::__backend::{Opened, take};

impl<V: Visitor> Walker<'_, V> {
    pub fn batch<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        read_row: impl Fn(&mut Self, &mut Decoder<CopiedSource<'_, 'static>>) -> Result<()>,
    ) -> Result<()> {
        let start = input.position();
        let (bytes, base, origin) = take(input)?;
        let batch = Opened::new(&bytes, None, (base, origin), input)?;
        let group = Group::Batch { rows: batch.layout.rows() };
        let (count, columns) = match &batch.layout.body {
            Body::Columns(group) => (group.count, &group.columns[..]),
            Body::Row(_) => (1, &[][..]),
        };
        let header_len = columns.first().map_or(bytes.len(), |first| first.offset);
        self.emit_range(start..base + header_len, Event::Begin(group))?;
        self.columns(&mut columns.iter().map(|column| (column, count)), base, &mut Vec::new())?;

        let outer = self.batch.clone();
        self.batch.get_or_insert(start..input.position());
        input.with_source(CopiedSource::stored(&[]), |context| {
            batch.each_row(context, 0, |index, row| {
                self.at(Step::Index(index as u64), |walker| {
                    read_row(walker, row).and_then(|()| row.expect_end())
                })
            })
        })?;
        self.batch = outer;
        self.mark(input, Event::End(group))
    }

    /// Emits each column with its number of values, and those inside it. Their offsets count from
    /// `base`. The format bounds this recursion.
    fn columns(
        &mut self,
        columns: &mut dyn Iterator<Item = (&Column<'_>, usize)>,
        base: usize,
        place: &mut Vec<usize>,
    ) -> Result<()> {
        for (number, (column, count)) in columns.enumerate() {
            let (kind, groups) = match &column.kind {
                ColumnKind::Numbers(Form::Fixed, _) => ("fixed", vec![]),
                ColumnKind::Numbers(Form::Unsigned, _) => ("unsigned", vec![]),
                ColumnKind::Numbers(Form::Signed, _) => ("signed", vec![]),
                ColumnKind::Rows(..) => ("rows", vec![]),
                ColumnKind::Dictionary(_) => ("dictionary", vec![]),
                ColumnKind::Sequence(_, group) => ("sequence", vec![group]),
                ColumnKind::Array(_, group) => ("array", vec![group]),
                ColumnKind::Versioned(_, group) => ("versioned", vec![group]),
                ColumnKind::Enum { open, variants, .. } => {
                    let groups = variants.iter().map(|variant| &variant.fields).collect();
                    (if *open { "open enum" } else { "enum" }, groups)
                }
            };
            let inner =
                groups.iter().flat_map(|it| it.columns.iter().map(|inner| (inner, it.count)));
            let mut inner = inner.peekable();
            let end = inner.peek().map_or(column.end, |(first, _)| first.offset);
            place.push(number);
            self.emit_range(
                base + column.offset..base + end,
                Event::Column { place, count, kind },
            )?;
            self.columns(&mut inner, base, place)?;
            place.pop();
        }
        Ok(())
    }
}
