//! Comparing two types.

use super::members::{Member, members_of};
use super::queue::{Comparison, Place};
use super::report::Readers;
use crate::plan::{Kind, Type};
use packline_codec::__backend::{Integer, Keys, Scalar};

const NEW_FIELD: &str = "keep this field, append one of the new type with `since`, fill that in `upgrade`, and write both";
const WIDENING: &str =
    "upgrade every reader before any writer uses the new range; or append a new field with `since`";
const CANONICAL: &str = "every entry is still read, but a sorted collection forgets the order, and canonical readers and hashes see the change";

impl<'a> Comparison<'a> {
    pub(super) fn types(&mut self, old: Type<'a>, new: Type<'a>, place: &Place) {
        let is_struct = |ty: Type<'_>| matches!(ty.kind(), Kind::Record(_)) && ty.name().is_some();
        let version_advice = "a version is a header that cannot come or go; keep the type, and put a versioned one in a new variant or file";
        match (old.kind(), new.kind()) {
            (Kind::Versioned(was), Kind::Versioned(is)) => {
                return self.versioned((old, was), (new, is), place);
            }
            (_, Kind::Versioned(_)) if is_struct(old) => {
                return self.note(
                    place,
                    Readers::BOTH,
                    "the struct gains a version",
                    version_advice,
                );
            }
            (Kind::Versioned(_), _) if is_struct(new) => {
                return self.note(
                    place,
                    Readers::BOTH,
                    "the struct loses its version",
                    version_advice,
                );
            }
            (&Kind::Array { element: was, len }, &Kind::Array { element: is, len: new_len }) => {
                if len != new_len {
                    self.changed(old, new, place);
                } else if len > 0 {
                    self.enqueue(old.part(was), new.part(is), place.join("[]"));
                }
                return;
            }
            (&Kind::Batch(was), &Kind::Batch(is)) => {
                return self.enqueue(old.part(was), new.part(is), place.join("[]"));
            }
            (&Kind::Option(was), &Kind::Option(is)) => {
                return self.enqueue(old.part(was), new.part(is), place.clone());
            }
            _ => {}
        }
        let (was, is) = (members_of(old), members_of(new));
        self.spend(was.iter().chain(&is).map(Vec::len).sum());
        match (was, is) {
            (None, None) => {}
            (Some(was), Some(is)) => return self.members(was, is, place),
            (was, is) => {
                let alone = |ty| vec![Member::unnamed(ty)];
                if self.regrouped(
                    &was.unwrap_or_else(|| alone(old)),
                    &is.unwrap_or_else(|| alone(new)),
                    place,
                ) {
                    return;
                }
                return self.changed(old, new, place);
            }
        }
        if !self.enums(old, new, place) && !self.collections(old, new, place) {
            match scalars(old, new) {
                Some(Readers::NONE) => {}
                Some(hurt) => self.narrowed_or_widened(old, new, hurt, place),
                None => self.changed(old, new, place),
            }
        }
    }

    fn changed(&mut self, old: Type<'_>, new: Type<'_>, place: &Place) {
        let change = match (old.kind(), new.kind()) {
            (Kind::Integer(was), Kind::Integer(is))
                if *was == (Integer { fixed: was.fixed, ..*is }) =>
            {
                format!(
                    "`fixed` is {}: {old} becomes {new}",
                    if is.fixed { "added" } else { "taken away" }
                )
            }
            (Kind::Opaque(_), _) | (_, Kind::Opaque(_)) => {
                format!("{old} becomes {new}, and their bytes cannot be compared")
            }
            _ => format!("the type changes from {old} to {new}"),
        };
        self.note(place, Readers::BOTH, change, NEW_FIELD);
    }

    /// The two types share an encoding, but `hurt` cannot read all values of the other.
    fn narrowed_or_widened(&mut self, old: Type<'_>, new: Type<'_>, hurt: Readers, place: &Place) {
        let advice = if hurt == Readers::OLD { WIDENING } else { NEW_FIELD };
        let distinct = |ty| Collection::of(ty).map(|it| it.distinct);
        // A set or a map drops what repeats, with no error.
        let note = if distinct(old) == distinct(new) { Self::note_failure } else { Self::note };
        note(self, place, hurt, format!("the type changes from {old} to {new}"), advice);
    }

