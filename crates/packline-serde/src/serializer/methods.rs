//! The methods that a `Serialize` impl calls.

use super::compound::{Collection, Members};
use super::stack::{Frame, StackUse};
use super::state::Serializer;
use crate::dialect::{Dialect, Native};
use crate::failure::{Failure, Outcome};
use crate::verify::Form;
use packline_codec::Sink;
use packline_wire::stack::with_local;
use serde::{Serialize, ser};

macro_rules! scalars {
    ($($method:ident: $type:ty),*; |$value:ident, $encoder:ident| $write:expr) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, $value: $type) -> Outcome<StackUse> {
            let $encoder = self.encoder;
            $write?;
            Ok(StackUse::NONE)
        }
    )*};
}

impl<D: Dialect, S: Sink> Serializer<'_, D, S> {
    /// As serde's `collect_seq`, on a copy of the encoder that can stay in registers.
    #[inline]
    fn write_items<I: IntoIterator<Item: Serialize>>(self, items: I) -> Outcome<StackUse> {
        let (Self { encoder, nesting, dialect }, items) = (self, items.into_iter());
        let (least, most) = items.size_hint();
        with_local(
            encoder,
            #[inline(always)]
            |encoder| {
                let mut sequence = Serializer { encoder, nesting, dialect }
                    .open_collection(most.filter(|&most| most == least))?;
                for item in items {
                    ser::SerializeSeq::serialize_element(&mut sequence, &item)?;
                }
                sequence.close()
            },
        )
    }
}

impl<'a, D: Dialect, S: Sink> ser::Serializer for Serializer<'a, D, S> {
    type Ok = StackUse;
    type Error = Failure;
    type SerializeSeq = Collection<'a, D, S>;
    type SerializeMap = Collection<'a, D, S>;
    type SerializeTuple = Members<'a, D, S>;
    type SerializeTupleStruct = Members<'a, D, S>;
    type SerializeTupleVariant = Members<'a, D, S>;
    type SerializeStruct = Members<'a, D, S>;
    type SerializeStructVariant = Members<'a, D, S>;

    scalars!(
        serialize_bool: bool, serialize_u8: u8, serialize_i8: i8;
        |value, encoder| encoder.write_as::<_, false>(&value)
    );
    scalars!(serialize_f32: f32, serialize_f64: f64; |value, encoder| D::write_fixed(value, encoder));
    scalars!(
        serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128,
        serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128;
        |value, encoder| D::write_integer(value, encoder)
    );
    scalars!(serialize_char: char; |value, encoder| D::write_char(value, encoder));
    scalars!(serialize_str: &str; |value, encoder| D::write_bytes(value.as_bytes(), encoder));
    scalars!(serialize_bytes: &[u8]; |value, encoder| D::write_bytes(value, encoder));

    #[inline]
    fn serialize_none(self) -> Outcome<StackUse> {
        self.serialize_bool(false)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Outcome<StackUse> {
        self.encoder.write_as::<_, false>(&true)?;
        self.nesting = self.nesting.in_option()?;
        self.check_level()?;
        self.dialect.wrote(Form::SOME);
        self.dialect = self.dialect.in_item::<T>();
        Ok(value.serialize(self)?.in_container(Frame::OPTION))
    }

    #[inline]
    fn serialize_unit(self) -> Outcome<StackUse> {
        Ok(StackUse::NONE)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Outcome<StackUse> {
        Ok(StackUse::NONE)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_unit_variant(
        self,
        _: &'static str,
        tag: u32,
        _: &'static str,
    ) -> Outcome<StackUse> {
        self.dialect.wrote(Form::fields(tag, 0));
        self.serialize_u32(tag)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        mut self,
        owner: &'static str,
        value: &T,
    ) -> Outcome<StackUse> {
        self.encoder.check_stack()?;
        self.dialect = self.dialect.in_owner(owner, Form::NO_TAG).in_field::<T>(0);
        // As a tail call, a newtype that points to itself would loop without using up the stack.
        let inner = value.serialize(self).map_err(core::hint::black_box)?;
        Ok(inner.in_struct(Frame::NEWTYPE, StackUse::size_of_field(value)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        owner: &'static str,
        tag: u32,
        name: &'static str,
        value: &T,
    ) -> Outcome<StackUse> {
        let mut members = self.open_variant(owner, tag, name, 1)?;
        members.write(None, value)?;
        members.close(Frame::VARIANT)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_seq(self, len: Option<usize>) -> Outcome<Self::SerializeSeq> {
        self.open_collection(len)
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Outcome<StackUse> {
        if const { D::IS_TRACKED } && self.dialect.has_uniform_items() {
            let Self { encoder, nesting, .. } = self;
            return Serializer { encoder, nesting, dialect: Native }.write_items(items);
        }
        self.write_items(items)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_map(self, len: Option<usize>) -> Outcome<Self::SerializeMap> {
        self.open_collection(len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple(self, _: usize) -> Outcome<Self::SerializeTuple> {
        self.open_tuple()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_struct(
        self,
        owner: &'static str,
        len: usize,
    ) -> Outcome<Self::SerializeTupleStruct> {
        self.dialect.wrote(Form::fields(Form::NO_TAG, len));
        self.open_struct(owner, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct(self, owner: &'static str, len: usize) -> Outcome<Self::SerializeStruct> {
        // A derived struct has one form, and looking that up would cost up to 7% on records.
        self.open_struct(owner, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_variant(
        self,
        owner: &'static str,
        tag: u32,
        name: &'static str,
        len: usize,
    ) -> Outcome<Self::SerializeTupleVariant> {
        self.open_variant(owner, tag, name, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct_variant(
        self,
        owner: &'static str,
        tag: u32,
        name: &'static str,
        len: usize,
    ) -> Outcome<Self::SerializeStructVariant> {
        self.open_variant(owner, tag, name, len)
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }
}
