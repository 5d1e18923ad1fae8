//! zlib's CRC-32.

const POLYNOMIAL: u32 = 0xedb8_8320;

/// The CRC of some bytes and then `more`, given that of the former. That of no bytes is 0.
#[inline]
pub fn update(so_far: u32, more: &[u8]) -> u32 {
    if crate::SMALL {
        return bit_by_bit(so_far, more);
    }
    // Below this length, choosing the CPU's instructions costs more than they save.
    #[cfg(feature = "std")]
    if more.len() >= 16 {
        let mut hasher = crc32fast::Hasher::new_with_initial(so_far);
        hasher.update(more);
        return hasher.finalize();
    }
    by_table(so_far, more)
}

/// The CRC of two runs of bytes, from the CRC of each. The second has `second_len` bytes, at least 1.
#[cfg(feature = "std")]
pub fn concat(first: u32, second: u32, second_len: u64) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(first);
    hasher.combine(&crc32fast::Hasher::new_with_initial_len(second, second_len));
    hasher.finalize()
}

/// The `len` bytes that have this CRC, if there are any, and then zeros. `len` is at most 4.
pub fn invert(crc: u32, len: usize) -> Option<[u8; 4]> {
    // The top bit of the state tells whether the step that made it added the polynomial.
    let step_back = |state: u32, _| (state ^ (POLYNOMIAL * (state >> 31))) << 1 | state >> 31;
    let bytes = (!(0..8 * len).fold(!crc, step_back)).to_le_bytes();
    bytes[len..].iter().all(|&byte| byte == 0).then_some(bytes)
}

/// One table of 1 KiB. Those of `crc32fast` take 16, which a microcontroller may not have.
#[inline]
fn by_table(so_far: u32, more: &[u8]) -> u32 {
    static TABLE: [u32; 256] = {
        let (mut table, mut byte) = ([0; 256], 0);
        while byte < 256 {
            table[byte] = shift_out_byte(byte as u32);
            byte += 1;
        }
        table
    };
    !more.iter().fold(!so_far, |state, &byte| TABLE[usize::from(state as u8 ^ byte)] ^ (state >> 8))
}

fn bit_by_bit(so_far: u32, more: &[u8]) -> u32 {
    !more.iter().fold(!so_far, |state, &byte| shift_out_byte(state ^ u32::from(byte)))
}

const fn shift_out_byte(mut state: u32) -> u32 {
    let mut bits = 8;
    while bits > 0 {
        state = (state >> 1) ^ (POLYNOMIAL * (state & 1));
        bits -= 1;
    }
    state
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{collection::vec, prelude::*};

    #[test]
    fn the_check_value_is_zlibs() {
        assert_eq!(update(0, b"123456789"), 0xcbf4_3926);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 300, ..crate::seeded() })]

        #[test]
        fn every_way_gives_the_same(first in vec(any::<u8>(), 0..40), second in vec(any::<u8>(), 1..200)) {
            let whole = bit_by_bit(0, &[&first[..], &second].concat());
            assert_eq!(update(update(0, &first), &second), whole);
            #[cfg(feature = "std")]
            assert_eq!(concat(update(0, &first), update(0, &second), second.len() as u64), whole);
        }

        #[test]
        fn a_few_bytes_follow_from_their_crc(bytes in vec(any::<u8>(), 1..5)) {
            assert_eq!(invert(update(0, &bytes), bytes.len()).unwrap()[..bytes.len()], bytes);
        }
    }
}
