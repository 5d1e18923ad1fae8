//! Some rows on their way into columns, or one part of each.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr;

/// How many rows go through all their columns at a time, so that they stay in the first cache.
pub const CHUNK: usize = 128;

/// References to 1 to [`CHUNK`] values. Unlike an iterator it has one type wherever the values come
/// from, so the code that gathers a type is compiled once.
pub struct Rows<'r, T: ?Sized> {
    /// Each of them, moved by `offset` bytes, is a valid `&'r T`.
    pointers: &'r [*const T],
    offset: usize,
    /// The bytes from each to the next, if all are in one slice and the first may reach all. Otherwise 0.
    stride: usize,
    values: PhantomData<&'r T>,
}

impl<T: ?Sized> Clone for Rows<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Rows<'_, T> {}

impl<'r, T: ?Sized> Rows<'r, T> {
    /// All of `values`, a chunk at a time.
    #[inline]
    pub fn chunks(values: &'r [&'r T]) -> impl Iterator<Item = Self> {
        values.chunks(CHUNK).map(Self::new)
    }

    /// Just `value`.
    #[inline]
    pub fn one(value: &'r &'r T) -> Self {
        Self::new(core::slice::from_ref(value))
    }

    #[inline]
    fn new(values: &'r [&'r T]) -> Self {
        // SAFETY: a reference has the layout of a pointer.
        let pointers = unsafe { &*(ptr::from_ref(values) as *const [*const T]) };
        Self { pointers, offset: 0, stride: 0, values: PhantomData }
    }

    /// The values in order.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = &'r T> + Clone {
        // SAFETY: by the rule on `pointers`.
        self.pointers.iter().map(move |pointer| unsafe { &*pointer.byte_add(self.offset) })
    }

    /// The same, if they are evenly spaced, which spares loading each one's address.
    #[inline]
    pub(super) fn spaced(self) -> Option<impl ExactSizeIterator<Item = &'r T>> {
        let first =
            self.pointers.first().filter(|_| self.stride > 0)?.wrapping_byte_add(self.offset);
        // SAFETY: by the rules on `pointers` and `stride`.
        Some(
            (0..self.pointers.len())
                .map(move |index| unsafe { &*first.byte_add(index * self.stride) }),
        )
    }

    /// Those after the first `count`, if there are any.
    #[inline]
    pub(super) fn after(self, count: usize) -> Option<Self> {
        let pointers = self.pointers.get(count..).filter(|rest| !rest.is_empty())?;
        Some(Self { pointers, ..self })
    }

    /// Gives `then` what `get` finds in the values, unless that is nothing.
    #[inline]
    pub fn filter_map<U: ?Sized + 'r, E>(
        self,
        get: impl Fn(&'r T) -> Option<&'r U>,
        then: impl FnOnce(Rows<'_, U>) -> Result<(), E>,
    ) -> Result<(), E> {
        // Which values are there is often random, so this loop has no branch on it.
        let (mut found, mut len) = ([const { MaybeUninit::<Option<&U>>::uninit() }; CHUNK], 0);
        for value in self.iter() {
            len += usize::from(found[len % CHUNK].write(get(value)).is_some());
        }
        // SAFETY: there are at most `CHUNK` values, so the first `len` places hold `Some`, which has the
        // layout of its reference.
        let found = unsafe { core::slice::from_raw_parts(found.as_ptr().cast::<&U>(), len) };
        if len == 0 { Ok(()) } else { then(Rows::new(found)) }
    }

    /// Gives `then` what `get` finds in each value.
    #[inline]
    pub fn map<U: ?Sized + 'r, E>(
        self,
        get: impl Fn(&'r T) -> &'r U,
        then: impl FnOnce(Rows<'_, U>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.filter_map(|value| Some(get(value)), then)
    }
}

impl<'r, T> Rows<'r, T> {
    /// One field of each value, with no pass over them: for a field the compiler drops the check.
    /// Panics unless `get` gives the same part of each.
    #[inline]
    pub fn field<U>(self, get: impl Fn(&'r T) -> &'r U) -> Rows<'r, U> {
        let (pointers, mut index, mut offset) = (self.pointers, 0, 0);
        // An iterator would be a dozen more functions to compile for each field of each type.
        while index < pointers.len() {
            // SAFETY: by the rule on `pointers`.
            let value = unsafe { &*pointers[index].byte_add(self.offset) };
            let found = (get(value) as *const U as usize).wrapping_sub(value as *const T as usize);
            assert!(
                (index == 0 || found == offset) && is_inside(found, size_of::<U>(), size_of::<T>())
            );
            (index, offset) = (index + 1, found);
        }
        // SAFETY: both kinds of pointer are thin. Each, moved by both offsets, is the address of a
        // `&'r U` that lies inside the value that it may read.
        let pointers = unsafe { &*(ptr::from_ref(pointers) as *const [*const U]) };
        Rows { pointers, offset: self.offset + offset, stride: self.stride, values: PhantomData }
    }

    /// Gives `each` the values of one key at a time, in the order that they have here. It leaves out
    /// those that are not `wanted`.
    #[inline]
    pub fn group_by<E>(
        self,
        (keys, wanted): (&[u32], &[bool]),
        each: GroupOfRows<'_, T, E>,
    ) -> Result<(), E> {
        // SAFETY: both kinds of pointer are thin.
        let erased = unsafe { &*(ptr::from_ref(self.pointers) as *const [*const ()]) };
        group_by(erased, (keys, wanted), &mut |key, pointers| {
            // SAFETY: they are some of our own pointers.
            let pointers = unsafe { &*(ptr::from_ref(pointers) as *const [*const T]) };
            each(key, Rows { pointers, stride: 0, ..self })
        })
    }
}

#[inline]
const fn is_inside(offset: usize, size: usize, outer_size: usize) -> bool {
    size <= outer_size && offset <= outer_size - size
}

type Group<'g, E> = &'g mut dyn FnMut(u32, &[*const ()]) -> Result<(), E>;
type GroupOfRows<'g, T, E> = &'g mut dyn FnMut(u32, Rows<'_, T>) -> Result<(), E>;

#[inline(never)]
fn group_by<E>(
    pointers: &[*const ()],
    (keys, wanted): (&[u32], &[bool]),
    each: Group<'_, E>,
) -> Result<(), E> {
    if keys.iter().zip(wanted).fold(true, |all, (&key, &wanted)| all & wanted & (key == keys[0])) {
        return each(keys[0], pointers);
    }
    // Each pass takes out one key, with no branch on the keys.
    let (mut rest, mut len, mut group) = ([0u8; CHUNK], 0, [ptr::null(); CHUNK]);
    for (index, &wanted) in wanted.iter().enumerate() {
        rest[len % CHUNK] = index as u8;
        len += usize::from(wanted);
    }
    while len > 0 {
        let (key, mut taken) = (keys[usize::from(rest[0])], 0);
        for place in 0..len {
            let index = rest[place];
            (group[taken % CHUNK], rest[(place - taken) % CHUNK]) =
                (pointers[usize::from(index)], index);
            taken += usize::from(keys[usize::from(index)] == key);
        }
        each(key, &group[..taken])?;
        len -= taken;
    }
    Ok(())
}

impl<T> Rows<'_, [T]> {
    /// Gives `each` the elements of all slices, a chunk at a time. Those of several short slices go
    /// together, so that the loop of each column does not end at a place that cannot be predicted.
    pub fn flatten<E>(self, each: &mut dyn FnMut(Rows<'_, T>) -> Result<(), E>) -> Result<(), E> {
        /// Pointers are written this many at a time, also past the end of a slice.
        const STEP: usize = 8;
        let (mut pointers, mut len) =
            ([const { MaybeUninit::<*const T>::uninit() }; CHUNK + STEP], 0);
        let mut flush = |pointers: &[MaybeUninit<*const T>], stride| {
            // SAFETY: the loop below has written these, each with the address of an element.
            let pointers = unsafe { pointers.assume_init_ref() };
            each(Rows { pointers, offset: 0, stride, values: PhantomData })
        };
        for mut slice in self.iter() {
            loop {
                let (count, mut done) = (slice.len().min(CHUNK - len), 0);
                loop {
                    for (step, place) in pointers[len + done..][..STEP].iter_mut().enumerate() {
                        place.write(slice.as_ptr().wrapping_add(done + step));
                    }
                    done += STEP;
                    if done >= count {
                        break;
                    }
                }
                (len, slice) = (len + count, &slice[count..]);
                if len < CHUNK {
                    break;
                }
                flush(&pointers[..CHUNK], if count == CHUNK { size_of::<T>() } else { 0 })?;
                len = 0;
            }
        }
        if len == 0 { Ok(()) } else { flush(&pointers[..len], 0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;
    use proptest::collection::vec;
    use proptest::prelude::*;

    fn keep<T: Copy>(found: &mut Vec<T>, rows: Rows<'_, T>) -> Result<(), ()> {
        assert!((1..=CHUNK).contains(&rows.iter().len()));
        assert!(
            rows.spaced()
                .is_none_or(|spaced| spaced.map(ptr::from_ref).eq(rows.iter().map(ptr::from_ref)))
        );
        found.extend(rows.iter());
        Ok(())
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn each_step_gives_what_an_iterator_does(values in vec((0u32..5, any::<Option<u8>>(), prop_oneof![20 => vec(any::<u16>(), 0..20), 1 => vec(any::<u16>(), 300)]), 1..=CHUNK)) {
            let references = Vec::from_iter(&values);
            let rows = Rows::chunks(&references).next().unwrap();
            let (mut options, mut elements, mut grouped) = (Vec::new(), Vec::new(), Vec::new());
            let option = rows.field(|row| &row.1);
            option.filter_map(Option::as_ref, |rows| keep(&mut options, rows)).unwrap();
            prop_assert_eq!(options, Vec::from_iter(values.iter().filter_map(|row| row.1)));
            rows.map(|row| &row.2[..], |rows| rows.flatten(&mut |rows| keep(&mut elements, rows))).unwrap();
            prop_assert_eq!(elements, Vec::from_iter(values.iter().flat_map(|row| row.2.clone())));

            let (keys, wanted): (Vec<_>, Vec<_>) = values.iter().map(|row| (row.0, row.0 != 3)).unzip();
            option.group_by::<()>((&keys, &wanted), &mut |key, rows| {
                grouped.extend(rows.iter().map(|&value| (key, value)));
                Ok(())
            }).unwrap();
            let mut plain = Vec::from_iter(values.iter().filter(|row| row.0 != 3).map(|row| (row.0, row.1)));
            plain.sort_by_key(|row| keys.iter().position(|&key| key == row.0));
            prop_assert_eq!(grouped, plain);
        }
    }

    #[test]
    #[should_panic = "is_inside"]
    fn a_part_outside_its_value_is_no_field() {
        Rows::one(&&alloc::boxed::Box::new(7u8)).field(|value| &**value);
    }

    #[test]
    #[should_panic = "found == offset"]
    fn parts_at_different_places_are_no_field() {
        Rows::new(&[&[0u8, 1], &[1, 0]]).field(|pair| &pair[usize::from(pair[0])]);
    }
}
