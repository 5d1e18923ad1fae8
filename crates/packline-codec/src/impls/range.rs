//! Ranges and `Bound`.

use super::prelude::*;
use crate::decode::ReadField;
use crate::encode::WriteField;
use core::ops::{Bound, Range, RangeBounds, RangeFrom, RangeFull};
use core::ops::{RangeInclusive, RangeTo, RangeToInclusive};

macro_rules! range {
    ($range:ident, |$this:ident| { $($end:ident: $get:expr),* }, $new:expr) => {
        impl<T: Serialize> Serialize for $range<T> {
            const WIRE_LAYOUT: Layout<Self> =
                Layout::of(T::WIRE_LAYOUT.size.times([$(stringify!($end)),*].len()));

            #[inline]
            fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                let $this = self;
                $(<T as WriteField>::write_field(encoder, stringify!($end), $get)?;)*
                Ok(())
            }
        }

        impl<'de, T: Deserialize<'de>> Deserialize<'de> for $range<T> {
            column_reader!('de);

            const WIRE_LAYOUT: Layout<Self> =
                Layout::of(T::WIRE_LAYOUT.size.times([$(stringify!($end)),*].len()));

            #[inline]
            fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                $(let $end = decoder.read_as::<T, false>().map_err(|error| error.in_field(stringify!($end)))?;)*
                Ok($new)
            }

            #[inline]
            fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
                $(<T as ReadField>::skip_field(decoder, stringify!($end))?;)*
                Ok(())
            }
        }
    };
}

range!(Range, |this| { start: &this.start, end: &this.end }, start..end);
range!(RangeFrom, |this| { start: &this.start }, start..);
range!(RangeTo, |this| { end: &this.end }, ..end);
range!(RangeToInclusive, |this| { end: &this.end }, ..=end);
range!(RangeInclusive, |this| { start: this.start(), end: included_end(this)? }, start..=end);
converted!(RangeFull => (), |_this| Ok(()), |()| Ok(..));
tagged!(Bound<T> { 0 Unbounded, 1 Included(value: T), 2 Excluded(value: T) });

/// A range that was iterated to its end would be read back as holding one more item.
fn included_end<T>(range: &RangeInclusive<T>) -> Result<&T> {
    match range.end_bound() {
        Bound::Included(end) => Ok(end),
        _ => Err(fault!(Unsupported, "an exhausted RangeInclusive cannot be encoded")),
    }
}
