//! packline and its peers behind one interface. Any failure panics: the inputs are all valid.

use std::ops::Deref;

use crate::row::Role;

#[cfg(feature = "peers")]
mod peers;
#[cfg(feature = "peers")]
mod protobuf;
#[cfg(feature = "peers")]
pub mod rkyv;
#[cfg(feature = "peers")]
mod savefile;
#[cfg(feature = "peers")]
mod self_describing;

#[cfg(feature = "peers")]
pub use self::{peers::*, protobuf::Prost, rkyv::Rkyv, savefile::Savefile, self_describing::*};

/// A serialization library. The value holds whatever it can reuse between calls.
pub trait Format: 'static {
    /// The contestant's name.
    const NAME: &'static str;
    /// The contestant's role.
    const ROLE: Role;

    /// Makes the reusable state, for values that encode to `len` bytes.
    fn with_room(len: usize) -> Self;
}

/// A format that can write a `T`.
pub trait Encode<T>: Format {
    /// The format's own buffer type.
    type Bytes: Deref<Target = [u8]> + 'static;

    /// Encodes into a new buffer.
    fn encode(value: &T) -> Self::Bytes;

    /// Encodes into the buffer that `self` keeps.
    fn encode_reused(&mut self, value: &T) -> &[u8];
}

/// A format that can read a `T`.
pub trait Decode<'a, T>: Format {
    /// Validates and decodes.
    fn decode(&mut self, bytes: &'a [u8]) -> T;
}

/// A format that can read a `T` into the allocations of another.
pub trait DecodeInPlace<T>: Format {
    /// Validates, and decodes over `value`.
    fn decode_in_place(value: &mut T, bytes: &[u8]);
}

/// A format that can read a `T` that borrows from the input.
pub trait DecodeView<'a, T>: Format {
    /// Validates and decodes.
    fn decode_view(&mut self, bytes: &'a [u8]) -> T;
}

/// A format that decodes owned and borrowing types with the same call.
pub trait OneDecodeCall {}

impl<'a, T, F: Decode<'a, T> + OneDecodeCall> DecodeView<'a, T> for F {
    #[inline]
    fn decode_view(&mut self, bytes: &'a [u8]) -> T {
        self.decode(bytes)
    }
}

/// A format that can write a `T` and read it back owned.
pub trait Codec<T>: Encode<T> + for<'a> Decode<'a, T> {}

impl<T, F: Encode<T> + for<'a> Decode<'a, T>> Codec<T> for F {}

/// packline, with its default limits.
pub struct Packline(Vec<u8>);

impl Format for Packline {
    const NAME: &'static str = "packline";
    const ROLE: Role = Role::Ours;

    fn with_room(len: usize) -> Self {
        Self(Vec::with_capacity(len))
    }
}

impl<T: packline::Serialize> Encode<T> for Packline {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        packline::encode(value).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        self.0.clear();
        packline::encode_append(value, &mut self.0).unwrap();
        &self.0
    }
}

impl<'a, T: packline::Deserialize<'a>> Decode<'a, T> for Packline {
    #[inline]
    fn decode(&mut self, bytes: &'a [u8]) -> T {
        packline::decode(bytes).unwrap()
    }
}

impl<T: packline::DeserializeOwned> DecodeInPlace<T> for Packline {
    #[inline]
    fn decode_in_place(value: &mut T, bytes: &[u8]) {
        packline::decode_in_place(value, bytes).unwrap();
    }
}

impl OneDecodeCall for Packline {}

/// packline, writing maps and sets in the order that they iterate in, as most peers do.
pub struct Unsorted(Vec<u8>);

impl Unsorted {
    const CONFIG: packline::Config = packline::Config::new().with_sorted_maps(false);
}

impl Format for Unsorted {
    const NAME: &'static str = Packline::NAME;
    const ROLE: Role = Role::Ours;

    fn with_room(len: usize) -> Self {
        Self(Vec::with_capacity(len))
    }
}

impl<T: packline::Serialize> Encode<T> for Unsorted {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        Self::CONFIG.encode(value).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        self.0.clear();
        Self::CONFIG.encode_append(value, &mut self.0).unwrap();
        &self.0
    }
}

impl<'a, T: packline::Deserialize<'a>> Decode<'a, T> for Unsorted {
    #[inline]
    fn decode(&mut self, bytes: &'a [u8]) -> T {
        packline::decode(bytes).unwrap()
    }
}
