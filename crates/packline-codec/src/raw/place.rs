//! Values that are built where they will stay, so that they never pass through the stack.

use crate::stack::{is_large, own_frame};
use core::mem::{ManuallyDrop, MaybeUninit};
use core::ptr;

/// Owns a value that lies in borrowed memory, as a box does on the heap.
pub struct Filled<'p, T> {
    /// Initialised.
    place: &'p mut MaybeUninit<T>,
}

impl<'p, T> Filled<'p, T> {
    /// Moves `value` to `place`.
    #[inline]
    pub fn new(place: &'p mut MaybeUninit<T>, value: T) -> Self {
        // SAFETY: `place` is valid for writes. `MaybeUninit::write` makes more copies in a debug build.
        unsafe { place.as_mut_ptr().write(value) };
        Self { place }
    }

    /// Puts what `make` gives in `place`. The copies that a large value takes are in a frame of their own.
    #[inline]
    pub fn build(place: &'p mut MaybeUninit<T>, make: impl FnOnce() -> T) -> Self {
        if const { is_large(size_of::<T>()) } {
            own_frame(|| Self::new(place, make()))
        } else {
            Self::new(place, make())
        }
    }

    /// What `fill` builds in `place`, or else the place.
    #[inline(always)]
    pub(crate) fn attempt(
        place: &'p mut MaybeUninit<T>,
        fill: impl FnOnce(&mut MaybeUninit<T>) -> Option<Filled<'_, T>>,
    ) -> Result<Self, &'p mut MaybeUninit<T>> {
        let address = place.as_ptr();
        let filled = fill(place).map(|value| core::mem::forget(value.expect_at(address)));
        if filled.is_some() { Ok(Self { place }) } else { Err(place) }
    }

    /// Takes over the value in `place`.
    ///
    /// # Safety
    ///
    /// `place` must hold a value that nothing else owns.
    #[inline]
    pub unsafe fn assume(place: &'p mut MaybeUninit<T>) -> Self {
        Self { place }
    }

    /// The value.
    #[inline]
    pub fn get_mut(&mut self) -> &mut T {
        // SAFETY: the invariant of `place`.
        unsafe { self.place.assume_init_mut() }
    }

    /// Moves the value out.
    #[inline]
    pub fn take(self) -> T {
        // SAFETY: the invariant of `place`, and the value is not dropped there.
        unsafe { ManuallyDrop::new(self).place.as_ptr().read() }
    }

    /// Moves the value to `target`, and drops the one that was there. Neither passes through the stack.
    #[inline]
    pub(crate) fn assign_to(self, target: &mut T) {
        /// Makes the move when it is dropped, and so also if dropping the old value panics.
        struct Move<T>(*const T, *mut T);

        impl<T> Drop for Move<T> {
            #[inline]
            fn drop(&mut self) {
                // SAFETY: the pointers are from two unique borrows, and the first has no other owner.
                unsafe { ptr::copy_nonoverlapping(self.0, self.1, 1) }
            }
        }

        let pending = Move(ManuallyDrop::new(self).place.as_ptr(), target);
        // SAFETY: `pending` fills the target again before anyone can see it.
        unsafe { pending.1.drop_in_place() }
    }

    /// Panics unless the value is at `expected`. A safe impl could fill any other place instead of the one
    /// that it was given.
    #[inline]
    pub(crate) fn expect_at(self, expected: *const T) -> Self {
        assert!(ptr::eq(self.place.as_ptr(), expected), "a value was built in another place");
        self
    }
}

impl<T> Drop for Filled<'_, T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the invariant of `place`, and it is not used again.
        unsafe { self.place.assume_init_drop() }
    }
}

/// The place of a field, in a struct that is being built.
///
/// # Safety
///
/// `field` must be aligned and valid for writes for `'p`, and nothing else may use it meanwhile.
#[inline]
pub unsafe fn place_at<'p, F>(field: *mut F) -> &'p mut MaybeUninit<F> {
    // SAFETY: the caller's guarantee.
    unsafe { &mut *field.cast() }
}
