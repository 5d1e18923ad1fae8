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
//!
//! # Where to look
//!
//! | To | Use | Feature |
//! | --- | --- | --- |
//! | encode | [`encode`], [`encode_append`]; [`encode_slice`] needs no allocator | `alloc` |
//! | decode | [`decode`], [`decode_view`], [`decode_prefix`], [`decode_in_place`] | |
//! | set limits or canonical mode | [`Config`] | |
//! | read or change one field | [`field`], [`get`], [`set`], [`Seq`] | |
//! | store many rows compactly, and reach any row or column | [`columns`] | `columns` |
//! | use files and sockets | [`frame`], [`encode_into`], [`decode_from`] | `std` |
//! | keep an event log that seeks, compresses and survives damage | [`logfile`] | `logfile`; `zstd`, `lz4` |
//! | read logs as Arrow record batches, and write those | [`arrow`] | `arrow60` |
//! | use a serial link | [`serial`] | none; `embedded-io` and `embedded-io-async` (0.7) for drivers |
//! | use `bytes` buffers and tokio | [`buf`] | `bytes`, `tokio` |
//! | change types safely | [`schema`] | `evolve`, `schema` |
//! | talk to TypeScript or Python | [`codegen`] | `codegen` |
//! | add a container type | [`ext`] | |
//! | use serde types, or replace bincode or postcard | [`serde`] | `serde` |
//!
//! `std` and `derive` are on by default. These features add impls for the crate of their name, at this
//! version: `arrayvec` 0.7, `bitflags` 2, `bytes` 1, `chrono` 0.4, `compact_str` 0.9, `hashbrown` 0.17,
//! `heapless` 0.9, `heapless08`, `indexmap` 2, `jiff02`, `ordered-float` 5, `rust_decimal` 1, `serde_json` 1,
//! `smallvec` 1, `smol_str` 0.3, `time` 0.3, `url` 2 and `uuid` 1. `serde` is for serde 1, `tokio` for
//! tokio-util 0.7, and `crc` for postcard's functions that take a digest of crc 3. A later major version would
//! get a feature of its own. A feature never changes bytes.
//!
//! Import names one by one: `use packline::*` brings in a module called `serde`, which hides that crate.
//!
#![doc = include_str!("attributes.md")]
//!
//! A `with` module has two functions, shaped like the traits' methods:
//!
//! ```
//! mod as_cents {
//!     use packline::{Decoder, Encoder, Result, Sink, Source};
//!
//!     pub fn serialize<S: Sink>(price: &f64, encoder: &mut Encoder<S>) -> Result<()> {
//!         encoder.write(&((price * 100.0).round() as u32))
//!     }
//!
//!     pub fn deserialize<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<f64> {
//!         Ok(f64::from(decoder.read::<u32>()?) / 100.0)
//!     }
//! }
//!
//! #[derive(packline::Serialize, packline::Deserialize)]
//! struct Price(#[packline(with = "as_cents")] f64);
//!
//! assert_eq!(packline::encode(&Price(1.25))?, [125]);
//! assert_eq!(packline::decode::<Price>(&[125])?.0, 1.25);
//! # Ok::<(), packline::Error>(())
//! ```

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![forbid(unsafe_code)]
// The table above links to items of every feature.
#![cfg_attr(
    not(all(feature = "tokio", feature = "serde", feature = "logfile", feature = "codegen")),
    allow(rustdoc::broken_intra_doc_links)
)]

#[cfg(feature = "alloc")]
pub use packline_codec::field::replace;
pub use packline_codec::field::{self, for_each, get, get_seq, get_view, set, update_each};
pub use packline_codec::{
    Config, Decoder, Deserialize, DeserializeOwned, Encoder, Error, ErrorKind, ErrorPath, Fixed,
    FixedWidth, Result, Seq, SeqIter, Serialize, Sink, Source, decode, decode_in_place,
    decode_prefix, decode_view, encode_slice, encoded_len, max_size,
};
#[cfg(feature = "alloc")]
pub use packline_codec::{encode, encode_append};
#[cfg(feature = "derive")]
pub use packline_derive::{Deserialize, Fields, Serialize};

