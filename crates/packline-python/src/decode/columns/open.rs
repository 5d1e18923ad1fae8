//! Matching the columns of a batch to a type.

use super::{Piece, Reader, Source};
use crate::decode::Decoder;
use crate::failure::{Failure, Result};
use crate::types::{Enum, Int, Node, Record, Type};
use packline_codegen::__python::is_required;
use packline_wire::columns::{Class, Column, ColumnKind, Form, Group, Number, Run, Variant};

/// The columns of a group that no reader has taken.
type Rest<'r, 'a> = &'r mut &'a [Column<'a>];

fn next<'a>(rest: Rest<'_, 'a>) -> Result<&'a ColumnKind<'a>> {
    rest.split_off_first().map(|column| &column.kind).ok_or_else(Failure::malformed)
}

fn reader<'a, 'py>(source: Source<'a, 'py>) -> Reader<'a, 'py> {
    Reader { source, values: Default::default() }
}

impl<'t: 'a, 'a, 'py> Decoder<'t, 'py> {
    /// The reader of the elements of a collection, or of the rows of the batch.
    pub(super) fn open_elements(
        &mut self,
        group: &'a Group<'a>,
        ty: Type,
    ) -> Result<Reader<'a, 'py>> {
        // Those count against a limit of their own.
        if !ty.has_bytes {
            return Err(Failure::malformed());
        }
        self.open_group(group, |this, rest| this.open(rest, ty))
    }

    /// `open` must take all the columns.
    fn open_group(
        &mut self,
        group: &'a Group<'a>,
        open: impl FnOnce(&mut Self, Rest<'_, 'a>) -> Result<Reader<'a, 'py>>,
    ) -> Result<Reader<'a, 'py>> {
        let mut rest = &group.columns[..];
        let opened = if group.count == 0 { reader(Source::Empty) } else { open(self, &mut rest)? };
        if rest.is_empty() { Ok(opened) } else { Err(Failure::malformed()) }
    }

    fn open(&mut self, rest: Rest<'_, 'a>, ty: Type) -> Result<Reader<'a, 'py>> {
        self.budget.step(self.py)?;
        let (py, node) = (self.py, &self.table[ty]);
        let source = match node {
            _ if ty.is_optional => self.open_column(next(rest)?, ty)?,
            // A short schema can spell 2^100 parts that have no columns.
            Node::Record(record) if ty.has_bytes || record.fields.is_empty() => {
                return self.open_record(rest, record, false);
            }
            Node::Zoned(record) => return self.open(rest, *record),
            Node::Decimal { class, parts: [scale, mantissa] } => {
                let parts = [self.open(rest, *scale)?, self.open(rest, *mantissa)?];
                Source::Decimals(class.bind(py), parts.map(Box::new))
            }
            Node::Uuid(class, is_safe) => {
                let lens = self.open(rest, self.table.type_of(self.table.model.plan.byte))?;
                let ColumnKind::Array(16, group) = next(rest)? else {
                    return Err(Failure::malformed());
                };
                let bytes = group.bytes().ok_or_else(Failure::malformed)?;
                Source::Uuids(class, is_safe.bind(py), lens.into(), bytes)
            }
            _ => self.open_column(next(rest)?, ty)?,
        };
        Ok(reader(source))
    }

    fn open_record(
        &mut self,
        rest: Rest<'_, 'a>,
        record: &'a Record,
        has_tail: bool,
    ) -> Result<Reader<'a, 'py>> {
        let fields = record.fields.iter().map(|field| self.open(rest, field.ty));
        let fields = fields.chain(has_tail.then(|| Ok(reader(Source::None))));
        Ok(reader(Source::Records(record, fields.collect::<Result<_>>()?)))
    }

