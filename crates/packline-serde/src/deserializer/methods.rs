//! The methods that a `Deserialize` impl calls.

use super::access::{NoElements, Variant};
use super::state::Deserializer;
use crate::dialect::Dialect;
use crate::failure::{Failure, Outcome, OwnedFailure, not_self_describing};
use alloc::vec::Vec;
use packline_codec::Source;
use serde::de::{self, Visitor};

macro_rules! scalars {
    ($($method:ident: $visit:ident),*; |$decoder:ident| $read:expr) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
            self.dialect.reads_scalar(self.decoder, stringify!($visit));
            let $decoder = self.decoder;
            visitor.$visit($read?)
        }
    )*};
}

macro_rules! need_a_description {
    ($($method:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Outcome<V::Value> {
            self.dialect.asks_for_description();
            Err(Failure(not_self_describing()))
        }
    )*};
}

impl<'de, D: Dialect, S: Source<'de>> de::Deserializer<'de> for Deserializer<'_, D, S> {
    type Error = Failure;

    need_a_description!(deserialize_any, deserialize_identifier, deserialize_ignored_any);
    scalars!(
        deserialize_bool: visit_bool, deserialize_u8: visit_u8, deserialize_i8: visit_i8;
        |decoder| decoder.read_as::<_, false>()
    );
    scalars!(deserialize_f32: visit_f32, deserialize_f64: visit_f64; |decoder| D::read_fixed(decoder));
    scalars!(
        deserialize_u16: visit_u16, deserialize_u32: visit_u32, deserialize_u64: visit_u64,
        deserialize_u128: visit_u128, deserialize_i16: visit_i16, deserialize_i32: visit_i32,
        deserialize_i64: visit_i64, deserialize_i128: visit_i128;
        |decoder| D::read_integer(decoder)
    );
    scalars!(deserialize_char: visit_char; |decoder| D::read_char(decoder));

    #[inline(always)]
    fn deserialize_str<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        let (len, start) = self.read_len()?;
        if !self.decoder.can_borrow(len) {
            let text = self.decoder.read_text(len, start)?;
            if let Some(text) = self.dialect.lend(text.as_bytes()) {
                return visitor.visit_borrowed_str(text);
            }
            return visitor.visit_string(text).map_err(|OwnedFailure(failure)| failure);
        }
        visitor.visit_borrowed_str(self.decoder.borrow_text(len, start)?)
    }

    #[inline(always)]
    fn deserialize_string<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        let (len, start) = self.read_len()?;
        visitor.visit_string(self.decoder.read_text(len, start)?)
    }

    #[inline(always)]
    fn deserialize_bytes<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        let (len, start) = self.read_len()?;
        if !self.decoder.can_borrow(len) {
            let mut bytes = Vec::new();
            self.decoder.read_bytes_into(&mut bytes, len, start)?;
            if let Some(text) = self.dialect.lend(&bytes) {
                return visitor.visit_borrowed_bytes(text.as_bytes());
            }
            return visitor.visit_byte_buf(bytes).map_err(|OwnedFailure(failure)| failure);
        }
        visitor.visit_borrowed_bytes(self.decoder.borrow_bytes(len, start)?)
    }

    #[inline]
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
        self.check_stack::<V::Value>()?;
        visitor.visit_some(self)
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_unit()
    }

    #[inline]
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
        self.check_stack::<V::Value>()?;
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Outcome<V::Value> {
        let (len, start) = self.read_len()?;
        if len == 0 {
            // The visitor's loop folds away here, with all the accounts that elements need.
            self.decoder.nested(start, |_| Ok(()))?;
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
        // A variant with fields is checked in any case, but only once the visitor's frame exists.
        if const { size_of::<V::Value>() > 4096 } {
            self.check_stack::<V::Value>()?;
        }
        let (start, tag) = (self.decoder.position(), D::read_tag(self.decoder)?);
        self.dialect.reads_variant(start, names.get(tag as usize).copied());
        visitor.visit_enum(&mut Variant { deserializer: self, tag, start, name, names })
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }
}
