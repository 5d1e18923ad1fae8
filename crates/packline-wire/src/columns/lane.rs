//! The four widths of numbers, so that each loop is written once and compiled for each.

/// An unsigned integer of 1, 2, 4 or 8 bytes. Its arithmetic wraps.
pub(super) trait Lane: Copy + Ord {
    const WIDTH: usize = size_of::<Self>();
    /// Its little-endian bytes.
    type Bytes: Copy + 'static;

    fn split(bytes: &[u8]) -> &[Self::Bytes];
    fn split_mut(bytes: &mut [u8]) -> &mut [Self::Bytes];
    fn load(bytes: Self::Bytes) -> Self;
    fn store(self) -> Self::Bytes;
    fn narrow(value: u64) -> Self;
    fn to_u64(self) -> u64;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// Its byte at `index`.
    fn byte(self, index: usize) -> u8;
    /// The number with only this byte, at `index`.
    fn from_byte(byte: u8, index: usize) -> Self;
}

macro_rules! lanes {
    ($($lane:ty)*) => {$(
        impl Lane for $lane {
            type Bytes = [u8; size_of::<$lane>()];

            #[inline]
            fn split(bytes: &[u8]) -> &[Self::Bytes] {
                bytes.as_chunks().0
            }
            #[inline]
            fn split_mut(bytes: &mut [u8]) -> &mut [Self::Bytes] {
                bytes.as_chunks_mut().0
            }
            #[inline]
            fn load(bytes: Self::Bytes) -> Self {
                Self::from_le_bytes(bytes)
            }
            #[inline]
            fn store(self) -> Self::Bytes {
                self.to_le_bytes()
            }
            #[inline]
            fn narrow(value: u64) -> Self {
                value as Self
            }
            #[inline]
            fn to_u64(self) -> u64 {
                self.into()
            }
            #[inline]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline]
            fn byte(self, index: usize) -> u8 {
                self.wrapping_shr(8 * index as u32) as u8
            }
            #[inline]
            fn from_byte(byte: u8, index: usize) -> Self {
                Self::from(byte).wrapping_shl(8 * index as u32)
            }
        }
    )*};
}

lanes!(u8 u16 u32 u64);

/// Evaluates `$work` with `$lane` naming the lane of `$width` bytes.
macro_rules! with_lane {
    ($width:expr, |$lane:ident| $work:expr) => {
        match $width {
            1 => {
                type $lane = u8;
                $work
            }
            2 => {
                type $lane = u16;
                $work
            }
            4 => {
                type $lane = u32;
                $work
            }
            _ => {
                type $lane = u64;
                $work
            }
        }
    };
}
pub(super) use with_lane;
