//! A schema as a tree, in which each type knows its columns. Which those are is the plan's choice.

use crate::error::unsupported;
use arrow_array::{ArrayRef, StringArray};
use packline_codec::{Config, Result};
use packline_columns::Goal;
use packline_reflect::__plan::{
    self as plan, Column, Field, Id, Integer, Kind, Plan, Record, Scalar, Style, plan_of,
};
use packline_reflect::Schema;
use std::sync::Arc;

/// Batches inside a value after this many are JSON text, since each can double the columns.
const MOST_BATCHES: usize = 32;

/// The records of one schema.
pub struct Model {
    pub schema: Arc<Schema>,
    /// The schema's, but a versioned struct ends before its first opaque field, and the rest is its tail.
    pub plan: Plan,
    /// Its type is a struct.
    pub table: Table,
}

/// The rows of a batch.
pub struct Table {
    pub row: Type,
    pub columns: Vec<Column>,
}

pub struct Type {
    /// How many columns of its group it takes.
    pub width: usize,
    pub shape: Shape,
}

pub enum Shape {
    /// Of up to 64 bits.
    Integer(Integer, Column),
    Scalar(Scalar, Vec<Column>),
    Text {
        max: Option<u64>,
    },
    Bytes {
        max: Option<u64>,
    },
    ByteArray(u32),
    /// The element of a map is a struct of `key` and `value`.
    List {
        element: Box<Type>,
        max: Option<u64>,
        is_map: bool,
    },
    Array(u32, Box<Type>),
    Option(Box<Type>),
    Struct(Vec<Member>),
    Versioned(Versioned),
    Enum(Enum),
    /// One column of row bytes.
    Packed(Packed),
}

pub enum Packed {
    Wide(Integer),
    CString,
    /// The type `json` itself is plain. Any other is printed as `packline json` does.
    Json {
        id: Id,
        is_plain: bool,
    },
    Batch(Box<Table>),
    Option(Box<Packed>),
    /// The rest of a body, from an opaque field on.
    Tail,
}

pub struct Member {
    pub name: String,
    pub ty: Type,
    pub since: u32,
    pub removed: Option<u32>,
    /// A batch that starts with its default.
    pub default: Option<Vec<u8>>,
    pub is_wanted: bool,
}

pub struct Versioned {
    pub name: String,
    pub version: u32,
    pub has_upgrade: bool,
    pub members: Vec<Member>,
}

pub struct Enum {
    pub is_open: bool,
    pub keeps_unknown: bool,
    /// By rising tag. One without fields has no type.
    pub variants: Vec<(u32, String, Option<Type>)>,
    /// The dictionary of all its arrays: those names, and `$unknown` if it keeps unknown variants.
    pub names: ArrayRef,
}

impl Model {
    pub fn new(schema: Arc<Schema>, config: &Config) -> Result<Self> {
        let mut plan = plan_of(&schema).clone();
        for index in 0..plan.nodes.len() {
            if let Some(first) = first_opaque(plan_of(&schema), Id(index))
                && let Kind::Versioned(versioned) = &mut plan.nodes[index].kind
            {
                // Every version is then newer, and has a tail.
                versioned.version = 0;
                versioned.fields.truncate(first);
            }
        }
        let (stored, open) = (plan_of(&schema), Vec::new());
        let mut lowering =
            Lowering { plan: &plan, stored, config, open, batches_left: MOST_BATCHES };
        let mut table = lowering.table(plan.root)?;
        if table.row.members().is_none_or(<[_]>::is_empty) {
            table.row = Type::of_members(vec![Member::new("value", table.row)]);
        }
        Ok(Self { schema, plan, table })
    }
}

fn first_opaque(plan: &Plan, id: Id) -> Option<usize> {
    let Kind::Versioned(versioned) = &plan[id].kind else { return None };
    versioned.fields.iter().position(|field| matches!(plan[field.node].kind, Kind::Opaque(_)))
}

impl Type {
    fn of_members(members: Vec<Member>) -> Self {
        Self { width: members.iter().map(|it| it.ty.width).sum(), shape: Shape::Struct(members) }
    }

    pub fn members(&self) -> Option<&[Member]> {
        match &self.shape {
            Shape::Struct(members) | Shape::Versioned(Versioned { members, .. }) => Some(members),
            _ => None,
        }
    }

