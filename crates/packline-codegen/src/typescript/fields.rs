//! What reading, writing and the types must agree on about fields.

use crate::code::literal;
use crate::model::{Slot, oldest_version};
use packline_reflect::__plan::{Field, Versioned};
use std::ops::RangeInclusive;

/// The step that `field` adds to a path, as a string literal. `prefix` is that of its variant.
pub fn step(prefix: &str, field: &Field) -> String {
    literal(&format!("{prefix}.{}", field.name))
}

/// Whether every object inherits a property of this name, so that it seems to be there when it is not.
pub fn is_inherited(name: &str) -> bool {
    let methods = "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString \
                   toString valueOf";
    name.starts_with("__") || methods.split(' ').any(|method| method == name)
}

pub fn versions_read(versioned: &Versioned) -> RangeInclusive<u32> {
    oldest_version(versioned)..=u32::MAX
}

pub fn versions_written(versioned: &Versioned) -> RangeInclusive<u32> {
    versioned.version..=if versioned.keeps_unknown { u32::MAX } else { versioned.version }
}

/// At which of some versions a field has some slot.
#[derive(PartialEq)]
pub enum When {
    Never,
    Always,
    /// A condition on `version`.
    If(String),
}

impl When {
    /// `slot` is not `Absent`, so its versions have no gap.
    pub fn of(field: &Field, slot: Slot, versions: RangeInclusive<u32>) -> Self {
        let changes = [Some(field.since), field.retired, field.removed].into_iter().flatten();
        let mut starts = [*versions.start()]
            .into_iter()
            .chain(changes.filter(|it| it > versions.start() && it <= versions.end()));
        let Some(first) = starts.find(|&version| Slot::of(field, version) == slot) else {
            return Self::Never;
        };
        match (first > *versions.start(), starts.find(|&version| Slot::of(field, version) != slot))
        {
            (false, None) => Self::Always,
            (true, None) => Self::If(format!("version >= {first}")),
            (false, Some(end)) => Self::If(format!("version < {end}")),
            (true, Some(end)) => Self::If(format!("version >= {first} && version < {end}")),
        }
    }

    /// `statement` under this condition.
    pub fn guard(&self, statement: impl FnOnce() -> String) -> Option<String> {
        match self {
            Self::Never => None,
            Self::Always => Some(statement()),
            Self::If(condition) => Some(format!("if ({condition}) {}", statement())),
        }
    }
}
