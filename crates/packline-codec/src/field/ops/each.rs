//! Reading the elements of a sequence in one pass.

use super::follow::{borrowing, follow, seeking};
use super::read::{Get, GetView, View};
use crate::decode::{Budget, Marks};
use crate::field::steps::{Each, ToSequence};
use crate::field::traits::{Container, FieldPath, Locate, Own, Reads, Sequence, Viewable, Visit};
use crate::{Config, Decoder, Deserialize, Error, Result, Source};
use core::{fmt, marker::PhantomData};

/// Shows each element of the sequence at `path` to `visit`, once it has been checked. It allocates
/// nothing, and stops at the first error.
///
/// ```
/// # use packline::{Deserialize, Fields, Serialize};
/// #[derive(Serialize, Deserialize, Fields)]
/// struct Line { request: String, size: u64 }
/// #[derive(Serialize, Deserialize, Fields)]
/// struct Log { lines: Vec<Line> }
///
/// let line = |size| Line { request: "GET /".into(), size };
/// let bytes = packline::encode(&Log { lines: vec![line(300), line(5)] })?;
/// let mut total = 0;
/// packline::for_each(&bytes, Log::FIELDS.lines, |line| {
///     total += line.get(Line::FIELDS.size)?;
///     Ok(())
/// })?;
/// assert_eq!(total, 305);
/// # Ok::<(), packline::Error>(())
/// ```
#[inline]
pub fn for_each<'de, P>(
    bytes: &'de [u8],
    path: P,
    visit: impl FnMut(Element<'de, Each<P>>) -> Result<()>,
) -> Result<()>
where
    P: Locate<'de, Codec = Own, Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
{
    Config::new().for_each(bytes, path, visit)
}

impl Config {
    /// [`for_each`] with these limits.
    #[inline]
    pub fn for_each<'de, P>(
        &self,
        bytes: &'de [u8],
        path: P,
        visit: impl FnMut(Element<'de, Each<P>>) -> Result<()>,
    ) -> Result<()>
    where
        P: Locate<'de, Codec = Own, Target: Container<Inner: Sequence<Item: Deserialize<'de>>>>,
    {
        follow(borrowing(bytes), Budget::of(self), path, ForEach(visit, PhantomData))?
            .map_err(|error| path.add_to_error(error))
    }
}

struct ForEach<P, F>(F, PhantomData<P>);

impl<'de, P, F> Visit<'de, P::Target> for ForEach<P, F>
where
    P: ToSequence<'de>,
    F: FnMut(Element<'de, Each<P>>) -> Result<()>,
{
    /// The closure's error is passed as a value, or a versioned struct on the way could report it
    /// as a body that is too short.
    type Output = Result<()>;

    #[inline(always)]
    fn present<S: Source<'de>>(mut self, decoder: &mut Decoder<S>) -> Result<Result<()>> {
        decoder.is_seeking = false;
        let (count, budget) = (P::open_sequence(decoder)?, decoder.budget());
        for index in 0..count {
            let (offset, rest) = (decoder.position(), decoder.borrow_rest()?);
            let mut marks = Marks::default();
            let skipped = P::skip_item(decoder, &mut marks);
            decoder.finish_element(P::ITEM_SIZE, index, offset, skipped)?;
            // The body checks its end only after the whole field, too late for the closure.
            if decoder.position() > decoder.body_end {
                return Err(Error::truncated(offset));
            }
            let place = Place { offset, index, budget, marks, marks_from: offset };
            let element = Element { rest, place, path: Each(PhantomData) };
            if let Err(error) = self.0(element) {
                return Ok(Err(error.at(offset).in_element(index)));
            }
        }
        Ok(Ok(()))
    }
}

/// What is known of an element that has been checked.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// Where it starts in the payload.
    pub(super) offset: usize,
    pub(super) index: usize,
    pub(super) budget: Budget,
    pub(super) marks: Marks,
    /// The position that its start had when the marks were made.
    pub(super) marks_from: usize,
}

impl Place {
    /// Follows `path` from the start of the `element`, or from its first field if that is marked.
    #[inline(always)]
    pub(super) fn visit<'de, P, Q, S, V>(
        &self,
        source: S,
        (element, path): (Each<P>, Q),
        visitor: V,
    ) -> Result<V::Output>
    where
        P: Copy,
        Each<P>: FieldPath<Codec = Own, Target: Container<Inner = Q::Root>>,
        Q: Locate<'de>,
        S: Source<'de>,
        V: Visit<'de, Q::Target>,
    {
        let decoder = &mut seeking(source, self.budget);
        let mark = Q::FIRST_FIELD.and_then(|index| self.marks.get(index));
        match mark.and_then(|mark| decoder.source.window().take(mark - self.marks_from)) {
            Some(_) => path.visit::<true, S, _>(decoder, visitor),
            None => element.then(path).visit::<false, S, _>(decoder, visitor),
        }
    }

    /// Makes the offset of an error in the element one in the payload.
    #[inline]
    pub(super) fn locate(&self, error: Error) -> Error {
        error.shifted(self.offset as u64)
    }
}

/// One element, in [`for_each`].
#[derive(Clone, Copy)]
pub struct Element<'de, E> {
    /// The input from the element on. What follows it gives the wide loads room.
    pub(super) rest: &'de [u8],
    pub(super) place: Place,
    pub(super) path: E,
}

impl<'de, P: Copy> Element<'de, Each<P>>
where
    Each<P>: FieldPath<Codec = Own>,
{
    /// Its place in the sequence.
    #[inline]
    pub fn index(&self) -> usize {
        self.place.index
    }

    /// Decodes all of it.
    #[inline]
    pub fn value(&self) -> Result<<Each<P> as FieldPath>::Target>
    where
        <Each<P> as FieldPath>::Target: Deserialize<'de>,
    {
        follow(borrowing(self.rest), self.place.budget, self.path, Get::<Each<P>>::NEW)
            .map_err(|error| self.place.locate(error))
    }

    /// As [`get`](crate::field::get), with a path that starts at the element.
    #[inline(always)]
    pub fn get<Q>(&self, path: Q) -> Result<Q::Target>
    where
        Q: Locate<'de, Codec: Reads<'de, Q::Target>>,
        <Each<P> as FieldPath>::Target: Container<Inner = Q::Root>,
    {
        self.visit(path, Get::<Q>::NEW)
    }

    /// As [`get_view`](crate::field::get_view), with a path that starts at the element.
    #[inline(always)]
    pub fn get_view<Q>(&self, path: Q) -> Result<View<'de, Q>>
    where
        Q: Locate<'de, Codec = Own, Target: Viewable<'de>>,
        <Each<P> as FieldPath>::Target: Container<Inner = Q::Root>,
    {
        self.visit(path, GetView)
    }

    #[inline(always)]
    fn visit<Q: Locate<'de>, V: Visit<'de, Q::Target>>(
        &self,
        path: Q,
        visitor: V,
    ) -> Result<V::Output>
    where
        <Each<P> as FieldPath>::Target: Container<Inner = Q::Root>,
    {
        self.place
            .visit(borrowing(self.rest), (self.path, path), visitor)
            .map_err(|error| self.place.locate(error))
    }
}

impl<E> fmt::Debug for Element<'_, E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Element").field("index", &self.place.index).finish_non_exhaustive()
    }
}