    /// Whether it has nulls of its own, so that an option around it must be a struct.
    pub fn is_nullable(&self) -> bool {
        match &self.shape {
            Shape::Option(_) | Shape::Packed(Packed::Option(_)) => true,
            _ => self.members().is_some_and(<[_]>::is_empty),
        }
    }
}

impl Member {
    fn new(name: &str, ty: Type) -> Self {
        Self { name: name.into(), ty, since: 1, removed: None, default: None, is_wanted: true }
    }

    pub fn has_slot(&self, version: u32) -> bool {
        self.since <= version && self.removed.is_none_or(|removed| version < removed)
    }
}

impl Enum {
    fn new(is_open: bool, keeps_unknown: bool, variants: Vec<(u32, String, Option<Type>)>) -> Self {
        let names =
            variants.iter().map(|it| it.1.as_str()).chain(keeps_unknown.then_some("$unknown"));
        let names = Arc::new(StringArray::from(Vec::from_iter(names)));
        Self { is_open, keeps_unknown, variants, names }
    }

    pub fn has_fields(&self) -> bool {
        self.variants.iter().any(|variant| variant.2.is_some())
    }

    /// The name of the child that has the variants' names.
    pub fn kind_name(&self) -> &'static str {
        if self.variants.iter().any(|it| it.1 == "kind") { "$kind" } else { "kind" }
    }
}

struct Lowering<'a> {
    plan: &'a Plan,
    stored: &'a Plan,
    config: &'a Config,
    /// The rows of the batches around the type at hand.
    open: Vec<Id>,
    batches_left: usize,
}

