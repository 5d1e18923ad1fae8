//! Values that are copied as bytes. With its submodules, this is all of the crate's `unsafe`.

mod place;
mod spare;

pub use place::{Filled, place_at};
pub(crate) use spare::fill_array;
#[cfg(feature = "alloc")]
pub(crate) use spare::{Spare, unwrap_single};

use crate::{Fixed, Result};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem::{MaybeUninit, offset_of};
use packline_wire::Window;

/// The bytes that a raw type accepts.
#[derive(Clone, Copy)]
enum Valid {
    AnyBits,
    /// Each byte is 0 or 1.
    Bools,
}

/// Proof that the memory of a `T` is its wire form: it has no padding, pointer or interior
/// mutability. If it is `readable`, any bytes that are `valid` make a value.
///
/// It is invariant in `T` and its constructors are private or `unsafe`, so that no safe impl can
/// claim this of another type.
pub struct Raw<T: ?Sized> {
    valid: Valid,
    /// False if it comes from a derived `Serialize`. The fields of that type may be private and
    /// have rules of their own, and any impl can copy the witness.
    readable: bool,
    of: PhantomData<fn(&T) -> &T>,
}

impl<T: ?Sized> Clone for Raw<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Raw<T> {}

impl<T: ?Sized> Raw<T> {
    /// # Safety
    ///
    /// What [`Raw`] says must hold of `T`.
    const unsafe fn new(valid: Valid) -> Self {
        Self { valid, readable: true, of: PhantomData }
    }

    /// The encoding of `value`.
    #[inline]
    pub fn bytes_of(self, value: &T) -> &[u8] {
        // SAFETY: by the witness all these bytes are initialised, and frozen while borrowed.
        unsafe {
            core::slice::from_raw_parts(core::ptr::from_ref(value).cast(), size_of_val(value))
        }
    }
}

macro_rules! raw_numbers {
    ($($number:ty)*) => {$(
        impl Raw<$number> {
            /// The witness for the full-width form.
            pub(crate) const NUMBER: Option<Self> =
                if cfg!(target_endian = "little") || size_of::<$number>() == 1 {
                    // SAFETY: a primitive number has no padding and accepts any bits.
                    Some(unsafe { Self::new(Valid::AnyBits) })
                } else {
                    None
                };
        }
    )*};
}

raw_numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

impl Raw<bool> {
    // SAFETY: a `bool` is one byte, 0 or 1.
    pub(crate) const BOOL: Self = unsafe { Self::new(Valid::Bools) };
}

impl<T: ?Sized> Raw<PhantomData<T>> {
    // SAFETY: it has no bytes, and anyone may make one.
    pub(crate) const PHANTOM: Self = unsafe { Self::new(Valid::AnyBits) };
}

impl<T> Raw<T> {
    pub(crate) const fn array<const N: usize>(element: Option<Self>) -> Option<Raw<[T; N]>> {
        let Some(element) = element else { return None };
        // SAFETY: an array is its elements in order, with nothing between.
        Some(Raw { readable: element.readable, ..unsafe { Raw::new(element.valid) } })
    }

    pub(crate) const fn fixed(inner: Option<Self>) -> Option<Raw<Fixed<T>>> {
        let Some(inner) = inner else { return None };
        // SAFETY: `Fixed` is `repr(transparent)`, and its field is public.
        Some(Raw { readable: inner.readable, ..unsafe { Raw::new(inner.valid) } })
    }

    pub(crate) const fn is_readable(self) -> bool {
        self.readable
    }

    pub(crate) const fn accepts_any_bits(self) -> bool {
        self.readable && matches!(self.valid, Valid::AnyBits)
    }

    /// The encoding of `items`.
    #[inline]
    pub fn bytes(self, items: &[T]) -> &[u8] {
        // SAFETY: by the witness all these bytes are initialised, and frozen while borrowed.
        unsafe { core::slice::from_raw_parts(items.as_ptr().cast(), size_of_val(items)) }
    }

    /// Takes one value, if it is all there and valid.
    #[inline(always)]
    pub(crate) fn take_one<'a>(self, mut window: Window<'_, 'a>) -> Option<Run<'a, T>> {
        let bytes = window.rest().get(..size_of::<T>()).filter(|_| self.readable)?;
        if let Valid::Bools = self.valid {
            let word = |chunk: &[u8]| {
                let mut padded = [0; 8];
                padded[..chunk.len()].copy_from_slice(chunk);
                u64::from_ne_bytes(padded)
            };
            if bytes.chunks(8).any(|chunk| word(chunk) & 0xfefe_fefe_fefe_fefe != 0) {
                return None;
            }
        }
        window.take(bytes.len());
        Some(Run { bytes, count: 1, of: PhantomData })
    }

    /// As `take_one`, by value.
    #[cfg(feature = "columns")]
    #[inline]
    pub(crate) fn take(self, window: Window<'_, '_>) -> Option<T> {
        Some(self.take_one(window)?.fill(&mut MaybeUninit::uninit()).take())
    }

