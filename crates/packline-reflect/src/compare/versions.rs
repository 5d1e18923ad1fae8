//! Comparing two versioned structs.

use super::members::{Member, Names};
use super::queue::{Comparison, Place};
use super::report::Readers;
use crate::plan::{Field, Type, Versioned};
use std::collections::{BTreeMap, BTreeSet};

const ANNOUNCE: &str = "use `retired` and append new fields; or first give every reader the attribute with the next version, and raise `version` later";

impl<'a> Comparison<'a> {
    pub(super) fn versioned(
        &mut self,
        (old_type, old): (Type<'a>, &'a Versioned),
        (new_type, new): (Type<'a>, &'a Versioned),
        place: &Place,
    ) {
        let (was, is) = (old.version, new.version);
        let names =
            Names::of(&Member::list(old_type, &old.fields), &Member::list(new_type, &new.fields));
        if is < was {
            let change = format!("the version goes down from {was} to {is}");
            let advice =
                "never lower a version; to undo a field, raise the version and mark it `retired`";
            self.note(place, Readers::NEW, change, advice);
        }
        if old.keeps_unknown && !new.keeps_unknown {
            self.note(
                place,
                Readers::NONE,
                "unknown fields are no longer kept",
                "this type now drops what newer writers add",
            );
        }
        self.defaults(old, new, place);

        // Stored data may have any version so far. The slots change only where a field comes or goes.
        let shared = was.min(is);
        let changes = old.slot_changes().chain(new.slot_changes());
        let versions: BTreeSet<_> = changes.filter(|&it| it < shared).chain([shared]).collect();
        for version in versions.into_iter().rev() {
            if !self.spend(old.fields.len() + new.fields.len()) {
                return;
            }
            let (written, read) = (slots(old_type, old, version), slots(new_type, new, version));
            let at_risk =
                |is_written| place.only(if is_written { Readers::BOTH } else { Readers::NEW });
            self.histories(&written, &read, was, &at_risk(version == shared));
            self.members_among(
                Member::list(old_type, written),
                Member::list(new_type, read),
                &names,
                &at_risk(version == is),
            );
        }
        if is <= was {
            return;
        }

        // An old reader takes its own slots from the start of a new payload.
        let (expected, given) = (slots(old_type, old, is), slots(new_type, new, is));
        let known = by_name(&old.fields);
        let tail = by_name(given.iter().skip(expected.len()).copied());
        let is_announced = |field: &Field| {
            known.get(&*field.name).is_some_and(|known| known.has_slot(is) == field.has_slot(is))
        };
        let mut shifts = false;
        for field in new.fields.iter().filter(|field| field.has_slot(was) != field.has_slot(is)) {
            if !new_type.part(field.node).has_bytes {
                continue;
            }
            let place = place.field(&field.name);
            let is_appended = tail.contains_key(&*field.name);
            let (hurt, change, advice) = match field.has_slot(is) {
                true if is_appended || is_announced(field) => {
                    (Readers::NONE, "the field is added", "old data gives its default")
                }
                false if is_announced(field) => (
                    Readers::NONE,
                    "the field is removed, as announced",
                    "readers from before that announcement must be gone",
                ),
                true => (
                    Readers::OLD,
                    "the field is inserted before ones that old readers expect",
                    ANNOUNCE,
                ),
                false => (
                    Readers::OLD,
                    "the field is removed, but old readers expect its slot",
                    ANNOUNCE,
                ),
            };
            shifts |= hurt != Readers::NONE;
            self.note(&place, hurt, change, advice);
        }
        if !shifts {
            let start = given.into_iter().take(expected.len());
            self.members_among(
                Member::list(old_type, expected),
                Member::list(new_type, start),
                &names,
                &place.only(Readers::OLD),
            );
        }
    }

    /// Compares what the two schemas record of their defaults and `upgrade`.
    fn defaults(&mut self, old: &Versioned, new: &Versioned, place: &Place) {
        if let (Some(had), Some(has)) = (old.has_upgrade, new.has_upgrade)
            && had != has
        {
            let change = if has { "`upgrade` is added" } else { "`upgrade` is taken away" };
            self.note(place, Readers::NONE, change, "older data may now give other values");
        }
        let known = by_name(&old.fields);
        for field in &new.fields {
            let before = known.get(&*field.name).and_then(|known| known.default.as_ref());
            if before.zip(field.default.as_ref()).is_some_and(|(before, now)| before != now) {
                let advice = "data without a value for it now gives the new default";
                self.note(&place.field(&field.name), Readers::NONE, "the default changes", advice);
            }
        }
    }

    /// Pairs the slots of one version by position or, if they were regrouped, by name.
    fn histories(&mut self, old: &[&Field], new: &[&Field], was: u32, place: &Place) {
        if old.len() == new.len() {
            for (old, new) in old.iter().zip(new) {
                self.history(Some(old), Some(new), was, &place.field(&new.name));
            }
            return;
        }
        let (old, new) = (by_name(old.iter().copied()), by_name(new.iter().copied()));
        for name in old.keys().chain(new.keys()) {
            self.history(old.get(name).copied(), new.get(name).copied(), was, &place.field(name));
        }
    }

    /// Compares the retirement of a slot that data up to the old version, `was`, has.
    fn history(&mut self, old: Option<&Field>, new: Option<&Field>, was: u32, place: &Place) {
        match (old.and_then(|old| old.retired), new.and_then(|new| new.retired)) {
            (before, Some(now)) if now <= was && before.is_none_or(|before| now < before) => {
                let change = format!(
                    "the field is retired at version {now}, whose stored data has a value in it"
                );
                self.note(
                    place,
                    Readers::NEW,
                    change,
                    "raise `version`, and retire the field at the new one",
                );
            }
            (None, Some(_)) => {
                self.note(
                    place,
                    Readers::NONE,
                    "the field is retired",
                    "old readers see its default, so retire it only once none needs it",
                );
            }
            (Some(before), now) if now != Some(before) => {
                self.note(
                    place,
                    Readers::OLD,
                    "the field's retirement is undone, but old readers still drop its value",
                    "leave it retired, and append a new field with `since`",
                );
            }
            _ => {}
        }
        if old.is_some_and(|old| old.removed.is_none())
            && new.is_some_and(|new| new.removed > Some(was))
        {
            self.note(
                place,
                Readers::NONE,
                "the field is marked `removed`",
                "every reader must know this before a writer has that version",
            );
        }
    }
}

/// The slots of `version` that take any bytes.
fn slots<'a>(owner: Type<'a>, versioned: &'a Versioned, version: u32) -> Vec<&'a Field> {
    versioned.slots(version).filter(|field| owner.part(field.node).has_bytes).collect()
}

fn by_name<'f>(fields: impl IntoIterator<Item = &'f Field>) -> BTreeMap<&'f str, &'f Field> {
    fields.into_iter().map(|field| (&*field.name, field)).collect()
}
