//! Changing the elements of a sequence in one pass.

use super::each::{Element, Place};
#[cfg(feature = "alloc")]
use super::editable::Rebuilt;
use super::editable::{Editable, Resizing};
use super::kinds::{Container, Sequence};
use super::member::{Own, Writes};
use super::path::{Each, FieldPath, Locate};
use super::sequence::{item_size, open_sequence, skip_item, skip_items};
use super::visit::{Visit, non_borrowing_decoder};
use super::write::{measure, set_found, set_within};
use crate::decode::{Body, Budget, Marks};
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
    #[inline(always)]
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
        let (elements, count, inner) = path.visit::<false, _, _>(
            &mut non_borrowing_decoder(payload, budget),
            Check::<P, _>(|_| (), PhantomData),
        )?;
        let (mut resizing, mut offset) = (B::Resizing::default(), elements.start);
        for index in 0..count {
            let (rest, size) = (&mut payload[offset..], item_size::<P>());
            let mut marks = Marks::default();
            let len =
                if size.exact { size.min } else { element_len::<P>(rest, inner, &mut marks)? };
            // A known length lets the compiler drop the tests for the end of the input.
            let rest = if size.exact { &mut rest[..len] } else { rest };
            let place = Place { offset, index, budget: inner, marks, marks_from: 0 };
            let mut element =
                ElementMut { rest, len, place, path: Each(PhantomData), resizing: &mut resizing };
            update(&mut element)
                .map_err(|error| path.describe(error.at(offset).in_element(index)))?;
            resizing.finish_element(payload, offset..offset + len)?;
            offset += len;
        }
        bytes.apply(resizing, |payload, enter| {
            path.visit::<false, _, _>(
                &mut non_borrowing_decoder(payload, budget),
                Check::<P, _>(enter, PhantomData),
            )
            .map(drop)
        })
    }
}

#[inline(always)]
fn element_len<'de, P>(rest: &[u8], budget: Budget, marks: &mut Marks) -> Result<usize>
where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    let mut decoder = non_borrowing_decoder(rest, budget);
    skip_item::<P, _>(&mut decoder, marks).map(|()| decoder.position())
}

/// Checks a sequence, and gives where its elements lie, their count and the limits that hold there.
struct Check<P, F>(F, PhantomData<P>);

impl<'de, P, F: FnMut(Body)> Visit<'de, P::Target> for Check<P, F>
where
    P: FieldPath<Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    type Output = (Range<usize>, usize, Budget);
    const WRITES: bool = true;

    fn enter(&mut self, body: Body) {
        self.0(body);
    }

    #[inline(always)]
    fn present<S: Source<'de>>(self, decoder: &mut Decoder<S>) -> Result<Self::Output> {
        decoder.is_seeking = false;
        let (count, start, budget) =
            (open_sequence::<P, S>(decoder)?, decoder.position(), decoder.budget());
        skip_items::<P, S>(decoder, count)?;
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
    /// The payload from the element on.
    rest: &'a mut [u8],
    #[cfg_attr(not(feature = "alloc"), allow(dead_code))]
    len: usize,
    place: Place,
    path: E,
    resizing: &'a mut B::Resizing,
}

impl<P: Copy, B: Editable + ?Sized> ElementMut<'_, Each<P>, B>
where
    Each<P>: FieldPath<Codec = Own>,
{
    /// The element as it is now, to read from.
    #[inline(always)]
    pub fn read(&mut self) -> Element<'_, Each<P>> {
        let Self { place, path, .. } = *self;
        Element { rest: self.bytes(), place, path }
    }

    /// As [`set`](super::set), with a path that starts at the element.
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
        let bytes = self.bytes();
        place
            .visit(&mut non_borrowing_decoder(bytes, place.budget), (element, path), measure::<Q>())
            .and_then(|found| set_found(bytes, found, path, value))
            .map_err(|error| place.locate(error))
    }

    /// As [`set`](super::set), for the whole element.
    #[inline(always)]
    pub fn set_value<'de, V: ?Sized>(&mut self, value: &V) -> Result<()>
    where
        Own: Writes<'de, <Each<P> as FieldPath>::Target, V>,
    {
        self.place.marks.forget();
        let Self { place, path, .. } = *self;
        set_within(self.bytes(), place.budget, path, value).map_err(|error| place.locate(error))
    }

    #[inline(always)]
    fn bytes(&mut self) -> &mut [u8] {
        self.resizing.moved().unwrap_or(self.rest)
    }
}

#[cfg(feature = "alloc")]
impl<P: Copy> ElementMut<'_, Each<P>, Vec<u8>>
where
    Each<P>: FieldPath<Codec = Own>,
{
    /// As [`replace`](super::replace), with a path that starts at the element.
    pub fn replace<'de, Q, V: ?Sized>(&mut self, path: Q, value: &V) -> Result<()>
    where
        Q: Locate<'de, Codec: Writes<'de, Q::Target, V>>,
        <Each<P> as FieldPath>::Target: Container<Inner = Q::Root>,
    {
        self.replace_at(self.path.then(path), value)
    }

    /// As [`replace`](super::replace), for the whole element.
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
            element.extend_from_slice(&self.rest[..self.len]);
        }
        self.place.marks.forget();
        super::write::replace_within(element, self.place.budget, path, value)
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
