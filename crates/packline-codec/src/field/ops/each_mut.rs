//! Changing the elements of a sequence in one pass.

use super::each::{Element, Place};
#[cfg(feature = "alloc")]
use super::editable::Rebuilt;
use super::editable::{Editable, Resizing};
use super::empty::EmptyRoom;
use super::follow::{follow, seeking};
use super::write::{Old, find};
use crate::decode::{Body, Budget, Marks};
use crate::field::steps::{At, Each, ToSequence};
use crate::field::traits::{
    Container, FieldPath, Locate, Own, Sequence, Visit, Writes, non_borrowing,
};
use crate::{Config, Decoder, Deserialize, Result, Source};
#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData, ops::Range};

/// Lets `update` change each element of the sequence at `path`. In a `Vec<u8>` it may resize them.
///
/// The whole sequence is checked first, so bad input changes nothing. An error of `update`'s stops
/// the pass and leaves a valid payload, in which some of the earlier changes are made. Only resizing
/// allocates.
///
/// ```
/// # use packline::{Deserialize, Fields, Serialize};
/// #[derive(Serialize, Deserialize, Fields)]
/// struct Page { url: String, #[packline(fixed)] hits: u32 }
/// #[derive(Serialize, Deserialize, Fields)]
/// struct Site { pages: Vec<Page> }
///
/// let mut bytes = packline::encode(&Site { pages: vec![Page { url: "/".into(), hits: 127 }] })?;
/// packline::update_each(&mut bytes, Site::FIELDS.pages, |page| {
///     let hits = page.read().get(Page::FIELDS.hits)?;
///     page.set(Page::FIELDS.hits, &(hits + 1))?;
///     page.replace(Page::FIELDS.url, "/home")
/// })?;
/// assert_eq!(bytes, packline::encode(&Site { pages: vec![Page { url: "/home".into(), hits: 128 }] })?);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn update_each<'de, P, B: Editable + ?Sized>(
    bytes: &mut B,
    path: P,
    update: impl FnMut(&mut ElementMut<'_, Each<P>, B>) -> Result<()>,
) -> Result<()>
where
    P: Locate<'de, Codec = Own, Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    Config::new().update_each(bytes, path, update)
}

impl Config {
    /// [`update_each`] with these limits.
    #[inline]
    pub fn update_each<'de, P, B: Editable + ?Sized>(
        &self,
        bytes: &mut B,
        path: P,
        mut update: impl FnMut(&mut ElementMut<'_, Each<P>, B>) -> Result<()>,
    ) -> Result<()>
    where
        P: Locate<'de, Codec = Own, Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
    {
        let (payload, budget) = (bytes.as_mut(), Budget::of(self));
        let (elements, count, inner) =
            follow(non_borrowing(payload), budget, path, Check::<P, _>(|_| (), PhantomData))?;
        let (mut resizing, mut offset) = (B::Resizing::default(), elements.start);
        let mut room = EmptyRoom::new::<At<P>>(budget);
        for index in 0..count {
            let (rest, size) = (&payload[offset..], P::ITEM_SIZE);
            let mut marks = Marks::default();
            let len =
                if size.exact { size.min } else { element_len::<P>(rest, inner, &mut marks)? };
            let place = Place { offset, index, budget: inner, marks, marks_from: 0 };
            // A known length lets the compiler drop the tests for the end of the input.
            let (bytes, start) = if size.exact {
                (&mut payload[offset..][..len], 0)
            } else {
                (&mut *payload, offset)
            };
            let mut element = ElementMut {
                bytes,
                start,
                len,
                place,
                path: Each(PhantomData),
                resizing: &mut resizing,
                room: &mut room,
            };
            update(&mut element)
                .map_err(|error| path.add_to_error(error.at(offset).in_element(index)))?;
            resizing.finish_element(payload, offset..offset + len)?;
            offset += len;
        }
        bytes.apply(resizing, |payload, enter| {
            follow(non_borrowing(payload), budget, path, Check::<P, _>(enter, PhantomData))
                .map(drop)
        })
    }
}

#[inline(always)]
fn element_len<'de, P: ToSequence<'de>>(
    rest: &[u8],
    budget: Budget,
    marks: &mut Marks,
) -> Result<usize> {
    let mut decoder = seeking(non_borrowing(rest), budget);
    P::skip_item(&mut decoder, marks).map(|()| decoder.position())
}

/// Checks a sequence, and gives where its elements lie, their count and the limits that hold there.
struct Check<P, F>(F, PhantomData<P>);

impl<'de, P: ToSequence<'de>, F: FnMut(Body)> Visit<'de, P::Target> for Check<P, F> {
    type Output = (Range<usize>, usize, Budget);
    const WRITES: bool = true;

    fn enter(&mut self, body: Body) {
        self.0(body);
    }

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<Self::Output> {
        decoder.is_seeking = false;
        let (count, start, budget) =
            (P::open_sequence(decoder)?, decoder.position(), decoder.budget());
        P::skip_items(decoder, count)?;
        Ok((start..decoder.position(), count, budget))
    }
}

