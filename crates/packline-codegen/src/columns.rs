//! The columns that a batch of a type is written in.
//!
//! A runtime encodes each row as usual, and cuts its bytes into these columns. They are the ones that
//! `derive(Columnar)` gives, as far as a schema shows them.

use crate::model::{Model, parts, spelled_in};
use packline_reflect::__plan::{Field, Id, Integer, Kind, Scalar};

/// A type that lies deeper than this is kept as rows. A batch allows 128 groups.
const DEEPEST: usize = 120;
/// So are all types after this many, since a short schema can spell 2^100 columns.
const MOST_TYPES: usize = 1 << 14;

/// One column, and how to find its value at the front of a row's bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`spec/columns.md` explains the fields")]
pub enum Column {
    /// `kind` is the column's first byte, which gives the form and the width.
    Number {
        kind: u8,
        packing: Packing,
    },
    /// A string: a dictionary, or a sequence of raw bytes.
    Text,
    /// The bytes of one value of this type, which its decoder finds the end of.
    Rows(Id),
    /// The bytes of one varint of 128 bits, also in a column of rows.
    WideVarint,
    /// A count and the elements, or the entries of a map.
    Sequence(Vec<Column>),
    Array(u32, Vec<Column>),
    Versioned(u32, Vec<Column>),
    /// It lists the variants that have columns, in the order of their tags.
    Enum {
        is_open: bool,
        variants: Vec<(u32, Vec<Column>)>,
    },
}

/// What the writer tries on a column of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// Nothing.
    Raw,
    /// Planes of the bits as they are.
    Float,
    /// As `Unsigned`, but raw as the only column of a sequence or an array.
    Byte,
    /// Planes above the minimum, or deltas.
    Unsigned,
    /// The same, with the minimum of two's complement.
    Signed,
}

/// The columns of a batch whose rows have the type `row`.
pub fn columns_of(model: &Model, row: Id) -> Vec<Column> {
    Splitter { model, open: Vec::new(), types_left: MOST_TYPES }.field(row)
}

struct Splitter<'a> {
    model: &'a Model,
    /// The types around the one at hand.
    open: Vec<Id>,
    types_left: usize,
}

impl Splitter<'_> {
    fn field(&mut self, id: Id) -> Vec<Column> {
        let is_whole = |part: Id| match &self.model[part].kind {
            // The columns of a type that holds itself would never end.
            _ if self.model[part].name.is_some() && self.open.contains(&part) => true,
            // Unknown data differs from row to row.
            Kind::Versioned(versioned) => versioned.keeps_unknown,
            Kind::Enum(choice) => choice.keeps_unknown || choice.variants.is_empty(),
            Kind::Array { len, .. } => *len > u32::MAX.into(),
            kind => matches!(kind, Kind::Batch(_)),
        };
        match spelled_in(&self.model.plan, id, |_| false).into_iter().any(is_whole) {
            true => vec![Column::Rows(id)],
            false => self.split(id),
        }
    }

    fn fields<'f>(&mut self, fields: impl IntoIterator<Item = &'f Field>) -> Vec<Column> {
        fields.into_iter().flat_map(|field| self.field(field.node)).collect()
    }

    fn split(&mut self, id: Id) -> Vec<Column> {
        if self.open.len() == DEEPEST || self.types_left == 0 {
            return vec![Column::Rows(id)];
        }
        self.types_left -= 1;
        self.open.push(id);
        let columns = match &self.model[id].kind {
            Kind::Integer(Integer { bits: 128, .. }) | Kind::Batch(_) | Kind::Opaque(_) => {
                vec![Column::Rows(id)]
            }
            Kind::Integer(integer) => vec![integers(*integer)],
            Kind::Scalar(scalar) => scalars(*scalar, id),
            Kind::Text { .. } => vec![Column::Text],
            kind @ (Kind::List { .. } | Kind::Map { .. }) => {
                let entry = parts(kind).into_iter().flat_map(|part| self.split(part));
                vec![Column::Sequence(entry.collect())]
            }
            Kind::Array { element, len } => vec![Column::Array(*len as u32, self.split(*element))],
            Kind::Option(inner) => choice(false, [(1, self.split(*inner))]),
            Kind::Result([ok, err]) => choice(false, [(0, self.split(*ok)), (1, self.split(*err))]),
            Kind::Record(record) => self.fields(&record.fields),
            Kind::Versioned(it) => {
                vec![Column::Versioned(it.version, self.fields(it.slots(it.version)))]
            }
            Kind::Enum(it) => {
                let variants = it.variants.iter();
                choice(it.is_open, variants.map(|it| (it.tag, self.fields(&it.record.fields))))
            }
        };
        self.open.pop();
        columns
    }
}

fn choice(is_open: bool, variants: impl IntoIterator<Item = (u32, Vec<Column>)>) -> Vec<Column> {
    let variants = variants.into_iter().filter(|(_, columns)| !columns.is_empty()).collect();
    vec![Column::Enum { is_open, variants }]
}

fn integers(Integer { bits, signed, fixed, .. }: Integer) -> Column {
    let (form, packing) = match (bits, signed) {
        (8, false) => (0x10, Packing::Byte),
        (8, true) => (0x10, Packing::Signed),
        _ if fixed => (0x10, Packing::Raw),
        (_, false) => (0x20, Packing::Unsigned),
        (_, true) => (0x30, Packing::Signed),
    };
    Column::Number { kind: form + (bits / 8).ilog2() as u8, packing }
}

fn scalars(scalar: Scalar, id: Id) -> Vec<Column> {
    let varint = |bits, signed| integers(Integer { bits, signed, ..Integer::BYTE });
    let (unsigned, signed) = (|bits| varint(bits, false), |bits| varint(bits, true));
    match scalar {
        Scalar::Bool => vec![Column::Number { kind: 0x10, packing: Packing::Unsigned }],
        Scalar::F32 => vec![Column::Number { kind: 0x12, packing: Packing::Float }],
        Scalar::F64 => vec![Column::Number { kind: 0x13, packing: Packing::Float }],
        Scalar::Char => vec![unsigned(32)],
        Scalar::String => vec![Column::Text],
        Scalar::CString | Scalar::Json => vec![Column::Rows(id)],
        Scalar::Duration | Scalar::SystemTime => vec![unsigned(64), unsigned(32)],
        Scalar::Uuid => vec![unsigned(8), Column::Array(16, vec![unsigned(8)])],
        Scalar::OffsetTime => vec![unsigned(64), unsigned(32), signed(32)],
        Scalar::ZonedTime => vec![unsigned(64), unsigned(32), signed(32), Column::Text],
        Scalar::Date => vec![signed(32)],
        Scalar::TimeOfDay => vec![unsigned(64)],
        Scalar::DateTime => vec![signed(32), unsigned(64)],
        Scalar::SignedDuration => vec![signed(64), unsigned(32)],
        Scalar::Decimal => vec![unsigned(8), Column::WideVarint],
    }
}
