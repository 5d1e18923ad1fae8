//! Writing runs of elements.

use super::{Encoder, Serialize, Sink, write_layout};
use crate::Result;
use crate::layout::Size;
use crate::stack::outlined_with_copy;
use packline_wire::stack::with_local;

impl<S: Sink> Encoder<S> {
    /// Writes a count and then `items`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_slice<T: Serialize, const FIXED: bool>(
        &mut self,
        items: &[T],
    ) -> Result<()> {
        self.limits.enter()?;
        let outcome = if let Some(raw) = const { write_layout::<T, FIXED>().bulk() } {
            self.sink.put_counted(items.len(), raw.bytes(items));
            Ok(())
        } else {
            self.write_len(items.len());
            self.write_run::<T, FIXED>(items)
        };
        self.limits.leave();
        outcome
    }

    /// Writes a count and then `items`, which are not in one slice.
    #[cfg(feature = "alloc")]
    pub(crate) fn write_sequence<'a, T: Serialize + 'a, const FIXED: bool>(
        &mut self,
        items: impl ExactSizeIterator<Item = &'a T>,
    ) -> Result<()> {
        self.check_stack()?;
        self.nested(|encoder| {
            encoder.write_len(items.len());
            encoder.write_loop::<T, FIXED>(items)
        })
    }

    /// Writes `items` without a count, through their type's `serialize_slice`.
    #[inline(always)]
    pub(crate) fn write_run<T: Serialize, const FIXED: bool>(&mut self, items: &[T]) -> Result<()> {
        if FIXED { self.write_each::<T, true>(items) } else { T::serialize_slice(items, self) }
    }

    /// What `serialize_slice` does unless it is overridden.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[doc(hidden)]
    pub fn write_each<T: Serialize, const FIXED: bool>(&mut self, items: &[T]) -> Result<()> {
        if let Some(raw) = const { write_layout::<T, FIXED>().bulk() } {
            self.sink.put_bytes(raw.bytes(items));
            return Ok(());
        }
        if const { T::WIRE_LAYOUT.size.may_recurse } {
            self.check_stack()?;
        }
        if const { T::WIRE_LAYOUT.size.is_light() } {
            return self.write_loop::<T, FIXED>(items.iter());
        }
        outlined_with_copy(
            self,
            #[inline(always)]
            move |encoder| encoder.write_loop::<T, FIXED>(items.iter()),
        )
    }

    /// Writes a long run of integers, each as the varint that `convert` gives.
    #[inline(always)]
    pub(crate) fn write_varint_run<T: Copy, const BITS: u32>(
        &mut self,
        items: &[T],
        convert: impl Fn(T) -> u64,
    ) {
        #[inline(never)]
        fn run<T: Copy, const BITS: u32>(
            sink: &mut impl Sink,
            items: &[T],
            convert: impl Fn(T) -> u64,
        ) {
            with_local(sink, |sink| {
                let (groups, rest) = items.as_chunks();
                groups.iter().for_each(|group| sink.put_group::<BITS>(group.map(&convert)));
                rest.iter().for_each(|&item| sink.put_varint::<64>(convert(item)));
            });
        }
        // Passing a copy lets the caller's cursor stay in registers.
        with_local(&mut self.sink, |sink| run::<T, BITS>(sink, items, convert));
    }

    #[inline(always)]
    fn write_loop<'a, T: Serialize + 'a, const FIXED: bool>(
        &mut self,
        mut items: impl ExactSizeIterator<Item = &'a T>,
    ) -> Result<()> {
        let count = items.len();
        while let Some(item) = items.next() {
            // Working the index out only on an error spares the loop a counter.
            let written = self.write_item::<T, FIXED>(item);
            written.map_err(|error| error.in_element(count - items.len() - 1))?;
        }
        Ok(())
    }

    /// Writes one element of a sequence.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_item<T: Serialize + ?Sized, const FIXED: bool>(
        &mut self,
        item: &T,
    ) -> Result<()> {
        if const { S::HAS_BLOCKS && write_layout::<T, FIXED>().block_len().is_some() } {
            if self.write_in_block::<T, FIXED>(item) {
                return Ok(());
            }
            core::hint::cold_path();
        }
        let start = if const { T::WIRE_LAYOUT.size.min == 0 } { self.sink.position() } else { 0 };
        match const { write_layout::<T, FIXED>().is_fused_with_loop() } {
            true => item.serialize_as::<FIXED, S>(self)?,
            false => self.write_as::<T, FIXED>(item)?,
        }
        self.count_if_empty(T::WIRE_LAYOUT.size, start)
    }

    /// Writes a few scalars to a block of output whose length is a constant, so that the compiler drops the
    /// test for room from each field. Without that much room, and on any error, it writes nothing.
    #[inline(always)]
    fn write_in_block<T: Serialize + ?Sized, const FIXED: bool>(&mut self, item: &T) -> bool {
        let len = const { write_layout::<T, FIXED>().block_len() }.unwrap_or(0);
        let (limits, stack, sorts_maps) = (self.limits, self.stack, self.sorts_maps);
        self.sink.put_in_block(
            len,
            #[inline(always)]
            |sink| {
                let mut inner = Encoder { sink, limits, stack, sorts_maps };
                inner.write_as::<T, FIXED>(item).ok().map(|()| inner.sink)
            },
        )
    }

    /// Counts an element of that `size` that began at `start`, if it took no bytes.
    #[inline]
    pub(crate) fn count_if_empty(&mut self, size: Size, start: usize) -> Result<()> {
        if size.min == 0 && self.sink.position() == start { self.count_empty(1) } else { Ok(()) }
    }

    /// Counts elements that took no bytes.
    #[doc(hidden)]
    #[inline]
    pub fn count_empty(&mut self, count: usize) -> Result<()> {
        self.limits.count_empty(count)
    }
}
