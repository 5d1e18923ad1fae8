//! Checking the rows of a batch against a plan, column by column.
//!
//! It is a shortcut: where a step gives `None`, the rows are rebuilt and walked, which finds the fault if
//! there is one. Only row bytes, and scalars with rules of their own, are walked here.

use super::walker::Walker;
use crate::plan::{Column as Planned, Enum, Field, Id, Kind, Plan};
use packline_codec::__backend::columns::CopiedSource;
use packline_codec::__backend::{Integer, Scalar};
use packline_codec::{Config, Decoder};
use packline_columns::__backend::Rebuilder;
use packline_wire::columns::{
    Access, Body, Column, ColumnKind, Counts, Group, Layout, NumberChunk, Offsets, Ranks, Run,
    TextChunk, Variant, chunks,
};

/// Bound the stack, and the time that a schema of 2^100 empty fields takes.
const DEEPEST: usize = 128;
const MOST_STEPS: usize = 1 << 16;

/// True if each row of `batch`, which has passed [`Layout::fits_frames`], is one whole value of the plan's root.
pub fn has_valid_rows(plan: &Plan, batch: &Layout<'_>, config: &Config) -> bool {
    let Body::Columns(group) = &batch.body else { return false };
    let mut checker = Checker {
        plan,
        walker: Walker::new(plan, config, ()),
        rebuilder: Rebuilder::whole(batch, config.max_alloc()),
        levels: config.max_depth().min(DEEPEST),
        steps: MOST_STEPS,
        config: *config,
        empty_elements: 0,
    };
    let fits = batch.bytes.len() <= config.max_alloc();
    fits && checker.group(group, [plan.root]).is_some()
        && checker.walker.opaque.is_none()
        && batch.empty_elements.saturating_add(checker.empty_elements)
            <= config.max_empty_elements() as u64
}

struct Checker<'p, 'l, 'a> {
    plan: &'p Plan,
    walker: Walker<'p, ()>,
    rebuilder: Rebuilder<'l, 'a>,
    /// What is left. Each type counts as a level, which is more than a row's reader counts.
    levels: usize,
    steps: usize,
    config: Config,
    /// Those in row bytes.
    empty_elements: u64,
}

/// The columns of a group that no type has taken yet, and the number of their values.
type Rest<'c, 'a> = (&'c [Column<'a>], usize);

impl<'a> Checker<'_, '_, 'a> {
    /// The values of `group` are those of these types, one after the other.
    fn group(&mut self, group: &Group<'a>, types: impl IntoIterator<Item = Id>) -> Option<()> {
        self.fields(group, types).filter(|rest| rest.is_empty()).map(drop)
    }

