//! The wrappers that give a serde type packline's traits.

use crate::checkable::Checkable;
use crate::through_serde;
use packline_codec::{Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};

/// Gives a serde type packline's traits, for frames, streams, buffers and every other entry point.
///
/// To write a value without giving it away, use [`SerdeRef`].
///
/// ```
/// use packline::serde::Serde;
///
/// let mut buffer = Vec::new();
/// packline::encode_append(&Serde([1u16, 2]), &mut buffer)?;
/// let Serde(pair): Serde<[u16; 2]> = packline::decode_from(&buffer[..])?;
/// assert_eq!(pair, [1, 2]);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Serde<T>(pub T);

impl<T> From<T> for Serde<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

impl<T> core::ops::Deref for Serde<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> core::ops::DerefMut for Serde<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<'de, T: Checkable<'de>> Serialize for Serde<T> {
    #[inline]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        through_serde::Field::of(&self.0).write(encoder)
    }
}

impl<'de, T: serde::Deserialize<'de>> Deserialize<'de> for Serde<T> {
    #[inline]
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        through_serde::deserialize(decoder).map(Self)
    }
}

/// As [`Serde`], for writing a value by reference.
///
/// ```
/// let numbers = vec![1u16, 300];
/// assert_eq!(packline::encode(&packline::serde::SerdeRef(&numbers))?, [2, 1, 0xac, 0x02]);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Debug)]
pub struct SerdeRef<'a, T: ?Sized>(pub &'a T);

impl<'de, T: Checkable<'de> + ?Sized> Serialize for SerdeRef<'_, T> {
    #[inline]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        through_serde::Field::of(self.0).write(encoder)
    }
}

/// Writes a value that has no `Deserialize` impl, or that another type reads. Nothing checks that it can
/// be read. Give it to [`to_vec`](crate::to_vec), or to anything that takes packline's `Serialize`.
///
/// ```
/// use packline::serde::{WriteOnly, to_vec};
///
/// let (id, tags) = (300u16, vec![7u8]);
/// assert_eq!(to_vec(&WriteOnly(&(&id, &tags)))?, [0xac, 0x02, 1, 7]);
/// assert_eq!(packline::encoded_len(&WriteOnly(&(&id, &tags)))?, 4);
/// # Ok::<(), packline::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct WriteOnly<T>(pub T);

impl<T: serde::Serialize> serde::Serialize for WriteOnly<T> {
    #[inline]
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> core::result::Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<T: serde::Serialize> Checkable<'_> for WriteOnly<T> {
    type Owned = ();
    const IS_CHECKED: bool = false;
}

impl<T: serde::Serialize> Serialize for WriteOnly<T> {
    #[inline]
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        through_serde::Field::of(self).write(encoder)
    }
}

// `T` must be described as its serde impls write it, which a derive of both does.
packline_codec::impl_describe!(
    [T: packline_codec::Describe] Serde<T>,
    [T: packline_codec::Describe] SerdeRef<'_, T>,
    [T: packline_codec::Describe] WriteOnly<T>
    => |registry, _| registry.through_serde::<T>(), zero false
);
