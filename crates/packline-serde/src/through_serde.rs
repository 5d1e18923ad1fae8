//! What the derives call for a field under `#[packline(serde)]`.

use crate::checkable::Checkable;
use crate::dialect::Native;
use crate::serializer::Frame;
use core::marker::PhantomData;
use packline_codec::{Decoder, Encoder, Result, Sink, Source};

/// A field to write. Where its type is not known to be [`Checkable`], a call of `write` resolves to
/// that of [`Unchecked`], so the derive needs no bound for the check.
pub struct Field<'a, T: ?Sized>(Unchecked<'a, T>);

impl<'a, T: ?Sized> Field<'a, T> {
    /// Wraps `value`.
    #[inline]
    pub fn of(value: &'a T) -> Self {
        Self(Unchecked(value))
    }
}

impl<'de, T: Checkable<'de> + ?Sized> Field<'_, T> {
    /// Writes the field, unless it would not be read back.
    #[inline]
    pub fn write<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        crate::verify::write(self.0.0, encoder, Frame::TRAIT_ENTRY)
    }
}

impl<'a, T: ?Sized> core::ops::Deref for Field<'a, T> {
    type Target = Unchecked<'a, T>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// A field whose type is only known to have `Serialize`.
pub struct Unchecked<'a, T: ?Sized>(&'a T);

impl<T: ?Sized> Unchecked<'_, T> {
    /// Writes the field.
    #[inline]
    pub fn write<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()>
    where
        T: serde::Serialize,
    {
        crate::serializer::write(Native, self.0, encoder, Frame::TRAIT_ENTRY)
    }
}

/// Reads the field.
#[inline]
pub fn deserialize<'de, T: serde::Deserialize<'de>, S: Source<'de>>(
    decoder: &mut Decoder<S>,
) -> Result<T> {
    crate::deserializer::read(Native, PhantomData, decoder)
}
