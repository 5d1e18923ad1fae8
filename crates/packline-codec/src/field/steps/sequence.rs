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

/// Moves to the first element of the sequence at `P`, and gives their count.
#[inline(always)]
pub(crate) fn open_sequence<'de, P, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<usize>
where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    P::Target::open(decoder)?;
    let start = decoder.position();
    let count = match Inner::<P>::LEN {
        Some(len) => len,
        None => {
            decoder.limits.enter().map_err(|error| error.at(start))?;
            decoder.read_len()?
        }
    };
    if count > Inner::<P>::CAPACITY {
        return Err(Error::over_capacity(count, Inner::<P>::CAPACITY, start));
    }
    decoder.expect_elements(count, item_size::<P>(), start)?;
    Ok(count)
}

#[inline]
pub(crate) fn item_size<'de, P>() -> Size
where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    const {
        if items_are_fixed::<P>() {
            Item::<P>::WIRE_LAYOUT.at(true).size
        } else {
            Item::<P>::WIRE_LAYOUT.size
        }
    }
}

#[inline(always)]
pub(crate) fn skip_items<'de, P, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    count: usize,
) -> Result<()>
where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    if const { items_are_fixed::<P>() } {
        decoder.skip_each::<Item<P>, true>(count)
    } else {
        decoder.skip_each::<Item<P>, false>(count)
    }
}

/// Moves past an element of the sequence at `P`, and marks its fields unless their offsets are constants.
#[inline(always)]
pub(crate) fn skip_item<'de, P, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    marks: &mut Marks,
) -> Result<()>
where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    if items_are_fixed::<P>() || item_size::<P>().exact || Item::<P>::WIRE_LAYOUT.is_returned() {
        return <Own as Reads<Item<P>>>::skip(decoder, items_are_fixed::<P>());
    }
    Item::<P>::skip_marking::<false, S>(decoder, marks)
}
