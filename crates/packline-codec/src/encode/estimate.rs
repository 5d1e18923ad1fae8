//! The guess that sizes a new buffer. Counting exactly would cost a second pass over the value, so
//! long sequences are sampled.

use super::{Serialize, write_layout};

/// The elements looked at in an outermost sequence. Each level below looks at fewer, which bounds
/// the work and the recursion.
const SAMPLES: usize = 16;
/// Up to this many bytes an entry, the first entries of a collection may stand for all.
const SMALL_ENTRY: usize = 32;
/// Beyond this a guess is not worth its risk: the buffer grows instead.
const LARGEST_GUESS: usize = 256 << 20;

/// Guesses the encoded length of an outermost value. A type with a `small_bound` gets that bound.
#[inline]
pub fn outermost<T: Serialize + ?Sized>(value: &T) -> usize {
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
#[inline]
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
        sampled::<T, FIXED>(items, samples)
    };
    counted(items.len()).wrapping_sub(items.len()).wrapping_add(elements)
}

/// For more `items` than there are `samples`. Out of line, so that the guess for a small message needs no call.
#[inline(never)]
fn sampled<T: Serialize, const FIXED: bool>(items: &[T], samples: usize) -> usize {
    let mut sample = Sample::default();
    // A long outermost sequence gets more, which makes growing and shrinking rare.
    let count = if samples < SAMPLES { samples } else { (items.len() / 16).clamp(SAMPLES, 256) };
    for index in spread(items.len(), count) {
        sample.add(items[index].estimate_len::<FIXED>(samples / 4));
    }
    sample.extrapolate(items.len())
}

/// For a count and `entries`, of which only the first can be reached cheaply.
pub fn entries<'a, K: Serialize + 'a, V: Serialize + 'a, const FIXED: bool>(
    mut entries: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    samples: usize,
) -> usize {
    let each = |(key, value): (&K, &V)| {
        key.estimate_len::<FIXED>(samples / 4)
            .wrapping_add(value.estimate_len::<false>(samples / 4))
    };
    let mut first = Sample::default();
    entries.by_ref().take(samples).for_each(|entry| first.add(each(entry)));
    let (left, count) = (entries.len(), first.count + entries.len());
    if left <= samples || first.sum <= SMALL_ENTRY * first.count {
        return first.extrapolate(count).wrapping_add(2);
    }
    let (mut later, mut passed) = (Sample::default(), 0);
    for index in spread(left, samples) {
        later.add(entries.nth(index - passed).map_or(0, each));
        passed = index + 1;
    }
    first.sum.wrapping_add(later.extrapolate(left)).wrapping_add(2)
}

/// An index from each of `samples` equal stretches of `0..len`. Its place in the stretch varies, so
/// that a pattern which repeats is not met at the same point each time.
#[inline]
fn spread(len: usize, samples: usize) -> impl Iterator<Item = usize> {
    let stretch = len / samples.max(1);
    (0..samples).map(move |nth| {
        // The fractions of the golden ratio's multiples, in 32 bits.
        let fraction = (nth as u32 + 1).wrapping_mul(0x9e37_79b9);
        nth * stretch + ((stretch as u64).wrapping_mul(fraction.into()) >> 32) as usize
    })
}

/// The lengths of some elements.
#[derive(Default)]
struct Sample {
    count: usize,
    sum: usize,
    /// In falling order.
    longest: [usize; 4],
}

impl Sample {
    #[inline]
    fn add(&mut self, mut len: usize) {
        (self.count, self.sum) = (self.count + 1, self.sum.saturating_add(len));
        for longer in &mut self.longest {
            (*longer, len) = (len.max(*longer), len.min(*longer));
        }
    }

    /// A guess at the length of `total` elements, these among them.
    #[inline]
    fn extrapolate(&self, total: usize) -> usize {
        // Where each stands for many, the longest few may be outliers. They count for at most four times
        // the next longest.
        let outliers = if total <= 4 * self.count { 0 } else { (1 + self.count / 64).min(3) };
        let cap = self.longest[outliers].saturating_mul(4);
        let excess = self.longest[..outliers].iter().map(|len| len.saturating_sub(cap));
        let typical = excess.fold(self.sum, usize::saturating_sub).min(LARGEST_GUESS);
        // A little more, since growing costs a copy. The guesses for the parts were rounded up too.
        let mean = if self.count < 2 {
            self.sum.clamp(4, 64)
        } else {
            (typical + typical / 12).div_ceil(self.count)
        };
        self.sum.wrapping_add((total - self.count).saturating_mul(mean).min(LARGEST_GUESS))
    }
}
