//! Splitting the bytes of rows into the columns of a batch, as `#[derive(Columnar)]` would.

use crate::plan::{Field, Id, Kind, Plan, Versioned};
use crate::walk::Walker;
use packline_codec::__backend::columns::{
    Class, CopiedSource, Form, Node, NodeKind, Number, column_too_long,
};
use packline_codec::__backend::{Integer, Scalar};
use packline_codec::{Config, Decoder, Result};
use std::collections::BTreeSet;

/// A batch may have 128 levels of groups. What lies below this many stays row bytes.
const DEEPEST_GROUP: usize = 120;

type Input<'a> = Decoder<CopiedSource<'a, 'static>>;

/// Appends the batch of the `count` values of the type `row` that `rows` has, one after the other.
pub fn write_batch(
    plan: &Plan,
    row: Id,
    rows: &[u8],
    count: usize,
    config: &Config,
    output: &mut Vec<u8>,
) -> Result<()> {
    let mut unsplit = BTreeSet::new();
    loop {
        let (mut nodes, known) = (Vec::new(), unsplit.len());
        let walker = Walker::new(plan, config, ());
        let mut splitter = Splitter { plan, rows, walker, open: Vec::new(), unsplit: &mut unsplit };
        Decoder::from_slice(&[], config).with_source(CopiedSource::stored(rows), |input| {
            (0..count).try_for_each(|_| splitter.field(input, row, &mut Group::new(&mut nodes, 1)))
        })?;
        if unsplit.len() == known {
            return packline_columns::__backend::write_batch(&nodes, count, output);
        }
    }
}

/// Hands out the columns of one group for one value, in order.
struct Group<'n> {
    nodes: &'n mut Vec<Node>,
    next: usize,
    depth: usize,
}

impl<'n> Group<'n> {
    fn new(nodes: &'n mut Vec<Node>, depth: usize) -> Self {
        Self { nodes, next: 0, depth }
    }

    /// The next column, which the first value makes of this `kind`.
    fn column(&mut self, kind: NodeKind) -> &mut Node {
        if self.next == self.nodes.len() {
            self.nodes.push(empty(kind));
        }
        self.next += 1;
        &mut self.nodes[self.next - 1]
    }

    /// Adds `bytes` to the next column, which is one of text or of rows.
    fn piece(&mut self, kind: NodeKind, bytes: &[u8]) -> Result<()> {
        let column = self.column(kind);
        column.bytes.extend_from_slice(bytes);
        push_count(column, bytes.len())
    }

    /// Adds `tag` to the next column, and gives the group of its variant.
    fn variant(&mut self, open: bool, largest_tag: u32, tag: u32) -> Group<'_> {
        let (depth, tag_width) = (self.depth + 1, if largest_tag < 256 { 1 } else { 4 });
        let Node { values, children, .. } = self.column(NodeKind::Enum { open, tag_width });
        values.extend_from_slice(&tag.to_le_bytes()[..tag_width.into()]);
        let kind = NodeKind::Variant(tag);
        let index = children.iter().position(|variant| variant.kind == kind).unwrap_or_else(|| {
            children.push(empty(kind));
            children.len() - 1
        });
        Group::new(&mut children[index].children, depth)
    }
}

struct Splitter<'p> {
    plan: &'p Plan,
    rows: &'p [u8],
    /// Finds the end of what stays row bytes.
    walker: Walker<'p, ()>,
    /// The named types around this place. The columns of one that holds itself would never end.
    open: Vec<Id>,
    /// The versioned structs whose values cannot share columns. If it grows, the split starts again.
    unsplit: &'p mut BTreeSet<Id>,
}

