//! The columns that a batch of a type is written in. They are those that `derive(Columnar)` gives, as
//! far as a schema shows them.

use super::node::{Field, Id, Kind, Plan};
use packline_codec::__backend::columns::{Class, Form, Number};
use packline_codec::__backend::{Integer, Scalar};

/// A type that lies deeper than this is kept as rows. A batch allows 128 groups.
const DEEPEST: usize = 120;
/// So are all types after this many, since a short schema can spell 2^100 columns.
const MOST_TYPES: usize = 1 << 14;

/// One column, and how to find its value at the front of a row's bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`spec/columns.md` explains the fields")]
pub enum Column {
    Number(Number),
    /// A string: a dictionary, or a sequence of raw bytes.
    Text,
    /// The bytes of one value of this type, which its decoder finds the end of.
    Rows(Id),
    /// The bytes of one varint of 128 bits, also in a column of rows.
    WideVarint,
    /// A count and the elements, or the entries of a map.
    Sequence(Vec<Column>),
    Array(u32, Vec<Column>),
    /// It has the fields of all versions. What a newer one has added is one more column, of rows.
    Versioned {
        version: u32,
        keeps_unknown: bool,
        slots: Vec<FieldColumns>,
    },
    /// It has all variants, by rising tag. The body of any other is one column of rows.
    Enum {
        is_open: bool,
        keeps_unknown: bool,
        variants: Vec<(u32, Vec<Column>)>,
    },
}

/// The columns of a field of a versioned struct, which it has from `since` until it is `removed`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "as on `Field`")]
pub struct FieldColumns {
    pub since: u32,
    pub removed: Option<u32>,
    pub columns: Vec<Column>,
}

impl FieldColumns {
    /// The columns of `slots` at `version`.
    pub fn at(slots: &[Self], version: u32) -> impl Iterator<Item = &Column> {
        let is_there =
            move |it: &&Self| it.since <= version && it.removed.is_none_or(|it| version < it);
        slots.iter().filter(is_there).flat_map(|slot| &slot.columns)
    }
}

impl Plan {
    /// The columns of a batch whose rows have the type `row`.
    pub fn columns(&self, row: Id) -> Vec<Column> {
        Splitter { plan: self, open: Vec::new(), types_left: MOST_TYPES }.field(row)
    }
}

struct Splitter<'a> {
    plan: &'a Plan,
    /// The types around the one at hand.
    open: Vec<Id>,
    types_left: usize,
}

impl Splitter<'_> {
    /// A field is one column of rows if any type that it names has no columns.
    fn field(&mut self, id: Id) -> Vec<Column> {
        if self.splits(id) { self.split(id) } else { vec![Column::Rows(id)] }
    }

    fn splits(&self, id: Id) -> bool {
        let node = &self.plan[id];
        let is_opaque = |field: &Field| matches!(self.plan[field.node].kind, Kind::Opaque(_));
        match node.kind {
            // The columns of a type that holds itself would never end.
            _ if node.name.is_some() && self.open.contains(&id) => false,
            Kind::Integer(_) | Kind::Scalar(_) | Kind::Text { .. } => true,
            Kind::List { element, .. } | Kind::Option(element) => self.splits(element),
            Kind::Array { element, len } => len <= u32::MAX.into() && self.splits(element),
            Kind::Map { key: one, value: other, .. } | Kind::Result([one, other]) => {
                self.splits(one) && self.splits(other)
            }
            Kind::Record(ref record) => {
                node.name.is_some() || record.fields.iter().all(|member| self.splits(member.node))
            }
            // Only the length of its body says where an opaque field ends.
            Kind::Versioned(ref versioned) => !versioned.fields.iter().any(is_opaque),
            Kind::Enum(ref choice) => !choice.variants.is_empty(),
            Kind::Batch(_) | Kind::Opaque(_) => false,
        }
    }

    fn fields(&mut self, fields: &[Field]) -> Vec<Column> {
        fields.iter().flat_map(|field| self.field(field.node)).collect()
    }

    fn split(&mut self, id: Id) -> Vec<Column> {
        if self.open.len() == DEEPEST || self.types_left == 0 {
            return vec![Column::Rows(id)];
        }
        self.types_left -= 1;
        self.open.push(id);
        let closed =
            |variants| vec![Column::Enum { is_open: false, keeps_unknown: false, variants }];
        let columns = match self.plan[id].kind {
            Kind::Integer(Integer { bits: 128, .. }) | Kind::Batch(_) | Kind::Opaque(_) => {
                vec![Column::Rows(id)]
            }
            Kind::Integer(integer) => vec![integers(integer)],
            Kind::Scalar(scalar) => scalars(scalar, id),
            Kind::Text { .. } => vec![Column::Text],
            Kind::List { element, .. } => vec![Column::Sequence(self.split(element))],
            Kind::Map { key, value, .. } => {
                vec![Column::Sequence([self.split(key), self.split(value)].concat())]
            }
            Kind::Array { element, len } => vec![Column::Array(len as u32, self.split(element))],
            Kind::Option(inner) => closed(vec![(0, vec![]), (1, self.split(inner))]),
            Kind::Result([ok, error]) => closed(vec![(0, self.split(ok)), (1, self.split(error))]),
            Kind::Record(ref record) => self.fields(&record.fields),
            Kind::Versioned(ref it) => {
                let slot = |&Field { since, removed, node, .. }| FieldColumns {
                    since,
                    removed,
                    columns: self.field(node),
                };
                let slots = it.fields.iter().map(slot).collect();
                vec![Column::Versioned {
                    version: it.version,
                    keeps_unknown: it.keeps_unknown,
                    slots,
                }]
            }
            Kind::Enum(ref it) => {
                let variants =
                    it.variants.iter().map(|it| (it.tag, self.fields(&it.record.fields)));
                let (is_open, keeps_unknown) = (it.is_open, it.keeps_unknown);
                vec![Column::Enum { is_open, keeps_unknown, variants: variants.collect() }]
            }
        };
        self.open.pop();
        columns
    }
}

fn integers(Integer { bits, signed, fixed, .. }: Integer) -> Column {
    let (form, class) = match (bits, signed) {
        (8, false) => (Form::Fixed, Class::Byte),
        (8, true) => (Form::Fixed, Class::Signed),
        (_, false) => (Form::Unsigned, Class::Unsigned),
        (_, true) => (Form::Signed, Class::Signed),
    };
    Column::Number(Number { form, width: (bits / 8) as u8, class }.at(fixed))
}

fn scalars(scalar: Scalar, id: Id) -> Vec<Column> {
    let varint = |bits, signed| integers(Integer { bits, signed, ..Integer::BYTE });
    let (unsigned, signed) = (|bits| varint(bits, false), |bits| varint(bits, true));
    let fixed = |width, class| vec![Column::Number(Number { form: Form::Fixed, width, class })];
    match scalar {
        Scalar::Bool => fixed(1, Class::Bool),
        Scalar::F32 => fixed(4, Class::Float),
        Scalar::F64 => fixed(8, Class::Float),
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