    /// The same, and gives the columns after theirs.
    fn fields<'c>(
        &mut self,
        group: &'c Group<'a>,
        types: impl IntoIterator<Item = Id>,
    ) -> Option<&'c [Column<'a>]> {
        let rest = &mut (&group.columns[..], group.count);
        types.into_iter().filter(|_| group.count > 0).try_for_each(|id| self.value(id, rest))?;
        Some(rest.0)
    }

    fn value(&mut self, id: Id, rest: &mut Rest<'_, 'a>) -> Option<()> {
        (self.levels, self.steps) = (self.levels.checked_sub(1)?, self.steps.checked_sub(1)?);
        match self.plan[id].kind {
            Kind::Record(ref record) => {
                record.fields.iter().try_for_each(|it| self.value(it.node, rest))
            }
            _ if matches!(rest.0.first()?.kind, ColumnKind::Rows(..)) => self.walk(id, 1, rest),
            Kind::Integer(Integer { nonzero: false, .. })
            | Kind::Scalar(Scalar::Bool | Scalar::F32 | Scalar::F64 | Scalar::Date) => {
                let [Planned::Number(expected)] = self.plan.columns(id)[..] else { return None };
                let (column, mut numbers) =
                    (&rest.0.split_off_first()?.kind, NumberChunk::default());
                chunks(rest.1)
                    .try_for_each(|indices| numbers.load(column, expected, indices, Access::Scan))
            }
            Kind::Integer(_) | Kind::Scalar(_) => self.walk(id, self.plan.columns(id).len(), rest),
            _ => self.column(id, &rest.0.split_off_first()?.kind, rest.1),
        }?;
        self.levels += 1;
        Some(())
    }

    fn column(&mut self, id: Id, column: &ColumnKind<'a>, count: usize) -> Option<()> {
        match (&self.plan[id].kind, column) {
            (Kind::Text { max }, _) => {
                let (text, mut strings) = (column.text()?, TextChunk::default());
                chunks(count).try_for_each(|indices| {
                    strings.load((column, text), indices.clone(), Access::Scan)?;
                    let fits =
                        |max| (0..indices.len()).all(|at| strings.get(at).len() as u64 <= max);
                    max.is_none_or(fits).then_some(())
                })
            }
            (&Kind::List { element, max, .. }, ColumnKind::Sequence(counts, elements)) => {
                max.map_or(Some(()), |max| are_at_most(counts, max))?;
                self.group(elements, [element])
            }
            (&Kind::Map { key, value, .. }, ColumnKind::Sequence(_, entries)) => {
                self.group(entries, [key, value])
            }
            (&Kind::Array { element, len }, &ColumnKind::Array(found, ref elements))
                if found as u64 == len =>
            {
                self.group(elements, [element])
            }
            (Kind::Versioned(own), &ColumnKind::Versioned(version @ 1.., ref fields)) => {
                let added = self.fields(fields, types(own.slots(version)))?;
                (added.is_empty() || version > own.version).then_some(())
            }
            (&Kind::Option(inner), ColumnKind::Enum { open: false, tags, variants }) => {
                self.variants((tags, variants), &[(0, vec![]), (1, vec![inner])], false)
            }
            (&Kind::Result([ok, error]), ColumnKind::Enum { open: false, tags, variants }) => {
                self.variants((tags, variants), &[(0, vec![ok]), (1, vec![error])], false)
            }
            (
                Kind::Enum(Enum { is_open, keeps_unknown, variants: own }),
                ColumnKind::Enum { open, tags, variants },
            ) if open == is_open => {
                let own = own.iter().map(|it| (it.tag, types(it.record.fields.iter()).collect()));
                self.variants((tags, variants), &Vec::from_iter(own), *keeps_unknown)
            }
            _ => None,
        }
    }

    /// `own` has the tag of each variant, and the types of its fields.
    fn variants(
        &mut self,
        (tags, stored): (&Run<'a>, &[Variant<'a>]),
        own: &[(u32, Vec<Id>)],
        takes_others: bool,
    ) -> Option<()> {
        let find = |tag| own.binary_search_by_key(&tag, |it| it.0).ok().map(|at| &own[at].1);
        for Variant { tag, fields, .. } in stored {
            find(*tag).map_or(Some(()), |types| self.group(fields, types.iter().copied()))?;
        }
        // A variant that has no group has no bytes.
        let is_valid = |tag: u32| match find(tag) {
            Some(types) => {
                types.is_empty() || stored.binary_search_by_key(&tag, |it| it.tag).is_ok()
            }
            None => takes_others,
        };
        let mut ranks = Ranks::default();
        chunks(tags.count()).try_for_each(|indices| {
            ranks.load((tags, &[]), &[], indices.clone(), Access::Scan)?;
            (0..indices.len()).all(|at| is_valid(ranks.tag(at))).then_some(())
        })
    }

    /// Walks the bytes of each value of the next `len` columns.
    fn walk(&mut self, id: Id, len: usize, rest: &mut Rest<'_, 'a>) -> Option<()> {
        let columns = rest.0.split_off(..len)?;
        let config = self.config.with_max_depth(self.levels).with_canonical(false);
        let mut limits = Decoder::new(CopiedSource::stored(&[]), &config);
        (0..rest.1).try_for_each(|index| {
            let bytes = self.rebuilder.values(columns, index).ok()?;
            limits.with_source(CopiedSource::stored(bytes), |input| {
                self.walker.node(input, id).and_then(|()| input.expect_end()).ok()
            })
        })?;
        self.empty_elements += (config.max_empty_elements() - limits.empty_elements_left()) as u64;
        Some(())
    }
}

fn types<'f>(fields: impl Iterator<Item = &'f Field>) -> impl Iterator<Item = Id> {
    fields.map(|field| field.node)
}

fn are_at_most(counts: &Counts<'_>, max: u64) -> Option<()> {
    let mut offsets = Offsets::default();
    chunks(counts.counts.count()).try_for_each(|indices| {
        counts.load(indices.clone(), &mut offsets)?;
        (0..indices.len()).all(|at| offsets.range(at).len() as u64 <= max).then_some(())
    })
}
