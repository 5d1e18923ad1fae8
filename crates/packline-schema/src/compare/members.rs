//! Comparing lists of fields.

use super::{Comparison, Hurt, Place};
use crate::model::{Definition, Field, Schema, Shape};
use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};

/// Beyond this many parts, a regrouping is not looked for.
const MOST_PARTS: usize = 1024;

const ORDER: &str = "keep the order of the fields; their names are not in the bytes";
const APPEND: &str =
    "in a versioned struct, raise `version` and append the field with `since` set to it";
const RETIRE: &str =
    "in a versioned struct, keep the field, raise `version` and mark the field `retired`";
const RENAME: &str = "names are not in the bytes; make sure that it still means the same";

#[derive(Clone)]
pub(super) struct Member<'a> {
    /// `None` where only the position tells.
    name: Option<&'a str>,
    pub(super) shape: &'a Shape,
}

impl<'a> Member<'a> {
    pub(super) fn unnamed(shape: &'a Shape) -> Self {
        Self { name: None, shape }
    }

    pub(super) fn named(name: &'a str, shape: &'a Shape) -> Self {
        Self { name: Some(name), shape }
    }

    pub(super) fn list(fields: impl IntoIterator<Item = &'a Field>) -> Vec<Self> {
        fields
            .into_iter()
            .map(|field| Self {
                name: (!field.is_numbered()).then_some(&field.name),
                shape: &field.shape,
            })
            .collect()
    }

    fn label(&self, index: usize) -> String {
        self.name.map_or_else(|| index.to_string(), String::from)
    }
}

/// The members of a type that is nothing but its members.
pub(super) fn members_of<'a>(schema: &'a Schema, shape: &'a Shape) -> Option<Vec<Member<'a>>> {
    match (shape, schema.definition(shape)) {
        (Shape::Tuple(members), _) => Some(members.iter().map(Member::unnamed).collect()),
        (Shape::Array(element, len), _) if *len <= MOST_PARTS as u64 => {
            Some((0..*len).map(|_| Member::unnamed(element)).collect())
        }
        (_, Some(Definition::Struct { version: None, fields, .. })) => Some(Member::list(fields)),
        _ => None,
    }
}

/// The innermost members in order. One without a name takes that of its group.
fn flatten<'a>(schema: &'a Schema, members: &[Member<'a>]) -> Option<Vec<Member<'a>>> {
    let (mut waiting, mut parts): (Vec<_>, _) =
        (members.iter().rev().cloned().collect(), Vec::new());
    for _ in 0..4 * MOST_PARTS {
        let Some(member) = waiting.pop() else { return Some(parts) };
        match members_of(schema, member.shape) {
            Some(inner) => {
                let is_wrapper = inner.len() == 1;
                waiting.extend(inner.into_iter().rev().map(|inner| Member {
                    name: if is_wrapper { member.name } else { inner.name.or(member.name) },
                    ..inner
                }));
            }
            None => parts.push(member),
        }
    }
    None
}

fn positions<'a>(members: &[Member<'a>]) -> BTreeMap<&'a str, usize> {
    members.iter().enumerate().filter_map(|(index, member)| Some((member.name?, index))).collect()
}

impl<'a> Comparison<'a> {
    pub(super) fn members(
        &mut self,
        mut old: Vec<Member<'a>>,
        mut new: Vec<Member<'a>>,
        place: &Place,
    ) {
        // `()` and `PhantomData` may come, go and move.
        if old.len() != new.len() || old.iter().zip(&new).any(|(was, is)| was.name != is.name) {
            old.retain(|member| !self.old.is_empty(member));
            new.retain(|member| !self.new.is_empty(member));
        }
        if old.len() == new.len() {
            return self.in_step(&old, &new, place);
        }
        if self.regrouped(&old, &new, place) {
            return;
        }
        let (was, is) = (positions(&old), positions(&new));
        let has_names = !was.is_empty() && !is.is_empty();
        let partner = |member: &Member<'a>,
                       index: usize,
                       names: &BTreeMap<&str, usize>,
                       count: usize| match has_names {
            true => member.name.and_then(|name| names.get(name).copied()),
            false => (index < count).then_some(index),
        };
        for (index, member) in new.iter().enumerate() {
            let place = place.field(&member.label(index));
            match partner(member, index, &was, old.len()) {
                Some(partner) => self.later(old[partner].shape, member.shape, place),
                None => self.note(
                    &place,
                    Hurt::BOTH,
                    "the field is added without a new version",
                    APPEND,
                ),
            }
        }
        for (index, member) in old
            .iter()
            .enumerate()
            .filter(|(index, member)| partner(member, *index, &is, new.len()).is_none())
        {
            self.note(
                &place.field(&member.label(index)),
                Hurt::BOTH,
                "the field is deleted",
                RETIRE,
            );
        }
    }

    /// Compares lists of one length by position, and tells a move from a rename by the names.
    fn in_step(&mut self, old: &[Member<'a>], new: &[Member<'a>], place: &Place) {
        let (old_positions, new_positions) = (positions(old), positions(new));
        for (index, (was, is)) in old.iter().zip(new).enumerate() {
            if let (Some(old_name), Some(new_name)) = (was.name, is.name)
                && old_name != new_name
            {
                if new_positions.contains_key(old_name) || old_positions.contains_key(new_name) {
                    self.note(
                        &place.field(old_name),
                        Hurt::BOTH,
                        format!(
                            "the fields are reordered: its bytes are now those of `{new_name}`"
                        ),
                        ORDER,
                    );
                    continue;
                }
                self.note(
                    &place.field(old_name),
                    Hurt::NOBODY,
                    format!("the field is renamed to `{new_name}`"),
                    RENAME,
                );
            }
            let is_newtype = new.len() == 1 && is.name.is_none();
            self.later(
                was.shape,
                is.shape,
                if is_newtype { place.clone() } else { place.field(&is.label(index)) },
            );
        }
    }

    /// Compares the innermost members, if there are as many on both sides: a struct adds no bytes.
    pub(super) fn regrouped(
        &mut self,
        old: &[Member<'a>],
        new: &[Member<'a>],
        place: &Place,
    ) -> bool {
        match (flatten(self.old, old), flatten(self.new, new)) {
            (Some(old), Some(new)) if old.len() == new.len() => {
                self.in_step(&old, &new, place);
                true
            }
            _ => false,
        }
    }
}

impl Schema {
    fn is_empty<'a>(&'a self, member: &Member<'a>) -> bool {
        flatten(self, core::slice::from_ref(member)).is_some_and(|parts| parts.is_empty())
    }
}
