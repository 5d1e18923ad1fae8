//! The traits, impls, limits and errors of packline. Depend on `packline`, which re-exports all of
//! this crate that is stable.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[macro_use]
mod error;

mod atomics;
#[cfg(any(feature = "chrono", feature = "jiff02", feature = "time"))]
mod calendar;
#[cfg(feature = "columns")]
#[macro_use]
mod columns;
mod config;
mod decode;
#[cfg(feature = "describe")]
mod describe;
mod encode;
pub mod field;
mod fixed;
#[macro_use]
mod hooks;
#[macro_use]
mod impls;
// After the modules whose macros it uses.
mod ext;
#[cfg_attr(
    not(feature = "alloc"),
    allow(dead_code, reason = "without the heap, only heapless has maps")
)]
mod keys;
mod layout;
mod limits;
#[cfg(any(feature = "describe", feature = "serde_json"))]
#[cfg_attr(not(feature = "describe"), allow(dead_code, reason = "only JSON input needs all of it"))]
mod number_text;
#[cfg(feature = "alloc")]
mod radix;
#[allow(unsafe_code)]
mod raw;
mod sealed;
mod seq;
mod stack;
#[cfg(feature = "std")]
mod stream;
mod tuples;

#[cfg(feature = "columns")]
pub use columns::Columnar;
pub use config::Config;
pub use decode::{Decoder, Deserialize, DeserializeOwned, Elements, Source};
pub use decode::{decode, decode_in_place, decode_prefix, decode_view};
#[cfg(feature = "describe")]
pub use describe::Describe;
pub use encode::{Encoder, Serialize, Sink, encode_slice, encoded_len, max_size};
#[cfg(feature = "alloc")]
pub use encode::{encode, encode_append};
pub use error::{Error, ErrorKind, ErrorPath, Result};
pub use fixed::{Fixed, FixedWidth};
#[cfg(feature = "alloc")]
pub use hooks::Map;
pub use hooks::Vector;
use sealed::Sealed;
pub use seq::{Seq, SeqIter};
#[cfg(feature = "std")]
pub use stream::{IoDecoder, IoEncoder, decode_from, encode_into};

/// For generated code and packline's other crates. Any release may change it.
#[doc(hidden)]
pub mod __backend {
    /// For batches.
    #[cfg(feature = "columns")]
    pub mod columns {
        pub use crate::columns::*;
        pub use crate::hooks::columns::*;
        pub use packline_wire::columns::{
            Body, Class, Column, ColumnKind, Form, Group, Layout, Number,
        };
    }

    /// For reading and writing JSON.
    #[cfg(feature = "describe")]
    pub mod number_text {
        pub use crate::number_text::{ExactNumber, float_spelt, is_digits, is_json_number};
    }

    pub use crate::decode::{
        Body, DeserializeBorrowed, Mark, SliceSource, UnlessOwned, default_of, may_be_empty,
        read_borrowed, to_len, unknown_tag, variant_at,
    };
    pub use crate::decode::{Budget, Origin};
    #[cfg(feature = "alloc")]
    pub use crate::decode::{ChunkProvider, ChunkSource, read_chunked};
    pub use crate::decode::{ReadField, ReadVariant};
    #[cfg(feature = "describe")]
    pub use crate::describe::{Definition, Field, Integer, Keys, Registry, Scalar, Shape, Variant};
    pub use crate::encode::Counter;
    pub use crate::encode::{WriteField, estimate, opaque_len};
    pub use crate::error::{Fault, pad};
    pub use crate::field::traits::Reads;
    pub use crate::field::traits::{Custom, CustomCodec, Member, Own, Seek, Slot, needs_upgrade};
    pub use crate::fixed::require_fixed_width;
    #[cfg(feature = "alloc")]
    pub use crate::hooks::{map::keys, refill::Refill};
    pub use crate::hooks::{string::string_layout, vector::check_len, vector::vector_layout};
    pub use crate::layout::{Layout, Size};
    pub use crate::limits::too_deep;
    pub use crate::limits::too_much_memory;
    pub use crate::raw::{Filled, Raw, RawCheck, place_at};
    pub use crate::sealed::Sealed;
    pub use crate::stack::{own_frame, too_large, variant_frame};
    #[cfg(feature = "std")]
    pub use crate::stream::read_some;
    #[cfg(feature = "bitflags")]
    pub use bitflags::Flags;
}
