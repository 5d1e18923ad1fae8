//! Unsigned LEB128: loop-free routines for the hot path, and plain ones for all the rest.

/// The most bytes that a varint of a `bits`-wide type may take.
pub const fn max_len(bits: u32) -> usize {
    bits.div_ceil(7) as usize
}

/// The length of the shortest form of `value`.
#[inline]
pub const fn len(value: u64) -> usize {
    // Equals top_bit / 7 + 1 for every top_bit below 64.
    ((value | 1).ilog2() as usize * 9 + 73) / 64
}

/// A varint in its shortest form, written a byte at a time.
#[derive(Clone, Copy, Debug)]
pub struct Encoded {
    bytes: [u8; max_len(128)],
    len: u8,
}

impl Encoded {
    /// Encodes `value`.
    #[inline]
    pub fn new(mut value: u128) -> Self {
        let mut bytes = [0; max_len(128)];
        let mut last = 0;
        while value >= 0x80 {
            bytes[last] = value as u8 | 0x80;
            value >>= 7;
            last += 1;
        }
        bytes[last] = value as u8;
        Self { bytes, len: last as u8 + 1 }
    }
}

impl core::ops::Deref for Encoded {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes[..usize::from(self.len)]
    }
}

/// A varint read a byte at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decoded {
    /// Its value.
    pub value: u128,
    /// The bytes it took.
    pub len: usize,
    /// Whether a shorter form exists.
    pub padded: bool,
}

/// Why bytes are not a varint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Malformed {
    /// The bytes end inside it.
    Truncated,
    /// It has more bytes or more bits than its type.
    Overflow,
}

/// Reads a varint of a `bits`-wide type, taking no byte past its end.
#[inline]
pub fn decode(bytes: impl IntoIterator<Item = u8>, bits: u32) -> Result<Decoded, Malformed> {
    let (mut value, mut shift, mut len) = (0, 0, 0);
    for byte in bytes {
        let bits_left = bits - shift;
        if bits_left <= 7 && byte >> bits_left != 0 {
            return Err(Malformed::Overflow);
        }
        value |= u128::from(byte & 0x7f) << shift;
        len += 1;
        if byte < 0x80 {
            return Ok(Decoded { value, len, padded: byte == 0 && len > 1 });
        }
        shift += 7;
    }
    Err(Malformed::Truncated)
}

const CONTINUATIONS: u64 = 0x8080_8080_8080_8080;

/// Indexed by a value's top bit. One table, so that one register addresses both columns.
struct Shapes {
    continuations: [u64; 64],
    len: [u8; 64],
}

// A constant, since another crate's static is reached through the GOT.
const SHAPES: &Shapes = &{
    let mut shapes = Shapes { continuations: [CONTINUATIONS; 64], len: [0; 64] };
    let mut top_bit = 0;
    while top_bit < 64 {
        let len = len(1 << top_bit);
        if len <= 8 {
            shapes.continuations[top_bit] &= (1 << (8 * (len - 1))) - 1;
        }
        shapes.len[top_bit] = len as u8;
        top_bit += 1;
    }
    shapes
};

/// Moves each of the low eight groups of seven bits to a byte of its own.
#[inline]
fn spread(value: u64) -> u64 {
    let halves = (value & 0x0fff_ffff) | (value >> 28 << 32);
    let quarters = (halves & 0x0000_3fff_0000_3fff) | (halves & 0x0fff_c000_0fff_c000) << 2;
    quarters + (quarters & 0x3f80_3f80_3f80_3f80)
}

/// The inverse of [`spread`]. Ignores the top bit of each byte.
#[inline]
fn squeeze(word: u64) -> u64 {
    let quarters = (word & 0x007f_007f_007f_007f) | (word & 0x7f00_7f00_7f00_7f00) >> 1;
    let halves = (quarters & 0x0000_3fff_0000_3fff) | (quarters & 0x3fff_0000_3fff_0000) >> 2;
    (halves & 0x0fff_ffff) | (halves >> 32 << 28)
}

// Each `wide_*` gives a block and the length of the varint at its start, never more than the block.

#[inline(always)]
pub(crate) fn wide_u16(value: u16) -> ([u8; 4], usize) {
    /// For each value of the top nine bits: all but the low seven of the varint, then its length.
    const UPPER: &[u32; 512] = &{
        let (mut table, mut top) = ([1 << 24; 512], 1);
        while top < 512 {
            table[top as usize] = match top {
                ..0x80 => 2 << 24 | top << 8 | 0x80,
                _ => 3 << 24 | top >> 7 << 16 | (top & 0x7f) << 8 | 0x8080,
            };
            top += 1;
        }
        table
    };
    let word = UPPER[usize::from(value >> 7)] | u32::from(value & 0x7f);
    (word.to_le_bytes(), (word >> 24) as usize)
}

