//! Taking loaded values in a loop with no bounds check for each.

use alloc::vec::Vec;
use core::ops::Range;

/// The place of a loaded value, and the end of the loop that it comes from. A slice is checked against
/// the end, which the compiler does once before the loop. It seldom does that for the place itself.
#[derive(Clone, Copy, Debug)]
pub struct Index {
    /// Below `end`.
    at: usize,
    end: usize,
}

impl From<usize> for Index {
    #[inline]
    fn from(at: usize) -> Self {
        // No slice is that long.
        let at = at & isize::MAX as usize;
        Self { at, end: at + 1 }
    }
}

impl Index {
    /// The place.
    #[inline]
    pub fn at(self) -> usize {
        self.at
    }

    /// The value at this place, if `values` reach to the end of the loop.
    #[inline]
    pub fn of<T>(self, values: &[T]) -> Option<&T> {
        if self.end > values.len() {
            core::hint::cold_path();
            return None;
        }
        // SAFETY: `at` is below `end`.
        Some(unsafe { values.get_unchecked(self.at) })
    }

    /// Appends what `make` gives for each of `indices`. Panics unless `target` has room.
    #[inline]
    pub fn extend<T>(target: &mut Vec<T>, indices: Range<usize>, mut make: impl FnMut(Self) -> T) {
        /// Keeps the new values after a panic too.
        struct Appended<'v, T>(&'v mut Vec<T>, usize);

        impl<T> Drop for Appended<'_, T> {
            #[inline]
            fn drop(&mut self) {
                // SAFETY: that many places of the spare capacity are written.
                unsafe { self.0.set_len(self.0.len() + self.1) }
            }
        }

        let (Range { start, end }, count) = (indices.clone(), indices.len());
        let places = target.spare_capacity_mut()[..count].as_mut_ptr();
        let mut appended = Appended(target, 0);
        while appended.1 < count {
            let value = make(Self { at: start + appended.1, end });
            // SAFETY: there are `count` places, and nobody else can reach the vector.
            unsafe { (*places.add(appended.1)).write(value) };
            appended.1 += 1;
        }
    }
}
