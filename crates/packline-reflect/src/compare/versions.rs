//! Comparing two versioned structs.

use super::members::{Member, Names};
use super::{Comparison, Hurt, Place};
use crate::schema::Schema;
use packline_codec::__backend::{Definition, Field};
use std::collections::{BTreeMap, BTreeSet};

const ANNOUNCE: &str = "use `retired` and append new fields; or first give every reader the attribute with the next version, and raise `version` later";

impl<'a> Comparison<'a> {
    pub(super) fn versioned(&mut self, old: &'a Definition, new: &'a Definition, place: &Place) {
        let (
            &Definition::Struct { version: Some(was), keeps_unknown: kept, fields: ref old },
            &Definition::Struct { version: Some(is), keeps_unknown: keeps, fields: ref new },
        ) = (old, new)
        else {
            return;
        };
        let names = Names::of(&Member::list(old), &Member::list(new));
        if is < was {
            let change = format!("the version goes down from {was} to {is}");
            let advice =
                "never lower a version; to undo a field, raise the version and mark it `retired`";
            self.note(place, Hurt::NEW, change, advice);
        }
        if kept && !keeps {
            self.note(
                place,
                Hurt::NOBODY,
                "unknown fields are no longer kept",
                "this type now drops what newer writers add",
            );
        }

        // Stored data may have any version so far. The slots change only where a field comes or goes.
        let shared = was.min(is);
        let turns =
            old.iter().chain(new).flat_map(|field| [Some(field.since), field.removed]).flatten();
        let turns: BTreeSet<_> = turns.filter(|&turn| turn < shared).chain([shared]).collect();
        for version in turns.into_iter().rev() {
            if !self.spend(old.len() + new.len()) {
                return;
            }
            let (written, read) =
                (self.slots(self.old, old, version), self.slots(self.new, new, version));
            let at_risk = |is_written| place.only(if is_written { Hurt::BOTH } else { Hurt::NEW });
            self.histories(&written, &read, was, &at_risk(version == shared));
            self.members_among(
                Member::list(written),
                Member::list(read),
                &names,
                &at_risk(version == is),
            );
        }
        if is <= was {
            return;
        }

        // An old reader takes its own slots from the start of a new payload.
        let (expected, given) = (self.slots(self.old, old, is), self.slots(self.new, new, is));
        let known = by_name(old);
        let tail = by_name(given.iter().skip(expected.len()).copied());
        let is_announced = |field: &Field| {
            known.get(&*field.name).is_some_and(|known| known.has_slot(is) == field.has_slot(is))
        };
        let mut shifts = false;
        for field in new.iter().filter(|field| field.has_slot(was) != field.has_slot(is)) {
            if !self.has_bytes(self.new, &field.shape) {
                continue;
            }
            let place = place.field(&field.name);
            let is_appended = tail.contains_key(&*field.name);
            let (hurt, change, advice) = match field.has_slot(is) {
                true if is_appended || is_announced(field) => {
                    (Hurt::NOBODY, "the field is added", "old data gives its default")
                }
                false if is_announced(field) => (
                    Hurt::NOBODY,
                    "the field is removed, as announced",
                    "readers from before that announcement must be gone",
                ),
                true => (
                    Hurt::OLD,
                    "the field is inserted before ones that old readers expect",
                    ANNOUNCE,
                ),
                false => {
                    (Hurt::OLD, "the field is removed, but old readers expect its slot", ANNOUNCE)
                }
            };
            shifts |= hurt != Hurt::NOBODY;
            self.note(&place, hurt, change, advice);
        }
        if !shifts {
            let start = given.into_iter().take(expected.len());
            self.members_among(
                Member::list(expected),
                Member::list(start),
                &names,
                &place.only(Hurt::OLD),
            );
        }
    }

    /// The fields that have bytes at `version`.
    fn slots(&mut self, schema: &'a Schema, fields: &'a [Field], version: u32) -> Vec<&'a Field> {
        fields
            .iter()
            .filter(|field| field.has_slot(version) && self.has_bytes(schema, &field.shape))
            .collect()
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
                    Hurt::NEW,
                    change,
                    "raise `version`, and retire the field at the new one",
                );
            }
            (None, Some(_)) => {
                self.note(
                    place,
                    Hurt::NOBODY,
                    "the field is retired",
                    "old readers see its default, so retire it only once none needs it",
                );
            }
            (Some(before), now) if now != Some(before) => {
                self.note(
                    place,
                    Hurt::OLD,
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
                Hurt::NOBODY,
                "the field is marked `removed`",
                "every reader must know this before a writer has that version",
            );
        }
    }
}

fn by_name<'f>(fields: impl IntoIterator<Item = &'f Field>) -> BTreeMap<&'f str, &'f Field> {
    fields.into_iter().map(|field| (&*field.name, field)).collect()
}