/// For a value below 2^28.
#[inline(always)]
pub(crate) fn wide_u28(value: u32) -> ([u8; 4], usize) {
    let top_bit = (value | 1).ilog2() as usize;
    let halves = value + (value & 0x0fff_c000) * 3;
    let word = (halves + (halves & 0x3f80_3f80)) | SHAPES.continuations[top_bit] as u32;
    (word.to_le_bytes(), SHAPES.len[top_bit].into())
}

#[inline(always)]
pub(crate) fn wide_u32(value: u32) -> ([u8; 8], usize) {
    let top_bit = (value | 1).ilog2() as usize;
    let word = spread_u32(value) | SHAPES.continuations[top_bit];
    (word.to_le_bytes(), SHAPES.len[top_bit].into())
}

/// For a value of 2^28 or more, whose length need not be looked up.
#[inline]
pub(crate) fn five_bytes(value: u32) -> ([u8; 8], usize) {
    ((spread_u32(value) | 0x8080_8080).to_le_bytes(), 5)
}

#[inline]
fn spread_u32(value: u32) -> u64 {
    let halves = u64::from(value & 0x3fff) | u64::from(value & 0x0fff_c000) << 2;
    (halves + (halves & 0x3f80_3f80)) | u64::from(value >> 28) << 32
}

#[inline(always)]
pub(crate) fn wide_u64(value: u64) -> ([u8; 10], usize) {
    let top_bit = (value | 1).ilog2() as usize;
    let mut block = [1; 10];
    block[..8].copy_from_slice(&(spread(value) | SHAPES.continuations[top_bit]).to_le_bytes());
    // Bit 63 doubles as the ninth byte's continuation bit, and then the tenth byte is 1.
    block[8] = (value >> 56) as u8;
    (block, SHAPES.len[top_bit].into())
}

/// The bytes that the loop-free routines look at, or store.
pub const BLOCK: usize = 10;

/// Reads a varint of a type of 16 bits with no branch: its value and its length. `None` if it overflows.
#[inline(always)]
pub(crate) fn short_from_block(block: &[u8; BLOCK]) -> Option<(u64, usize)> {
    let word = u32::from_le_bytes([block[0], block[1], block[2], block[3]]);
    let has_second = word >> 7 & 1;
    let has_third = word >> 15 & has_second;
    let upper = (word >> 1 & 0x3f80) | (word >> 2 & 0x3f_c000 & has_third.wrapping_neg());
    let value = (word & 0x7f) | (upper & has_second.wrapping_neg());
    (value <= 0xffff).then_some((value.into(), (1 + has_second + has_third) as usize))
}

/// Reads a varint of a type of 32 or 64 bits: its value and its length, at most [`BLOCK`].
/// `None` if it overflows the type. The caller has found that it is longer than one byte.
#[inline(always)]
pub(crate) fn from_block<const BITS: u32>(block: &[u8; BLOCK]) -> Option<(u64, usize)> {
    let [first, second] = [block[0] & 0x7f, block[1]].map(u64::from);
    if second < 0x80 {
        return Some((first | second << 7, 2));
    }
    let [word @ .., ninth, tenth] = *block;
    let word = u64::from_le_bytes(word);
    let in_reach = if BITS == 64 { !0 } else { (1 << (8 * max_len(BITS))) - 1 };
    let stops = !word & CONTINUATIONS & in_reach;
    if stops != 0 {
        let own = word & (stops ^ (stops - 1)) & in_reach;
        let value = match BITS {
            32 => {
                let halves = (own & 0x007f_007f) | (own & 0x7f00_7f00) >> 1;
                (halves & 0x3fff) | (halves >> 16 << 14) | (own >> 32 << 28)
            }
            _ => squeeze(own),
        };
        let len = stops.trailing_zeros() as usize / 8 + 1;
        return (value <= u64::MAX >> (64 - BITS)).then_some((value, len));
    }
    let has_tenth = u64::from(ninth >> 7);
    let top = u64::from(tenth) & has_tenth.wrapping_neg();
    let value = squeeze(word) | u64::from(ninth & 0x7f) << 56 | top << 63;
    (BITS == 64 && top <= 1).then_some((value, 9 + has_tenth as usize))
}

