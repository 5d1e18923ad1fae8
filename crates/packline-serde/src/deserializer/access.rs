//! What a visitor is handed to read the parts of a value.

use super::state::Deserializer;
use crate::dialect::Dialect;
use crate::failure::{Failure, Outcome, UnknownTag, in_member};
use crate::nesting::Nesting;
use core::marker::PhantomData;
use packline_codec::__backend::unknown_tag;
use packline_codec::{Decoder, Error, Result, Source, fault};
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

/// A visitor reserves room for the count that it is told before its elements' size can be seen, so
/// that is a guess: one small enough that a true count in a slice is always within the budget.
const GUESSED_ELEMENT_SIZE: usize = 16;

impl<'de, D: Dialect, S: Source<'de>> Deserializer<'_, D, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn members<V: Visitor<'de>>(
        self,
        len: usize,
        names: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        self.check_stack::<V::Value>()?;
        visitor.visit_seq(Members { deserializer: self, names, len, index: 0 })
    }

    #[inline(always)]
    pub(super) fn collection<R>(
        self,
        (len, start): (usize, usize),
        visit: impl FnOnce(Collection<'_, D, S>) -> Outcome<R>,
    ) -> Outcome<R> {
        let (nesting, dialect) = (self.nesting, self.dialect);
        self.check_stack::<R>()?;
        let is_trusted = (!S::HOLDS_ALL_INPUT || len <= self.decoder.source.window().rest().len())
            && self.decoder.portion_len(len, GUESSED_ELEMENT_SIZE, 0) == len;
        let outcome = self.decoder.nested(
            start,
            #[inline(always)]
            |decoder| {
                decoder.reserving(
                    if is_trusted { len * GUESSED_ELEMENT_SIZE } else { 0 },
                    #[inline(always)]
                    |decoder| {
                        let progress = &mut Progress {
                            nesting,
                            dialect,
                            len,
                            is_trusted,
                            index: 0,
                            entry_start: 0,
                        };
                        let value =
                            visit(Collection { decoder, progress }).map_err(|failure| failure.0)?;
                        if D::IS_LAX || progress.index == len {
                            Ok(value)
                        } else {
                            Err(unread(len.saturating_sub(progress.index), start))
                        }
                    },
                )
            },
        );
        Ok(outcome?)
    }
}

/// The members of a tuple, a struct or a variant.
struct Members<'a, D, S> {
    deserializer: Deserializer<'a, D, S>,
    names: &'static [&'static str],
    len: usize,
    index: usize,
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
        let start = self.deserializer.decoder.position();
        self.deserializer.dialect.reads_member(start, names, index);
        present(seed.deserialize(self.deserializer.reborrow()), start, |error| {
            in_member(error, "", names.get(index).copied(), index)
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: de::Deserialize<'de>>(&mut self) -> Outcome<Option<T>> {
        self.next_element_seed(PhantomData)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.len - self.index)
    }
}

/// The part that began at `start`, or its error with the step that `locate` adds to the path.
#[inline]
fn present<T>(
    part: Outcome<T>,
    start: usize,
    locate: impl FnOnce(Error) -> Error,
) -> Outcome<Option<T>> {
    part.map_err(|failure| failure.0.at(start)).map(Some).map_err(|error| Failure(locate(error)))
}

/// The elements of a sequence, or the entries of a map. As two references passed by value, the
/// compiler knows that nothing else reaches them, and keeps the cursor in a register.
pub(super) struct Collection<'a, D, S> {
    decoder: &'a mut Decoder<S>,
    progress: &'a mut Progress<D>,
}

struct Progress<D> {
    nesting: Nesting,
    dialect: D,
    len: usize,
    /// Whether room for `len` items may be reserved. Else the visitor gets no hint: some take one for the count.
    is_trusted: bool,
    index: usize,
    entry_start: usize,
}

