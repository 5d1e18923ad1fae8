//! Sequences on the heap.

use super::prelude::*;
use crate::FixedWidth;
use crate::decode::DeserializeBorrowed;
use crate::encode::estimate;
use alloc::collections::{LinkedList, VecDeque};
use alloc::vec::Vec;

fixed_width!([T: FixedWidth] Vec<T>);
serialize_through!([T: Serialize] Vec<T> => [T], |this| this);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Vec<T> {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    deserialize_at_both_widths!(
        #[inline(always)]
        |decoder| decoder.read_vec::<T, FIXED>()
    );

    in_place_at_both_widths!(
        #[inline(always)]
        |this, decoder| decoder.read_vec_in_place::<T, FIXED>(this)
    );

    skip_at_both_widths!(|decoder| decoder.skip_sequence::<T, FIXED>());
}

impl<'de, T: DeserializeBorrowed<'de>> DeserializeBorrowed<'de> for Vec<T> {
    fn deserialize_borrowed<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        struct Borrowed<T>(T);

        impl<'de, T: DeserializeBorrowed<'de>> Deserialize<'de> for Borrowed<T> {
            const WIRE_LAYOUT: Layout<Self> = Layout::of(T::WIRE_LAYOUT.size);

            fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
                T::deserialize_borrowed(decoder).map(Self)
            }
        }

        Ok(decoder.read_vec::<Borrowed<T>, false>()?.into_iter().map(|item| item.0).collect())
    }
}

macro_rules! serialize_scattered {
    ($($list:ident: $copies:expr),*) => {$(
        fixed_width!([T: FixedWidth] $list<T>);

        impl<T: Serialize> Serialize for $list<T> {
            const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

            serialize_at_both_widths!(|this, encoder| {
                encoder.write_sequence::<T, FIXED>(this.iter(), $copies)
            });

            fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
                estimate::entries::<T, (), FIXED>(self.iter().map(|item| (item, &())), samples)
            }
        }
    )*};
}

serialize_scattered!(VecDeque: Copies::NONE, LinkedList: Copies::INSERTED);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for VecDeque<T> {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    skip_at_both_widths!(|decoder| decoder.skip_as::<Vec<T>, FIXED>());

    deserialize_at_both_widths!(|decoder| decoder.read_vec::<T, FIXED>().map(Self::from));

    in_place_at_both_widths!(|this, decoder| {
        let mut items = core::mem::take(this).into();
        decoder.read_vec_in_place::<T, FIXED>(&mut items)?;
        *this = items.into();
        Ok(())
    });
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for LinkedList<T> {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    deserialize_by_filling!();
    skip_at_both_widths!(|decoder| decoder.skip_as::<Vec<T>, FIXED>());

    in_place_at_both_widths!(|this, decoder| {
        let (start, count) = (decoder.position(), decoder.read_len()?);
        decoder.charge(count, size_of::<(T, [usize; 2])>(), start)?;
        decoder.expect_elements(count, T::WIRE_LAYOUT.size, start)?;
        this.split_off(count.min(this.len()));
        decoder.behind_pointer::<T, ()>(|decoder| {
            decoder.overwrite_all::<T, FIXED>(this.iter_mut())?;
            decoder.push_each::<T, FIXED>(this.len()..count, |item| this.push_back(item.take()))
        })
    });
}
