//! The entry points that decode from a slice.

mod block;
mod body;
mod budget;
#[cfg(feature = "alloc")]
mod chunked;
mod copied;
mod decoder;
mod depth;
mod deserialize;
mod elements;
#[cfg(feature = "alloc")]
mod entries;
mod field;
mod marks;
#[cfg(feature = "alloc")]
mod memory;
mod owned;
#[cfg(feature = "alloc")]
mod reserve;
mod scalar;
mod sequence;
mod source;
mod text;
#[cfg(feature = "alloc")]
mod vec;

pub use body::Body;
pub use budget::Budget;
#[cfg(feature = "alloc")]
pub use chunked::{ChunkProvider, ChunkSource, read_chunked};
pub use decoder::Decoder;
pub use deserialize::{
    Deserialize, DeserializeBorrowed, default_of, may_be_empty, read_borrowed, read_layout,
};
pub use elements::Elements;
#[cfg(feature = "alloc")]
pub(crate) use entries::{Table, is_reusable};
pub use field::{ReadField, ReadVariant};
pub use marks::Mark;
pub(crate) use marks::Marks;
pub use owned::{DeserializeOwned, UnlessOwned};
pub use scalar::{to_len, unknown_tag, variant_at};
#[cfg(feature = "columns")]
pub(crate) use source::Captured;
pub use source::{Mode, NonBorrowingSource, Origin, SliceSource, Source};
pub(crate) use text::cannot_borrow;
#[cfg(feature = "columns")]
pub(crate) use vec::reserve;

use crate::{Config, Result};

/// Decodes a value that takes up all of `input`.
///
/// ```
/// let value: (u16, String) = packline::decode(&[0xac, 0x02, 2, b'h', b'i'])?;
/// assert_eq!(value, (300, "hi".to_owned()));
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn decode<'de, T: Deserialize<'de>>(input: &'de [u8]) -> Result<T> {
    Config::new().decode(input)
}

/// [`decode`], named for types that borrow their strings and bytes from `input`.
///
/// ```
/// #[derive(packline::Deserialize)]
/// struct Note<'a> { id: u8, text: &'a str }
///
/// assert_eq!(packline::decode_view::<Note>(b"\x07\x02hi")?.text, "hi");
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn decode_view<'de, T: Deserialize<'de>>(input: &'de [u8]) -> Result<T> {
    decode(input)
}

/// Decodes the value at the start of `input`, and gives the bytes after it too.
///
/// ```
/// let (first, rest) = packline::decode_prefix::<u16>(&[0xac, 0x02, 9])?;
/// assert_eq!((first, rest), (300, &[9][..]));
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn decode_prefix<'de, T: Deserialize<'de>>(input: &'de [u8]) -> Result<(T, &'de [u8])> {
    Config::new().decode_prefix(input)
}

/// Makes `value` what [`decode`] would give, reusing its allocations. After an error it is valid,
/// but may hold any mix of old and new.
///
/// ```
/// let mut name = String::with_capacity(32);
/// packline::decode_in_place(&mut name, b"\x03Ada")?;
/// assert_eq!((name.as_str(), name.capacity()), ("Ada", 32));
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn decode_in_place<'de, T: Deserialize<'de>>(value: &mut T, input: &'de [u8]) -> Result<()> {
    Config::new().decode_in_place(value, input)
}

impl Config {
    /// [`decode`] with these settings.
    #[inline(always)]
    pub fn decode<'de, T: Deserialize<'de>>(&self, input: &'de [u8]) -> Result<T> {
        Decoder::from_slice(input, self).read_exactly_one()
    }

    /// [`decode_view`] with these settings.
    #[inline]
    pub fn decode_view<'de, T: Deserialize<'de>>(&self, input: &'de [u8]) -> Result<T> {
        self.decode(input)
    }

    /// [`decode_prefix`] with these settings.
    #[inline(always)]
    pub fn decode_prefix<'de, T>(&self, input: &'de [u8]) -> Result<(T, &'de [u8])>
    where
        T: Deserialize<'de>,
    {
        let mut decoder = Decoder::from_slice(input, self);
        Ok((decoder.read_as::<T, false>()?, decoder.source.rest()))
    }

    /// [`decode_in_place`] with these settings.
    #[inline(always)]
    pub fn decode_in_place<'de, T>(&self, value: &mut T, input: &'de [u8]) -> Result<()>
    where
        T: Deserialize<'de>,
    {
        let mut decoder = Decoder::from_slice(input, self);
        decoder.read_over::<T, false>(value)?;
        decoder.expect_end()
    }
}