    /// For a type that takes one column.
    fn open_column(&mut self, column: &'a ColumnKind<'a>, ty: Type) -> Result<Source<'a, 'py>> {
        let node = &self.table[ty];
        let pieces = |counts, bytes, piece| Source::Pieces {
            counts,
            bytes,
            piece,
            offsets: Default::default(),
        };
        let piece = match *node {
            Node::Text { max } => Some(Piece::Text { max }),
            Node::Bytes { max } => Some(Piece::Bytes { max }),
            _ => None,
        };
        let source = match (column, node) {
            (ColumnKind::Rows(counts, bytes), _) => Some(pieces(counts, bytes, Piece::Row(ty))),
            (ColumnKind::Enum { open: false, tags, variants }, _) if ty.is_optional => {
                Some(self.open_choices(tags, variants, None, Type { is_optional: false, ..ty })?)
            }
            _ if ty.is_optional => None,
            (ColumnKind::Numbers(..), _) => number_of(node).map(|number| Source::Numbers {
                column,
                number,
                node,
                chunk: Default::default(),
            }),
            (ColumnKind::Sequence(counts, group), &Node::List { element, max }) => {
                let (elements, offsets) =
                    (self.open_elements(group, element)?.into(), Default::default());
                Some(Source::Lists { counts, max, element, elements, offsets })
            }
            (ColumnKind::Sequence(counts, group), _) => {
                piece.zip(group.bytes()).map(|(piece, bytes)| pieces(counts, bytes, piece))
            }
            (ColumnKind::Dictionary(dictionary), _) => piece.map(|piece| Source::Words {
                dictionary,
                piece,
                words: Vec::new(),
                expanded: 0,
            }),
            (&ColumnKind::Array(len, ref group), &Node::ByteArray(own)) if len as u64 == own => {
                group.bytes().map(|bytes| Source::ByteArrays(bytes, len))
            }
            (&ColumnKind::Array(len, ref group), &Node::Array { element, len: own })
                if len as u64 == own =>
            {
                Some(Source::Arrays {
                    len,
                    element,
                    elements: self.open_elements(group, element)?.into(),
                })
            }
            (ColumnKind::Versioned(version, group), Node::Versioned(owner))
                if *version == owner.plan.version
                    && owner.plan.fields.iter().all(|field| is_required(&owner.plan, field)) =>
            {
                let open = |this: &mut Self, rest: Rest<'_, 'a>| {
                    this.open_record(rest, &owner.record, !owner.is_simple)
                };
                Some(self.open_group(group, open)?.source)
            }
            (ColumnKind::Enum { open, tags, variants }, Node::Enum(choice))
                if *open == choice.is_open =>
            {
                Some(self.open_choices(tags, variants, Some(choice), ty)?)
            }
            _ => None,
        };
        source.ok_or_else(Failure::malformed)
    }

    /// Without `choice`, it is an option around `inner`.
    fn open_choices(
        &mut self,
        tags: &'a Run<'a>,
        stored: &'a [Variant<'a>],
        choice: Option<&'a Enum>,
        inner: Type,
    ) -> Result<Source<'a, 'py>> {
        let mut open = |Variant { tag, fields, .. }: &'a Variant<'a>| {
            self.open_group(fields, |this, rest| match choice.map(|it| it.variant(*tag)) {
                Some(Some(own)) if own.constant.is_none() => {
                    this.open_record(rest, &own.record, false)
                }
                None if *tag == 1 => this.open(rest, inner),
                _ => Err(Failure::malformed()),
            })
        };
        let readers = stored.iter().map(&mut open).collect::<Result<_>>()?;
        Ok(Source::Choices { choice, tags, stored, readers, ranks: Default::default() })
    }
}

fn number_of(node: &Node) -> Option<Number> {
    let (form, width, class) = match node {
        Node::Bool => (Form::Fixed, 1, Class::Bool),
        Node::F32 => (Form::Fixed, 4, Class::Float),
        Node::F64 => (Form::Fixed, 8, Class::Float),
        Node::Int(int @ Int { integer, is_cast, .. }) if integer.bits <= 64 => {
            let (form, class) = match integer.signed && !is_cast {
                _ if int.width().is_some() => (Form::Fixed, Class::Fixed),
                true => (Form::Signed, Class::Signed),
                false => (Form::Unsigned, Class::Unsigned),
            };
            (form, (integer.bits / 8) as u8, class)
        }
        _ => return None,
    };
    Some(Number { form, width, class })
}
