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
    #[inline]
    fn default() -> Self {
        Self { first: [const { MaybeUninit::uninit() }; _], heap: Vec::new() }
    }
}

impl Scratch {
    /// Gives back the memory of an unusually large value.
    #[inline]
    pub fn release_if_large(&mut self) {
        crate::heap::release_if_large(&mut self.heap);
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

/// Appends a head and then what `write` writes to `output`, and gives the length of the head. `head`
/// makes that from the length of the rest. Nothing is added after an error.
///
/// It goes straight to its place if the head is `expected_head` bytes long and the spare capacity is
/// enough. What outgrows that waits in `spill`.
#[cfg(feature = "bytes")]
#[inline(always)]
pub fn write_headed<E, const N: usize>(
    (output, spill): (&mut bytes::BytesMut, &mut Vec<u8>),
    expected_head: usize,
    write: impl for<'a> FnOnce(Writer<'a>) -> Result<Writer<'a>, E>,
    head: impl FnOnce(usize, &mut [u8; N]) -> Result<&[u8], E>,
) -> Result<Result<usize, Overflow>, E> {
    spill.clear();
    let spare = output.spare_capacity_mut();
    let gap = expected_head.min(spare.len());
    let mut store = Store::uninit(&mut spare[gap..]);
    store.vec = Some(&mut *spill);
    let len = match Writer::run(&mut store, write)? {
        Ok(len) => len,
        Err(overflow) => return Ok(Err(overflow)),
    };
    let mut room = [0; N];
    let bytes = head(len, &mut room)?;
    if spill.is_empty() && bytes.len() + len <= spare.len() {
        if bytes.len() != gap {
            spare.copy_within(gap..gap + len, bytes.len());
        }
        // SAFETY: the head and the `len` bytes fit in `spare`. As in `Scratch::write`, the writer
        // initialised those, and they now follow the head's place, which this copy fills.
        unsafe {
            crate::copy::bytes(bytes, spare.as_mut_ptr().cast());
            output.set_len(output.len() + bytes.len() + len);
        }
        return Ok(Ok(bytes.len()));
    }
    core::hint::cold_path();
    if spill.is_empty() {
        // SAFETY: as above, the writer initialised them.
        spill.extend_from_slice(unsafe { spare[gap..][..len].assume_init_ref() });
    }
    output.reserve(bytes.len() + len);
    output.extend_from_slice(bytes);
    output.extend_from_slice(spill);
    Ok(Ok(bytes.len()))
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
    fn a_headed_write_equals_two_plain_ones_in_any_room() {
        let payload: Vec<u8> = (1..=40).collect();
        let sizes = (0..60).flat_map(|room| (0..6).map(move |head| (room, head)));
        for (room, head_len) in sizes {
            for (expected_head, len) in [(0, 0), (3, 0), (1, 40), (3, 7), (3, 40), (70, 40)] {
                let mut output = bytes::BytesMut::with_capacity(1 + room);
                output.extend_from_slice(&[9]);
                let written = write_headed(
                    (&mut output, &mut alloc::vec![8]),
                    expected_head,
                    |mut writer| {
                        writer.bytes(&payload[..len]);
                        Ok::<_, ()>(writer)
                    },
                    |len, head| {
                        *head = [len as u8; 6];
                        Ok(&head[..head_len])
                    },
                );
                assert_eq!(written, Ok(Ok(head_len)));
                let head = alloc::vec![len as u8; head_len];
                assert_eq!(output, [&[9], &head[..], &payload[..len]].concat());
            }
        }
    }

    #[cfg(feature = "bytes")]
    #[test]
    #[should_panic = "exchanged"]
    fn a_buffer_believes_only_its_own_writer() {
        let _ = write_buf(&mut Vec::with_capacity(200), exchange);
    }
}
