//! The versions at which a field has a slot, and the mistakes that can be made with them.

use crate::attributes::{Attributes, Given};
use crate::mistakes::Mistakes;
use proc_macro2::TokenStream;
use std::ops::RangeInclusive;
use syn::Ident;

/// The attributes of a field that only a versioned struct may have.
pub const ATTRIBUTES: [&str; 5] = ["since", "inserted", "retired", "removed", "unknown"];

/// What `version` and `upgrade` say of a struct.
pub struct Versioning {
    pub version: u32,
    /// The function of `upgrade` or of `try_upgrade`.
    pub upgrade: Option<TokenStream>,
    pub upgrade_can_fail: bool,
    pub describes_defaults: bool,
}

impl Versioning {
    pub fn new(attributes: &Attributes, mistakes: &mut Mistakes) -> Option<Self> {
        attributes.exclude("upgrade", &["try_upgrade"], mistakes);
        let upgrade_can_fail = attributes.has("try_upgrade");
        let name = if upgrade_can_fail { "try_upgrade" } else { "upgrade" };
        if let Some(upgrade) = attributes.get(name).filter(|_| !attributes.has("version")) {
            let message =
                format!("`{name}` runs after an older version is read; add `version = N`");
            mistakes.add(upgrade, message);
        }
        let describe_defaults = attributes.get("describe_defaults");
        if let Some(name) = describe_defaults.filter(|_| !attributes.has("version")) {
            mistakes
                .add(name, "only a versioned struct has defaults in its bytes; add `version = N`");
        }
        let version = attributes.number("version", mistakes)?;
        if version.value == 0 {
            mistakes.add(&version.name, "versions start at 1; write `version = 1`");
        }
        if let Some(upgrade) = attributes.get(name).filter(|_| version.value == 1) {
            let message = format!(
                "no version is older than 1, so `{name}` would never run; raise `version`, or remove it"
            );
            mistakes.add(upgrade, message);
        }
        Some(Self {
            version: version.value.max(1),
            upgrade: attributes.path(name, mistakes),
            upgrade_can_fail,
            describes_defaults: describe_defaults.is_some(),
        })
    }
}

/// A field has a slot from `since` until `removed`, which holds its default from `retired` on.
#[derive(Clone, Default)]
pub struct History {
    pub since: u32,
    pub retired: Option<u32>,
    pub removed: Option<u32>,
    pub since_token: Option<Ident>,
    pub inserted: Option<Ident>,
}

impl History {
    /// `version` is that of the struct, if the field is in a versioned one.
    pub fn new(
        attributes: &Attributes,
        version: Option<u32>,
        in_enum: bool,
        mistakes: &mut Mistakes,
    ) -> Self {
        let Some(version) = version else {
            for name in ATTRIBUTES.iter().filter_map(|name| attributes.get(name)) {
                let advice = match in_enum {
                    true => "put a struct with `#[packline(version = N)]` in the variant",
                    false => "add `#[packline(version = N)]` to the struct",
                };
                mistakes.add(name, format!("`{name}` needs a versioned struct; {advice}"));
            }
            return Self { since: 1, ..Self::default() };
        };
        let [since, retired, removed] =
            ["since", "retired", "removed"].map(|name| attributes.number(name, mistakes));
        let inserted = attributes.get("inserted").cloned();
        // A change that shifts later fields may be announced a version ahead, so that readers go first.
        let next = version.saturating_add(1);
        let limits = [
            (&since, if inserted.is_some() { next } else { version }),
            (&retired, version),
            (&removed, next),
        ];
        let mut last = (0, "");
        for ((given, latest), step) in limits.into_iter().zip(["added", "retired", "removed"]) {
            match given {
                Some(Given { name, value: 0 }) => mistakes.add(name, "versions start at 1"),
                Some(Given { name, value }) if *value > latest => mistakes.add(
                    name,
                    format!("`{name} = {value}` is ahead of the struct; raise its `version` from {version} to {value}"),
                ),
                Some(Given { name, value }) if *value <= last.0 => mistakes.add(
                    name,
                    format!("the field is {} at version {}, so `{name}` must be later than that", last.1, last.0),
                ),
                _ => {}
            }
            last = match given {
                Some(given) => (given.value, step),
                None => last.max((1, "added")),
            };
        }
        Self {
            since: since.as_ref().map_or(1, |since| since.value),
            retired: retired.map(|retired| retired.value),
            removed: removed.map(|removed| removed.value),
            since_token: since.map(|since| since.name),
            inserted,
        }
    }

    /// Whether some payload does not give the field's value.
    pub fn may_default(&self) -> bool {
        self.since > 1 || self.retired.is_some() || self.removed.is_some()
    }

    /// The versions at which the field has a slot.
    pub fn slot_versions(&self) -> RangeInclusive<u32> {
        self.since..=self.removed.map_or(u32::MAX, |removed| removed.saturating_sub(1))
    }
}
