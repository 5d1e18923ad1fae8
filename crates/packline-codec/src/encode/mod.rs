//! The entry points that encode to memory.

mod elements;
mod encoder;
pub mod estimate;
mod field;
mod sequence;
mod serialize;
mod sink;
#[cfg(feature = "alloc")]
mod sorted;

pub use encoder::Encoder;
pub use field::WriteField;
pub use serialize::{Serialize, opaque_len, write_layout};
pub use sink::{Counter, Sink};

use crate::{Config, Error, Result};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
#[cfg(feature = "alloc")]
use packline_wire::{Store, Writer};

/// Encodes `value` into a new vector, whose capacity is at most 1.25 times its length plus 4 KiB.
///
/// ```
/// assert_eq!(packline::encode(&(300u16, "hi"))?, [0xac, 0x02, 2, b'h', b'i']);
/// # Ok::<(), packline::Error>(())
/// ```
#[cfg(feature = "alloc")]
#[inline]
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    Config::new().encode(value)
}

/// Appends the encoding of `value` to `output`. An error leaves the contents of `output` unchanged.
///
/// ```
/// let mut buffer = Vec::new();
/// for message in ["one", "two"] {
///     buffer.clear();
///     packline::encode_append(message, &mut buffer)?;
/// }
/// assert_eq!(buffer, b"\x03two");
/// # Ok::<(), packline::Error>(())
/// ```
#[cfg(feature = "alloc")]
#[inline]
pub fn encode_append<T: Serialize + ?Sized>(value: &T, output: &mut Vec<u8>) -> Result<()> {
    Config::new().encode_append(value, output)
}

/// Encodes `value` at the start of `output`, and gives its length. An exact fit is enough, and the
/// bytes after that length stay as they were. After an error, any of `output` may have been overwritten.
///
/// ```
/// let mut buffer = [0; 8];
/// let len = packline::encode_slice(&300u16, &mut buffer)?;
/// assert_eq!(buffer[..len], [0xac, 0x02]);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn encode_slice<T: Serialize + ?Sized>(value: &T, output: &mut [u8]) -> Result<usize> {
    Config::new().encode_slice(value, output)
}

/// The length of the encoding of `value`, without writing it. It does not compare the keys of a map,
/// so it can succeed where [`encode_slice`] refuses two with the same bytes.
///
/// ```
/// assert_eq!(packline::encoded_len("hello")?, 6);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn encoded_len<T: Serialize + ?Sized>(value: &T) -> Result<usize> {
    Config::new().encoded_len(value)
}

/// The longest encoding of any `T`. `None` if it holds a pointer, an unbounded collection or a
/// hand-written impl.
///
/// ```
/// let buffer = [0u8; packline::max_size::<(u16, Option<f32>)>().unwrap()];
/// assert_eq!(buffer.len(), 8);
/// assert_eq!(packline::max_size::<String>(), None);
/// ```
pub const fn max_size<T: Serialize + ?Sized>() -> Option<usize> {
    T::WIRE_LAYOUT.size.max
}

impl Config {
    /// [`encode`] with these limits.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub fn encode<T: Serialize + ?Sized>(&self, value: &T) -> Result<Vec<u8>> {
        // The estimate is only a guess, so failing to get that much is no error.
        let capacity = estimate::outermost(value).saturating_add(Writer::SLACK);
        let mut output = match packline_wire::heap::vec(capacity) {
            Some(output) => output,
            // With no fallback, the compiler knows the capacity and can drop the tests for room.
            None if const { estimate::small_bound::<T>().is_some() } => {
                return Err(Error::out_of_memory());
            }
            None => Vec::new(),
        };
        self.encode_append(value, &mut output)?;
        // Shrinking may copy, so keep spare room within what `encode` promises: a quarter of the
        // length, plus at most 4 KiB (3840 + 256).
        let (len, spare) = (output.len(), output.capacity() - output.len());
        if const { estimate::small_bound::<T>().is_none() } && spare > len / 4 + len.min(3840) + 256
        {
            output.shrink_to_fit();
        }
        Ok(output)
    }

    /// [`encode_append`] with these limits.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub fn encode_append<T>(&self, value: &T, output: &mut Vec<u8>) -> Result<()>
    where
        T: Serialize + ?Sized,
    {
        if let Some(raw) = T::WIRE_LAYOUT.raw {
            return packline_wire::heap::append(output, raw.bytes_of(value), &[])
                .ok_or_else(Error::out_of_memory);
        }
        let mut store = Store::vec(output);
        let writer = self.encode_to_sink(value, Writer::new(&mut store))?;
        writer.finish().map(drop).map_err(|_| Error::out_of_memory())
    }

    /// [`encode_slice`] with these limits.
    #[inline(always)]
    pub fn encode_slice<T>(&self, value: &T, output: &mut [u8]) -> Result<usize>
    where
        T: Serialize + ?Sized,
    {
        let available = output.len();
        if let Some(bytes) = T::WIRE_LAYOUT.raw.map(|raw| raw.bytes_of(value))
            && bytes.len() <= available
        {
            output[..bytes.len()].copy_from_slice(bytes);
            return Ok(bytes.len());
        }
        packline_wire::write_slice(
            output,
            #[inline(always)]
            |writer| self.encode_to_sink(value, writer),
        )?
        .map_err(|overflow| Error::buffer_too_small(overflow.needed, available))
    }

    /// [`encoded_len`] with these limits.
    #[inline]
    pub fn encoded_len<T: Serialize + ?Sized>(&self, value: &T) -> Result<usize> {
        match self.encode_to_sink(value, Counter::<false>::default())?.position() {
            usize::MAX => Err(Error::too_long()),
            len => Ok(len),
        }
    }

    /// Writes `value` to `sink`, and gives the sink back for the caller to finish.
    #[doc(hidden)]
    #[inline(always)]
    pub fn encode_to_sink<T: Serialize + ?Sized, S: Sink>(&self, value: &T, sink: S) -> Result<S> {
        let mut encoder = Encoder::new(sink, self);
        encoder.write_as::<T, false>(value)?;
        Ok(encoder.sink)
    }
}