impl Lowering<'_> {
    fn table(&mut self, row: Id) -> Result<Table> {
        let columns = self.plan.columns(row);
        self.open.push(row);
        let row = self.lower(row, &columns)?;
        self.open.pop();
        Ok(Table { row, columns })
    }

    /// The type `id`, whose columns are the first of `columns`. Those bound this recursion.
    fn lower(&mut self, id: Id, columns: &[Column]) -> Result<Type> {
        let (plan, first) = (self.plan, columns.first());
        let shape = match (&plan[id].kind, first) {
            (_, Some(&Column::Rows(rows))) if rows == id => Shape::Packed(self.packed(id, 0)?),
            (Kind::Record(record), _) => return self.record(record, columns),
            (&Kind::Scalar(scalar), _) => {
                let width = match scalar {
                    Scalar::Bool | Scalar::F32 | Scalar::F64 | Scalar::Char => 1,
                    Scalar::Date | Scalar::TimeOfDay => 1,
                    Scalar::OffsetTime => 3,
                    Scalar::ZonedTime => 4,
                    _ => 2,
                };
                let own = columns.iter().take(width).cloned().collect();
                return Ok(Type { width, shape: Shape::Scalar(scalar, own) });
            }
            (&Kind::Integer(integer), Some(column)) => Shape::Integer(integer, column.clone()),
            (&Kind::Text { max }, _) => Shape::Text { max },
            (&Kind::List { element, max, .. }, _) if plan[element].is_byte() => {
                Shape::Bytes { max }
            }
            (&Kind::List { element, max, .. }, Some(Column::Sequence(inner))) => {
                Shape::List { element: self.lower(element, inner)?.into(), max, is_map: false }
            }
            (&Kind::Map { key, value, .. }, Some(Column::Sequence(inner))) => {
                let key = self.lower(key, inner)?;
                let value = self.lower(value, inner.get(key.width..).unwrap_or_default())?;
                // Arrow's maps have no null keys.
                let is_map = !key.is_nullable();
                let entry =
                    Type::of_members(vec![Member::new("key", key), Member::new("value", value)]);
                Shape::List { element: entry.into(), max: None, is_map }
            }
            (&Kind::Array { element, .. }, Some(&Column::Array(len, ref inner))) => match len {
                // Engines take no arrays of nothing.
                0 => Shape::Struct(Vec::new()),
                _ if i32::try_from(len).is_err() => return Err(self.no_form(id)),
                _ if plan[element].is_byte() => Shape::ByteArray(len),
                _ => Shape::Array(len, self.lower(element, inner)?.into()),
            },
            (&Kind::Option(inner), Some(Column::Enum { variants, .. })) => {
                Shape::Option(self.lower(inner, &variants[1].1)?.into())
            }
            (Kind::Result(both), Some(Column::Enum { variants, .. })) => {
                let [ok, error] = [0, 1].map(|tag| self.lower(both[tag], &variants[tag].1));
                let variants = vec![(0, "Ok".into(), Some(ok?)), (1, "Err".into(), Some(error?))];
                Shape::Enum(Enum::new(false, false, variants))
            }
            (Kind::Enum(choice), Some(Column::Enum { variants, .. })) => {
                let variant = |(it, (_, columns)): (&plan::Variant, &(u32, Vec<Column>))| {
                    let fields =
                        (!it.record.fields.is_empty()).then(|| self.record(&it.record, columns));
                    Ok((it.tag, it.name.clone(), fields.transpose()?))
                };
                let variants =
                    choice.variants.iter().zip(variants).map(variant).collect::<Result<_>>()?;
                Shape::Enum(Enum::new(choice.is_open, choice.keeps_unknown, variants))
            }
            (Kind::Versioned(versioned), Some(Column::Versioned { slots, .. })) => {
                let member =
                    |(field, slot): (&Field, &plan::FieldColumns)| self.slot(field, &slot.columns);
                let mut members: Vec<_> =
                    versioned.fields.iter().zip(slots).map(member).collect::<Result<_>>()?;
                if versioned.version == 0 {
                    members.push(Member::new(
                        "$unknown",
                        Type { width: 1, shape: Shape::Packed(Packed::Tail) },
                    ));
                }
                let Kind::Versioned(stored) = &self.stored[id].kind else {
                    return Err(self.no_form(id));
                };
                let (name, has_upgrade) =
                    (plan.get(id).to_string(), stored.has_upgrade == Some(true));
                Shape::Versioned(Versioned { name, version: stored.version, has_upgrade, members })
            }
            _ => return Err(self.no_form(id)),
        };
        Ok(Type { width: 1, shape })
    }

    fn record(&mut self, record: &Record, mut columns: &[Column]) -> Result<Type> {
        if let (Style::Newtype, [only]) = (record.style, &record.fields[..])
            && only.name == "0"
        {
            return self.lower(only.node, columns);
        }
        let member = |field: &Field| {
            let ty = self.lower(field.node, columns)?;
            columns = columns.get(ty.width..).unwrap_or_default();
            Ok(Member::new(&field.name, ty))
        };
        record.fields.iter().map(member).collect::<Result<_>>().map(Type::of_members)
    }

    fn slot(&mut self, field: &Field, columns: &[Column]) -> Result<Member> {
        let batch =
            |bytes: &[u8]| gather(self.plan, columns, [bytes].into_iter(), self.config).ok();
        let default = field.default.as_deref().and_then(batch);
        let member = Member::new(&field.name, self.lower(field.node, columns)?);
        Ok(Member { since: field.since, removed: field.removed, default, ..member })
    }

    /// A type that the plan keeps as row bytes, inside this many options.
    fn packed(&mut self, id: Id, options: usize) -> Result<Packed> {
        Ok(match self.plan[id].kind {
            Kind::Integer(integer @ Integer { bits: 128, .. }) => Packed::Wide(integer),
            Kind::Scalar(Scalar::CString) => Packed::CString,
            Kind::Option(inner) if options == 0 => Packed::Option(self.packed(inner, 1)?.into()),
            Kind::Batch(row)
                if self.batches_left > 0 && self.open.len() < 4 && !self.open.contains(&row) =>
            {
                self.batches_left -= 1;
                Packed::Batch(self.table(row)?.into())
            }
            Kind::Opaque(_) => return Err(self.no_form(id)),
            ref kind => Packed::Json { id, is_plain: matches!(kind, Kind::Scalar(Scalar::Json)) },
        })
    }

    fn no_form(&self, id: Id) -> packline_codec::Error {
        unsupported(format_args!("the type {} has no form in Arrow", self.plan.get(id)))
    }
}

/// A batch with these `columns` that starts with the `rows`. One row is put in twice, or it would stay a row.
pub fn gather<'r>(
    plan: &'r Plan,
    columns: &[Column],
    rows: impl ExactSizeIterator<Item = &'r [u8]> + Clone,
    config: &'r Config,
) -> Result<Vec<u8>> {
    let (count, mut batch) = (if rows.len() == 1 { 2 } else { rows.len() }, Vec::new());
    let nodes = plan::cut_rows(plan, columns, &mut rows.cycle().take(count), config)?;
    packline_columns::__backend::write_batch(&nodes, count, Goal::Speed, &mut batch)?;
    Ok(batch)
}
