//! Fields that move into or out of a plain struct, tuple or array, none of which adds bytes.

use super::members::{MAX_PARTS, Member, Names, ORDER, members_of};
use super::queue::{Comparison, MEMBER_WORK, Place};
use super::report::Readers;
use std::collections::{BTreeMap, BTreeSet};

/// Members with their groups taken apart.
#[derive(Default)]
struct Flat<'a> {
    /// The innermost members in order. One without a name takes that of its group.
    parts: Vec<Member<'a>>,
    /// For each name at any level, the indices of the parts at which such a member starts.
    starts: BTreeMap<&'a str, BTreeSet<usize>>,
}

impl<'a> Comparison<'a> {
    /// Compares the innermost members, if there are as many on both sides.
    pub(super) fn regrouped(
        &mut self,
        old: &[Member<'a>],
        new: &[Member<'a>],
        place: &Place,
    ) -> bool {
        let (Some(old), Some(new)) = (self.flatten(old), self.flatten(new)) else {
            return false;
        };
        if old.parts.len() != new.parts.len() {
            return false;
        }
        self.spend(MEMBER_WORK * old.parts.len());
        // Two groups of one type have parts of the same names, so those cannot show a swap.
        let mut has_moved = false;
        for (name, was) in &old.starts {
            if new.starts.get(name).is_some_and(|is| is.is_disjoint(was)) {
                let change = "the fields are reordered: it starts at another place";
                self.note(&place.field(name), Readers::BOTH, change, ORDER);
                has_moved = true;
            }
        }
        if !has_moved {
            self.by_position(&old.parts, &new.parts, &Names::of(&old.parts, &new.parts), place);
        }
        true
    }

    fn flatten(&mut self, members: &[Member<'a>]) -> Option<Flat<'a>> {
        // Each member, with the name that it has itself.
        let mut waiting: Vec<_> = members.iter().rev().map(|it| (it.clone(), it.name)).collect();
        let (mut flat, mut met) = (Flat::default(), waiting.len());
        while let Some((member, own_name)) = waiting.pop() {
            let inner = members_of(member.ty);
            let count = inner.as_ref().map_or(0, Vec::len);
            met += count;
            if !self.spend(1 + count) || met > 4 * MAX_PARTS {
                return None;
            }
            let start = flat.parts.len();
            if let Some(name) = own_name {
                flat.starts.entry(name).or_default().insert(start);
            }
            match inner {
                Some(inner) => waiting.extend(inner.into_iter().rev().map(|inner| {
                    // The one field of a wrapper says nothing about what it is used for.
                    let own_name = inner.name.filter(|_| count > 1);
                    (Member { name: own_name.or(member.name), ..inner }, own_name)
                })),
                None => flat.parts.push(member),
            }
        }
        Some(flat)
    }
}
