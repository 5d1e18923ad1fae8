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
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    deserialize_at_either_width!();

    #[inline(always)]
    fn deserialize_as<const FIXED: bool, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.read_vec::<T, FIXED>()
    }

    #[inline(always)]
    fn deserialize_in_place_as<const FIXED: bool, S: Source<'de>>(
        &mut self,
        decoder: &mut Decoder<S>,
    ) -> Result<()> {
        decoder.read_vec_in_place::<T, FIXED>(self)
    }

    #[inline(always)]
    fn skip_as<const FIXED: bool, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        decoder.skip_sequence::<T, FIXED>()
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

        Ok(decoder.read_vec::<Borrowed<T>, false>()?.into_iter().map(|item| item.0).collect())
    }
}

macro_rules! serialize_scattered {
    ($($list:ident)*) => {$(
        fixed_width!([T: FixedWidth] $list<T>);

        impl<T: Serialize> Serialize for $list<T> {
            const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

            serialize_at_either_width!();

            fn serialize_as<const FIXED: bool, S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
                encoder.write_sequence::<T, FIXED>(self.iter())
            }

            fn estimate_len<const FIXED: bool>(&self, samples: usize) -> usize {
                estimate::entries::<T, (), FIXED>(self.iter().map(|item| (item, &())), samples)
            }
        }
    )*};
}

serialize_scattered!(VecDeque LinkedList);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for VecDeque<T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    deserialize_at_either_width!(skipping as Vec<T>);

    fn deserialize_as<const FIXED: bool, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.read_vec::<T, FIXED>().map(Self::from)
    }

    fn deserialize_in_place_as<const FIXED: bool, S: Source<'de>>(
        &mut self,
        decoder: &mut Decoder<S>,
    ) -> Result<()> {
        let mut items = core::mem::take(self).into();
        decoder.read_vec_in_place::<T, FIXED>(&mut items)?;
        *self = items.into();
        Ok(())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for LinkedList<T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    deserialize_at_either_width!(refilling, skipping as Vec<T>);

    fn deserialize_in_place_as<const FIXED: bool, S: Source<'de>>(
        &mut self,
        decoder: &mut Decoder<S>,
    ) -> Result<()> {
        let (start, count) = (decoder.position(), decoder.read_len()?);
        decoder.charge(count, size_of::<(T, [usize; 2])>(), start)?;
        decoder.expect_elements(count, T::WIRE_LAYOUT.size, start)?;
        self.split_off(count.min(self.len()));
        decoder.behind_pointer::<T, ()>(count > 0, |decoder| {
            decoder.overwrite_all::<T, FIXED>(self.iter_mut())?;
            decoder.push_each::<T, FIXED>(self.len()..count, |item| self.push_back(item))
        })
    }
}

#[cfg(feature = "smallvec")]
mod small {
    use super::*;
    use smallvec::{Array, SmallVec};

    fixed_width!([A: Array<Item: FixedWidth>] SmallVec<A>);
    serialize_through!([A: Array<Item: Serialize>] SmallVec<A> => [A::Item], |this| this);

    impl<'de, A: Array<Item: Deserialize<'de>>> Deserialize<'de> for SmallVec<A> {
        const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

        deserialize_at_either_width!(refilling, skipping as Vec<A::Item>);

        #[inline]
        fn deserialize_in_place_as<const FIXED: bool, S: Source<'de>>(
            &mut self,
            decoder: &mut Decoder<S>,
        ) -> Result<()> {
            let (start, count) = (decoder.position(), decoder.read_len()?);
            if count > self.inline_size() {
                decoder.charge(count, size_of::<A::Item>(), start)?;
            }
            decoder.expect_elements(count, A::Item::WIRE_LAYOUT.size, start)?;
            self.truncate(count);
            decoder.nested(size_of::<A::Item>(), start, |decoder| {
                if count <= self.capacity() {
                    decoder.overwrite_each::<A::Item, FIXED>(self)?;
                    return decoder
                        .push_each::<A::Item, FIXED>(self.len()..count, |item| self.push(item));
                }
                let mut items = Vec::new();
                decoder.extend_vec::<A::Item, FIXED>(&mut items, count, start)?;
                *self = items.into();
                Ok(())
            })
        }
    }
}
