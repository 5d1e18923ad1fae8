//! What a visitor is handed to read the parts of a value.
//!
//! A debug build inlines nothing that returns a part: each inlined call would keep its own copies of the
//! part in the visitor's frame.

use super::Deserializer;
use crate::dialect::Dialect;
use crate::failure::{Failure, Outcome, UnknownTag, in_member};
use crate::nesting::Nesting;
use core::marker::PhantomData;
use packline_codec::__backend::unknown_tag;
use packline_codec::{Decoder, Result, Source};
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

/// The members of a tuple, a struct or a variant.
pub(super) struct Members<'a, D, S> {
    pub(super) deserializer: Deserializer<'a, D, S>,
    pub(super) names: &'static [&'static str],
    pub(super) len: usize,
    pub(super) index: usize,
}

impl<'de, D: Dialect, S: Source<'de>> de::SeqAccess<'de> for Members<'_, D, S> {
    type Error = Failure;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<Option<T::Value>> {
        let (names, index) = (self.names, self.index);
        if index == self.len {
            return Ok(None);
        }
        self.index += 1;
        let value = self.deserializer.read(seed);
        value
            .map(Some)
            .map_err(|error| Failure(in_member(error, "", names.get(index).copied(), index)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: de::Deserialize<'de>>(&mut self) -> Outcome<Option<T>> {
        self.next_element_seed(PhantomData)
    }

    #[inline(always)]
    fn size_hint(&self) -> Option<usize> {
        Some(self.len - self.index)
    }
}

/// The elements of a sequence, or the entries of a map. As two references passed by value, the
/// compiler knows that nothing else reaches them, and keeps the cursor in a register.
pub(super) struct Collection<'a, D, S> {
    pub(super) decoder: &'a mut Decoder<S>,
    pub(super) progress: &'a mut Progress<D>,
}

pub(super) struct Progress<D> {
    pub(super) nesting: Nesting,
    pub(super) dialect: PhantomData<D>,
    pub(super) len: usize,
    /// Whether room for `len` items may be reserved. Else the visitor gets no hint: some take one for the count.
    pub(super) is_trusted: bool,
    pub(super) index: usize,
    pub(super) entry_start: usize,
}

impl<'de, D: Dialect, S: Source<'de>> Collection<'_, D, S> {
    /// Reads a part of an item, and charges for it as if the collection held it inline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        let (decoder, Progress { nesting, dialect, .. }) = (&mut *self.decoder, &*self.progress);
        decoder.charge(1, size_of::<T::Value>(), decoder.position())?;
        Deserializer::<D, S> { decoder, nesting: *nesting, dialect: *dialect }.read(seed)
    }

    #[inline(always)]
    fn finish_item(&mut self, start: usize) -> Result<()> {
        self.progress.index += 1;
        self.decoder.count_if_empty(start)
    }

    #[inline(always)]
    fn hint(&self) -> Option<usize> {
        let Progress { len, is_trusted, index, .. } = *self.progress;
        is_trusted.then(|| len.saturating_sub(index))
    }
}

impl<'de, D: Dialect, S: Source<'de>> de::SeqAccess<'de> for Collection<'_, D, S> {
    type Error = Failure;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<Option<T::Value>> {
        let (index, start) = (self.progress.index, self.decoder.position());
        if index == self.progress.len {
            return Ok(None);
        }
        let value = self.read(seed).map_err(|error| error.in_element(index))?;
        self.finish_item(start)?;
        Ok(Some(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: de::Deserialize<'de>>(&mut self) -> Outcome<Option<T>> {
        self.next_element_seed(PhantomData)
    }

    #[inline(always)]
    fn size_hint(&self) -> Option<usize> {
        self.hint()
    }
}

impl<'de, D: Dialect, S: Source<'de>> de::MapAccess<'de> for Collection<'_, D, S> {
    type Error = Failure;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<Option<T::Value>> {
        let index = self.progress.index;
        if index >= self.progress.len {
            return Ok(None);
        }
        self.progress.entry_start = self.decoder.position();
        Ok(Some(self.read(seed).map_err(|error| error.in_field("key").in_element(index))?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<T::Value> {
        let index = self.progress.index;
        let value = self.read(seed).map_err(|error| error.in_field("value").in_element(index))?;
        self.finish_item(self.progress.entry_start)?;
        Ok(value)
    }

    #[inline(always)]
    fn size_hint(&self) -> Option<usize> {
        self.hint()
    }
}

/// An empty sequence.
pub(super) struct NoElements;

impl<'de> de::SeqAccess<'de> for NoElements {
    type Error = Failure;

    #[inline(always)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, _: T) -> Outcome<Option<T::Value>> {
        Ok(None)
    }

    #[inline(always)]
    fn size_hint(&self) -> Option<usize> {
        Some(0)
    }
}

/// An enum whose tag is read.
pub(super) struct Variant<'a, D, S> {
    pub(super) deserializer: Deserializer<'a, D, S>,
    pub(super) tag: u32,
    pub(super) start: usize,
    pub(super) name: &'static str,
    pub(super) names: &'static [&'static str],
}

impl<'a, 'de, D: Dialect, S: Source<'de>> Variant<'a, D, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields<R>(mut self, read: impl FnOnce(Deserializer<'a, D, S>) -> Outcome<R>) -> Outcome<R> {
        self.deserializer.nesting = self.deserializer.nesting.in_enum()?;
        self.deserializer.decoder.check_stack(0)?;
        read(self.deserializer).map_err(|failure| {
            Failure(in_member(
                failure.0,
                "",
                self.names.get(self.tag as usize).copied(),
                self.tag as usize,
            ))
        })
    }
}

impl<'de, D: Dialect, S: Source<'de>> de::EnumAccess<'de> for Variant<'_, D, S> {
    type Error = Failure;
    type Variant = Self;

    #[inline(always)]
    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Outcome<(T::Value, Self)> {
        match seed.deserialize(IntoDeserializer::<UnknownTag>::into_deserializer(self.tag)) {
            Ok(variant) => Ok((variant, self)),
            Err(UnknownTag) => Err(Failure(unknown_tag(self.tag, self.name, self.start))),
        }
    }
}

impl<'de, D: Dialect, S: Source<'de>> de::VariantAccess<'de> for Variant<'_, D, S> {
    type Error = Failure;

    #[inline(always)]
    fn unit_variant(self) -> Outcome<()> {
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Outcome<T::Value> {
        self.fields(|mut fields| Ok(fields.read(seed)?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Outcome<V::Value> {
        self.fields(|fields| fields.members(len, &[], visitor))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        self.fields(|fields| fields.members(names.len(), names, visitor))
    }
}
