//! The peers, each with its own derive and on its best safe path.
//!
//! Those that write fastest to a slice reuse one that is known to be large enough, which spares them
//! the growth checks that packline's `Vec` has.

use bincode1::Options;
use speedy::LittleEndian;

use super::{Decode, DecodeInPlace, DecodeView, Encode, Format, OneDecodeCall};
use crate::row::Role;

/// bincode 1, through serde, with full-width integers. It is slower on a slice than on a `Vec`.
pub struct Bincode1(Vec<u8>);

impl Format for Bincode1 {
    const NAME: &'static str = "bincode1";
    const ROLE: Role = Role::Peer { varint: false };

    fn with_room(len: usize) -> Self {
        Self(Vec::with_capacity(len))
    }
}

impl<T: serde::Serialize> Encode<T> for Bincode1 {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        bincode1::serialize(value).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        self.0.clear();
        bincode1::serialize_into(&mut self.0, value).unwrap();
        &self.0
    }
}

impl<'a, T: serde::Deserialize<'a>> Decode<'a, T> for Bincode1 {
    #[inline]
    fn decode(&mut self, bytes: &'a [u8]) -> T {
        bincode1::deserialize(bytes).unwrap()
    }
}

impl<T: serde::de::DeserializeOwned> DecodeInPlace<T> for Bincode1 {
    #[inline]
    fn decode_in_place(value: &mut T, bytes: &[u8]) {
        // The options of `bincode1::deserialize`.
        let options = bincode1::options().with_fixint_encoding().allow_trailing_bytes();
        let mut deserializer = bincode1::Deserializer::from_slice(bytes, options);
        T::deserialize_in_place(&mut deserializer, value).unwrap();
    }
}

/// bincode 2 in its standard configuration.
pub struct Bincode2(Vec<u8>);

impl Format for Bincode2 {
    const NAME: &'static str = "bincode2";
    const ROLE: Role = Role::Peer { varint: true };

    fn with_room(len: usize) -> Self {
        Self(vec![0; len])
    }
}

impl<T: bincode::Encode> Encode<T> for Bincode2 {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        bincode::encode_to_vec(value, bincode::config::standard()).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        let len = bincode::encode_into_slice(value, &mut self.0, bincode::config::standard());
        &self.0[..len.unwrap()]
    }
}

impl<'a, T: bincode::BorrowDecode<'a, ()>> Decode<'a, T> for Bincode2 {
    #[inline]
    fn decode(&mut self, bytes: &'a [u8]) -> T {
        bincode::borrow_decode_from_slice(bytes, bincode::config::standard()).unwrap().0
    }
}

/// bitcode. It keeps its scratch `Buffer` when decoding too.
pub struct Bitcode(bitcode::Buffer);

impl Format for Bitcode {
    const NAME: &'static str = "bitcode";
    const ROLE: Role = Role::Peer { varint: false };

    fn with_room(_len: usize) -> Self {
        Self(bitcode::Buffer::new())
    }
}

impl<T: bitcode::Encode> Encode<T> for Bitcode {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        bitcode::encode(value)
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        self.0.encode(value)
    }
}

impl<'a, T: bitcode::Decode<'a>> Decode<'a, T> for Bitcode {
    #[inline]
    fn decode(&mut self, bytes: &'a [u8]) -> T {
        self.0.decode(bytes).unwrap()
    }
}

/// pack-io 2, which writes the same bytes as packline.
pub struct PackIo(Vec<u8>);

impl Format for PackIo {
    const NAME: &'static str = "pack-io";
    const ROLE: Role = Role::Peer { varint: true };

    fn with_room(len: usize) -> Self {
        Self(Vec::with_capacity(len))
    }
}

impl<T: pack_io::Serialize> Encode<T> for PackIo {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        pack_io::encode(value).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        self.0.clear();
        let mut encoder = pack_io::Encoder::into_buffer(std::mem::take(&mut self.0));
        encoder.write(value).unwrap();
        self.0 = encoder.into_inner();
        &self.0
    }
}

impl<'a, T: pack_io::Deserialize> Decode<'a, T> for PackIo {
    #[inline]
    fn decode(&mut self, bytes: &'a [u8]) -> T {
        pack_io::decode(bytes).unwrap()
    }
}

impl<'a, T: pack_io::DeserializeView<'a>> DecodeView<'a, T> for PackIo {
    #[inline]
    fn decode_view(&mut self, bytes: &'a [u8]) -> T {
        pack_io::decode_view(bytes).unwrap()
    }
}