/// The value of the varint at the start of `block`, whose `len` the caller has found. `None` if it
/// overflows its type. Nothing here branches on the length.
#[inline(always)]
pub(crate) fn of_len<const BITS: u32>(block: &[u8; 16], len: usize) -> Option<u64> {
    /// For each length, the bits of a block that hold the value.
    const PAYLOAD: &[[u8; 16]; BLOCK + 1] = &{
        let (mut masks, mut len) = ([[0; 16]; BLOCK + 1], 1);
        while len <= BLOCK {
            masks[len] = masks[len - 1];
            masks[len][len - 1] = 0x7f;
            len += 1;
        }
        masks
    };
    let (low, top) = squeeze_block(block, PAYLOAD[..=max_len(BITS)].get(len)?);
    if BITS < 64 {
        return (low >> BITS == 0).then_some(low);
    }
    (top <= 0xff).then_some(low | top << 56)
}

/// The groups of seven bits that `payload` selects: the first eight, and the next two.
#[inline(always)]
fn squeeze_block(block: &[u8; 16], payload: &[u8; 16]) -> (u64, u64) {
    core::cfg_select! {
        all(target_arch = "x86_64", target_feature = "sse2") => {
            use core::arch::x86_64::*;
            // SAFETY: the `cfg` guarantees SSE2, and the unaligned loads read exactly the two arrays.
            let (halves, top) = unsafe {
                let load = |bytes: &[u8; 16]| _mm_loadu_si128(bytes.as_ptr().cast());
                let bytes = _mm_and_si128(load(block), load(payload));
                let odd = _mm_and_si128(bytes, _mm_set1_epi16(0x7f00));
                let pairs = _mm_sub_epi16(bytes, _mm_srli_epi16::<1>(odd));
                let quads = _mm_madd_epi16(pairs, _mm_set1_epi32(0x4000_0001));
                (_mm_cvtsi128_si64(quads) as u64, _mm_extract_epi16::<4>(pairs) as u64)
            };
            (u64::from(halves as u32) | halves >> 32 << 28, top)
        }
        _ => {
            let own = u128::from_le_bytes(*block) & u128::from_le_bytes(*payload);
            let top = (own >> 64) as u64;
            (squeeze(own as u64), (top & 0x7f) | top >> 8 << 7)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn check_encoders(value: u64) {
        let plain = Encoded::new(value.into());
        assert_eq!(len(value), plain.len());
        let (block, used) = wide_u64(value);
        assert_eq!(block[..used], *plain);
        if let Ok(value) = u32::try_from(value) {
            let (block, used) = wide_u32(value);
            assert_eq!(block[..used], *plain);
        }
        if value < 1 << 28 {
            let (block, used) = wide_u28(value as u32);
            assert_eq!(block[..used], *plain);
        }
        if let Ok(value) = u16::try_from(value) {
            let (block, used) = wide_u16(value);
            assert_eq!(block[..used], *plain);
        }
    }

    #[test]
    fn wide_encoders_equal_the_plain_one_at_every_boundary() {
        (0..=0xffff).for_each(check_encoders);
        for bit in 0..64 {
            [(1 << bit) - 1, 1 << bit, u64::MAX >> bit].into_iter().for_each(check_encoders);
        }
    }

    #[test]
    fn the_plain_decoder_refuses_what_does_not_fit() {
        assert_eq!(decode([0x80, 0x80, 0x04], 16), Err(Malformed::Overflow));
        assert_eq!(decode([0x80, 0x80, 0x80, 0x00], 16), Err(Malformed::Overflow));
        assert_eq!(decode([0x80, 0x80], 16), Err(Malformed::Truncated));
        assert_eq!(decode([0x81, 0x00], 16), Ok(Decoded { value: 1, len: 2, padded: true }));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn wide_encoders_equal_the_plain_one(value: u64, shift in 0..64) {
            check_encoders(value >> shift);
        }

        #[test]
        fn plain_routines_round_trip(value: u128, shift in 0..128) {
            let bytes = Encoded::new(value >> shift);
            let expected = Decoded { value: value >> shift, len: bytes.len(), padded: false };
            assert_eq!(decode(bytes.iter().copied(), 128), Ok(expected));
        }

        #[test]
        fn block_decoders_equal_the_plain_one(
            mut block: [u8; BLOCK],
            last in 1..BLOCK,
            shift in 0..8,
        ) {
            block[..last].iter_mut().for_each(|byte| *byte |= 0x80);
            block[last] >>= shift;
            let plain = |bits| decode(block, bits).ok().map(|got| (got.value as u64, got.len));
            assert_eq!(short_from_block(&block), plain(16));
            assert_eq!(from_block::<32>(&block), plain(32));
            assert_eq!(from_block::<64>(&block), plain(64));
        }
    }
}
