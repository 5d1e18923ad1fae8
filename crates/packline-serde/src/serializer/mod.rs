//! The one `serde::Serializer`.

mod compound;

use self::compound::{Collection, Members};
use crate::dialect::Dialect;
use crate::failure::{Failure, Outcome};
use crate::nesting::Nesting;
use core::marker::PhantomData;
use packline_codec::{Encoder, Error, Result, Sink, fault};
use packline_wire::stack::with_local;
use serde::{Serialize, ser};

/// Two words, passed by value, so that nesting needs no undoing.
pub(crate) struct Serializer<'a, D, S> {
    encoder: &'a mut Encoder<S>,
    nesting: Nesting,
    dialect: PhantomData<D>,
}

#[inline]
pub(crate) fn write<D: Dialect, T: Serialize + ?Sized, S: Sink>(
    value: &T,
    encoder: &mut Encoder<S>,
) -> Result<()> {
    let nesting = Nesting::new(encoder.levels_left());
    Serializer::<D, S> { encoder, nesting, dialect: PhantomData }.write(value)
}

impl<'a, D: Dialect, S: Sink> Serializer<'a, D, S> {
    #[inline(always)]
    fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        let inner = Serializer::<D, S> {
            encoder: self.encoder,
            nesting: self.nesting,
            dialect: PhantomData,
        };
        value.serialize(inner).map_err(|failure| failure.0)
    }

    #[inline(always)]
    fn open_variant(mut self, tag: u32, name: &'static str) -> Outcome<Members<'a, D, S>> {
        D::write_integer(tag, self.encoder)?;
        self.nesting = self.nesting.in_enum()?;
        Ok(Members { serializer: self, variant: name, index: 0 })
    }

    #[inline(always)]
    fn open_members(self) -> Outcome<Members<'a, D, S>> {
        Ok(Members { serializer: self, variant: "", index: 0 })
    }

    #[inline(always)]
    fn open_collection(self, len: Option<usize>) -> Outcome<Collection<'a, D, S>> {
        let len = len.ok_or_else(unknown_length)?;
        self.encoder.enter()?;
        D::write_len(len, self.encoder)?;
        let checked = (0, self.encoder.sink.position());
        Ok(Collection { serializer: self, len, index: 0, checked })
    }
}

macro_rules! scalars {
    ($($method:ident: $type:ty),*; |$value:ident, $encoder:ident| $write:expr) => {$(
        #[inline(always)]
        fn $method(self, $value: $type) -> Outcome<()> {
            let $encoder = self.encoder;
            Ok($write?)
        }
    )*};
}

impl<'a, D: Dialect, S: Sink> ser::Serializer for Serializer<'a, D, S> {
    type Ok = ();
    type Error = Failure;
    type SerializeSeq = Collection<'a, D, S>;
    type SerializeMap = Collection<'a, D, S>;
    type SerializeTuple = Members<'a, D, S>;
    type SerializeTupleStruct = Members<'a, D, S>;
    type SerializeTupleVariant = Members<'a, D, S>;
    type SerializeStruct = Members<'a, D, S>;
    type SerializeStructVariant = Members<'a, D, S>;

    scalars!(
        serialize_bool: bool, serialize_u8: u8, serialize_i8: i8, serialize_f32: f32, serialize_f64: f64;
        |value, encoder| encoder.write_as::<_, false>(&value)
    );
    scalars!(
        serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128,
        serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128;
        |value, encoder| D::write_integer(value, encoder)
    );
    scalars!(serialize_char: char; |value, encoder| D::write_char(value, encoder));
    scalars!(serialize_str: &str; |value, encoder| D::write_bytes(value.as_bytes(), encoder));
    scalars!(serialize_bytes: &[u8]; |value, encoder| D::write_bytes(value, encoder));

    #[inline(always)]
    fn serialize_none(self) -> Outcome<()> {
        self.serialize_bool(false)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Outcome<()> {
        self.encoder.write_as::<_, false>(&true)?;
        self.nesting = self.nesting.in_option()?;
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_unit(self) -> Outcome<()> {
        Ok(())
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: &'static str) -> Outcome<()> {
        Ok(())
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: &'static str, tag: u32, _: &'static str) -> Outcome<()> {
        self.serialize_u32(tag)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Outcome<()> {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        tag: u32,
        name: &'static str,
        value: &T,
    ) -> Outcome<()> {
        self.open_variant(tag, name)?.write(None, value)
    }

    #[inline(always)]
    fn serialize_seq(self, len: Option<usize>) -> Outcome<Self::SerializeSeq> {
        self.open_collection(len)
    }

    /// As the provided method, on a copy of the encoder that can stay in registers.
    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Outcome<()> {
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

    #[inline(always)]
    fn serialize_map(self, len: Option<usize>) -> Outcome<Self::SerializeMap> {
        self.open_collection(len)
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Outcome<Self::SerializeTuple> {
        self.open_members()
    }

    #[inline(always)]
    fn serialize_tuple_struct(
        self,
        _: &'static str,
        _: usize,
    ) -> Outcome<Self::SerializeTupleStruct> {
        self.open_members()
    }

    #[inline(always)]
    fn serialize_struct(self, _: &'static str, _: usize) -> Outcome<Self::SerializeStruct> {
        self.open_members()
    }

    #[inline(always)]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        tag: u32,
        name: &'static str,
        _: usize,
    ) -> Outcome<Self::SerializeTupleVariant> {
        self.open_variant(tag, name)
    }

    #[inline(always)]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        tag: u32,
        name: &'static str,
        _: usize,
    ) -> Outcome<Self::SerializeStructVariant> {
        self.open_variant(tag, name)
    }

    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        false
    }
}

#[cold]
#[inline(never)]
fn unknown_length() -> Error {
    fault!(
        Unsupported,
        "a sequence or map does not give its length first, as happens with `#[serde(flatten)]`";
        "make the flattened field an ordinary one, or collect the items before they are written",
    )
}
