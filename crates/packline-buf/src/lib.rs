//! `bytes::Buf` adapters and a tokio codec for packline. Depend on `packline`, whose `buf` module is
//! this crate.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod chunks;
#[cfg(feature = "tokio")]
mod codec;
mod decode;
mod encode;
#[cfg(feature = "tokio")]
pub mod serial;
#[cfg(feature = "tokio")]
mod shrink;

/// The version of the `bytes` crate that these functions work with.
pub use bytes;
pub use chunks::{Chunks, encode_chunks, encode_chunks_with};
#[cfg(feature = "tokio")]
pub use codec::{Codec, TolerantCodec};
pub use decode::{decode, decode_bytes, decode_bytes_with, decode_with};
pub use encode::{encode, encode_with};
