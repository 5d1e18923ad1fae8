//! Writing to memory that is at hand, and to the heap once that is full.

use crate::store::Drain;
use crate::{Overflow, Store, Writer};
use alloc::vec::Vec;
use core::mem::MaybeUninit;

/// Room for an encoding that is copied on from here. A small one needs no allocation.
pub struct Scratch {
    first: [MaybeUninit<u8>; 1024],
    heap: Vec<u8>,
}

impl Default for Scratch {
    #[inline(always)]
    fn default() -> Self {
        Self { first: [const { MaybeUninit::uninit() }; _], heap: Vec::new() }
    }
}

impl Scratch {
    /// Gives back the memory of an unusually large value.
    #[inline]
    pub fn release_if_large(&mut self) {
        if self.heap.capacity() > 1 << 20 {
            self.heap = Vec::new();
        }
    }

    /// Gives what `write` wrote, less what `drain` took on the way.
    #[inline(always)]
    pub fn write<E>(
        &mut self,
        drain: Option<Drain<'_>>,
        write: impl for<'a> FnOnce(Writer<'a>) -> Result<Writer<'a>, E>,
    ) -> Result<Result<&[u8], Overflow>, E> {
        self.heap.clear();
        let mut store = Store::uninit(&mut self.first);
        (store.vec, store.drain) = (Some(&mut self.heap), drain.map(|drain| drain as Drain<'_>));
        let written = Writer::run(&mut store, write)?;
        Ok(written.map(|len| match self.heap.is_empty() {
            // SAFETY: our store took `len` bytes. They are not in the vector, so they are here.
            true => unsafe { self.first[..len].assume_init_ref() },
            false => &self.heap[..],
        }))
    }
}

/// Lets `write` write straight to the spare capacity of `buffer`, which must be able to grow. Nothing
/// is added after an error.
#[cfg(feature = "bytes")]
#[inline(always)]
pub fn write_buf<E>(
    buffer: &mut (impl bytes::BufMut + ?Sized),
    write: impl for<'a> FnOnce(Writer<'a>) -> Result<Writer<'a>, E>,
) -> Result<Result<(), Overflow>, E> {
    let mut heap = Vec::new();
    // SAFETY: a writer stores only initialised bytes, as this method demands.
    let mut store = Store::uninit(unsafe { buffer.chunk_mut().as_uninit_slice_mut() });
    store.vec = Some(&mut heap);
    let written = Writer::run(&mut store, write)?;
    Ok(written.map(|len| match heap.is_empty() {
        // SAFETY: as in `Scratch::write`, the writer initialised `len` bytes of the chunk.
        true => unsafe { buffer.advance_mut(len) },
        false => buffer.put_slice(&heap),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::boxed::Box;

    /// Claims 100 bytes that the memory behind `_ours` never got.
    fn exchange(_ours: Writer<'_>) -> Result<Writer<'_>, ()> {
        let store = Store::slice(Box::leak(Box::new([0; 200])));
        let mut other = Writer::new(Box::leak(Box::new(store)));
        other.bytes(&[7; 100]);
        Ok(other)
    }

    #[test]
    #[should_panic = "exchanged"]
    fn scratch_believes_only_its_own_writer() {
        let _ = Scratch::default().write(None, exchange);
    }

    #[cfg(feature = "bytes")]
    #[test]
    #[should_panic = "exchanged"]
    fn a_buffer_believes_only_its_own_writer() {
        let _ = write_buf(&mut Vec::with_capacity(200), exchange);
    }
}