#[cfg(all(feature = "schema", feature = "std"))]
pub use packline_codec::Describe;
#[cfg(all(feature = "schema", feature = "std", feature = "derive"))]
pub use packline_derive::Describe;
#[cfg(feature = "evolve")]
pub use packline_schema::peek_version;

#[cfg(feature = "std")]
pub use packline_codec::{IoDecoder, IoEncoder, decode_from, encode_into};

/// Values in frames, which say where each one ends.
///
/// A plain frame is a length and a payload. A checked frame adds CRCs, for files that must survive
/// crashes and damage. A reader can pass over a frame that it cannot decode, and can view one without
/// copying its strings.
///
/// ```
/// use packline::frame::{FrameReader, FrameWriter};
///
/// let mut writer = FrameWriter::checked(Vec::new());
/// writer.write(&(1u8, "started"))?;
/// let log = writer.into_inner();
///
/// let mut reader = FrameReader::checked(&log[..]);
/// assert_eq!(reader.read::<(u8, &str)>()?, Some((1, "started")));
/// assert_eq!(reader.read::<(u8, &str)>()?, None);
/// # Ok::<(), packline::Error>(())
/// ```
pub mod frame {
    #[cfg(feature = "std")]
    pub use packline_frame::{
        CutTail, Damage, Frame, FrameReader, FrameWriter, Recovery, Scanned, Scanner, Tail,
        recover, recover_with,
    };
    pub use packline_frame::{SliceReader, SliceWriter};
}

/// Messages on a serial link, with no `std` and no allocator.
///
/// A frame is a payload and its CRC in COBS, and then a zero byte. After noise, a receiver is in step
/// again at the next zero. `Reader`, `Writer` and `Codec` are the host's end.
///
/// ```
/// use packline::serial::{self, Receiver};
///
/// const SIZE: usize = serial::max_size::<(u8, f32)>().unwrap();
/// let (mut buffer, mut receiver) = ([0; SIZE], Receiver::<SIZE>::new());
/// let len = serial::encode(&(7u8, 21.5f32), &mut buffer)?;
/// assert_eq!(receiver.feed(&mut &buffer[..len]).transpose()?, Some((7u8, 21.5f32)));
/// # Ok::<(), packline::Error>(())
/// ```
pub mod serial {
    #[cfg(feature = "tokio")]
    pub use packline_buf::serial::Codec;
    pub use packline_frame::serial::{
        LinkError, Receiver, Sender, encode, encode_to, frame_size, max_size,
    };
    #[cfg(feature = "std")]
    pub use packline_frame::serial::{Reader, Writer};
}

/// Giving packline's traits to a container, or to flags, in a few lines.
///
/// | The type is like | Implement | Then write |
/// | --- | --- | --- |
/// | `Vec` | [`Vector`](ext::Vector) | [`impl_vector!`](ext::impl_vector) |
/// | `String` | `AsRef<str>`, `From<&str>` | [`impl_string!`](ext::impl_string) |
/// | `HashMap`, `HashSet` | [`Map`](ext::Map) | [`impl_map!`](ext::impl_map), [`impl_set!`](ext::impl_set) |
/// | any other sequence | `Serialize` and `Deserialize`, on [`Encoder::write_seq`] and [`Decoder::read_seq`] | |
pub mod ext {
    #[cfg(feature = "bitflags")]
    pub use packline_codec::impl_bitflags;
    pub use packline_codec::{Elements, Vector, impl_string, impl_vector};
    #[cfg(feature = "alloc")]
    pub use packline_codec::{Map, impl_map, impl_set};
}

#[cfg(feature = "columns")]
pub use packline_codec::Columnar;
#[cfg(all(feature = "columns", feature = "derive"))]
pub use packline_derive::Columnar;