/// postcard, through serde.
pub struct Postcard(Vec<u8>);

impl Format for Postcard {
    const NAME: &'static str = "postcard";
    const ROLE: Role = Role::Peer { varint: true };

    fn with_room(len: usize) -> Self {
        Self(vec![0; len])
    }
}

impl<T: serde::Serialize> Encode<T> for Postcard {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        postcard::to_allocvec(value).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        postcard::to_slice(value, &mut self.0).unwrap()
    }
}

impl<'a, T: serde::Deserialize<'a>> Decode<'a, T> for Postcard {
    #[inline]
    fn decode(&mut self, bytes: &'a [u8]) -> T {
        postcard::from_bytes(bytes).unwrap()
    }
}

impl<T: serde::de::DeserializeOwned> DecodeInPlace<T> for Postcard {
    #[inline]
    fn decode_in_place(value: &mut T, bytes: &[u8]) {
        T::deserialize_in_place(&mut postcard::Deserializer::from_bytes(bytes), value).unwrap();
    }
}

/// serde-zap, which writes bincode 2's bytes. Its deserializer is private, so it cannot decode in place.
/// `full_vec` and `pod_vec` are left out: its manual keeps them for trusted input.
pub struct SerdeZap(Vec<u8>);

impl Format for SerdeZap {
    const NAME: &'static str = "serde-zap";
    const ROLE: Role = Role::Peer { varint: true };

    fn with_room(len: usize) -> Self {
        Self(vec![0; len])
    }
}

impl<T: serde::Serialize> Encode<T> for SerdeZap {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        serde_zap::to_vec(value).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        serde_zap::to_slice(value, &mut self.0).unwrap()
    }
}

impl<'a, T: serde::Deserialize<'a>> Decode<'a, T> for SerdeZap {
    #[inline]
    fn decode(&mut self, bytes: &'a [u8]) -> T {
        serde_zap::from_bytes(bytes).unwrap()
    }
}

/// speedy. It does not say how much it wrote, so its buffer is an exact fit.
pub struct Speedy(Vec<u8>);

impl Format for Speedy {
    const NAME: &'static str = "speedy";
    const ROLE: Role = Role::Peer { varint: false };

    fn with_room(len: usize) -> Self {
        Self(vec![0; len])
    }
}

impl<T: speedy::Writable<LittleEndian>> Encode<T> for Speedy {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        value.write_to_vec_with_ctx(LittleEndian {}).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        value.write_to_buffer_with_ctx(LittleEndian {}, &mut self.0).unwrap();
        &self.0
    }
}

impl<'a, T: speedy::Readable<'a, LittleEndian>> Decode<'a, T> for Speedy {
    #[inline]
    fn decode(&mut self, bytes: &'a [u8]) -> T {
        T::read_from_buffer_with_ctx(LittleEndian {}, bytes).unwrap()
    }
}

/// The default refuses sequences above 4 MiB, such as `mesh`. This limit is packline's.
pub type WincodeConfig = wincode::config::Configuration<true, { 1 << 30 }>;

/// wincode, which writes bincode 1's bytes.
pub struct Wincode(Vec<u8>);

impl Format for Wincode {
    const NAME: &'static str = "wincode";
    const ROLE: Role = Role::Peer { varint: false };

    fn with_room(len: usize) -> Self {
        Self(vec![0; len])
    }
}

impl<T: wincode::SchemaWrite<WincodeConfig, Src = T>> Encode<T> for Wincode {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(value: &T) -> Vec<u8> {
        wincode::config::serialize(value, WincodeConfig::new()).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        let mut rest = &mut self.0[..];
        wincode::config::serialize_into(&mut rest, value, WincodeConfig::new()).unwrap();
        let unused = rest.len();
        &self.0[..self.0.len() - unused]
    }
}

impl<'a, T: wincode::SchemaRead<'a, WincodeConfig, Dst = T>> Decode<'a, T> for Wincode {
    #[inline]
    fn decode(&mut self, bytes: &'a [u8]) -> T {
        wincode::config::deserialize(bytes, WincodeConfig::new()).unwrap()
    }
}

impl OneDecodeCall for Bincode1 {}
impl OneDecodeCall for Bincode2 {}
impl OneDecodeCall for Bitcode {}
impl OneDecodeCall for Postcard {}
impl OneDecodeCall for SerdeZap {}
impl OneDecodeCall for Speedy {}
impl OneDecodeCall for Wincode {}
