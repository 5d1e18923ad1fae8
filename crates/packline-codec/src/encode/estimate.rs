//! The guess that sizes a new buffer. Counting exactly would cost a second pass over the value, so
//! long sequences are sampled.

use super::{Serialize, write_layout};

/// The elements looked at in an outermost sequence. Each level below looks at fewer, which bounds
/// the work and the recursion.
const SAMPLES: usize = 16;
/// A sample counts for no more than this when it stands for others, in case it is an outlier.
const LARGEST_TYPICAL: usize = 4 << 10;
/// Beyond this a guess is not worth its risk: the buffer grows instead.
const LARGEST_GUESS: usize = 256 << 20;

/// For the value of an entry point.
#[inline(always)]
pub fn whole<T: Serialize + ?Sized>(value: &T) -> usize {
    const { small_bound::<T>() }.unwrap_or_else(|| value.estimate_len::<false>(SAMPLES))
}

/// The longest encoding of a `T`, if that is so short that a guess could save nothing.
pub const fn small_bound<T: Serialize + ?Sized>() -> Option<usize> {
    match T::WIRE_LAYOUT.size.max {
        Some(max) if max <= 128 => Some(max),
        _ => None,
    }
}

/// For a count and that many bytes.
#[inline(always)]
pub fn counted(len: usize) -> usize {
    len + 1 + 3 * usize::from(len >= 0x80)
}

/// For what a pointer leads to.
#[inline]
pub fn pointee<T: Serialize + ?Sized, const FIXED: bool>(value: &T, samples: usize) -> usize {
    match samples {
        _ if !T::NESTS_BEHIND_POINTER => value.estimate_len::<FIXED>(samples),
        0 => 8,
        _ => value.estimate_len::<FIXED>(samples / 2),
    }
}

/// For a count and `items`.
#[inline]
pub fn slice<T: Serialize, const FIXED: bool>(items: &[T], samples: usize) -> usize {
    let size = const { write_layout::<T, FIXED>().size };
    let each = |item: &T| item.estimate_len::<FIXED>(samples / 4);
    let elements = if size.max == Some(size.min) {
        items.len().wrapping_mul(size.min)
    } else if items.len() <= samples {
        items.iter().map(each).fold(0, usize::wrapping_add)
    } else {
        let spread = items.iter().step_by(items.len() / samples.max(1));
        extrapolate(spread.take(samples).map(each), items.len())
    };
    counted(items.len()).wrapping_sub(items.len()).wrapping_add(elements)
}

/// For a count and `entries`, of which only the first can be reached cheaply.
pub fn entries<'a, K: Serialize + 'a, V: Serialize + 'a, const FIXED: bool>(
    entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    samples: usize,
) -> usize {
    let count = entries.len();
    let each = |(key, value): (&K, &V)| {
        key.estimate_len::<FIXED>(samples / 4)
            .wrapping_add(value.estimate_len::<false>(samples / 4))
    };
    extrapolate(entries.take(samples).map(each), count).wrapping_add(2)
}

fn extrapolate(samples: impl Iterator<Item = usize>, count: usize) -> usize {
    let (mut seen, mut sum, mut typical) = (0, 0usize, 0);
    for len in samples {
        seen += 1;
        sum = sum.wrapping_add(len);
        typical += len.min(LARGEST_TYPICAL);
    }
    // A quarter more, since growing costs a copy and spare room costs nothing.
    let mean = (typical + typical / 4).checked_div(seen).unwrap_or(4) + 1;
    sum.wrapping_add((count - seen).saturating_mul(mean).min(LARGEST_GUESS))
}