impl Splitter<'_> {
    /// Adds a value to the columns of its type, or to one of row bytes if that has none.
    fn field(&mut self, input: &mut Input<'_>, id: Id, group: &mut Group<'_>) -> Result<()> {
        match self.splits(id, group.depth) {
            true => self.value(input, id, group),
            false => self.row_bytes(input, id, group),
        }
    }

    fn row_bytes(&mut self, input: &mut Input<'_>, id: Id, group: &mut Group<'_>) -> Result<()> {
        let start = input.position();
        self.walker.node(input, id)?;
        group.piece(NodeKind::Rows, &self.rows[start..input.position()])
    }

    fn splits(&self, id: Id, depth: usize) -> bool {
        let all = |parts: &[Id]| parts.iter().all(|&part| self.splits(part, depth + 1));
        let node = &self.plan[id];
        let is_excluded = || self.open.contains(&id) || self.unsplit.contains(&id);
        match node.kind {
            _ if depth > DEEPEST_GROUP || node.name.is_some() && is_excluded() => false,
            Kind::Integer(_) | Kind::Scalar(_) | Kind::Text { .. } => true,
            Kind::List { element, .. } | Kind::Option(element) => all(&[element]),
            Kind::Array { element, len } => len <= u32::MAX.into() && all(&[element]),
            Kind::Map { key, value, .. } => all(&[key, value]),
            Kind::Result(both) => all(&both),
            Kind::Record(ref record) => {
                node.name.is_some() || record.fields.iter().all(|member| all(&[member.node]))
            }
            Kind::Versioned(Versioned { keeps_unknown, ref fields, .. }) => {
                let is_opaque = |it: &Field| matches!(self.plan[it.node].kind, Kind::Opaque(_));
                !keeps_unknown && !fields.iter().any(is_opaque)
            }
            Kind::Enum(ref choice) => !choice.keeps_unknown,
            Kind::Batch(_) | Kind::Opaque(_) => false,
        }
    }

    fn value(&mut self, input: &mut Input<'_>, id: Id, group: &mut Group<'_>) -> Result<()> {
        input.check_stack(0)?;
        let (node, outer) = (&self.plan[id], self.open.len());
        self.open.extend(node.name.as_ref().map(|_| id));
        match node.kind {
            _ if !node.has_bytes => Ok(()),
            Kind::Integer(Integer { bits: 128, .. })
            | Kind::Scalar(Scalar::CString | Scalar::Json) => self.row_bytes(input, id, group),
            Kind::Integer(integer) => number(input, integer, group),
            Kind::Scalar(scalar) => self.scalar(input, scalar, group),
            Kind::Text { .. } => self.text(input, group),
            Kind::List { element, .. } => self.sequence(input, &[element], group),
            Kind::Map { key, value, .. } => self.sequence(input, &[key, value], group),
            Kind::Array { element, len } => self.array(input, element, len as u32, group),
            Kind::Option(inner) => match input.read::<bool>()? {
                true => self.value(input, inner, &mut group.variant(false, 1, 1)),
                false => Ok(_ = group.variant(false, 1, 0)),
            },
            Kind::Result(both) => {
                let tag = input.read_tag()?;
                self.value(input, both[usize::from(tag != 0)], &mut group.variant(false, 1, tag))
            }
            Kind::Record(ref record) => self.fields(input, record.fields.iter(), group),
            Kind::Versioned(ref versioned) => self.versioned(input, id, versioned, group),
            Kind::Enum(ref choice) => {
                let tag = input.read_tag()?;
                choice.is_open.then(|| input.read_len()).transpose()?;
                let largest = choice.variants.last().map_or(0, |variant| variant.tag);
                let fields = choice.variant(tag).into_iter().flat_map(|it| &it.record.fields);
                self.fields(input, fields, &mut group.variant(choice.is_open, largest, tag))
            }
            Kind::Batch(_) | Kind::Opaque(_) => unreachable!("these stay row bytes"),
        }?;
        self.open.truncate(outer);
        Ok(())
    }

    fn fields<'f>(
        &mut self,
        input: &mut Input<'_>,
        mut fields: impl Iterator<Item = &'f Field>,
        group: &mut Group<'_>,
    ) -> Result<()> {
        fields.try_for_each(|field| self.field(input, field.node, group))
    }

    fn sequence(
        &mut self,
        input: &mut Input<'_>,
        parts: &[Id],
        group: &mut Group<'_>,
    ) -> Result<()> {
        let (count, depth) = (input.read_len()?, group.depth + 1);
        let column = group.column(NodeKind::Sequence);
        push_count(column, count)?;
        self.elements(input, parts, count, &mut Group::new(&mut column.children, depth))
    }

    fn array(
        &mut self,
        input: &mut Input<'_>,
        element: Id,
        len: u32,
        group: &mut Group<'_>,
    ) -> Result<()> {
        let depth = group.depth + 1;
        let elements = &mut Group::new(&mut group.column(NodeKind::Array(len)).children, depth);
        self.elements(input, &[element], len as usize, elements)
    }

    fn elements(
        &mut self,
        input: &mut Input<'_>,
        parts: &[Id],
        count: usize,
        group: &mut Group<'_>,
    ) -> Result<()> {
        let has_bytes = parts.iter().any(|&part| self.plan[part].has_bytes);
        (0..if has_bytes { count } else { 0 }).try_for_each(|_| {
            group.next = 0;
            parts.iter().try_for_each(|&part| self.value(input, part, group))
        })
    }

    /// A column has one version, and no place for a tail.
    fn versioned(
        &mut self,
        input: &mut Input<'_>,
        id: Id,
        versioned: &Versioned,
        group: &mut Group<'_>,
    ) -> Result<()> {
        let (version, len) = (input.read_tag()?, input.read_len()?);
        let (end, depth) = (input.position() + len, group.depth + 1);
        let column = group.column(NodeKind::Versioned(version));
        let is_alike = column.kind == NodeKind::Versioned(version);
        if is_alike {
            self.fields(
                input,
                versioned.slots(version),
                &mut Group::new(&mut column.children, depth),
            )?;
        }
        if !is_alike || input.position() < end {
            self.unsplit.insert(id);
            self.take(input, end - input.position())?;
        }
        Ok(())
    }

    fn text(&mut self, input: &mut Input<'_>, group: &mut Group<'_>) -> Result<()> {
        let len = input.read_len()?;
        group.piece(NodeKind::Text, self.take(input, len)?)
    }

    fn scalar(
        &mut self,
        input: &mut Input<'_>,
        scalar: Scalar,
        group: &mut Group<'_>,
    ) -> Result<()> {
        const U32: Integer = Integer { bits: 32, ..Integer::BYTE };
        const U64: Integer = Integer { bits: 64, ..Integer::BYTE };
        const I32: Integer = Integer { signed: true, ..U32 };
        let mut raw = |width, class| {
            let column =
                group.column(NodeKind::Numbers(Number { form: Form::Fixed, width, class }));
            self.take(input, width.into()).map(|bytes| column.values.extend_from_slice(bytes))
        };
        let parts: &[Integer] = match scalar {
            Scalar::Bool => return raw(1, Class::Bool),
            Scalar::F32 => return raw(4, Class::Float),
            Scalar::F64 => return raw(8, Class::Float),
            Scalar::Uuid | Scalar::Decimal => &[Integer::BYTE],
            Scalar::Char => &[U32],
            Scalar::Duration | Scalar::SystemTime => &[U64, U32],
            Scalar::SignedDuration => &[Integer { signed: true, ..U64 }, U32],
            Scalar::OffsetTime | Scalar::ZonedTime => &[U64, U32, I32],
            Scalar::Date => &[I32],
            Scalar::TimeOfDay => &[U64],
            Scalar::DateTime => &[I32, U64],
            Scalar::String | Scalar::CString | Scalar::Json => {
                unreachable!("these are text or stay row bytes")
            }
        };
        parts.iter().try_for_each(|&part| number(input, part, group))?;
        match scalar {
            Scalar::Uuid => self.array(input, self.plan.byte, 16, group),
            Scalar::ZonedTime => self.text(input, group),
            Scalar::Decimal => {
                let start = input.position();
                input.skip::<i128>()?;
                group.piece(NodeKind::Rows, &self.rows[start..input.position()])
            }
            _ => Ok(()),
        }
    }

    fn take(&self, input: &mut Input<'_>, len: usize) -> Result<&[u8]> {
        let start = input.position();
        while input.position() < start + len {
            input.read_piece(start + len - input.position(), start)?;
        }
        Ok(&self.rows[start..start + len])
    }
}

