//! Lengths that are written before the bytes that they measure.
//!
//! A body gets one byte for its length, patched when it closes. A longer length has to move the
//! body. Large ones wait and move together, so that deep nesting does not move them at every level.

use crate::store::{Room, Store};
use crate::varint;
use crate::widening::{MOST_WAITING, Widening};

/// A body up to this long is moved at once.
const MOVE_AT_ONCE: usize = 1 << 10;

impl Store<'_> {
    /// Gives `len` to the body that holds the last `written` bytes of output.
    ///
    /// # Safety
    ///
    /// `next` must be that of this store's writer.
    #[cold]
    #[inline(never)]
    pub(crate) unsafe fn close_long_body(
        &mut self,
        next: *mut u8,
        written: usize,
        len: usize,
    ) -> Room {
        let filled = self.filled(next);
        let position = filled.wrapping_add(self.elsewhere).wrapping_sub(written);
        let inner = self.bodies.waiting().iter().filter(|inner| inner.position > position);
        let in_memory = written.saturating_sub(inner.map(Widening::extra).sum());
        let at = filled.checked_sub(in_memory).and_then(|start| start.checked_sub(1));
        let Some(at) = at.filter(|_| !self.overflowed) else {
            return self.discard(next, varint::len(len as u64) - 1);
        };
        let widening = Widening { at, position, len };
        self.elsewhere += widening.extra();
        if len <= MOVE_AT_ONCE && self.bodies.open > 0 {
            // SAFETY: the caller's guarantee.
            return unsafe { self.widen(next, &mut [widening]) };
        }
        self.bodies.widenings[self.bodies.waiting].write(widening);
        self.bodies.waiting += 1;
        if self.bodies.open > 0 && self.bodies.waiting < MOST_WAITING {
            return self.room(next);
        }
        let mut all = [widening; MOST_WAITING];
        let all = &mut all[..self.bodies.waiting];
        all.copy_from_slice(self.bodies.waiting());
        self.bodies.waiting = 0;
        // SAFETY: the caller's guarantee.
        unsafe { self.widen(next, all) }
    }

    /// Moves each byte once, from the back.
    ///
    /// # Safety
    ///
    /// As for [`close_long_body`](Self::close_long_body).
    unsafe fn widen(&mut self, next: *mut u8, widenings: &mut [Widening]) -> Room {
        let mut shift = widenings.iter().map(Widening::extra).sum();
        self.elsewhere -= shift;
        // Wrong arguments to `close_body` end here. A panic further down, once the memory has moved,
        // would leave the writer pointing into the old block, for anyone who caught it.
        widenings.sort_unstable_by_key(|widening| widening.at);
        let places = widenings.iter().map(|widening| widening.at).chain([self.filled(next)]);
        if !places.is_sorted_by(|earlier, later| earlier < later) {
            return self.discard(next, shift);
        }
        // SAFETY: the caller's guarantee.
        let Some(next) = (unsafe { self.make_room(next, shift) }) else {
            return self.discard(next, shift);
        };
        let mut end = self.filled(next);
        // SAFETY: there is room for `shift` more bytes, and with those zeroed all are initialised.
        let (output, next) = unsafe {
            next.write_bytes(0, shift);
            (core::slice::from_raw_parts_mut(self.start, end + shift), next.add(shift))
        };
        for widening in widenings.iter().rev() {
            output.copy_within(widening.at + 1..end, widening.at + 1 + shift);
            shift -= widening.extra();
            let len = varint::Encoded::new(widening.len as u128);
            output[widening.at + shift..][..len.len()].copy_from_slice(&len);
            end = widening.at;
        }
        self.room(next)
    }
}

#[cfg(test)]
mod tests {
    use crate::{Overflow, Store, Writer, varint};
    use alloc::{vec, vec::Vec};
    use proptest::prelude::*;

    #[derive(Clone, Debug)]
    enum Item {
        Bytes(usize),
        Body(Vec<Item>),
    }

    fn item() -> impl Strategy<Value = Item> {
        let bytes = prop_oneof![0..9usize, 120..130usize, 1000..1100usize, Just(16_380)];
        let tree = bytes.prop_map(Item::Bytes).prop_recursive(5, 60, 6, |inner| {
            prop::collection::vec(inner, 0..6).prop_map(Item::Body)
        });
        let wrap = |inner, level| {
            Item::Body(vec![Item::Bytes(level), inner, Item::Body(vec![Item::Bytes(9 * level)])])
        };
        (tree, 0..40usize).prop_map(move |(tree, depth)| (0..depth).fold(tree, wrap))
    }

    fn plain(item: &Item) -> Vec<u8> {
        match item {
            Item::Bytes(len) => (0..*len).map(|index| (index % 251) as u8).collect(),
            Item::Body(items) => {
                let body = items.iter().map(plain).collect::<Vec<_>>().concat();
                [&varint::Encoded::new(body.len() as u128)[..], &body].concat()
            }
        }
    }

    fn write(writer: &mut Writer<'_>, item: &Item) {
        let Item::Body(items) = item else { return writer.bytes(&plain(item)) };
        let start = writer.open_body();
        items.iter().for_each(|item| write(writer, item));
        let len = writer.position() - start;
        writer.close_body(len, len);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 150, ..crate::seeded() })]

        #[test]
        fn patched_lengths_equal_measured_ones(item in item(), short in prop_oneof![0..1usize, 0..60usize]) {
            let expected = plain(&item);
            let mut slice = vec![0; expected.len().saturating_sub(short)];
            let fits = slice.len() == expected.len();
            let mut store = Store::slice(&mut slice);
            let mut writer = Writer::new(&mut store);
            write(&mut writer, &item);
            let needed = expected.len();
            assert_eq!(writer.finish(), if fits { Ok(needed) } else { Err(Overflow { needed }) });
            assert!(!fits || slice == expected);
        }
    }
}
