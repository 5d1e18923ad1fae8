//! Maps signed integers to unsigned ones, so that small values of either sign stay small.

/// An integer that is written as a varint. The `u128` holds no more bits than the type, and the
/// compiler drops the rest.
pub trait Zigzag: Copy {
    /// The value of its varint: 0, -1, 1, -2 become 0, 1, 2, 3. Unsigned values stay as they are.
    fn zigzag(self) -> u128;

    /// The inverse of [`zigzag`](Self::zigzag).
    fn unzigzag(value: u128) -> Self;

    /// As `unzigzag`, for a varint of one byte.
    #[inline]
    fn unzigzag_byte(byte: u8) -> Self {
        Self::unzigzag(byte.into())
    }
}

/// `unzigzag` of each byte. The load is one instruction, where the sum is four.
const UNZIGZAGGED: &[i8; 256] = &{
    let (mut table, mut byte) = ([0; 256], 0);
    while byte < 256 {
        table[byte] = (byte >> 1) as i8 ^ -((byte & 1) as i8);
        byte += 1;
    }
    table
};

macro_rules! integers {
    ($($unsigned:ty, $signed:ty;)*) => {$(
        impl Zigzag for $unsigned {
            #[inline]
            fn zigzag(self) -> u128 {
                self.into()
            }

            #[inline]
            fn unzigzag(value: u128) -> Self {
                value as Self
            }
        }

        impl Zigzag for $signed {
            #[inline]
            fn unzigzag_byte(byte: u8) -> Self {
                UNZIGZAGGED[usize::from(byte)].into()
            }

            #[inline]
            fn zigzag(self) -> u128 {
                ((self << 1 ^ self >> (Self::BITS - 1)) as $unsigned).into()
            }

            #[inline]
            fn unzigzag(value: u128) -> Self {
                let value = value as $unsigned;
                (value >> 1 ^ (value & 1).wrapping_neg()) as Self
            }
        }
    )*};
}

integers!(u16, i16; u32, i32; u64, i64; u128, i128;);