/// Many rows of one type, stored column by column: smaller than rows, with any row or column in reach.
/// Needs the `columns` feature.
///
/// ```
/// use packline::{Columnar, Deserialize, Serialize, columns};
///
/// #[derive(Debug, PartialEq, Serialize, Deserialize, Columnar)]
/// struct Line<'a> { code: u16, request: &'a str }
///
/// let lines = [Line { code: 200, request: "GET /" }, Line { code: 404, request: "GET /x" }];
/// let bytes = columns::encode(&lines)?;
/// assert_eq!(columns::decode::<Line>(&bytes)?, lines);
/// assert_eq!(columns::Batch::<Line>::open(&bytes)?.get(1)?, lines[1]);
/// # Ok::<(), packline::Error>(())
/// ```
#[cfg(feature = "columns")]
pub mod columns {
    pub use packline_columns::{
        Batch, Builder, Chunks, Column, Columns, Goal, decode, decode_in_place, encode,
    };
}

/// Logs as the record batches of arrow-rs 60, and back, with no Rust type. Needs the `arrow60` feature.
/// `array` and `schema` are the crates `arrow-array` and `arrow-schema`.
#[cfg(feature = "arrow60")]
pub mod arrow {
    #[doc(hidden)]
    pub use packline_arrow::__backend;
    pub use packline_arrow::{Batches, Scan, ScanOptions, Writer, array, schema};
}

/// Files of numbered records that hold their own schemas, seek, compress, and survive crashes and
/// damage. Needs the `logfile` feature, and `zstd` or `lz4` to compress.
///
/// ```
/// use packline::logfile::{Reader, Writer};
///
/// # let directory = tempfile::tempdir()?;
/// # let path = directory.path().join("events.log");
/// let mut log = Writer::<String>::open(&path)?;
/// let number = log.append(&"started".into())?;
/// log.sync()?;
///
/// let mut log = Reader::<String>::open(&path)?;
/// log.seek(number)?;
/// assert_eq!(log.next().transpose()?.as_deref(), Some("started"));
/// # Ok::<(), packline::Error>(())
/// ```
#[cfg(feature = "logfile")]
pub mod logfile {
    pub use packline_logfile::{Batches, Compression, Options, Reader, Within, Writer};

    /// Logs without their type, for the `packline` command. Any release may change it.
    #[doc(hidden)]
    pub mod __backend {
        pub use packline_frame::__backend::{create_like, sync_directory_of, sync_file};
        pub use packline_logfile::{
            Block, BlockReader, BlockWriter, Damage, Entry, FieldSize, MAGIC, Outline, Part,
            Selection, check_reads_all, is_log, logs_in,
        };
    }
}

/// Encoding to a `BufMut`, decoding from a `Buf`, and a codec for tokio. Needs the `bytes` feature.
///
/// ```
/// let mut buffer = packline::buf::bytes::BytesMut::new();
/// packline::buf::encode(&(7u8, "hi"), &mut buffer)?;
/// assert_eq!(packline::buf::decode::<u8>(&mut buffer)?, 7);
/// assert_eq!(packline::buf::decode::<String>(&mut buffer)?, "hi");
/// # Ok::<(), packline::Error>(())
/// ```
#[cfg(feature = "bytes")]
pub mod buf {
    pub use packline_buf::{
        Chunks, bytes, decode, decode_bytes, decode_bytes_with, decode_with, encode, encode_chunks,
        encode_chunks_with, encode_with,
    };
    #[cfg(feature = "tokio")]
    pub use packline_buf::{Codec, TolerantCodec};
}

/// Types that only implement serde, in packline's format, bincode's and postcard's. Needs the `serde` feature.
///
/// ```
/// assert_eq!(packline::serde::to_vec(&300u16)?, [0xac, 0x02]);
/// assert_eq!(packline::serde::bincode1::serialize(&300u16)?, [0x2c, 0x01]);
/// # Ok::<(), packline::Error>(())
/// ```
#[cfg(feature = "serde")]
pub mod serde {
    pub use packline_serde::{
        Checkable, Serde, SerdeRef, WriteOnly, bincode1, bincode2, bytes, check, from_slice,
        from_slice_prefix, from_slice_prefix_with, from_slice_seed, from_slice_seed_with,
        from_slice_with, postcard, to_vec, to_vec_with,
    };
}

