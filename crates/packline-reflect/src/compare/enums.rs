//! Comparing enums, `Option` and `Result` among them.

use super::members::Member;
use super::queue::{Comparison, MEMBER_WORK, Place};
use super::report::Readers;
use crate::plan::{Enum, Kind, Type};
use std::collections::{BTreeMap, BTreeSet};

const ORDER: &str =
    "keep each variant's tag: append new variants, or pin tags with `#[packline(index = N)]`";

/// An enum, an `Option` or a `Result`, with each variant's name and fields by its tag.
struct Choice<'a> {
    open: bool,
    keeps_unknown: bool,
    variants: BTreeMap<u32, (&'a str, Vec<Member<'a>>)>,
}

impl<'a> Choice<'a> {
    fn of(ty: Type<'a>) -> Option<Self> {
        let holding = |id| vec![Member::unnamed(ty.part(id))];
        let closed = |first, second| Self {
            open: false,
            keeps_unknown: false,
            variants: [(0, first), (1, second)].into(),
        };
        match *ty.kind() {
            Kind::Option(inner) => Some(closed(("None", Vec::new()), ("Some", holding(inner)))),
            Kind::Result([ok, err]) => Some(closed(("Ok", holding(ok)), ("Err", holding(err)))),
            Kind::Enum(Enum { is_open, keeps_unknown, ref variants }) => Some(Self {
                open: is_open,
                keeps_unknown,
                variants: variants
                    .iter()
                    .map(|it| (it.tag, (it.name.as_str(), Member::list(ty, &it.record.fields))))
                    .collect(),
            }),
            _ => None,
        }
    }

    fn names(&self) -> BTreeSet<&'a str> {
        self.variants.values().map(|variant| variant.0).collect()
    }
}

impl<'a> Comparison<'a> {
    /// False unless both are enums.
    pub(super) fn enums(&mut self, old: Type<'a>, new: Type<'a>, place: &Place) -> bool {
        let (Some(old), Some(mut new)) = (Choice::of(old), Choice::of(new)) else {
            return false;
        };
        let variants = old.variants.values().chain(new.variants.values());
        self.spend(variants.map(|(_, fields)| MEMBER_WORK + fields.len()).sum());
        if old.open != new.open {
            let change =
                if new.open { "the enum becomes open" } else { "the enum is no longer open" };
            self.note(place, Readers::BOTH, change, "`open` adds a length to every variant; keep the enum, and append a variant that holds an open one");
            return true;
        }
        if old.keeps_unknown && !new.keeps_unknown {
            self.note(
                place,
                Readers::NONE,
                "unknown variants are no longer kept",
                "this type now refuses what newer writers add",
            );
        }
        let (old_names, new_names) = (old.names(), new.names());
        for (tag, (name, fields)) in old.variants {
            let (at, has_moved) = (place.field(name), new_names.contains(name));
            match new.variants.remove(&tag) {
                Some((now, _)) if now != name && (has_moved || old_names.contains(now)) => {
                    self.note(
                        &at,
                        Readers::BOTH,
                        format!("the variants are reordered: tag {tag} is now that of `{now}`"),
                        ORDER,
                    );
                }
                Some((now, new_fields)) => {
                    if now != name {
                        let advice = super::members::RENAME;
                        self.note(
                            &at,
                            Readers::NONE,
                            format!("the variant is renamed to `{now}`"),
                            advice,
                        );
                    }
                    self.members(fields, new_fields, &place.field(now));
                }
                None if has_moved => self.note(
                    &at,
                    Readers::BOTH,
                    format!("the variant no longer has tag {tag}"),
                    ORDER,
                ),
                None if new.keeps_unknown => {
                    self.note(
                        &at,
                        Readers::NONE,
                        "the variant is deleted",
                        "old data gives the `other` variant; never use its tag again",
                    );
                }
                None => self.note_failure(
                    &at,
                    Readers::NEW,
                    "the variant is deleted",
                    "keep it while any stored data or old writer has it",
                ),
            }
        }
        for (name, _) in new.variants.into_values().filter(|(name, _)| !old_names.contains(name)) {
            let (hurt, change, advice) = match (old.open, old.keeps_unknown) {
                (_, true) => {
                    (Readers::NONE, "the variant is added", "old readers see their `other` variant")
                }
                (true, _) => (
                    Readers::OLD,
                    "the variant is added to an enum without `other`",
                    "first give every reader an `#[packline(other)]` variant",
                ),
                _ => (
                    Readers::OLD,
                    "the variant is added to an enum that is not open",
                    "upgrade every reader before any writer uses it",
                ),
            };
            self.note_failure(&place.field(name), hurt, change, advice);
        }
        true
    }
}
