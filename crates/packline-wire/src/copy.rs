//! Copies that make no call when they are short.

use core::ptr;

/// The longest copy that is done inline.
pub(crate) const SHORT: usize = 64;

/// Copies `source` to `target`.
///
/// # Safety
///
/// `target` must be valid for writes of `source.len()` bytes and must not overlap `source`.
#[inline(always)]
pub unsafe fn bytes(source: &[u8], target: *mut u8) {
    // SAFETY: the caller's guarantee.
    unsafe {
        if crate::SMALL || !short(source, target) {
            long(source, target);
        }
    }
}

/// The copy that makes a call.
///
/// # Safety
///
/// As for [`bytes`].
#[inline(always)]
pub(crate) unsafe fn long(source: &[u8], target: *mut u8) {
    // SAFETY: the caller's guarantee.
    unsafe {
        if !crate::SMALL && source.len() >= crate::huge::STREAM_FROM {
            core::hint::cold_path();
            return crate::huge::copy(source, target);
        }
        ptr::copy_nonoverlapping(source.as_ptr(), target, source.len());
    }
}

/// Copies `source` if it is at most [`SHORT`] bytes long, and says whether it was. There are three
/// size classes, each a fixed set of overlapping moves, so that lengths which vary within a class
/// cost no mispredicted branch.
///
/// # Safety
///
/// As for [`bytes`], unless `source` is longer: then `target` is not used.
#[inline(always)]
pub(crate) unsafe fn short(source: &[u8], target: *mut u8) -> bool {
    let len = source.len();
    // SAFETY: each arm's range of lengths is within what `four_moves` asks for its width. In the
    // last arm, 0, `len / 2` and `len - 1` are below `len`.
    unsafe {
        if len > 16 {
            if len > SHORT {
                return false;
            }
            four_moves::<16>(source, target);
        } else if len >= 4 {
            four_moves::<4>(source, target);
        } else if len > 0 {
            for offset in [0, len / 2, len - 1] {
                target.add(offset).write(*source.get_unchecked(offset));
            }
        }
    }
    true
}

/// # Safety
///
/// As for [`bytes`], and `source` must be `WIDTH` to `4 * WIDTH` bytes long.
#[inline]
unsafe fn four_moves<const WIDTH: usize>(source: &[u8], target: *mut u8) {
    for offset in four_offsets::<WIDTH>(source.len()) {
        // SAFETY: the caller's guarantee, and no move passes the length.
        unsafe { ptr::copy_nonoverlapping(source.as_ptr().add(offset), target.add(offset), WIDTH) }
    }
}

/// Where four moves of `WIDTH` bytes start that cover exactly `len`, from `WIDTH` to `4 * WIDTH`.
#[inline]
pub(crate) fn four_offsets<const WIDTH: usize>(len: usize) -> [usize; 4] {
    // The two inner moves fill what the outer ones leave, or repeat them.
    let (last, step) = (len - WIDTH, len / (2 * WIDTH) * WIDTH);
    [0, step, last - step, last]
}

#[cfg(test)]
mod tests {
    #[test]
    fn copies_every_length_exactly() {
        let source: [u8; 200] = core::array::from_fn(|index| index as u8 + 1);
        for len in 0..=source.len() {
            let (mut fast, mut plain) = ([0; 300], [0; 300]);
            // SAFETY: `fast` has 250 bytes from offset 50 on, and is not `source`.
            unsafe { super::bytes(&source[..len], fast.as_mut_ptr().add(50)) };
            plain[50..50 + len].copy_from_slice(&source[..len]);
            assert_eq!(fast, plain);
        }
    }
}
