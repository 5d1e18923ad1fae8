//! Writing a sequence from an iterator, for a collection that is written by hand.

use super::{Encoder, Serialize, Sink};
use crate::{Error, Result};
use core::borrow::Borrow;
use packline_wire::stack::with_local;

impl<S: Sink> Encoder<S> {
    /// Writes a sequence: the count of `items`, and then each. They are values, or references to them.
    ///
    /// The bytes, the depth and the paths of errors are those of a `Vec`.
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
        let items = items.into_iter();
        let count = items.len();
        self.check_stack()?;
        self.nested(|encoder| {
            encoder.write_len(count);
            let written = with_local(
                encoder,
                #[inline(always)]
                |local| <I::Item>::serialize_items(items, |item| item, local),
            )?;
            if written == count { Ok(()) } else { Err(wrong_length(count, written)) }
        })
    }

    /// What `serialize_items` does unless it is overridden.
    #[inline(always)]
    pub(crate) fn write_items<T: Serialize + ?Sized>(
        &mut self,
        mut items: impl ExactSizeIterator<Item: Borrow<T>>,
    ) -> Result<usize> {
        let (least, mut index) = (const { T::WIRE_LAYOUT.size.min }, 0);
        self.sink.reserve(items.len().saturating_mul(least));
        while let Some(item) = items.next() {
            self.write_item::<T, false>(item.borrow()).map_err(|error| error.in_element(index))?;
            index += 1;
            if let Some(raw) = const { T::WIRE_LAYOUT.raw }
                && least > 0
            {
                index +=
                    self.sink.put_while_room::<T>(least, &mut items, |item| raw.bytes_of(item));
            }
        }
        Ok(index)
    }

    /// Writes varints of a type of `BITS` bits four at a time, as those of a slice are, which spares
    /// mixed lengths their mispredictions. Gives how many they were.
    #[inline(always)]
    pub(crate) fn write_varints<const BITS: u32>(
        &mut self,
        mut values: impl ExactSizeIterator<Item = u64>,
    ) -> usize {
        self.sink.reserve(values.len());
        let mut written = 0;
        loop {
            let mut group = [0; 4];
            for taken in 0..group.len() {
                let Some(value) = values.next() else {
                    group[..taken].iter().for_each(|&value| self.sink.put_varint::<64>(value));
                    return written + taken;
                };
                group[taken] = value;
            }
            self.sink.put_group::<BITS>(group);
            written += group.len();
        }
    }
}

#[cold]
#[inline(never)]
fn wrong_length(len: usize, given: usize) -> Error {
    fault!(Custom, "an iterator of length {len} gave {given} element(s)", len = len, given = given)
}