impl<'de, D: Dialect, S: Source<'de>> Collection<'_, D, S> {
    /// Reads a part of an item, and charges for it as if the collection held it inline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<T::Value> {
        let (decoder, Progress { nesting, dialect, index, .. }) =
            (&mut *self.decoder, &*self.progress);
        dialect.reads_member(decoder.position(), &[], *index);
        decoder.charge(1, size_of::<T::Value>(), decoder.position())?;
        seed.deserialize(Deserializer::<D, S> { decoder, nesting: *nesting, dialect: *dialect })
    }

    /// Moves on from the element that began at `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish_element<T>(read: Outcome<T>, this: &mut Self, start: usize) -> Outcome<Option<T>> {
        let index = this.progress.index;
        let value = read.map_err(|failure| failure.0.at(start).in_element(index))?;
        this.finish_item(start)?;
        Ok(Some(value))
    }

    /// Moves on from the entry whose value began at `start`.
    #[inline]
    fn finish_entry<T>(read: Outcome<T>, this: &mut Self, start: usize) -> Outcome<T> {
        let index = this.progress.index;
        let value = read.map_err(|it| it.0.at(start).in_field("value").in_element(index))?;
        this.finish_item(this.progress.entry_start)?;
        Ok(value)
    }

    #[inline]
    fn finish_item(&mut self, start: usize) -> Result<()> {
        self.progress.index += 1;
        self.decoder.count_if_empty(start)
    }

    #[inline]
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
        Self::finish_element(self.read(seed), self, start)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: de::Deserialize<'de>>(&mut self) -> Outcome<Option<T>> {
        self.next_element_seed(PhantomData)
    }

    #[inline]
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
        let start = self.decoder.position();
        self.progress.entry_start = start;
        present(self.read(seed), start, |error| error.in_field("key").in_element(index))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<T::Value> {
        let start = self.decoder.position();
        Self::finish_entry(self.read(seed), self, start)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        self.hint()
    }
}

/// An empty sequence.
pub(super) struct NoElements;

impl<'de> de::SeqAccess<'de> for NoElements {
    type Error = Failure;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, _: T) -> Outcome<Option<T::Value>> {
        Ok(None)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(0)
    }
}

/// An enum whose tag is read. Visitors get a reference, since a debug build keeps a copy of that for
/// each variant.
pub(super) struct Variant<'a, D, S> {
    pub(super) deserializer: Deserializer<'a, D, S>,
    pub(super) tag: u32,
    pub(super) start: usize,
    pub(super) name: &'static str,
    pub(super) names: &'static [&'static str],
}

impl<'de, D: Dialect, S: Source<'de>> Variant<'_, D, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fields<R>(&mut self, read: impl FnOnce(Deserializer<'_, D, S>) -> Outcome<R>) -> Outcome<R> {
        let (names, tag) = (self.names, self.tag as usize);
        let mut fields = self.deserializer.reborrow();
        fields.nesting = fields.nesting.in_enum()?;
        fields.check_stack::<R>()?;
        read(fields).map_err(|it| Failure(in_member(it.0, "", names.get(tag).copied(), tag)))
    }
}

impl<'de, D: Dialect, S: Source<'de>> de::EnumAccess<'de> for &mut Variant<'_, D, S> {
    type Error = Failure;
    type Variant = Self;

    #[inline(always)]
    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Outcome<(T::Value, Self)> {
        let variant = match self.deserializer.dialect.variant_name(self.start) {
            None => seed.deserialize(IntoDeserializer::<UnknownTag>::into_deserializer(self.tag)),
            Some(name) => seed.deserialize(name.into_deserializer()),
        };
        match variant {
            Ok(variant) => Ok((variant, self)),
            Err(UnknownTag) => Err(Failure(unknown_tag(self.tag, self.name, self.start))),
        }
    }
}

impl<'de, D: Dialect, S: Source<'de>> de::VariantAccess<'de> for &mut Variant<'_, D, S> {
    type Error = Failure;

    #[inline]
    fn unit_variant(self) -> Outcome<()> {
        Ok(())
    }

    #[inline]
    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Outcome<T::Value> {
        let start = self.deserializer.decoder.position();
        self.fields(|fields| seed.deserialize(fields).map_err(|it| Failure(it.0.at(start))))
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Outcome<V::Value> {
        self.fields(|fields| fields.members(len, &[], visitor))
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        self.fields(|fields| fields.members(names.len(), names, visitor))
    }
}

#[cold]
#[inline(never)]
fn unread(left: usize, start: usize) -> Error {
    fault!(Invalid, "the type leaves {left} of the collection's element(s) unread", left = left)
        .at(start)
}
