//! Moving through the sequence at the end of a path.

use crate::decode::Marks;
use crate::field::traits::{Container, FieldPath, Inner, Item, Own, Reads, Sequence};
use crate::layout::Size;
use crate::{Decoder, Deserialize, Error, Result, Source};

/// Whether `fixed` applies to the elements of the sequence at `P`. It does not reach into an `Option`.
#[inline]
pub(crate) const fn items_are_fixed<P: FieldPath<Target: Container>>() -> bool {
    P::FIXED && P::Target::OPTIONS == 0
}

/// A path that ends at a sequence whose elements can be read.
pub(crate) trait ToSequence<'de>:
    FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>
{
    const ITEM_SIZE: Size = Item::<Self>::WIRE_LAYOUT.at(items_are_fixed::<Self>()).size;

    /// Moves to the first element, and gives their count.
    #[inline(always)]
    fn open_sequence<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<usize> {
        Self::Target::open(decoder)?;
        let start = decoder.position();
        let count = match Inner::<Self>::LEN {
            Some(len) => len,
            None => {
                decoder.enter(start)?;
                decoder.read_len()?
            }
        };
        if count > Inner::<Self>::CAPACITY {
            return Err(Error::over_capacity(count, Inner::<Self>::CAPACITY, start));
        }
        decoder.expect_elements(count, Self::ITEM_SIZE, start)?;
        Ok(count)
    }

    #[inline]
    fn skip_items<S: Source<'de>>(decoder: &mut Decoder<S>, count: usize) -> Result<()> {
        if const { items_are_fixed::<Self>() } {
            decoder.skip_each::<Item<Self>, true>(count)
        } else {
            decoder.skip_each::<Item<Self>, false>(count)
        }
    }

    /// Moves past an element, and marks its fields unless their offsets are constants.
    #[inline(always)]
    fn skip_item<S: Source<'de>>(decoder: &mut Decoder<S>, marks: &mut Marks) -> Result<()> {
        let fixed = items_are_fixed::<Self>();
        if fixed || Self::ITEM_SIZE.exact || Item::<Self>::WIRE_LAYOUT.is_returned() {
            return <Own as Reads<Item<Self>>>::skip(decoder, fixed);
        }
        Item::<Self>::skip_marking::<false, S>(decoder, marks)
    }
}

impl<'de, P> ToSequence<'de> for P where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>
{
}
