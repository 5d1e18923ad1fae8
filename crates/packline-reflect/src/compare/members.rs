//! Comparing lists of fields.

use super::queue::{Comparison, MEMBER_WORK, Place};
use super::report::Readers;
use crate::plan::{Field, Kind, Type};
use std::collections::{BTreeMap, BTreeSet};

/// Beyond this many parts, a regrouping is not looked for.
pub(super) const MAX_PARTS: usize = 1024;

pub(super) const ORDER: &str = "keep the order of the fields; their names are not in the bytes";
const APPEND: &str =
    "in a versioned struct, raise `version` and append the field with `since` set to it";
const RETIRE: &str =
    "in a versioned struct, keep the field, raise `version` and mark the field `retired`";
pub(super) const RENAME: &str =
    "names are not in the bytes; make sure that it still means the same";

#[derive(Clone)]
pub(super) struct Member<'a> {
    /// `None` where only the position tells.
    pub(super) name: Option<&'a str>,
    pub(super) ty: Type<'a>,
}

impl<'a> Member<'a> {
    pub(super) fn unnamed(ty: Type<'a>) -> Self {
        Self { name: None, ty }
    }

    pub(super) fn named(name: &'a str, ty: Type<'a>) -> Self {
        Self { name: Some(name), ty }
    }

    pub(super) fn list(owner: Type<'a>, fields: impl IntoIterator<Item = &'a Field>) -> Vec<Self> {
        fields
            .into_iter()
            .map(|field| Self {
                name: (!field.is_numbered()).then_some(&field.name),
                ty: owner.part(field.node),
            })
            .collect()
    }

    /// The name of its type, without the number that tells namesakes apart.
    fn type_name(&self) -> Option<&'a str> {
        self.ty.name()?.split('#').next()
    }

    fn label(&self, index: usize) -> String {
        self.name.map_or_else(|| index.to_string(), String::from)
    }
}

/// The members of a type that is nothing but its members.
pub(super) fn members_of(ty: Type<'_>) -> Option<Vec<Member<'_>>> {
    match *ty.kind() {
        Kind::Record(ref record) => Some(Member::list(ty, &record.fields)),
        Kind::Array { element, len } if len <= MAX_PARTS as u64 => {
            Some(vec![Member::unnamed(ty.part(element)); len as usize])
        }
        _ => None,
    }
}

/// The field names of the old and the new type, at any version. One that both have is not renamed.
pub(super) struct Names<'a> {
    pub(super) old: BTreeSet<&'a str>,
    pub(super) new: BTreeSet<&'a str>,
}

impl<'a> Names<'a> {
    pub(super) fn of(old: &[Member<'a>], new: &[Member<'a>]) -> Self {
        Self::by(old, new, |member| member.name)
    }

    fn by(
        old: &[Member<'a>],
        new: &[Member<'a>],
        name: fn(&Member<'a>) -> Option<&'a str>,
    ) -> Self {
        Self {
            old: old.iter().filter_map(name).collect(),
            new: new.iter().filter_map(name).collect(),
        }
    }
}

fn positions<'a>(members: &[Member<'a>]) -> BTreeMap<&'a str, usize> {
    members.iter().enumerate().filter_map(|(index, member)| Some((member.name?, index))).collect()
}

impl<'a> Comparison<'a> {
    pub(super) fn members(&mut self, old: Vec<Member<'a>>, new: Vec<Member<'a>>, place: &Place) {
        let names = Names::of(&old, &new);
        self.members_among(old, new, &names, place);
    }

    /// Compares some of the fields that `names` lists.
    pub(super) fn members_among(
        &mut self,
        mut old: Vec<Member<'a>>,
        mut new: Vec<Member<'a>>,
        names: &Names<'a>,
        place: &Place,
    ) {
        if !self.spend(MEMBER_WORK * old.len().max(new.len())) {
            return;
        }
        // `()` and `PhantomData` may come, go and move.
        if old.len() != new.len() || old.iter().zip(&new).any(|(was, is)| was.name != is.name) {
            old.retain(|member| member.ty.has_bytes);
            new.retain(|member| member.ty.has_bytes);
        }
        if old.len() == new.len() {
            return self.by_position(&old, &new, names, place);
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
                Some(partner) => self.enqueue(old[partner].ty, member.ty, place),
                None => self.note(
                    &place,
                    Readers::BOTH,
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
                Readers::BOTH,
                "the field is deleted",
                RETIRE,
            );
        }
    }

    /// Compares lists of one length by position, and tells a move from a rename by the names.
    pub(super) fn by_position(
        &mut self,
        old: &[Member<'a>],
        new: &[Member<'a>],
        names: &Names<'a>,
        place: &Place,
    ) {
        let types = Names::by(old, new, Member::type_name);
        for (index, (was, is)) in old.iter().zip(new).enumerate() {
            // In a tuple, only the names of the types tell what a member means.
            if (was.name.is_none() || is.name.is_none())
                && let (Some(old_type), Some(new_type)) = (was.type_name(), is.type_name())
                && old_type != new_type
                && types.new.contains(old_type)
                && types.old.contains(new_type)
            {
                let change = format!(
                    "the fields are reordered: the bytes of a `{old_type}` are now those of a `{new_type}`"
                );
                self.note(&place.field(&was.label(index)), Readers::BOTH, change, ORDER);
                continue;
            }
            if let (Some(old_name), Some(new_name)) = (was.name, is.name)
                && old_name != new_name
            {
                if names.new.contains(old_name) || names.old.contains(new_name) {
                    self.note(
                        &place.field(old_name),
                        Readers::BOTH,
                        format!(
                            "the fields are reordered: its bytes are now those of `{new_name}`"
                        ),
                        ORDER,
                    );
                    continue;
                }
                self.note(
                    &place.field(old_name),
                    Readers::NONE,
                    format!("the field is renamed to `{new_name}`"),
                    RENAME,
                );
            }
            let is_newtype = new.len() == 1 && is.name.is_none();
            self.enqueue(
                was.ty,
                is.ty,
                if is_newtype { place.clone() } else { place.field(&is.label(index)) },
            );
        }
    }
}
