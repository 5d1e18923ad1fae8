//! The methods that a `Serialize` impl calls.

use super::compound::{Collection, Members};
use super::stack::{Frame, StackUse};
use super::state::{Serializer, State};
use super::written::Written;
use crate::dialect::Dialect;
use crate::failure::{Failure, Outcome};
use crate::form::Form;
use packline_codec::Sink;
use packline_wire::stack::with_local;
use serde::{Serialize, ser};

macro_rules! scalars {
    ($($method:ident: $type:ty),*; |$value:ident, $encoder:ident| $write:expr) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $method(self, $value: $type) -> Outcome<Written> {
            let $encoder = self.encoder;
            $write?;
            Ok(Written::Plain)
        }
    )*};
}

impl<'a, D: Dialect, S: Sink> ser::Serializer for Serializer<'a, D, S> {
    type Ok = Written;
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
    fn serialize_none(self) -> Outcome<Written> {
        self.serialize_bool(false)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome<Written> {
        let mut state = self.load();
        state.encoder.write_as::<_, false>(&true)?;
        state.nesting = state.nesting.in_option()?;
        state.check_level()?;
        state.dialect.wrote(Form::SOME);
        let inner = state.write(state.dialect.in_item::<T>(), value)?;
        Ok(Written::new(inner.stack().in_container(Frame::OPTION), false))
    }

    #[inline]
    fn serialize_unit(self) -> Outcome<Written> {
        Ok(Written::Empty)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Outcome<Written> {
        Ok(Written::Empty)
    }

    #[inline]
    fn serialize_unit_variant(
        self,
        _: &'static str,
        tag: u32,
        _: &'static str,
    ) -> Outcome<Written> {
        Ok(Written::UnitVariant(tag))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        owner: &'static str,
        value: &T,
    ) -> Outcome<Written> {
        let mut state = self.load();
        state.encoder.check_stack()?;
        let dialect = state.dialect.in_owner(owner, Form::NO_TAG).in_field::<T>(0);
        // As a tail call, a newtype that points to itself would loop without using up the stack.
        let inner = state.write(dialect, value).map_err(core::hint::black_box)?;
        let stack = inner.stack().in_struct(Frame::NEWTYPE, StackUse::size_of_field(value));
        Ok(Written::new(stack, inner.is_empty()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        owner: &'static str,
        tag: u32,
        name: &'static str,
        value: &T,
    ) -> Outcome<Written> {
        let mut members = self.load().open_variant(owner, tag, name, 1)?;
        members.write(None, value)?;
        members.close(Frame::NEWTYPE_VARIANT)
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Outcome<Self::SerializeSeq> {
        self.load().open_collection(len)
    }

    /// As the provided method, on a copy of the encoder that can stay in registers.
    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Outcome<Written> {
        let (State { encoder, nesting, dialect }, items) = (self.load(), items.into_iter());
        let (least, most) = items.size_hint();
        with_local(
            encoder,
            #[inline(always)]
            |encoder| {
                let mut sequence = State { encoder, nesting, dialect }
                    .open_collection(most.filter(|&most| most == least))?;
                for item in items {
                    ser::SerializeSeq::serialize_element(&mut sequence, &item)?;
                }
                sequence.close()
            },
        )
    }

    #[inline]
    fn serialize_map(self, len: Option<usize>) -> Outcome<Self::SerializeMap> {
        self.load().open_collection(len)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Outcome<Self::SerializeTuple> {
        self.load().open_tuple()
    }

    #[inline]
    fn serialize_tuple_struct(
        self,
        owner: &'static str,
        len: usize,
    ) -> Outcome<Self::SerializeTupleStruct> {
        let state = self.load();
        state.dialect.wrote(Form::fields(Form::NO_TAG, len));
        state.open_struct(owner, len)
    }

    #[inline]
    fn serialize_struct(self, owner: &'static str, len: usize) -> Outcome<Self::SerializeStruct> {
        // A derived struct has one form, and looking that up would cost up to 7% on records.
        self.load().open_struct(owner, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_tuple_variant(
        self,
        owner: &'static str,
        tag: u32,
        name: &'static str,
        len: usize,
    ) -> Outcome<Self::SerializeTupleVariant> {
        self.load().open_variant(owner, tag, name, len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_struct_variant(
        self,
        owner: &'static str,
        tag: u32,
        name: &'static str,
        len: usize,
    ) -> Outcome<Self::SerializeStructVariant> {
        self.load().open_variant(owner, tag, name, len)
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }
}
