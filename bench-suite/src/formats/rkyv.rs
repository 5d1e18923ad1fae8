//! rkyv, whose views are its own archived types, and which can skip validation.

use rkyv::api::high::{HighDeserializer, HighSerializer, HighValidator};
use rkyv::bytecheck::CheckBytes;
use rkyv::rancor::Failure;
use rkyv::ser::allocator::ArenaHandle;
use rkyv::util::AlignedVec;

use super::{Decode, Encode, Format};
use crate::row::{Contestant, Data, Prepared, Role};

/// A type that rkyv can write, validate and read back. `Failure` is its cheapest error type.
pub trait Archivable:
    rkyv::Archive<
        Archived: for<'a> CheckBytes<HighValidator<'a, Failure>>
                      + rkyv::Deserialize<Self, HighDeserializer<Failure>>,
    > + for<'a> rkyv::Serialize<HighSerializer<AlignedVec, ArenaHandle<'a>, Failure>>
    + PartialEq
    + Sized
    + 'static
{
}

impl<T> Archivable for T
where
    T: rkyv::Archive + PartialEq + 'static,
    T: for<'a> rkyv::Serialize<HighSerializer<AlignedVec, ArenaHandle<'a>, Failure>>,
    T::Archived: for<'a> CheckBytes<HighValidator<'a, Failure>>,
    T::Archived: rkyv::Deserialize<T, HighDeserializer<Failure>>,
{
}

/// rkyv with validation on.
pub struct Rkyv(AlignedVec);

impl Format for Rkyv {
    const NAME: &'static str = "rkyv";
    const ROLE: Role = Role::Peer { varint: false };

    fn with_room(len: usize) -> Self {
        Self(AlignedVec::with_capacity(len))
    }
}

impl<T: Archivable> Encode<T> for Rkyv {
    type Bytes = AlignedVec;

    #[inline]
    fn encode(value: &T) -> AlignedVec {
        rkyv::to_bytes::<Failure>(value).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        self.0.clear();
        let buffer = std::mem::take(&mut self.0);
        self.0 = rkyv::api::high::to_bytes_in::<_, Failure>(value, buffer).unwrap();
        &self.0
    }
}

impl<T: Archivable> Decode<'_, T> for Rkyv {
    #[inline]
    fn decode(&mut self, bytes: &[u8]) -> T {
        rkyv::from_bytes::<T, Failure>(bytes).unwrap()
    }
}

#[inline]
fn access<T: Archivable>(bytes: &[u8]) -> &T::Archived {
    rkyv::access::<T::Archived, Failure>(bytes).unwrap()
}

#[inline]
fn deserialize<T: Archivable>(archived: &T::Archived) -> T {
    rkyv::deserialize::<T, Failure>(archived).unwrap()
}

/// Validates the bytes and reaches the archived value.
pub fn view<T: Archivable>(data: &Data<T>) -> Contestant {
    let data = data.clone();
    Contestant::new(Rkyv::NAME, Rkyv::ROLE, move || {
        let bytes = Rkyv::encode(&*data);
        assert!(deserialize::<T>(access::<T>(&bytes)) == *data, "rkyv views another value");
        Prepared::new(Some(bytes.len()), bytes, |bytes| std::ptr::from_ref(access::<T>(bytes)))
    })
}

/// Reaches the archived value with no validation.
pub fn view_unvalidated<T: Archivable>(data: &Data<T>) -> Contestant {
    unvalidated(data, std::ptr::from_ref)
}

/// Decodes with no validation.
pub fn decode_unvalidated<T: Archivable>(data: &Data<T>) -> Contestant {
    unvalidated(data, deserialize::<T>)
}

#[allow(unsafe_code, reason = "skipping validation is what this contestant measures")]
fn unvalidated<T: Archivable, R>(
    data: &Data<T>,
    step: impl Fn(&T::Archived) -> R + Copy + 'static,
) -> Contestant {
    let data = data.clone();
    Contestant::new("rkyv-unvalidated", Role::Unvalidated, move || {
        let bytes = Rkyv::encode(&*data);
        assert!(deserialize::<T>(access::<T>(&bytes)) == *data, "rkyv decodes another value");
        Prepared::new(Some(bytes.len()), bytes, move |bytes| {
            // SAFETY: these are the bytes that `access` validated above, unchanged and unmoved.
            step(unsafe { rkyv::access_unchecked::<T::Archived>(bytes) })
        })
    })
}
