//! Values that are built where they will stay, so that they never pass through the stack.

use core::marker::PhantomData;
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

    /// Puts what `make` gives in `place`. The copies that this takes are in a frame of their own.
    #[inline(never)]
    pub fn build(place: &'p mut MaybeUninit<T>, make: impl FnOnce() -> T) -> Self {
        // SAFETY: as in `new`.
        unsafe { place.as_mut_ptr().write(make()) };
        Self { place }
    }

    /// # Safety
    ///
    /// `place` must hold a value that nothing else owns.
    #[inline]
    pub(super) unsafe fn assume(place: &'p mut MaybeUninit<T>) -> Self {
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

    /// Moves the value to `target`, and drops the one that was there.
    pub(crate) fn assign_to(mut self, target: &mut T) {
        // SAFETY: two unique borrows cannot overlap. `mem::swap` may go through the stack.
        unsafe { ptr::swap_nonoverlapping(self.get_mut(), target, 1) }
    }

    /// Leaves the value to the owner of the memory at `expected`. Panics if it is elsewhere, since
    /// a safe impl could fill any other place instead of the one that it was given.
    #[inline]
    pub(super) fn leave_at(self, expected: *const T) {
        assert!(ptr::eq(self.place.as_ptr(), expected), "a value was built in another place");
        core::mem::forget(self);
    }
}

impl<T> Drop for Filled<'_, T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the invariant of `place`, and it is not used again.
        unsafe { self.place.assume_init_drop() }
    }
}

/// A struct of `N` fields that is built in place, one field after another. After an error or a panic
/// it drops the fields so far.
pub struct Parts<'p, T, const N: usize> {
    whole: *mut T,
    /// The first `len` are the fields that need dropping, each with the function for that.
    to_drop: [MaybeUninit<(*mut (), DropField)>; N],
    len: usize,
    place: PhantomData<&'p mut MaybeUninit<T>>,
}

type DropField = unsafe fn(*mut ());

impl<'p, T, const N: usize> Parts<'p, T, N> {
    /// Starts to build in `place`. The pointer is for finding the fields.
    #[inline]
    pub fn new(place: &'p mut MaybeUninit<T>) -> (Self, *mut T) {
        let (whole, to_drop) = (place.as_mut_ptr(), [const { MaybeUninit::uninit() }; N]);
        (Self { whole, to_drop, len: 0, place: PhantomData }, whole)
    }

    /// The place of the next field.
    ///
    /// # Safety
    ///
    /// `field` must be an aligned field behind the pointer that `new` gave, and not given before.
    #[inline]
    pub unsafe fn place<F>(&self, field: *mut F) -> &'p mut MaybeUninit<F> {
        // SAFETY: the caller's guarantee, and the whole is borrowed for `'p`.
        unsafe { &mut *field.cast() }
    }

    /// Takes over the `value` of that field.
    ///
    /// # Safety
    ///
    /// `field` must be what `place` was given last.
    #[inline]
    pub unsafe fn keep<F>(&mut self, value: Filled<'p, F>, field: *mut F) {
        value.leave_at(field);
        if const { core::mem::needs_drop::<F>() } {
            // SAFETY: `drop` calls this once, for the `F` that lies at `field`.
            let drop: DropField = |field| unsafe { field.cast::<F>().drop_in_place() };
            self.to_drop[self.len].write((field.cast(), drop));
            self.len += 1;
        }
    }

    /// The finished struct.
    ///
    /// # Safety
    ///
    /// `place` and then `keep` must have been called for each of its fields.
    #[inline]
    pub unsafe fn finish(&mut self) -> Filled<'p, T> {
        self.len = 0;
        // SAFETY: the caller's guarantee, and we no longer drop the fields.
        unsafe { Filled::assume(&mut *self.whole.cast()) }
    }
}

impl<T, const N: usize> Drop for Parts<'_, T, N> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `len` rises only past an entry that was written, for a field that we own.
        unsafe {
            self.to_drop[..self.len]
                .assume_init_ref()
                .iter()
                .for_each(|&(field, drop)| drop(field));
        }
    }
}
