//! Comparing two versioned structs.

use super::members::Member;
use super::{Comparison, Hurt, Place};
use crate::model::{Definition, Field};
use alloc::collections::BTreeSet;
use alloc::{format, vec::Vec};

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
        if is < was {
            let change = format!("the version goes down from {was} to {is}");
            return self.note(
                place,
                Hurt::NEW,
                change,
                "never lower a version; to undo a field, raise the version and mark it `retired`",
            );
        }
        if kept && !keeps {
            self.note(
                place,
                Hurt::NOBODY,
                "unknown fields are no longer kept",
                "this type now drops what newer writers add",
            );
        }
        let slots = |fields: &'a [Field], version| {
            fields.iter().filter(move |field| field.has_slot(version)).collect::<Vec<_>>()
        };

        // Stored data may have any version so far. The slots change only where a field comes or goes.
        let turns =
            old.iter().chain(new).flat_map(|field| [Some(field.since), field.removed]).flatten();
        for version in turns
            .filter(|&version| version <= was)
            .chain([was])
            .collect::<BTreeSet<_>>()
            .into_iter()
            .rev()
        {
            let at_risk = if version == is { Hurt::BOTH } else { Hurt::NEW };
            self.members(
                Member::list(slots(old, version)),
                Member::list(slots(new, version)),
                &place.only(at_risk),
            );
        }
        let (written, read) = (slots(old, was), slots(new, was));
        if written.len() == read.len() {
            written.iter().zip(&read).for_each(|(old, new)| self.history(old, new, was, place));
        }
        if is == was {
            return;
        }

        // An old reader takes its own slots from the start of a new payload.
        let (expected, given) = (slots(old, is), slots(new, is));
        let is_announced = |field: &Field| {
            old.iter()
                .any(|known| known.name == field.name && known.has_slot(is) == field.has_slot(is))
        };
        let mut shifts = false;
        for field in new.iter().filter(|field| field.has_slot(was) != field.has_slot(is)) {
            let place = place.field(&field.name);
            let is_appended = given
                .iter()
                .position(|given| given.name == field.name)
                .is_some_and(|index| index >= expected.len());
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
            self.members(Member::list(expected), Member::list(start), &place.only(Hurt::OLD));
        }
    }

    /// Compares the retirement of a field that both have at the old version, `was`.
    fn history(&mut self, old: &Field, new: &Field, was: u32, place: &Place) {
        let place = place.field(&new.name);
        match (old.retired, new.retired) {
            (before, Some(now)) if now <= was && before.is_none_or(|before| now < before) => {
                let change = format!(
                    "the field is retired at version {now}, whose stored data has a value in it"
                );
                self.note(
                    &place,
                    Hurt::NEW,
                    change,
                    "raise `version`, and retire the field at the new one",
                );
            }
            (None, Some(_)) => {
                self.note(
                    &place,
                    Hurt::NOBODY,
                    "the field is retired",
                    "old readers see its default, so retire it only once none needs it",
                );
            }
            (Some(before), now) if now != Some(before) => {
                self.note(
                    &place,
                    Hurt::OLD,
                    "the field's retirement is undone, but old readers still drop its value",
                    "leave it retired, and append a new field with `since`",
                );
            }
            _ => {}
        }
        if old.removed.is_none() && new.removed.is_some_and(|removed| removed > was) {
            self.note(
                &place,
                Hurt::NOBODY,
                "the field is marked `removed`",
                "every reader must know this before a writer has that version",
            );
        }
    }
}
