//! The two forms of a block's records, rows and a batch, and the way from each to the other.

use crate::format::longest_body;
use packline_codec::__backend::SliceSource;
use packline_codec::__backend::columns::{Body, Column, ColumnKind, Group, Layout};
use packline_codec::{Columnar, Config, Decoder, Encoder, Error, Result, Serialize, Sink, fault};
use packline_columns::__backend::Rebuilder;
use packline_columns::Builder;
use packline_wire::columns::take_varint;
use packline_wire::{heap, varint};

/// The records in a run of plain frames. It ends early at a bad frame.
#[derive(Clone)]
pub(crate) struct Rows<'a>(pub &'a [u8]);

impl<'a> Iterator for Rows<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let mut rest = self.0;
        let len = take_varint(&mut rest, 64)?.try_into().ok()?;
        let row = rest.split_off(..len)?;
        self.0 = rest;
        Some(row)
    }
}

pub(crate) fn check_rows(contents: &[u8], count: u64) -> Result<()> {
    let mut rows = Rows(contents);
    match rows.by_ref().count() as u64 == count && rows.0.is_empty() {
        true => Ok(()),
        false => Err(miscounted(count)),
    }
}

fn miscounted(count: u64) -> Error {
    fault!(Invalid, "a block does not hold exactly its {count} record(s)", count = count)
}

/// Checks the headers of the one batch in `contents`, and that its weight is within the limits.
pub(crate) fn parse_batch<'a>(contents: &'a [u8], config: &Config) -> Result<Layout<'a>> {
    let mut frames = Rows(contents);
    let (Some(batch), []) = (frames.next(), frames.0) else {
        return Err(fault!(Invalid, "a batch does not have the length that it starts with"));
    };
    let layout = Layout::parse(batch)?;
    Decoder::new(SliceSource::new(batch, config), config).charge_batch(&layout, true)?;
    Ok(layout)
}

/// The same, for a batch that must have `count` rows.
pub(crate) fn parse_counted<'a>(
    contents: &'a [u8],
    count: u64,
    config: &Config,
) -> Result<Layout<'a>> {
    let layout = parse_batch(contents, config)?;
    check_count(&layout, count).map(|()| layout)
}

pub(crate) fn check_count(layout: &Layout<'_>, count: u64) -> Result<()> {
    if layout.rows() as u64 == count { Ok(()) } else { Err(miscounted(count)) }
}

/// Where each column of the batch in `contents` starts, at any depth, in order.
pub(crate) fn column_starts(contents: &[u8]) -> Vec<usize> {
    let (batch, mut starts) = (Rows(contents).next().unwrap_or_default(), Vec::new());
    if let Ok(layout) = Layout::parse(batch) {
        let base = contents.len() - batch.len();
        each_column(&layout, |_| true, &mut |column| starts.push(base + column.offset));
    }
    starts
}

/// Visits columns in the order of their bytes, and those inside the ones that it `enters`.
pub(crate) fn each_column<'a>(
    layout: &Layout<'a>,
    enters: fn(&Column<'a>) -> bool,
    visit: &mut dyn FnMut(&Column<'a>),
) {
    fn each<'a>(
        group: &Group<'a>,
        enters: fn(&Column<'a>) -> bool,
        visit: &mut dyn FnMut(&Column<'a>),
    ) {
        for column in &group.columns {
            visit(column);
            groups_in(column)
                .filter(|_| enters(column))
                .for_each(|inner| each(inner, enters, visit));
        }
    }
    if let Body::Columns(group) = &layout.body {
        each(group, enters, visit);
    }
}

/// The groups right below a column.
pub(crate) fn groups_in<'c, 'a>(column: &'c Column<'a>) -> impl Iterator<Item = &'c Group<'a>> {
    let (group, variants) = match &column.kind {
        ColumnKind::Sequence(_, group)
        | ColumnKind::Array(_, group)
        | ColumnKind::Versioned(_, group) => (Some(group), &[][..]),
        ColumnKind::Enum { variants, .. } => (None, &variants[..]),
        _ => (None, &[][..]),
    };
    group.into_iter().chain(variants.iter().map(|variant| &variant.fields))
}

/// Makes `rows` the rows of a batch, as plain frames. They must fit a block too.
pub(crate) fn batch_to_rows(batch: &Layout<'_>, config: &Config, rows: &mut Vec<u8>) -> Result<()> {
    let limit = longest_body(config);
    let mut rebuilder = Rebuilder::whole(batch, limit);
    rows.clear();
    for index in 0..batch.rows() {
        let row = rebuilder.row(index)?;
        let len = varint::Encoded::new(row.len() as u128);
        if len.len() + row.len() > limit - rows.len() {
            return Err(fault!(
                LimitExceeded,
                "the rows of a block's batch exceed max_frame_len";
                "see Config::with_max_frame_len",
            ));
        }
        heap::append(rows, &len, row).ok_or_else(Error::out_of_memory)?;
    }
    Ok(())
}

/// Appends a batch whose one column has the bytes of each of `rows`.
pub(crate) fn rows_to_batch(rows: Rows<'_>, batch: &mut Vec<u8>) -> Result<()> {
    struct Encoded<'a>(&'a [u8]);

    impl Columnar for Encoded<'_> {}

    impl Serialize for Encoded<'_> {
        fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
            encoder.sink.put_bytes(self.0);
            Ok(())
        }
    }

    // The rows are in memory, so their number needs no limit.
    let mut builder = Builder::new().with_config(Config::new().with_max_empty_elements(usize::MAX));
    rows.into_iter().try_for_each(|row| builder.push(&Encoded(row)))?;
    builder.finish(batch)
}

/// Puts the records in `builder` in front of `rows`, and gives their length. It serves a limit so low that it
/// holds them, but not their batch.
pub(crate) fn ungather(builder: &mut Builder<()>, rows: &mut Vec<u8>) -> Result<usize> {
    let config = Config::new().with_max_frame_len(usize::MAX).with_max_empty_elements(usize::MAX);
    let (mut batch, mut rebuilt) = (Vec::new(), Vec::new());
    builder.finish(&mut batch)?;
    batch_to_rows(&parse_batch(&batch, &config)?, &config, &mut rebuilt)?;
    rows.splice(..0, rebuilt.iter().copied());
    Ok(rebuilt.len())
}
