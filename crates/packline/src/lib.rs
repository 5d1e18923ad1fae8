//! A fast, compact binary format that is safe on untrusted bytes.
//!
//! ```
//! #[derive(Debug, PartialEq, packline::Serialize, packline::Deserialize)]
//! struct Record<'a> { id: u64, name: &'a str, body: &'a [u8] }
//!
//! let record = Record { id: 300, name: "Ada", body: &[1, 2, 3] };
//! let bytes = packline::encode(&record)?;
//! assert_eq!(bytes.len(), 10);
//! assert_eq!(packline::decode::<Record>(&bytes)?, record);
//! # Ok::<(), packline::Error>(())
//! ```

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
pub use packline_codec::field::replace;
pub use packline_codec::field::{self, for_each, get, get_seq, get_view, set, update_each};
pub use packline_codec::{
    Config, Decoder, Deserialize, DeserializeOwned, Encoder, Error, ErrorKind, Fixed, FixedWidth,
    Path, Result, Seq, SeqIter, Serialize, Sink, Source, decode, decode_in_place, decode_prefix,
    decode_view, encode_slice, encoded_len, max_size,
};
#[cfg(feature = "alloc")]
pub use packline_codec::{encode, encode_append};
#[cfg(feature = "derive")]
pub use packline_derive::{Deserialize, Fields, Serialize};

#[cfg(all(feature = "schema", feature = "std", feature = "derive"))]
pub use packline_derive::Describe;
#[cfg(all(feature = "schema", feature = "std"))]
pub use packline_schema::Describe;
#[cfg(feature = "schema")]
pub use packline_schema::peek_version;

#[cfg(feature = "std")]
pub use packline_codec::{IoDecoder, IoEncoder, decode_from, encode_into, frame};

/// Encoding to a [`BufMut`](buf::bytes::BufMut), decoding from a [`Buf`](buf::bytes::Buf), and a codec for tokio.
#[cfg(feature = "bytes")]
pub mod buf {
    pub use packline_buf::*;
}

/// Types that only implement serde, in packline's format and in bincode's.
#[cfg(feature = "serde")]
pub mod serde {
    pub use packline_serde::{
        Serde, bincode1, bincode2, bytes, from_slice, from_slice_prefix, from_slice_prefix_with,
        from_slice_with, to_vec, to_vec_with,
    };
}

/// Changing types without breaking stored data or running programs.
#[cfg(feature = "schema")]
pub mod schema {
    pub use packline_schema::peek_version;
    #[cfg(feature = "std")]
    pub use packline_schema::{
        Describe, Finding, Inspection, Report, Schema, SchemaError, Span, assert_compatible,
        compare, describe_as, inspect,
    };
    #[cfg(feature = "alloc")]
    pub use packline_schema::{Unknown, UnknownVariant};
}

/// For generated code. Any release may change it.
#[doc(hidden)]
pub mod __private {
    pub use packline_codec::internal::*;
    #[cfg(feature = "schema")]
    pub use packline_schema::internal::*;
    #[cfg(feature = "serde")]
    pub use packline_serde::internal::*;
}
