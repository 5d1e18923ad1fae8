//! Moving through the sequence at the end of a path.

use super::kinds::{Container, Sequence};
use super::member::{Own, Reads};
use super::path::{At, Each, FieldPath, Inner, Item, open};
use crate::decode::Marks;
use crate::layout::Size;
use crate::{Decoder, Deserialize, Error, Result, Source};

/// Moves to the first element of the sequence at `P`, and gives their count.
#[inline(always)]
pub(super) fn open_sequence<'de, P, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<usize>
where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    open::<P::Target, S>(decoder)?;
    let start = decoder.position();
    let count = match Inner::<P>::LEN {
        Some(len) => len,
        None => {
            decoder.limits.enter(size_of::<Item<P>>()).map_err(|error| error.at(start))?;
            decoder.read_len()?
        }
    };
    if count > Inner::<P>::CAPACITY {
        return Err(Error::over_capacity(count, Inner::<P>::CAPACITY, start));
    }
    decoder.expect_elements(count, item_size::<P>(), start)?;
    Ok(count)
}

#[inline(always)]
pub(super) fn item_size<'de, P>() -> Size
where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    const { if At::<P>::FIXED { Item::<P>::FIXED_LAYOUT.size } else { Item::<P>::WIRE_LAYOUT.size } }
}

#[inline(always)]
pub(super) fn skip_items<'de, P, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    count: usize,
) -> Result<()>
where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    if At::<P>::FIXED {
        decoder.skip_each::<Item<P>, true>(count)
    } else {
        decoder.skip_each::<Item<P>, false>(count)
    }
}

/// Moves past an element of the sequence at `P`, and marks its fields unless their offsets are constants.
#[inline(always)]
pub(super) fn skip_item<'de, P, S: Source<'de>>(
    decoder: &mut Decoder<S>,
    marks: &mut Marks,
) -> Result<()>
where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    if Each::<P>::FIXED || item_size::<P>().exact {
        return <Own as Reads<Item<P>>>::skip(decoder, Each::<P>::FIXED);
    }
    Item::<P>::skip_marking(decoder, marks)
}

#[cold]
#[inline(never)]
pub(crate) fn out_of_range(index: usize, count: usize, start: usize) -> Error {
    fault!(
        Absent,
        "index {index} is out of range for {count} element(s)",
        index = index,
        count = count
    )
    .at(start)
}