/// Changing types without breaking stored data or running programs.
///
/// Versioned structs and open enums need the `evolve` feature. Schemas need `schema`, which includes
/// it, and `std`.
///
/// ```
/// #[derive(packline::Serialize, packline::Deserialize)]
/// #[packline(version = 1)]
/// struct OldOrder { id: u64 }
///
/// #[derive(packline::Serialize, packline::Deserialize)]
/// #[packline(version = 2)]
/// struct Order { id: u64, #[packline(since = 2)] note: String }
///
/// let order: Order = packline::decode(&packline::encode(&OldOrder { id: 7 })?)?;
/// assert_eq!((order.id, &*order.note), (7, ""));
/// let newer = packline::encode(&Order { id: 8, note: "gift".into() })?;
/// assert_eq!(packline::decode::<OldOrder>(&newer)?.id, 8);
/// # Ok::<(), packline::Error>(())
/// ```
#[cfg(feature = "evolve")]
pub mod schema {
    #[cfg(all(feature = "schema", feature = "std"))]
    pub use packline_codec::{Describe, describe_as};
    #[cfg(all(feature = "schema", feature = "std"))]
    pub use packline_reflect::{
        Finding, Inspection, JsonEncoder, Report, Schema, SchemaError, Span, assert_compatible,
        compare, inspect,
    };
    pub use packline_schema::peek_version;
    #[cfg(feature = "alloc")]
    pub use packline_schema::{Unknown, UnknownVariant};

    /// For the `packline` command. Any release may change it.
    #[cfg(all(feature = "schema", feature = "std"))]
    #[doc(hidden)]
    pub mod __backend {
        pub use packline_reflect::{Coverage, Reader};
    }
}

/// TypeScript and Python modules from a schema, as `packline generate` writes them.
///
/// Call it from a `build.rs`, or from a test that keeps the module up to date.
///
/// ```
/// use packline::codegen::{Language, generate};
///
/// #[derive(packline::Describe)]
/// struct Order { id: u64, tags: Vec<String> }
///
/// let module = generate(&packline::schema::Schema::of::<Order>(), Language::TypeScript)?;
/// assert!(module.contains("export interface Order {\n  id: bigint;\n  tags: string[];\n}"));
/// # Ok::<(), packline::codegen::GenerateError>(())
/// ```
#[cfg(feature = "codegen")]
pub mod codegen {
    #[doc(hidden)]
    pub use packline_codegen::__refusals;
    pub use packline_codegen::{GenerateError, Language, generate};
}

/// For generated code. Any release may change it.
#[doc(hidden)]
pub mod __derive {
    pub use packline_codec::column_reader;
    #[cfg(feature = "columns")]
    pub use packline_columns::__backend::as_columns;
    /// For `#[derive(Columnar)]`.
    #[cfg(feature = "columns")]
    pub mod columns {
        pub use packline_codec::__backend::columns::{
            BorrowedPart, Choice, Enum, Gather, Input, NoProbe, NoReader, NodeKind, Part, Plan,
            Probe, ReadColumns, Reader, Rows, RowsReader, Signature, SlotReader, VariantReader,
            VersionedReader, Versions, build, converted, gather_field,
        };
    }

    pub use packline_codec::__backend::{
        Body, Custom, CustomCodec, DeserializeBorrowed, Filled, Layout, Mark, Member, Own,
        RawCheck, ReadField, ReadVariant, Sealed, Seek, Size, Slot, UnlessOwned, WriteField,
        default_of, needs_upgrade, opaque_len, own_frame, place_at, read_borrowed,
        require_fixed_width, unknown_tag, variant_at, variant_frame,
    };
    #[cfg(all(feature = "schema", feature = "std"))]
    pub use packline_codec::__backend::{Definition, Field, Registry, Shape, Variant};
    #[cfg(feature = "evolve")]
    pub use packline_schema::__backend::{
        Versioned, close_variant, refuse_dropped_variant, skip_retired, skip_unknown_variant,
    };
    #[cfg(feature = "serde")]
    pub use packline_serde::__backend::{serde, through_serde};
}
