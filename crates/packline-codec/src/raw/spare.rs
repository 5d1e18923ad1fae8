//! Elements that are built in memory that holds none yet.

use super::Filled;
use crate::Result;
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::mem::MaybeUninit;

/// The spare capacity of a vector. What was pushed becomes part of it when this drops, on errors and
/// panics too. Unlike the vector's own, its length stays in a register.
#[cfg(feature = "alloc")]
pub(crate) struct Spare<'a, T> {
    start: *mut T,
    len: usize,
    capacity: usize,
    owner: &'a mut Vec<T>,
}

#[cfg(feature = "alloc")]
impl<'a, T> Spare<'a, T> {
    /// Room for up to `count` more elements.
    #[inline]
    pub(crate) fn new(owner: &'a mut Vec<T>, count: usize) -> Self {
        let capacity = owner.len() + count.min(owner.capacity() - owner.len());
        Self { start: owner.as_mut_ptr(), len: owner.len(), capacity, owner }
    }

    #[inline]
    pub(crate) fn room(&self) -> usize {
        self.capacity - self.len
    }

    /// Appends what `convert` makes of each of `values`. Panics unless there is room.
    #[inline]
    pub(crate) fn extend(&mut self, values: &[u64], convert: impl Fn(u64) -> T) {
        assert!(values.len() <= self.room());
        for (index, &value) in values.iter().enumerate() {
            // SAFETY: the slot is within the capacity of the vector, which nobody else can reach.
            unsafe { self.start.add(self.len + index).write(convert(value)) };
        }
        self.len += values.len();
    }

    /// Fills all the room. `next` builds each element, given its index in the vector and its place.
    #[inline(always)]
    pub(crate) fn fill(
        mut self,
        mut next: impl FnMut(usize, &mut MaybeUninit<T>) -> Result<Filled<'_, T>>,
    ) -> Result<()> {
        while self.len < self.capacity {
            // SAFETY: the slot is within the capacity of the vector, which nobody else can reach.
            let slot = unsafe { &mut *self.start.add(self.len).cast::<MaybeUninit<T>>() };
            let address = slot.as_ptr();
            core::mem::forget(next(self.len, slot)?.expect_at(address));
            self.len += 1;
        }
        Ok(())
    }
}

#[cfg(feature = "alloc")]
impl<T> Drop for Spare<'_, T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `len` rises only past a slot that was written.
        unsafe { self.owner.set_len(self.len) }
    }
}

/// Drops the elements of an unfinished array after an error or a panic.
struct Progress<'a, T, const N: usize> {
    slots: &'a mut [MaybeUninit<T>; N],
    len: usize,
}

impl<T, const N: usize> Drop for Progress<'_, T, N> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `len` rises only past a slot that was written.
        unsafe { self.slots[..self.len].assume_init_drop() }
    }
}

/// Builds an array in `place`. `next` builds each element, given its index and its place.
#[inline(always)]
pub(crate) fn fill_array<T, const N: usize>(
    place: &mut MaybeUninit<[T; N]>,
    mut next: impl FnMut(usize, &mut MaybeUninit<T>) -> Result<Filled<'_, T>>,
) -> Result<Filled<'_, [T; N]>> {
    // SAFETY: an uninitialised array has the layout of an array of uninitialised elements.
    let slots = unsafe { &mut *place.as_mut_ptr().cast::<[MaybeUninit<T>; N]>() };
    let mut progress = Progress { slots, len: 0 };
    while progress.len < N {
        let slot = &mut progress.slots[progress.len];
        let address = slot.as_ptr();
        core::mem::forget(next(progress.len, slot)?.expect_at(address));
        progress.len += 1;
    }
    core::mem::forget(progress);
    // SAFETY: all `N` are initialised, and were left to us.
    Ok(unsafe { Filled::assume(place) })
}

/// The only element of `slot`, in the same allocation.
#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn unwrap_single<T>(slot: Vec<T>) -> Option<alloc::boxed::Box<T>> {
    use alloc::boxed::Box;
    let array: Box<[T; 1]> = slot.try_into().ok()?;
    // SAFETY: `[T; 1]` has the layout of `T`.
    Some(unsafe { Box::from_raw(Box::into_raw(array).cast()) })
}
