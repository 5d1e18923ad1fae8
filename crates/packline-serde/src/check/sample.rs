//! A deserializer with no input. It leads a `Deserialize` impl to one part of its type, notes what
//! is asked for there, and gives the smallest value everywhere else.

use core::{any::type_name, cell::Cell};
use serde::de::value::{BorrowedStrDeserializer, Error};
use serde::de::{self, DeserializeSeed, Error as _, IntoDeserializer, Visitor};

type Result<T> = core::result::Result<T, Error>;

/// Ends a sample that has no smallest value, as of an enum whose first variant holds itself.
const DEEPEST_FILLER: usize = 16;
/// A longer tuple is an array, whose elements are alike.
const LONGEST_TUPLE: usize = 32;

/// The way from a value to one of its parts.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) index: usize,
    pub(super) name: Option<&'static str>,
    /// False for the inside of an `Option` or a newtype, which an error's path leaves out.
    pub(super) is_in_path: bool,
    /// Whether a field is given by its name, without the fields before it.
    pub(super) is_alone: bool,
}

/// The fields, variants or elements of a type.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    /// Tells types apart. The visitors of an enum's variants share a name, and so have none here.
    pub(super) visitor: Option<&'static str>,
    pub(super) count: usize,
    names: &'static [&'static str],
    is_in_path: bool,
}

impl Parts {
    fn of<V>(count: usize, names: &'static [&'static str]) -> Self {
        Self { visitor: Some(type_name::<V>()), count, names, is_in_path: true }
    }

    fn inside<V>() -> Self {
        Self { is_in_path: false, ..Self::of::<V>(1, &[]) }
    }

    pub(super) fn step(self, index: usize) -> Step {
        let name = self.names.get(index).copied();
        Step { index, name, is_in_path: self.is_in_path, is_alone: false }
    }
}

/// What the type asked for at the end of the route.
#[derive(Clone, Copy)]
pub(super) enum Found {
    Parts(Parts),
    NeedsDescription,
}

#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    /// The steps that are left, or `None` off the route.
    route: Option<&'a [Step]>,
    found: &'a Cell<Option<Found>>,
    filler_depth: usize,
}

impl<'a> Sample<'a> {
    pub(super) fn new(route: &'a [Step], found: &'a Cell<Option<Found>>) -> Self {
        Self { route: Some(route), found, filler_depth: 0 }
    }

    fn note(self, found: Found) {
        if let Some([]) = self.route {
            self.found.set(Some(found));
        }
    }

    /// Notes `parts` if this is the end of the route, and otherwise gives the next step.
    fn enter(self, parts: Parts) -> Result<Option<Step>> {
        if self.filler_depth > DEEPEST_FILLER {
            return Err(Error::custom("no smallest value"));
        }
        self.note(Found::Parts(parts));
        Ok(self.route.and_then(<[_]>::first).copied())
    }

    fn part(self, index: usize) -> Self {
        match self.route {
            Some([step, rest @ ..]) if step.index == index => Self { route: Some(rest), ..self },
            _ => Self { route: None, filler_depth: self.filler_depth + 1, ..self },
        }
    }

    fn members<'de, V: Visitor<'de>>(self, parts: Parts, visitor: V) -> Result<V::Value> {
        let count =
            if parts.names.is_empty() { parts.count.min(LONGEST_TUPLE) } else { parts.count };
        match self.enter(Parts { count, ..parts })? {
            Some(Step { index, name: Some(name), is_alone: true, .. }) => {
                visitor.visit_map(Field { name: Some(name), value: self.part(index) })
            }
            _ => visitor.visit_seq(Items { sample: self, next: 0, count: parts.count }),
        }
    }

    /// A collection has one item on the route, and none elsewhere.
    fn items(self, parts: Parts) -> Result<Items<'a>> {
        let count = if self.enter(parts)?.is_some() { parts.count } else { 0 };
        Ok(Items { sample: self, next: 0, count })
    }
}

macro_rules! scalars {
    ($($method:ident: $visit:ident($($value:expr)?),)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.enter(Parts::of::<V>(0, &[]))?;
            visitor.$visit($($value)?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Sample<'_> {
    type Error = Error;

    // Integers are 1, which `NonZero` takes too.
    scalars! {
        deserialize_bool: visit_bool(false), deserialize_char: visit_char('a'),
        deserialize_u8: visit_u8(1), deserialize_u16: visit_u16(1), deserialize_u32: visit_u32(1),
        deserialize_i8: visit_i8(1), deserialize_i16: visit_i16(1), deserialize_i32: visit_i32(1),
        deserialize_u64: visit_u64(1), deserialize_u128: visit_u128(1),
        deserialize_i64: visit_i64(1), deserialize_i128: visit_i128(1),
        deserialize_f32: visit_f32(0.0), deserialize_f64: visit_f64(0.0),
        deserialize_str: visit_borrowed_str(""), deserialize_string: visit_borrowed_str(""),
        deserialize_bytes: visit_borrowed_bytes(&[]),
        deserialize_byte_buf: visit_borrowed_bytes(&[]),
        deserialize_unit: visit_unit(),
    }

    serde::forward_to_deserialize_any!(identifier ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value> {
        self.note(Found::NeedsDescription);
        Err(Error::custom("no description"))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.enter(Parts::inside::<V>())? {
            Some(_) => visitor.visit_some(self.part(0)),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        self.enter(Parts::inside::<V>())?;
        visitor.visit_newtype_struct(self.part(0))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(self.items(Parts::of::<V>(1, &[]))?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(self.items(Parts::of::<V>(2, &["key", "value"]))?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        self.members(Parts::of::<V>(len, &[]), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(len, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.members(Parts::of::<V>(names.len(), names), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let tag = self.enter(Parts::of::<V>(names.len(), names))?.map_or(0, |step| step.index);
        visitor.visit_enum(Variant { tag: tag as u32, fields: self.part(tag) })
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Parts in order. For a map they are a key and its value.
struct Items<'a> {
    sample: Sample<'a>,
    next: usize,
    count: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.next += 1;
        let part = (self.next <= self.count).then(|| self.sample.part(self.next - 1));
        part.map(|part| seed.deserialize(part)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Items<'_> {
    type Error = Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        self.next += 1;
        seed.deserialize(self.sample.part(1))
    }
}

/// A struct with one field only.
struct Field<'a> {
    name: Option<&'static str>,
    value: Sample<'a>,
}

impl<'de> de::MapAccess<'de> for Field<'_> {
    type Error = Error;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        self.name
            .take()
            .map(|name| seed.deserialize(BorrowedStrDeserializer::new(name)))
            .transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        seed.deserialize(self.value)
    }
}

struct Variant<'a> {
    tag: u32,
    fields: Sample<'a>,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self)> {
        Ok((seed.deserialize(IntoDeserializer::<Error>::into_deserializer(self.tag))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        de::Deserialize::deserialize(self.fields)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self.fields)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        self.fields.members(Parts { visitor: None, ..Parts::of::<V>(len, &[]) }, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.fields.members(Parts { visitor: None, ..Parts::of::<V>(names.len(), names) }, visitor)
    }
}
