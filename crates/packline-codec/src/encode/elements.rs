//! Writing a sequence from an iterator, for a collection that is written by hand.

use super::{Encoder, Serialize, Sink};
use crate::{Error, Result};
use packline_wire::stack::with_local;

impl<S: Sink> Encoder<S> {
    /// Writes a sequence: the count of `items`, and then each. They are values, or references to them.
    ///
    /// The bytes, the depth and the paths of errors are those of a `Vec`. Where the items lie in one
    /// slice, [`write`](Self::write) of that slice is faster.
    ///
    /// ```
    /// use packline::{Encoder, Result, Serialize, Sink};
    ///
    /// struct Squares(u32);
    ///
    /// impl Serialize for Squares {
    ///     fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
    ///         encoder.write_seq((0..self.0).map(|root| root * root))
    ///     }
    /// }
    /// assert_eq!(packline::encode(&Squares(3))?, [3, 0, 1, 4]);
    /// # Ok::<(), packline::Error>(())
    /// ```
    #[inline]
    pub fn write_seq<I>(&mut self, items: I) -> Result<()>
    where
        I: IntoIterator<Item: Serialize, IntoIter: ExactSizeIterator>,
    {
        let layout = const { <I::Item>::WIRE_LAYOUT };
        let items = items.into_iter();
        let count = items.len();
        self.check_stack()?;
        self.nested(size_of::<I::Item>(), |encoder| {
            encoder.write_len(count);
            // A reference counts itself as a level, but here it only stands for its element.
            let spare = usize::from(layout.is_reference);
            encoder.limits.levels += spare;
            let outcome = with_local(
                encoder,
                #[inline(always)]
                |local| local.write_counting(items, count),
            );
            encoder.limits.levels -= spare;
            match outcome? {
                written if written == count => Ok(()),
                written => Err(wrong_length(count, written)),
            }
        })
    }

    /// Writes `items`, which claim to be `count`, and gives how many they were.
    #[inline(always)]
    fn write_counting<T: Serialize>(
        &mut self,
        mut items: impl Iterator<Item = T>,
        count: usize,
    ) -> Result<usize> {
        let (varint, mut index) = (const { T::WIRE_LAYOUT.varint }, 0);
        while let Some(item) = items.next() {
            // Integers go four at a time, as in a slice, which spares mixed lengths their mispredictions.
            if let Some(first) = varint(&item)
                && index + 4 <= count
            {
                let mut group = [first; 4];
                for (taken, place) in group.iter_mut().enumerate().skip(1) {
                    match items.next().and_then(|item| varint(&item)) {
                        Some(value) => *place = value,
                        None => return Ok(index + taken),
                    }
                }
                self.sink.put_group::<64>(group);
                index += 4;
                continue;
            }
            self.write_element(
                T::WIRE_LAYOUT.size,
                #[inline(always)]
                |encoder| encoder.write_as::<T, false>(&item),
            )
            .map_err(|error| error.in_element(index))?;
            index += 1;
        }
        Ok(index)
    }
}

#[cold]
#[inline(never)]
fn wrong_length(len: usize, given: usize) -> Error {
    fault!(Custom, "an iterator of length {len} gave {given} element(s)", len = len, given = given)
}
