//! Writing runs of elements.

use super::{Encoder, Serialize, Sink, write_layout};
use crate::Result;
use crate::layout::Size;
use crate::stack::{DEBUG, is_large};
use packline_wire::stack::with_local;

impl<S: Sink> Encoder<S> {
    /// Writes a count and then `items`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn write_slice<T: Serialize, const FIXED: bool>(
        &mut self,
        items: &[T],
    ) -> Result<()> {
        self.nested(
            size_of::<T>(),
            #[inline(always)]
            |encoder| {
                if let Some(raw) = const { write_layout::<T, FIXED>().bulk() } {
                    encoder.sink.put_counted(items.len(), raw.bytes(items));
                    return Ok(());
                }
                encoder.write_len(items.len());
                encoder.write_run::<T, FIXED>(items)
            },
        )
    }

    /// Writes a count and then `items`, which are not in one slice. Adding one to the collection makes
    /// `copies` of it.
    #[cfg(feature = "alloc")]
    pub(crate) fn write_sequence<'a, T: Serialize + 'a, const FIXED: bool>(
        &mut self,
        items: impl ExactSizeIterator<Item = &'a T>,
        copies: crate::stack::Copies,
    ) -> Result<()> {
        self.nested(size_of::<T>(), |encoder| {
            encoder.write_len(items.len());
            let size = if items.len() == 0 { 0 } else { size_of::<T>() };
            encoder.with_room_for(size, copies, |encoder| encoder.write_loop::<T, FIXED>(items))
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
            Ok(())
        } else if const { T::WIRE_LAYOUT.size.is_light() } {
            self.write_loop::<T, FIXED>(items.iter())
        } else {
            self.write_heavy_loop::<T, FIXED>(items)
        }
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
                rest.iter().for_each(|&item| sink.put_u64(convert(item)));
            });
        }
        // Passing a copy lets the caller's cursor stay in registers.
        with_local(&mut self.sink, |sink| run::<T, BITS>(sink, items, convert));
    }

    #[inline]
    fn write_heavy_loop<T: Serialize, const FIXED: bool>(&mut self, items: &[T]) -> Result<()> {
        with_local(
            self,
            #[inline(always)]
            |local| local.write_loop::<T, FIXED>(items.iter()),
        )
    }

    #[inline(always)]
    fn write_loop<'a, T: Serialize + 'a, const FIXED: bool>(
        &mut self,
        mut items: impl ExactSizeIterator<Item = &'a T>,
    ) -> Result<()> {
        if const { T::WIRE_LAYOUT.size.may_recurse() } {
            self.check_stack()?;
        }
        let count = items.len();
        while let Some(item) = items.next() {
            self.write_element(
                T::WIRE_LAYOUT.size,
                #[inline(always)]
                |encoder| {
                    if const { DEBUG || is_large(size_of::<T>()) } {
                        encoder.write_as::<T, FIXED>(item)
                    } else {
                        encoder.write_inline::<T, FIXED>(item)
                    }
                },
            )
            // Working the index out here spares the loop a counter.
            .map_err(|error| error.in_element(count - items.len() - 1))?;
        }
        Ok(())
    }

    /// Runs `write`, and counts the element if it took no bytes.
    #[inline(always)]
    pub(crate) fn write_element(
        &mut self,
        size: Size,
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let start = if size.min == 0 { self.sink.position() } else { 0 };
        write(self)?;
        if size.min == 0 && self.sink.position() == start { self.count_empty(1) } else { Ok(()) }
    }

    /// Counts elements that took no bytes.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn count_empty(&mut self, count: usize) -> Result<()> {
        self.limits.count_empty(count)
    }
}
