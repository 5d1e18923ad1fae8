//! Comparing two types.

use super::members::{Member, members_of};
use super::{Comparison, Hurt, Place};
use packline_codec::__backend::{Definition, Integer, Keys, Scalar, Shape};

const NEW_FIELD: &str = "keep this field, append one of the new type with `since`, fill that in `upgrade`, and write both";
const WIDENING: &str =
    "upgrade every reader before any writer uses the new range; or append a new field with `since`";
const CANONICAL: &str = "every entry is still read, but a sorted collection forgets the order, and canonical readers and hashes see the change";

static BYTE: Shape = Shape::Integer(Integer::BYTE);

impl<'a> Comparison<'a> {
    pub(super) fn shapes(&mut self, old: &'a Shape, new: &'a Shape, place: &Place) {
        use Definition::Struct;
        match (old, new, self.old.definition(old), self.new.definition(new)) {
            (
                _,
                _,
                Some(old @ Struct { version: Some(_), .. }),
                Some(new @ Struct { version: Some(_), .. }),
            ) => {
                return self.versioned(old, new, place);
            }
            (Shape::Array(old, len), Shape::Array(new, new_len), ..) if len == new_len => {
                return self.later(
                    old,
                    new,
                    place.join("[]").only(if *len > 0 { Hurt::BOTH } else { Hurt::NOBODY }),
                );
            }
            (Shape::Array(..), Shape::Array(..), ..) => return self.changed(old, new, place),
            (Shape::Option(old), Shape::Option(new), ..) => {
                return self.later(old, new, place.clone());
            }
            (_, _, Some(Struct { version: was, .. }), Some(Struct { version: is, .. }))
                if was.is_some() != is.is_some() =>
            {
                let change = if is.is_some() {
                    "the struct gains a version"
                } else {
                    "the struct loses its version"
                };
                let advice = "a version is a header that cannot come or go; keep the type, and put a versioned one in a new variant or file";
                return self.note(place, Hurt::BOTH, change, advice);
            }
            _ => {}
        }
        let (was, is) = (members_of(self.old, old), members_of(self.new, new));
        self.spend(was.iter().chain(&is).map(Vec::len).sum());
        match (was, is) {
            (None, None) => {}
            (Some(was), Some(is)) => return self.members(was, is, place),
            (was, is) => {
                let alone = |shape| vec![Member::unnamed(shape)];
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
                Some(Hurt::NOBODY) => {}
                Some(hurt) => self.narrowed_or_widened(old, new, hurt, place),
                None => self.changed(old, new, place),
            }
        }
    }

    fn changed(&mut self, old: &Shape, new: &Shape, place: &Place) {
        let change = match (old, new) {
            (Shape::Integer(was), Shape::Integer(is))
                if *was == (Integer { fixed: was.fixed, ..*is }) =>
            {
                format!(
                    "`fixed` is {}: {old} becomes {new}",
                    if is.fixed { "added" } else { "taken away" }
                )
            }
            (Shape::Opaque(_), _) | (_, Shape::Opaque(_)) => {
                format!("{old} becomes {new}, and their bytes cannot be compared")
            }
            _ => format!("the type changes from {old} to {new}"),
        };
        self.note(place, Hurt::BOTH, change, NEW_FIELD);
    }

    /// The two types share an encoding, but `hurt` cannot read all values of the other.
    fn narrowed_or_widened(&mut self, old: &Shape, new: &Shape, hurt: Hurt, place: &Place) {
        let advice = if hurt == Hurt::OLD { WIDENING } else { NEW_FIELD };
        self.note(place, hurt, format!("the type changes from {old} to {new}"), advice);
    }

    /// False unless both are a count and elements.
    fn collections(&mut self, old: &'a Shape, new: &'a Shape, place: &Place) -> bool {
        let (Some(was), Some(is)) = (Collection::of(old), Collection::of(new)) else {
            return false;
        };
        let hurt =
            Hurt { new_readers: !is.takes_all_of(&was), old_readers: !was.takes_all_of(&is) };
        if hurt != Hurt::NOBODY {
            self.narrowed_or_widened(old, new, hurt, place);
        } else if was.sorted != is.sorted {
            self.note(
                place,
                Hurt::NOBODY,
                format!("the order of entries changes: {old} becomes {new}"),
                CANONICAL,
            );
        }
        let place = place.join("[]");
        match (&was.entry[..], &is.entry[..]) {
            ([old], [new]) => self.later(old.shape, new.shape, place),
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
    fn of(shape: &'a Shape) -> Option<Self> {
        let list = |element| Self {
            entry: vec![Member::unnamed(element)],
            lens: (0, u64::MAX),
            rule: None,
            distinct: Distinct::Nothing,
            sorted: false,
        };
        Some(match shape {
            Shape::Seq(element) => list(element),
            Shape::Scalar(rule @ (Scalar::String | Scalar::CString)) => {
                Self { rule: Some(*rule), ..list(&BYTE) }
            }
            Shape::Scalar(Scalar::Uuid) => Self { lens: (16, 16), ..list(&BYTE) },
            Shape::Bounded(inner, max) => Self { lens: (0, *max), ..Self::of(inner)? },
            Shape::Keyed(keys, key, value) => {
                let mut keyed = Self {
                    distinct: match (keys, value) {
                        (Keys::Repeated, _) => Distinct::Nothing,
                        (_, None) => Distinct::Entries,
                        (_, Some(_)) => Distinct::Keys,
                    },
                    sorted: *keys != Keys::Ordered,
                    ..list(key)
                };
                if let Some(value) = value {
                    keyed.entry = vec![Member::named("key", key), Member::named("value", value)];
                }
                keyed
            }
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
fn scalars(old: &Shape, new: &Shape) -> Option<Hurt> {
    if old == new && !matches!(old, Shape::Named(_)) {
        return Some(Hurt::NOBODY);
    }
    // The encoding, and the largest value as a number of bits.
    let as_number = |shape: &Shape| match *shape {
        Shape::Integer(integer) => Some((integer, integer.bits)),
        Shape::Scalar(Scalar::Bool) => Some((Integer::BYTE, 1)),
        Shape::Scalar(Scalar::Char) => Some((Integer { bits: 32, ..Integer::BYTE }, 21)),
        _ => None,
    };
    let ((was, old_range), (is, new_range)) = (as_number(old)?, as_number(new)?);
    let full_width =
        |integer: Integer| (integer.fixed || integer.bits == 8).then_some(integer.bits);
    // Some 16-bit values are no `char`.
    let gaps = |shape: &Shape| *shape == Shape::Scalar(Scalar::Char);
    (was.signed == is.signed && full_width(was) == full_width(is)).then_some(Hurt {
        new_readers: new_range < old_range || is.nonzero && !was.nonzero || gaps(new),
        old_readers: old_range < new_range || was.nonzero && !is.nonzero || gaps(old),
    })
}
