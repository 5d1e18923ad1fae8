//! The memory behind a [`Writer`](crate::Writer), and all that happens when it runs out.

use crate::widening::Bodies;
use crate::{SMALL, copy, varint};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::marker::PhantomData;

/// The output did not fit: the slice is too short, or memory ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow {
    /// The length of the whole output.
    pub needed: usize,
}

/// The `end` and `back` of a writer. Cold paths take and return them by value, so that the
/// writer's address never escapes and it can live in registers.
pub(crate) type Room = (*mut u8, isize);

/// Takes finished output, so that memory stays small. It gives false if it cannot.
pub type Drain<'a> = &'a mut dyn FnMut(&[u8]) -> bool;

/// The room past the end of the output that keeps each single value on the hot path.
pub(crate) const SLACK: usize = 16;

/// How much output a store with a drain gathers before it uses that.
const DRAIN_ABOVE: usize = 32 << 10;

/// Where a writer's bytes go. Once they do not fit it counts them and keeps none, so that writing
/// cannot fail and the hot path has no error to pass on.
//
// A drain may panic, and an impl may catch that and write on. So once a call has moved the memory it
// must not drain, or unwind in any other way, before the writer has its new `Room`.
pub struct Store<'a> {
    /// `start..end` is writable for `'a`, and initialised up to the writer's `next`.
    pub(crate) start: *mut u8,
    pub(crate) end: *mut u8,
    /// Output that is not in `start..next`.
    pub(crate) elsewhere: usize,
    /// The length that the output would have at `end`, as of the last [`room`](Self::room).
    pub(crate) end_position: usize,
    pub(crate) overflowed: bool,
    pub(crate) bodies: Bodies,
    /// Takes the output that outgrows `start..end`. Its length changes only in `finish`.
    #[cfg(feature = "alloc")]
    pub(crate) vec: Option<&'a mut Vec<u8>>,
    /// Whether `start..end` is its spare capacity.
    #[cfg(feature = "alloc")]
    in_vec: bool,
    #[cfg(feature = "alloc")]
    has_grown: bool,
    pub(crate) drain: Option<Drain<'a>>,
    memory: PhantomData<&'a mut [u8]>,
}

impl<'a> Store<'a> {
    /// Writes from the start of `slice`.
    #[inline]
    pub fn slice(slice: &'a mut [u8]) -> Self {
        let core::ops::Range { start, end } = slice.as_mut_ptr_range();
        Self::over((start, end))
    }