fn number(input: &mut Input<'_>, integer: Integer, group: &mut Group<'_>) -> Result<()> {
    let width = (integer.bits / 8) as u8;
    let (form, class) = match integer {
        Integer { bits: 8, signed: false, .. } => (Form::Fixed, Class::Byte),
        Integer { bits: 8, signed: true, .. } => (Form::Fixed, Class::Signed),
        Integer { fixed: true, .. } => (Form::Fixed, Class::Fixed),
        Integer { signed: false, .. } => (Form::Unsigned, Class::Unsigned),
        Integer { signed: true, .. } => (Form::Signed, Class::Signed),
    };
    let mut bytes = [0; 8];
    match form {
        Form::Unsigned => bytes = input.read::<u64>()?.to_le_bytes(),
        Form::Signed => bytes = input.read::<i64>()?.to_le_bytes(),
        Form::Fixed => {
            for byte in &mut bytes[..width.into()] {
                *byte = input.read()?;
            }
        }
    }
    let column = group.column(NodeKind::Numbers(Number { form, width, class }));
    column.values.extend_from_slice(&bytes[..width.into()]);
    Ok(())
}

fn push_count(column: &mut Node, count: usize) -> Result<()> {
    let count = u32::try_from(count).map_err(|_| column_too_long())?;
    column.values.extend_from_slice(&count.to_le_bytes());
    Ok(())
}

fn empty(kind: NodeKind) -> Node {
    Node { kind, values: Vec::new(), bytes: Vec::new(), children: Vec::new() }
}