/// One element, in [`update_each`].
///
/// ```
/// let mut bytes = packline::encode(&vec![1u32, 100])?;
/// packline::update_each(&mut bytes, packline::field::whole::<Vec<u32>>(), |number| {
///     let doubled = 2 * number.read().value()?;
///     number.set_value(&doubled).or_else(|_| number.replace_value(&doubled))
/// })?;
/// assert_eq!(bytes, packline::encode(&vec![2u32, 200])?);
/// # Ok::<(), packline::Error>(())
/// ```
pub struct ElementMut<'a, E, B: Editable + ?Sized> {
    /// The whole payload, whose empty elements `room` may have to count. An element of a fixed size
    /// cannot gain any, and has only its own bytes here.
    bytes: &'a mut [u8],
    /// Where the element lies in `bytes`.
    start: usize,
    #[cfg_attr(not(feature = "alloc"), allow(dead_code))]
    len: usize,
    place: Place,
    path: E,
    resizing: &'a mut B::Resizing,
    room: &'a mut EmptyRoom,
}

impl<P: Copy, B: Editable + ?Sized> ElementMut<'_, Each<P>, B>
where
    Each<P>: FieldPath<Codec = Own>,
{
    /// The element as it is now, to read from.
    #[inline]
    pub fn read(&mut self) -> Element<'_, Each<P>> {
        let Self { place, path, .. } = *self;
        Element { rest: self.bytes(), place, path }
    }

    /// As [`set`](crate::field::set), with a path that starts at the element.
    #[inline(always)]
    pub fn set<'de, Q, V: ?Sized>(&mut self, path: Q, value: &V) -> Result<()>
    where
        Q: Locate<'de, Codec: Writes<'de, Q::Target, V>>,
        <Each<P> as FieldPath>::Target: Container<Inner = Q::Root>,
    {
        if Q::FIRST_FIELD.is_none() {
            self.place.marks.forget();
        }
        let Self { place, path: element, .. } = *self;
        place
            .visit(non_borrowing(self.bytes()), (element, path), find::<Q>())
            .and_then(|old| self.overwrite(old, path, value))
            .map_err(|error| place.locate(error))
    }

    /// As [`set`](crate::field::set), for the whole element.
    #[inline]
    pub fn set_value<'de, V: ?Sized>(&mut self, value: &V) -> Result<()>
    where
        Own: Writes<'de, <Each<P> as FieldPath>::Target, V>,
    {
        self.place.marks.forget();
        let Self { place, path, .. } = *self;
        follow(non_borrowing(self.bytes()), place.budget, path, find::<Each<P>>())
            .and_then(|old| self.overwrite(old, path, value))
            .map_err(|error| place.locate(error))
    }

    #[inline(always)]
    fn overwrite<'de, Q, V: ?Sized>(&mut self, old: Old, path: Q, value: &V) -> Result<()>
    where
        Q: Locate<'de, Codec: Writes<'de, Q::Target, V>>,
    {
        old.check_length::<Q, V>(value)
            .and_then(|more| self.room.take(more, self.bytes))
            .and_then(|()| old.overwrite::<Q, V>(self.bytes(), value))
            .map_err(|error| old.locate(path, error))
    }

    /// The element as it is now, and perhaps bytes after it.
    #[inline]
    fn bytes(&mut self) -> &mut [u8] {
        self.resizing.moved().unwrap_or(&mut self.bytes[self.start..])
    }
}

#[cfg(feature = "alloc")]
impl<P: Copy> ElementMut<'_, Each<P>, Vec<u8>>
where
    Each<P>: FieldPath<Codec = Own>,
{
    /// As [`replace`](crate::field::replace), with a path that starts at the element.
    pub fn replace<'de, Q, V: ?Sized>(&mut self, path: Q, value: &V) -> Result<()>
    where
        Q: Locate<'de, Codec: Writes<'de, Q::Target, V>>,
        <Each<P> as FieldPath>::Target: Container<Inner = Q::Root>,
    {
        self.replace_at(self.path.then(path), value)
    }

    /// As [`replace`](crate::field::replace), for the whole element.
    pub fn replace_value<'de, V: ?Sized>(&mut self, value: &V) -> Result<()>
    where
        Own: Writes<'de, <Each<P> as FieldPath>::Target, V>,
    {
        self.replace_at(self.path, value)
    }

    fn replace_at<'de, Q, V: ?Sized>(&mut self, path: Q, value: &V) -> Result<()>
    where
        Q: Locate<'de, Codec: Writes<'de, Q::Target, V>>,
    {
        let Rebuilt { element, has_element, .. } = self.resizing;
        if !core::mem::replace(has_element, true) {
            element.clear();
            element.extend_from_slice(&self.bytes[self.start..][..self.len]);
        }
        self.place.marks.forget();
        let take_empty = |more, _: &[u8], _| self.room.take(more, self.bytes);
        super::write::replace_within(element, self.place.budget, path, value, take_empty)
            .map_err(|error| self.place.locate(error))
    }
}

impl<E, B: Editable + ?Sized> fmt::Debug for ElementMut<'_, E, B> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ElementMut")
            .field("index", &self.place.index)
            .finish_non_exhaustive()
    }
}
