//! The one `serde::Deserializer`.

mod access;

use self::access::{Collection, Members, NoElements, Progress, Variant};
use crate::dialect::Dialect;
use crate::failure::{Failure, Outcome};
use crate::nesting::Nesting;
use alloc::vec::Vec;
use core::marker::PhantomData;
use packline_codec::{Decoder, Error, Result, Source, fault};
use serde::de::{self, DeserializeSeed, Visitor};

/// A visitor reserves room for the count that it is told before its elements' size can be seen, so
/// that is a guess: one small enough that a true count in a slice is always within the budget.
const GUESSED_ELEMENT_SIZE: usize = 16;

/// Two words, passed by value, so that nesting needs no undoing.
pub(crate) struct Deserializer<'a, D, S> {
    decoder: &'a mut Decoder<S>,
    nesting: Nesting,
    dialect: PhantomData<D>,
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn read<'de, D: Dialect, T: de::Deserialize<'de>, S: Source<'de>>(
    decoder: &mut Decoder<S>,
) -> Result<T> {
    if decoder.is_canonical() {
        let error = fault!(NonCanonical, "what is read through serde cannot be checked to be canonical"; "derive packline's own traits");
        return Err(error.at(decoder.position()));
    }
    let nesting = Nesting::new(decoder.levels_left());
    Deserializer::<D, S> { decoder, nesting, dialect: PhantomData }.read(PhantomData)
}

impl<'a, 'de, D: Dialect, S: Source<'de>> Deserializer<'a, D, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        let start = self.decoder.position();
        let inner = Deserializer::<D, S> {
            decoder: self.decoder,
            nesting: self.nesting,
            dialect: PhantomData,
        };
        seed.deserialize(inner).map_err(|failure| failure.0.at(start))
    }

    #[inline(always)]
    fn read_len(&mut self) -> Result<(usize, usize)> {
        let start = self.decoder.position();
        Ok((D::read_len(self.decoder)?, start))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn members<V: Visitor<'de>>(
        self,
        len: usize,
        names: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        // Nothing else stops a struct that holds itself in a box. Most copies of the value are on
        // the stack by now, so only a part of the usual room is still to come.
        self.decoder.check_stack(size_of::<V::Value>() / 4)?;
        visitor.visit_seq(Members { deserializer: self, names, len, index: 0 })
    }

    #[inline(always)]
    fn collection<R>(
        self,
        (len, start): (usize, usize),
        visit: impl FnOnce(Collection<'_, D, S>) -> Outcome<R>,
    ) -> Outcome<R> {
        let (nesting, dialect) = (self.nesting, self.dialect);
        self.decoder.check_stack(0)?;
        let is_trusted = (!S::WHOLE || len <= self.decoder.source.window().rest().len())
            && self.decoder.batch_len(len, GUESSED_ELEMENT_SIZE, 0) == len;
        let outcome = self.decoder.nested(
            0,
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

macro_rules! scalars {
    ($($method:ident: $visit:ident),*; |$decoder:ident| $read:expr) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
            let $decoder = self.decoder;
            visitor.$visit($read?)
        }
    )*};
}

macro_rules! need_a_description {
    ($($method:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Outcome<V::Value> {
            Err(Failure(not_self_describing()))
        }
    )*};
}

impl<'de, D: Dialect, S: Source<'de>> de::Deserializer<'de> for Deserializer<'_, D, S> {
    type Error = Failure;

    need_a_description!(deserialize_any, deserialize_identifier, deserialize_ignored_any);
    scalars!(
        deserialize_bool: visit_bool, deserialize_u8: visit_u8, deserialize_i8: visit_i8,
        deserialize_f32: visit_f32, deserialize_f64: visit_f64;
        |decoder| decoder.read_as::<_, false>()
    );
    scalars!(
        deserialize_u16: visit_u16, deserialize_u32: visit_u32, deserialize_u64: visit_u64, deserialize_u128: visit_u128,
        deserialize_i16: visit_i16, deserialize_i32: visit_i32, deserialize_i64: visit_i64, deserialize_i128: visit_i128;
        |decoder| D::read_integer(decoder)
    );
    scalars!(deserialize_char: visit_char; |decoder| D::read_char(decoder));

    #[inline(always)]
    fn deserialize_str<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        if !self.decoder.can_borrow(0) {
            return self.deserialize_string(visitor);
        }
        let (len, start) = self.read_len()?;
        visitor.visit_borrowed_str(self.decoder.borrow_text(len, start)?)
    }

    #[inline(always)]
    fn deserialize_string<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        let (len, start) = self.read_len()?;
        visitor.visit_string(self.decoder.read_text(len, start)?)
    }

    #[inline(always)]
    fn deserialize_bytes<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        if !self.decoder.can_borrow(0) {
            return self.deserialize_byte_buf(visitor);
        }
        let (len, start) = self.read_len()?;
        visitor.visit_borrowed_bytes(self.decoder.borrow_bytes(len, start)?)
    }

    #[inline(always)]
    fn deserialize_byte_buf<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        let ((len, start), mut bytes) = (self.read_len()?, Vec::new());
        self.decoder.read_bytes_into(&mut bytes, len, start)?;
        visitor.visit_byte_buf(bytes)
    }

    #[inline(always)]
    fn deserialize_option<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        if !self.decoder.read_flag(&"Option tag")? {
            return visitor.visit_none();
        }
        self.nesting = self.nesting.in_option()?;
        self.decoder.check_stack(0)?;
        visitor.visit_some(self)
    }

    #[inline(always)]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_unit()
    }

    #[inline(always)]
    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Outcome<V::Value> {
        visitor.visit_unit()
    }

    #[inline(always)]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Outcome<V::Value> {
        self.decoder.check_stack(0)?;
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        let (len, start) = self.read_len()?;
        if len == 0 {
            // The visitor's loop folds away here, with all the accounts that elements need.
            self.decoder.nested(0, start, |_| Ok(()))?;
            return visitor.visit_seq(NoElements);
        }
        self.collection(
            (len, start),
            #[inline(always)]
            |items| visitor.visit_seq(items),
        )
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        let header = self.read_len()?;
        self.collection(
            header,
            #[inline(always)]
            |items| visitor.visit_map(items),
        )
    }

    #[inline(always)]
    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Outcome<V::Value> {
        self.members(len, &[], visitor)
    }

    #[inline(always)]
    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        len: usize,
        visitor: V,
    ) -> Outcome<V::Value> {
        self.members(len, &[], visitor)
    }

    #[inline(always)]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        self.members(names.len(), names, visitor)
    }

    #[inline(always)]
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        let (start, tag) = (self.decoder.position(), D::read_tag(self.decoder)?);
        visitor.visit_enum(Variant { deserializer: self, tag, start, name, names })
    }

    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        false
    }
}

#[cold]
#[inline(never)]
fn unread(left: usize, start: usize) -> Error {
    fault!(Invalid, "the type leaves {left} of the collection's element(s) unread", left = left)
        .at(start)
}

#[cold]
#[inline(never)]
fn not_self_describing() -> Error {
    fault!(
        Unsupported,
        "the type asks the bytes what they hold, as `flatten`, `untagged`, internally tagged enums and \
         `serde_json::Value` do, and this format does not say";
        "use an ordinary struct or enum, or store that part as a JSON string",
    )
}