    /// Writes from the start of `slice`.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn uninit(slice: &'a mut [core::mem::MaybeUninit<u8>]) -> Self {
        let core::ops::Range { start, end } = slice.as_mut_ptr_range();
        Self::over((start.cast(), end.cast()))
    }

    /// Appends to `vec`, whose length stays as it is unless the writer finishes.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn vec(vec: &'a mut Vec<u8>) -> Self {
        let mut store = Self::over(spare(vec));
        (store.vec, store.in_vec) = (Some(vec), true);
        store
    }

    /// `start..end` must be writable for `'a`.
    #[inline]
    fn over((start, end): (*mut u8, *mut u8)) -> Self {
        Self {
            start,
            end,
            elsewhere: 0,
            end_position: 0,
            overflowed: false,
            bodies: Bodies::new(),
            #[cfg(feature = "alloc")]
            vec: None,
            #[cfg(feature = "alloc")]
            in_vec: false,
            #[cfg(feature = "alloc")]
            has_grown: false,
            drain: None,
            memory: PhantomData,
        }
    }

    #[inline]
    pub(crate) fn room(&mut self, next: *mut u8) -> Room {
        self.end_position = self.filled(self.end).wrapping_add(self.elsewhere);
        (self.end, next.addr().wrapping_sub(self.end.addr()) as isize)
    }

    #[inline]
    pub(crate) fn filled(&self, next: *mut u8) -> usize {
        next.addr() - self.start.addr()
    }

    /// Writes `bytes` exactly, where the hot path found too little room for its wide stores.
    ///
    /// # Safety
    ///
    /// `next` must be that of this store's writer.
    #[cold]
    #[inline(never)]
    pub(crate) unsafe fn put(&mut self, next: *mut u8, bytes: &[u8]) -> Room {
        let mut next = next;
        if self.should_drain(next, bytes.len()) {
            // SAFETY: the caller's guarantee.
            unsafe { self.drain_all(next) };
            next = self.start;
            if bytes.len() > DRAIN_ABOVE {
                return self.pass_on(bytes);
            }
        }
        // SAFETY: the caller's guarantee.
        match unsafe { self.make_room(next, bytes.len()) } {
            // SAFETY: there is room for `bytes`, which cannot be in memory that we borrow uniquely.
            Some(next) => unsafe {
                copy::bytes(bytes, next);
                self.room(next.add(bytes.len()))
            },
            None => self.discard(next, bytes.len()),
        }
    }

    /// # Safety
    ///
    /// As for [`put`](Self::put).
    #[cold]
    #[inline(never)]
    pub(crate) unsafe fn put_varint(&mut self, next: *mut u8, value: u64) -> Room {
        if SMALL {
            // SAFETY: the caller's guarantee.
            return unsafe { self.put(next, &varint::Encoded::new(value.into())) };
        }
        let (block, len) = varint::wide_u64(value);
        // SAFETY: the caller's guarantee, and the test for room. A buffer that just fits ends here
        // every time, so this case is kept short.
        unsafe {
            if len <= self.end.addr() - next.addr() && copy::short(&block[..len], next) {
                return self.room(next.add(len));
            }
            self.put(next, &block[..len])
        }
    }

    /// # Safety
    ///
    /// As for [`put`](Self::put).
    #[cold]
    #[inline(never)]
    pub(crate) unsafe fn put_headed<const N: usize>(
        &mut self,
        next: *mut u8,
        head: [u8; N],
        bytes: &[u8],
    ) -> Room {
        // SAFETY: the caller's guarantee.
        unsafe { self.put_after(next, (head, N), bytes) }
    }

    /// # Safety
    ///
    /// As for [`put`](Self::put).
    #[cold]
    #[inline(never)]
    pub(crate) unsafe fn put_counted(&mut self, next: *mut u8, count: usize, bytes: &[u8]) -> Room {
        // SAFETY: the caller's guarantee.
        unsafe {
            match u16::try_from(count) {
                Ok(count) => self.put_after(next, varint::wide_u16(count), bytes),
                Err(_) => self.put_after(next, varint::wide_u64(count as u64), bytes),
            }
        }
    }

    /// Writes the first `len` bytes of `head`, and then `bytes`. Every long string comes this way.
    ///
    /// # Safety
    ///
    /// As for [`put`](Self::put), and `len` must be at most `N`.
    #[inline(always)]
    unsafe fn put_after<const N: usize>(
        &mut self,
        next: *mut u8,
        (head, len): ([u8; N], usize),
        bytes: &[u8],
    ) -> Room {
        // SAFETY: the caller's guarantee, and the test for room.
        unsafe {
            let (end, room) = (self.end, self.end.addr() - next.addr());
            // All of `head` is stored, so `bytes` must cover its end.
            if !(N..=room).contains(&(len + bytes.len())) {
                return self.put_both(next, &{ head }[..len], bytes);
            }
            next.cast::<[u8; N]>().write(head);
            copy::long(bytes, next.add(len));
            (end, (len + bytes.len()).wrapping_sub(room) as isize)
        }
    }

    /// # Safety
    ///
    /// As for [`put`](Self::put).
    #[cold]
    #[inline(never)]
    unsafe fn put_both(&mut self, next: *mut u8, head: &[u8], bytes: &[u8]) -> Room {
        // SAFETY: the caller's guarantee, and `put` gives the writer's new place. Past the first
        // branch, either `head` fits where the memory is or nothing is drained.
        unsafe {
            let fits = head.len() <= self.end.addr() - next.addr();
            if !fits && self.should_drain(next, head.len() + bytes.len()) {
                self.drain_all(next);
                self.pass_on(head);
                return self.put(self.start, bytes);
            }
            let (end, back) = self.put(next, head);
            self.put(end.offset(back), bytes)
        }
    }

    /// An open body must stay, since its length is still to be patched.
    #[inline]
    pub(crate) fn should_drain(&self, next: *mut u8, more: usize) -> bool {
        // Only `Scratch` sets a drain.
        cfg!(feature = "alloc")
            && self.drain.is_some()
            && self.bodies.open == 0
            && self.filled(next) + more > DRAIN_ABOVE
    }

    /// # Safety
    ///
    /// As for [`put`](Self::put).
    #[cold]
    #[inline(never)]
    pub(crate) unsafe fn drain_all(&mut self, next: *mut u8) -> Room {
        // SAFETY: the memory is initialised up to `next`, and `pass_on` does not write to it.
        self.pass_on(unsafe { core::slice::from_raw_parts(self.start, self.filled(next)) })
    }

    /// Gives `bytes` to the drain, and starts again at the front of the memory.
    fn pass_on(&mut self, bytes: &[u8]) -> Room {
        if self.overflowed || !self.drain.as_mut().is_some_and(|drain| drain(bytes)) {
            return self.discard(self.start, bytes.len());
        }
        self.elsewhere = self.elsewhere.wrapping_add(bytes.len());
        self.room(self.start)
    }

    /// Counts `len` bytes that did not fit, and leaves no room for later ones.
    pub(crate) fn discard(&mut self, next: *mut u8, len: usize) -> Room {
        self.overflowed = true;
        self.elsewhere = self.elsewhere.saturating_add(len);
        self.end = next;
        self.room(next)
    }

    /// Makes room for `len` bytes if it can. A drain keeps the memory small instead.
    ///
    /// # Safety
    ///
    /// As for [`put`](Self::put).
    #[cold]
    #[inline(never)]
    pub(crate) unsafe fn reserve(&mut self, next: *mut u8, len: usize) -> Room {
        // SAFETY: the caller's guarantee.
        let moved = if self.drain.is_none() { unsafe { self.make_room(next, len) } } else { None };
        self.room(moved.unwrap_or(next))
    }

    /// Gives the writer's `next` once `len` bytes fit after it.
    ///
    /// # Safety
    ///
    /// As for [`put`](Self::put).
    pub(crate) unsafe fn make_room(&mut self, next: *mut u8, len: usize) -> Option<*mut u8> {
        if len <= self.end.addr() - next.addr() {
            return Some(next);
        }
        #[cfg(feature = "alloc")]
        if !self.overflowed {
            // SAFETY: the caller's guarantee.
            return unsafe { self.grow(self.filled(next), len) };
        }
        None
    }

    /// # Safety
    ///
    /// `filled` bytes from `start` must be initialised.
    #[cfg(feature = "alloc")]
    unsafe fn grow(&mut self, filled: usize, len: usize) -> Option<*mut u8> {
        let vec = self.vec.as_deref_mut()?;
        let kept = vec.len();
        if !self.in_vec {
            vec.try_reserve(filled.saturating_mul(2).saturating_add(len).saturating_add(SLACK))
                .ok()?;
            let first = self.start;
            ((self.start, self.end), self.in_vec) = (spare(vec), true);
            // SAFETY: the vector has room for the `filled` bytes, and is another allocation.
            unsafe {
                self.start.copy_from_nonoverlapping(first, filled);
                return Some(self.start.add(filled));
            }
        }
        // A large buffer that was made for this output has often just fallen short of it. Doubling it at
        // once would leave much to give back.
        let is_near =
            kept == 0 && filled >= 1 << 16 && !core::mem::replace(&mut self.has_grown, true);
        let more = len.saturating_add(SLACK);
        // SAFETY: the `filled` bytes follow the vector's own. They count as its contents only while
        // it reallocates, which does not unwind, so that they move along.
        unsafe {
            vec.set_len(kept + filled);
            let grown = if is_near {
                vec.try_reserve_exact(more.saturating_add(filled / 4))
            } else {
                vec.try_reserve(more)
            };
            vec.set_len(kept);
            grown.ok()?;
            crate::huge::prepare(vec.as_mut_ptr(), vec.capacity());
            (self.start, self.end) = spare(vec);
            Some(self.start.add(filled))
        }
    }

    /// # Safety
    ///
    /// As for [`put`](Self::put), and the writer must not be used again.
    #[inline(always)]
    pub(crate) unsafe fn finish(&mut self, next: *mut u8) -> Result<usize, Overflow> {
        let filled = self.filled(next);
        if self.overflowed {
            return Err(Overflow { needed: filled.saturating_add(self.elsewhere) });
        }
        #[cfg(feature = "alloc")]
        if self.in_vec
            && let Some(vec) = &mut self.vec
        {
            // SAFETY: the writer initialised that much of the spare capacity.
            unsafe { vec.set_len(vec.len() + filled) };
        }
        Ok(filled)
    }
}

#[cfg(feature = "alloc")]
#[inline]
fn spare(vec: &mut Vec<u8>) -> (*mut u8, *mut u8) {
    let base = vec.as_mut_ptr();
    // SAFETY: the length and the capacity are both within the allocation.
    unsafe { (base.add(vec.len()), base.add(vec.capacity())) }
}
