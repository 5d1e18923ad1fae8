//! Sequences on the heap.

use super::prelude::*;
use crate::FixedWidth;
use crate::decode::DeserializeBorrowed;
use crate::encode::estimate;
use crate::stack::Built;
use alloc::collections::{LinkedList, VecDeque};
use alloc::vec::Vec;

fixed_width!([T: FixedWidth] Vec<T>);
serialize_through!([T: Serialize] Vec<T> => [T], Layout::direct(Size::COUNTED), |this| this);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Vec<T> {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::direct(Size::COUNTED);

    read_methods! {
        into: |decoder, place| decoder.call_loop::<T, _>(#[inline(always)] move |decoder| decoder.read_vec::<T, FIXED>(place)),
        over: |this, decoder| decoder.call_loop::<T, _>(#[inline(always)] move |decoder| decoder.read_vec_over::<T, FIXED>(this)),
        skip: |decoder| decoder.skip_sequence::<T, FIXED>(None),
    }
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

        Ok(decoder.read_as::<Vec<Borrowed<T>>, false>()?.into_iter().map(|item| item.0).collect())
    }
}

/// `$moved` is the size of an element that the collection takes by value.
macro_rules! serialize_scattered {
    ($($list:ident: $moved:expr),*) => {$(
        fixed_width!([T: FixedWidth] $list<T>);

        impl<T: Serialize> Serialize for $list<T> {
            const WIRE_LAYOUT: Layout<Self> = Layout::direct(Size::COUNTED);

            write_methods!(|this, encoder| {
                let moved = if this.is_empty() { 0 } else { $moved };
                encoder.moving(moved, Built::Staged, |encoder| encoder.write_sequence::<T, FIXED>(this.iter()))
            });

            fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
                estimate::entries::<T, (), FIXED>(self.iter().map(|item| (item, &())), samples)
            }
        }
    )*};
}

serialize_scattered!(VecDeque: 0, LinkedList: size_of::<T>());

deserialize_through!([T: Deserialize<'de>] VecDeque<T> => Vec<T>, new Self::from, |this| core::mem::take(this).into());

impl<'de, T: Deserialize<'de>> Deserialize<'de> for LinkedList<T> {
    column_reader!('de);

    const WIRE_LAYOUT: Layout<Self> = Layout::direct(Size::COUNTED);

    read_methods! {
        into: |decoder, place| decoder.read_over_default::<Self, FIXED>(place),
        over: |this, decoder| decoder.call_loop::<T, _>(|decoder| {
            let (start, count) = (decoder.position(), decoder.read_len()?);
            decoder.charge(count, size_of::<(T, [usize; 2])>(), start)?;
            decoder.expect_elements(count, T::WIRE_LAYOUT.size, start)?;
            this.split_off(count.min(this.len()));
            decoder.behind_pointer(|decoder| {
                decoder.overwrite_all::<T, FIXED>(this.iter_mut())?;
                decoder.push_each::<T, FIXED>(this.len()..count, |item| this.push_back(item.take()))
            })
        }),
        skip: |decoder| decoder.skip_sequence::<T, FIXED>(None),
    }
}
