//! Reading a sequence element by element, for a collection that is written by hand.

use super::{Decoder, Deserialize, Source};
use crate::Result;
#[cfg(feature = "alloc")]
use alloc::vec::{self, Vec};
use core::{fmt, marker::PhantomData};

/// The elements that are read ahead at a time. They stay in the cache.
#[cfg(feature = "alloc")]
const READ_AHEAD: usize = 1024;

impl<'de, S: Source<'de>> Decoder<S> {
    /// Reads the count of a sequence, and gives an iterator that reads its elements.
    ///
    /// The sequence is one level of `max_depth`, and `max_alloc` is charged what a `Vec` of it takes.
    /// An error has the index of its element in its path.
    ///
    /// ```
    /// use packline::{Decoder, Deserialize, Result, Source};
    /// use std::collections::VecDeque;
    ///
    /// struct Queue(VecDeque<u32>);
    ///
    /// impl<'de> Deserialize<'de> for Queue {
    ///     fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
    ///         decoder.read_seq::<u32>()?.collect::<Result<_>>().map(Self)
    ///     }
    /// }
    /// assert_eq!(packline::decode::<Queue>(&[2, 7, 8])?.0, [7, 8]);
    /// # Ok::<(), packline::Error>(())
    /// ```
    #[inline]
    pub fn read_seq<T: Deserialize<'de>>(&mut self) -> Result<Elements<'_, 'de, T, S>> {
        self.check_stack(0)?;
        let (start, count) = (self.position(), self.read_len()?);
        #[cfg(feature = "alloc")]
        self.charge(count, size_of::<T>(), start)?;
        self.expect_elements(count, T::WIRE_LAYOUT.size, start)?;
        self.limits.enter().map_err(|error| error.at(start))?;
        Ok(Elements {
            decoder: self,
            start,
            read: 0,
            count,
            #[cfg(feature = "alloc")]
            ahead: Vec::new().into_iter(),
            items: PhantomData,
        })
    }
}

/// The iterator of [`Decoder::read_seq`]. It ends after an error, which its user must return.
///
/// If it is dropped early, it checks and skips the elements that are left. A fault in those fails the
/// value that is being read.
pub struct Elements<'a, 'de, T: Deserialize<'de>, S: Source<'de>> {
    decoder: &'a mut Decoder<S>,
    /// Where the count is.
    #[cfg_attr(not(feature = "alloc"), expect(dead_code))]
    start: usize,
    /// The elements that the decoder has passed.
    read: usize,
    count: usize,
    #[cfg(feature = "alloc")]
    ahead: vec::IntoIter<T>,
    items: PhantomData<fn(&'de ()) -> T>,
}

impl<'de, T: Deserialize<'de>, S: Source<'de>> Elements<'_, 'de, T, S> {
    /// The number of elements that are left. The input only claims it, but it has passed `max_alloc`.
    #[inline]
    pub fn len(&self) -> usize {
        let unread = self.count - self.read;
        core::cfg_select! {
            feature = "alloc" => unread + self.ahead.len(),
            _ => unread,
        }
    }

    /// Whether no element is left.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    fn read_one(&mut self) -> Result<T> {
        let index = self.read;
        self.read += 1;
        let (start, item) = (self.decoder.position(), self.decoder.read_as::<T, false>());
        let item = self.decoder.finish_element(T::WIRE_LAYOUT.size, index, start, item);
        if item.is_err() {
            self.read = self.count;
        }
        item
    }
}

#[cfg(feature = "alloc")]
impl<'de, T: Deserialize<'de>, S: Source<'de>> Elements<'_, 'de, T, S> {
    /// Numbers and the like are read much faster in runs than one by one.
    const READS_AHEAD: bool =
        size_of::<T>() <= 64 && !core::mem::needs_drop::<T>() && T::WIRE_LAYOUT.size.max.is_some();

    /// Reads `len` elements as a `Vec` does. After an error, those before it are given too.
    #[inline(always)]
    fn read_run(&mut self, len: usize) -> (Vec<T>, Result<()>) {
        /// It does not take the iterator, which can then stay in registers.
        #[inline(never)]
        fn read<'de, T: Deserialize<'de>, S: Source<'de>>(
            decoder: &mut Decoder<S>,
            len: usize,
            start: usize,
        ) -> (Vec<T>, Result<()>) {
            let mut items = Vec::new();
            let outcome = decoder.extend_vec::<T, false>(&mut items, len, start);
            (items, outcome)
        }

        let (first, (items, outcome)) = (self.read, read(self.decoder, len, self.start));
        self.read = if outcome.is_ok() { first + len } else { self.count };
        (items, outcome.map_err(|error| error.after_elements(first)))
    }
}

impl<'de, T: Deserialize<'de>, S: Source<'de>> Iterator for Elements<'_, 'de, T, S> {
    type Item = Result<T>;

    #[inline(always)]
    fn next(&mut self) -> Option<Result<T>> {
        #[cfg(feature = "alloc")]
        if Self::READS_AHEAD {
            if let Some(item) = self.ahead.next() {
                return Some(Ok(item));
            }
            core::hint::cold_path();
            if self.count - self.read >= READ_AHEAD / 16 {
                let (items, outcome) = self.read_run(READ_AHEAD.min(self.count - self.read));
                if let Err(error) = outcome {
                    return Some(Err(error));
                }
                self.ahead = items.into_iter();
                return self.ahead.next().map(Ok);
            }
        }
        (self.read < self.count).then(
            #[inline(always)]
            || self.read_one(),
        )
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len().min(1), Some(self.len()))
    }

    /// Reads a `Vec` first. The standard library keeps its allocation if the result is one too.
    #[cfg(feature = "alloc")]
    #[inline]
    fn collect<B: FromIterator<Result<T>>>(mut self) -> B {
        if self.read > 0 {
            return B::from_iter(self);
        }
        match self.read_run(self.count) {
            #[cfg(feature = "std")]
            (items, Ok(())) => packline_wire::downcast::collect_ok(items),
            #[cfg(not(feature = "std"))]
            (items, Ok(())) => items.into_iter().map(Ok).collect(),
            (items, Err(error)) => items.into_iter().map(Ok).chain([Err(error)]).collect(),
        }
    }
}

impl<'de, T: Deserialize<'de>, S: Source<'de>> core::iter::FusedIterator
    for Elements<'_, 'de, T, S>
{
}

impl<'de, T: Deserialize<'de>, S: Source<'de>> Drop for Elements<'_, 'de, T, S> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.read < self.count {
            skip_unread::<T, S>(self.decoder, self.count - self.read);
        }
        self.decoder.limits.leave();
    }
}

#[cold]
fn skip_unread<'de, T: Deserialize<'de>, S: Source<'de>>(decoder: &mut Decoder<S>, count: usize) {
    #[cfg(feature = "std")]
    if std::thread::panicking() {
        return;
    }
    if decoder.skip_each::<T, false>(count).is_err() {
        decoder.has_unreported_fault = true;
        // Nothing may be read from the middle of a bad element.
        let mut window = decoder.source.window();
        window.take(window.rest().len());
    }
}

impl<'de, T: Deserialize<'de>, S: Source<'de>> fmt::Debug for Elements<'_, 'de, T, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Elements").field("len", &self.len()).finish_non_exhaustive()
    }
}