    /// Takes `count` values, if they are all there and valid.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_run<'a>(
        self,
        mut window: Window<'_, 'a>,
        count: usize,
    ) -> Option<Run<'a, T>> {
        let len = count.checked_mul(size_of::<T>()).filter(|_| self.readable)?;
        let bytes = match self.valid {
            Valid::AnyBits => window.take(len),
            Valid::Bools => window.bools(len),
        }?;
        Some(Run { bytes, count, of: PhantomData })
    }

    /// Builds a value in `place` from bytes that `next` gives in pieces, each of at most the length that it
    /// is asked for. Panics unless the type accepts any bits.
    pub(crate) fn fill_in_pieces<'p, C>(
        self,
        place: &'p mut MaybeUninit<T>,
        context: &mut C,
        next: impl Fn(&mut C, usize) -> Result<&[u8]>,
    ) -> Result<Filled<'p, T>> {
        self.copy_pieces(core::slice::from_mut(place), context, next)?;
        // SAFETY: `copy_pieces` initialised it.
        Ok(unsafe { Filled::assume(place) })
    }

    /// As `fill_in_pieces`, to append `count` values. Panics unless `target` has room.
    #[cfg(feature = "alloc")]
    pub(crate) fn extend_in_pieces<C>(
        self,
        target: &mut Vec<T>,
        count: usize,
        context: &mut C,
        next: impl Fn(&mut C, usize) -> Result<&[u8]>,
    ) -> Result<()> {
        self.copy_pieces(&mut target.spare_capacity_mut()[..count], context, next)?;
        // SAFETY: `copy_pieces` initialised that many.
        unsafe { target.set_len(target.len() + count) };
        Ok(())
    }

    /// Writes every byte of `places`. Since any bits make a value, they are then initialised.
    fn copy_pieces<C>(
        self,
        places: &mut [MaybeUninit<T>],
        context: &mut C,
        next: impl Fn(&mut C, usize) -> Result<&[u8]>,
    ) -> Result<()> {
        assert!(self.accepts_any_bits());
        // SAFETY: the same memory, as bytes that may be uninitialised.
        let mut unfilled: &mut [MaybeUninit<u8>] = unsafe {
            core::slice::from_raw_parts_mut(places.as_mut_ptr().cast(), size_of_val(places))
        };
        while !unfilled.is_empty() {
            let piece = next(context, unfilled.len())?;
            let (filled, rest) = unfilled.split_at_mut(piece.len());
            filled.write_copy_of_slice(piece);
            unfilled = rest;
        }
        Ok(())
    }
}

/// The checked bytes of `count` raw values.
pub(crate) struct Run<'a, T> {
    bytes: &'a [u8],
    count: usize,
    of: PhantomData<Raw<T>>,
}

impl<T> Run<'_, T> {
    /// Replaces `target`, without dropping what it held. Panics unless it is long enough.
    #[inline]
    pub(crate) fn overwrite(self, target: &mut [T]) {
        // SAFETY: as in `append_to`.
        unsafe { packline_wire::copy::bytes(self.bytes, target[..self.count].as_mut_ptr().cast()) }
    }

    /// Puts the only value in `place`. Panics unless there is exactly one.
    #[inline]
    pub(crate) fn fill(self, place: &mut MaybeUninit<T>) -> Filled<'_, T> {
        assert_eq!(self.count, 1);
        // SAFETY: `place` is as long as `bytes`, which `take_run` found to be a valid value.
        unsafe {
            place
                .as_mut_ptr()
                .cast::<u8>()
                .copy_from_nonoverlapping(self.bytes.as_ptr(), size_of::<T>());
            Filled::assume(place)
        }
    }

    /// Panics unless `target` has room.
    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn append_to(self, target: &mut Vec<T>) {
        let spare = &mut target.spare_capacity_mut()[..self.count];
        // SAFETY: `spare` is as long as `bytes`, which `take_run` found to be valid values.
        unsafe {
            packline_wire::copy::bytes(self.bytes, spare.as_mut_ptr().cast());
            target.set_len(target.len() + self.count);
        }
    }
}

/// Works out whether a struct is raw, from its fields in wire order.
#[derive(Clone, Copy)]
pub struct RawCheck {
    /// Where the fields so far end; `None` once one is not raw or not where it should be.
    end: Option<usize>,
    valid: Valid,
    readable: bool,
}

impl RawCheck {
    /// Before the first field.
    pub const START: Self = Self { end: Some(0), valid: Valid::AnyBits, readable: true };
    /// As `START`, for a witness that can view a value as bytes but cannot make one from bytes.
    pub const WRITE_ONLY: Self = Self { readable: false, ..Self::START };

    /// Adds a field that lies at `offset`.
    pub const fn add<F>(&mut self, raw: Option<Raw<F>>, offset: usize) {
        let (Some(end), Some(raw)) = (self.end.take(), raw) else { return };
        self.readable &= raw.readable;
        if size_of::<F>() == 0 {
            self.end = Some(end);
        } else if offset == end && (end == 0 || raw.valid as u8 == self.valid as u8) {
            (self.end, self.valid) = (Some(end + size_of::<F>()), raw.valid);
        }
    }

    /// The witness, if the fields fill `T` exactly.
    ///
    /// # Safety
    ///
    /// `T` must be a struct or tuple, and each of its fields must have been added, with its own type
    /// and offset. Unless this began as `WRITE_ONLY`, any values of its fields must make a `T`.
    pub const unsafe fn witness<T>(self) -> Option<Raw<T>> {
        match self.end {
            Some(end) if end == size_of::<T>() => {
                // SAFETY: `T` is raw fields and nothing else, and they share one rule of validity.
                Some(Raw { readable: self.readable, ..unsafe { Raw::new(self.valid) } })
            }
            _ => None,
        }
    }
}

macro_rules! raw_tuple {
    ($($member:ident $index:tt)*) => {
        impl<$($member),*> Raw<($($member,)*)> {
            pub(crate) const fn tuple(_members: ($(Option<Raw<$member>>,)*)) -> Option<Self> {
                let packing = &mut { RawCheck::START };
                raw_tuple!(@pack packing, _members, ($($member,)*); $($index)*);
                // SAFETY: every member was added, with its own type and offset.
                unsafe { packing.witness() }
            }
        }
    };
    (@pack $packing:ident, $members:ident, $whole:ty; $($index:tt)*) => {
        $($packing.add($members.$index, offset_of!($whole, $index));)*
    };
}

crate::tuples::for_each_tuple!(raw_tuple);
