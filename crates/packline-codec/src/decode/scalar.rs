//! Reading numbers, flags, tags and lengths.
//!
//! For a slice, the slow paths are plain functions of the bytes that are left. Passing them the
//! decoder would pin it to memory in the hot path too.

use super::{Decoder, Mode, Source};
use crate::{Error, Result};
use packline_wire::varint::{self, Decoded, Malformed};

#[doc(hidden)]
impl<'de, S: Source<'de>> Decoder<S> {
    /// Reads what `convert` makes of `N` bytes. An array in a `Result` would be loaded in pieces.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_array<const N: usize, T>(
        &mut self,
        convert: impl FnOnce([u8; N]) -> T,
    ) -> Result<T> {
        match self.source.window().array() {
            Some(bytes) => Ok(convert(*bytes)),
            None if S::HOLDS_ALL_INPUT => Err(Error::truncated(self.position())),
            None => self.read_array_in_pieces().map(convert),
        }
    }

    #[cold]
    #[inline(never)]
    fn read_array_in_pieces<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (start, mut bytes, mut filled) = (self.position(), [0; N], 0);
        while filled < N {
            let piece = self.read_piece(N - filled, start)?;
            bytes[filled..][..piece.len()].copy_from_slice(piece);
            filled += piece.len();
        }
        Ok(bytes)
    }

    /// Takes from 1 to `most` bytes of an item that began at `start`.
    #[inline]
    pub fn read_piece(&mut self, most: usize, start: usize) -> Result<&[u8]> {
        // A field that overruns its body must not wait for, or take, the next value of a stream.
        let most = most.min(self.body_end.saturating_sub(self.position()));
        if most == 0 {
            return Err(Error::truncated(start));
        }
        if self.source.window().rest().is_empty() {
            let more = self.source.refill(most).map_err(|error| error.at(start))?;
            if !more {
                return Err(Error::truncated(start));
            }
        }
        let mut window = self.source.window();
        Ok(window.take(most.min(window.rest().len())).unwrap_or_default())
    }

    /// Reads a byte that must be 0 or 1.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_flag(&mut self, what: &'static &'static str) -> Result<bool> {
        match self.read_array(u8::from_le_bytes)? {
            byte @ (0 | 1) => Ok(byte & 1 != 0),
            byte => Err(invalid_flag(what, byte, self.position())),
        }
    }

    /// Reads a varint of a type of 16, 32 or 64 bits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn read_varint<const BITS: u32>(&mut self) -> Result<u64> {
        if const { matches!(S::MODE, Mode::ShortBlock) } {
            debug_assert!(
                self.source.window().rest().first() < Some(&0x80),
                "the layout hides a varint"
            );
            return self.read_array(|[byte]| byte.into());
        }
        if const { matches!(S::MODE, Mode::Block) } {
            // Any error will do, since it is discarded.
            let value = self.source.window().varint_in_block::<BITS>();
            return value.ok_or_else(|| Error::truncated(0));
        }
        match self.source.window().varint::<BITS>() {
            Some(value) => Ok(value),
            None => self.read_varint_slowly::<BITS>(),
        }
    }

    #[cfg_attr(not(packline_small), inline(always))]
    fn read_varint_slowly<const BITS: u32>(&mut self) -> Result<u64> {
        core::hint::cold_path();
        if !S::HOLDS_ALL_INPUT {
            return self.read_varint_bytewise(BITS).map(|value| value as u64);
        }
        let (canonical, start) = (self.is_canonical(), self.position());
        let mut window = self.source.window();
        let (value, len) = slice_varint::<BITS>(window.rest(), canonical, start)?;
        window.take(len);
        Ok(value)
    }

    #[inline]
    pub(crate) fn read_varint_u128(&mut self) -> Result<u128> {
        match self.source.window().varint::<64>() {
            Some(value) => Ok(value.into()),
            None => self.read_varint_bytewise(128),
        }
    }

    #[inline(never)]
    fn read_varint_bytewise(&mut self, bits: u32) -> Result<u128> {
        let (start, mut failure) = (self.position(), None);
        let next = || match self.read_piece(1, start) {
            Ok(piece) => piece.first().copied(),
            Err(error) => {
                failure = Some(error);
                None
            }
        };
        let outcome = varint::decode(core::iter::from_fn(next), bits);
        match failure {
            Some(error) => Err(error),
            None => Ok(check_varint(outcome, bits, self.is_canonical(), start)?.value),
        }
    }

    /// Reads the byte string of a UUID. Schemas need that without the `uuid` feature.
    #[inline]
    pub fn read_uuid(&mut self) -> Result<[u8; 16]> {
        match (self.position(), self.read_len()?) {
            (_, 16) => self.read_array(core::convert::identity),
            (start, len) => {
                Err(fault!(Invalid, "a UUID of {len} bytes, not 16", len = len).at(start))
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_tag(&mut self) -> Result<u32> {
        if const { !matches!(S::MODE, Mode::Plain) } {
            return self.read_varint::<32>().map(|tag| tag as u32);
        }
        match self.source.window().byte_below(0x80) {
            Some(tag) => Ok(tag.into()),
            None => self.read_varint_slowly::<32>().map(|tag| tag as u32),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_len(&mut self) -> Result<usize> {
        if let Some(len) = self.source.window().small_varint() {
            return Ok(len);
        }
        Ok(to_len(self.read_varint_slowly::<64>()?))
    }
}

/// A length from the wire. One beyond `usize` becomes a length that no input or limit allows, so
/// that it gets the same error on every CPU.
#[inline]
pub fn to_len(len: u64) -> usize {
    usize::try_from(len).unwrap_or(usize::MAX)
}

/// The varint at the start of `bytes`, which lie at `start`, and its length.
#[cfg_attr(not(packline_small), inline(never))]
pub(super) fn slice_varint<const BITS: u32>(
    bytes: &[u8],
    canonical: bool,
    start: usize,
) -> Result<(u64, usize)> {
    if packline_wire::SMALL {
        return unusual_varint(bytes, BITS, canonical, start);
    }
    // The last integers of each message come here, so the usual case is kept short.
    let mut value = 0;
    for (index, &byte) in bytes.iter().take(varint::max_len(BITS).min(9)).enumerate() {
        value |= u64::from(byte & 0x7f) << (7 * index);
        match byte {
            0x80.. => {}
            1.. if value <= u64::MAX >> (64 - BITS) => return Ok((value, index + 1)),
            _ => break,
        }
    }
    unusual_varint(bytes, BITS, canonical, start)
}

/// As `slice_varint`, also for one that is padded, malformed or ten bytes long.
#[inline(never)]
fn unusual_varint(bytes: &[u8], bits: u32, canonical: bool, start: usize) -> Result<(u64, usize)> {
    let decoded =
        check_varint(varint::decode(bytes.iter().copied(), bits), bits, canonical, start)?;
    Ok((decoded.value as u64, decoded.len))
}

#[inline]
fn check_varint(
    outcome: Result<Decoded, Malformed>,
    bits: u32,
    canonical: bool,
    start: usize,
) -> Result<Decoded> {
    match outcome {
        Ok(decoded) if !(canonical && decoded.padded) => Ok(decoded),
        Ok(_) => Err(fault!(NonCanonical, "padded varint").at(start)),
        Err(Malformed::Truncated) => Err(Error::truncated(start)),
        Err(Malformed::Overflow) => {
            Err(fault!(Invalid, "varint overflows {bits} bits", bits = bits).at(start))
        }
    }
}

#[cold]
#[inline(never)]
fn invalid_flag(what: &'static &'static str, byte: u8, end: usize) -> Error {
    fault!(Invalid, "invalid ").with_text(&format_args!("{what} {byte:#04x}")).at(end - 1)
}

/// The error for a tag that the enum `name` does not have.
#[cold]
#[inline(never)]
pub fn unknown_tag(tag: u32, name: &str, start: usize) -> Error {
    fault!(Invalid, "invalid tag {tag} for enum ", tag = tag).with_text(&name).at(start)
}

/// The variant with `tag`, of an enum whose tags are its positions.
#[inline]
pub fn variant_at<T, const N: usize>(
    variants: [T; N],
    tag: u32,
    name: &'static str,
    start: usize,
) -> Result<T> {
    let variant = usize::try_from(tag).ok().and_then(|index| variants.into_iter().nth(index));
    variant.ok_or_else(|| unknown_tag(tag, name, start))
}