    /// False unless both are a count and elements.
    fn collections(&mut self, old: Type<'a>, new: Type<'a>, place: &Place) -> bool {
        let (Some(was), Some(is)) = (Collection::of(old), Collection::of(new)) else {
            return false;
        };
        let hurt = Readers { new: !is.takes_all_of(&was), old: !was.takes_all_of(&is) };
        if hurt != Readers::NONE {
            self.narrowed_or_widened(old, new, hurt, place);
        } else if was.sorted != is.sorted {
            self.note(
                place,
                Readers::NONE,
                format!("the order of entries changes: {old} becomes {new}"),
                CANONICAL,
            );
        }
        let place = place.join("[]");
        match (&was.entry[..], &is.entry[..]) {
            ([old], [new]) => self.enqueue(old.ty, new.ty, place),
            ([_, _], [_, _]) => self.members(was.entry, is.entry, &place),
            _ if self.regrouped(&was.entry, &is.entry, &place) => {}
            _ => self.changed(old, new, &place),
        }
        true
    }
}

/// A type that is a count and elements, and what it demands of them.
struct Collection<'a> {
    entry: Vec<Member<'a>>,
    lens: (u64, u64),
    /// A string's or a C string's rule for its bytes.
    rule: Option<Scalar>,
    distinct: Distinct,
    sorted: bool,
}

/// What may not repeat, from the weakest demand to the strongest.
#[derive(PartialEq, PartialOrd)]
enum Distinct {
    Nothing,
    Entries,
    Keys,
}

impl<'a> Collection<'a> {
    fn of(ty: Type<'a>) -> Option<Self> {
        let list = |element, max: Option<u64>| Self {
            entry: vec![Member::unnamed(ty.part(element))],
            lens: (0, max.unwrap_or(u64::MAX)),
            rule: None,
            distinct: Distinct::Nothing,
            sorted: false,
        };
        let byte = ty.plan.byte;
        Some(match *ty.kind() {
            Kind::Text { max } => Self { rule: Some(Scalar::String), ..list(byte, max) },
            Kind::Scalar(Scalar::CString) => {
                Self { rule: Some(Scalar::CString), ..list(byte, None) }
            }
            Kind::Scalar(Scalar::Uuid) => Self { lens: (16, 16), ..list(byte, None) },
            Kind::List { element, max, keys: None } => list(element, max),
            Kind::List { element, max, keys: Some(keys) } => Self {
                distinct: if keys == Keys::Repeated {
                    Distinct::Nothing
                } else {
                    Distinct::Entries
                },
                sorted: keys != Keys::Ordered,
                ..list(element, max)
            },
            Kind::Map { key, value, keys, .. } => Self {
                entry: vec![
                    Member::named("key", ty.part(key)),
                    Member::named("value", ty.part(value)),
                ],
                distinct: Distinct::Keys,
                sorted: keys != Keys::Ordered,
                ..list(key, None)
            },
            _ => return None,
        })
    }

    fn takes_all_of(&self, other: &Self) -> bool {
        self.lens.0 <= other.lens.0
            && other.lens.1 <= self.lens.1
            && (self.rule.is_none() || self.rule == other.rule)
            && self.distinct <= other.distinct
    }
}

/// Who cannot read some value of the other type, if the two share an encoding.
fn scalars(old: Type<'_>, new: Type<'_>) -> Option<Readers> {
    match (old.kind(), new.kind()) {
        (Kind::Scalar(was), Kind::Scalar(is)) if was == is => return Some(Readers::NONE),
        (Kind::Opaque(was), Kind::Opaque(is)) if was == is => return Some(Readers::NONE),
        _ => {}
    }
    // The encoding, and the largest value as a number of bits.
    let as_number = |ty: Type<'_>| match *ty.kind() {
        Kind::Integer(integer) => Some((integer, integer.bits)),
        Kind::Scalar(Scalar::Bool) => Some((Integer::BYTE, 1)),
        Kind::Scalar(Scalar::Char) => Some((Integer { bits: 32, ..Integer::BYTE }, 21)),
        _ => None,
    };
    let ((was, old_range), (is, new_range)) = (as_number(old)?, as_number(new)?);
    let full_width =
        |integer: Integer| (integer.fixed || integer.bits == 8).then_some(integer.bits);
    // Some 16-bit values are no `char`.
    let gaps = |ty: Type<'_>| matches!(ty.kind(), Kind::Scalar(Scalar::Char));
    (was.signed == is.signed && full_width(was) == full_width(is)).then_some(Readers {
        new: new_range < old_range || is.nonzero && !was.nonzero || gaps(new),
        old: old_range < new_range || was.nonzero && !is.nonzero || gaps(old),
    })
}
