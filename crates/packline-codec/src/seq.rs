//! A sequence that stays in its input.

use crate::decode::{Budget, SliceSource};
use crate::fixed::fixed_width;
use crate::layout::{Layout, Size};
use crate::raw::Filled;
use crate::{Config, Decoder, Deserialize, FixedWidth, Result, Serialize, Source};
use core::{fmt, marker::PhantomData};

/// A view of an encoded sequence, for a field of a borrowing type. It has the bytes of `Vec<T>`, and
/// allocates nothing.
///
/// Decoding checks the elements once. Each is built when it is asked for, which can still fail, for
/// instance on `max_alloc`.
///
/// ```
/// #[derive(packline::Deserialize)]
/// struct Post<'a> { tags: packline::Seq<'a, &'a str> }
///
/// let bytes = packline::encode(&vec!["rust", "serde"])?;
/// let post: Post = packline::decode_view(&bytes)?;
/// assert_eq!(post.tags.iter().collect::<Result<Vec<_>, _>>()?, ["rust", "serde"]);
/// # Ok::<(), packline::Error>(())
/// ```
pub struct Seq<'a, T> {
    /// The input from the first element on, which is at `offset` in it.
    rest: &'a [u8],
    offset: usize,
    len: usize,
    fixed: bool,
    budget: Budget,
    items: PhantomData<fn() -> T>,
}

impl<T> Seq<'_, T> {
    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}

impl<'a, T: Deserialize<'a>> Seq<'a, T> {
    /// The elements in order.
    #[inline]
    pub fn iter(&self) -> SeqIter<'a, T> {
        SeqIter { seq: *self, index: 0 }
    }

    /// The element at `index`, in constant time. All elements must have one size: integers wider
    /// than a byte only have that under `fixed`, and for strings and the like it does not compile.
    ///
    /// ```
    /// let flags: packline::Seq<bool> = packline::decode_view(&[2, 0, 1])?;
    /// assert!(flags.get(1)? && flags.get(2).is_err());
    /// # Ok::<(), packline::Error>(())
    /// ```
    ///
    /// ```compile_fail,E0080
    /// let _ = packline::Seq::<&str>::default().get(0);
    /// ```
    #[inline]
    pub fn get(&self, index: usize) -> Result<T> {
        const {
            assert!(
                T::WIRE_LAYOUT.at(true).size.exact,
                "these elements differ in size, so use `iter`"
            )
        };
        let size = if self.fixed { T::WIRE_LAYOUT.at(true).size } else { T::WIRE_LAYOUT.size };
        if !size.exact {
            return Err(fault!(Unsupported, "varints cannot be indexed"; "use `iter`, or `fixed`"));
        }
        if index >= self.len {
            return Err(crate::Error::out_of_range(index, self.len, self.offset));
        }
        Ok(self.read_at(index * size.min, index)?.0)
    }

    /// The element with `index`, which starts `start` bytes after the first, and its length.
    #[inline(always)]
    fn read_at(&self, start: usize, index: usize) -> Result<(T, usize)> {
        let bytes = self.rest.get(start..).unwrap_or_default();
        let mut decoder = self.budget.decoder(SliceSource::new(bytes, &Config::new()));
        let item =
            if self.fixed { decoder.read_as::<T, true>() } else { decoder.read_as::<T, false>() };
        let item =
            item.map_err(|error| error.in_element(index).shifted((self.offset + start) as u64))?;
        Ok((item, decoder.position()))
    }
}

impl<'a, T> Seq<'a, T> {
    /// Checks the next `len` elements, and gives a view of them.
    #[inline(always)]
    pub(crate) fn read<'de: 'a, const FIXED: bool, S: Source<'de>>(
        decoder: &mut Decoder<S>,
        len: usize,
    ) -> Result<Self>
    where
        T: Deserialize<'de>,
    {
        let (offset, rest, budget) = (decoder.position(), decoder.borrow_rest()?, decoder.budget());
        decoder.skip_each::<T, FIXED>(len)?;
        if S::IS_COPY && decoder.position() - offset > rest.len() {
            return Err(crate::decode::cannot_borrow::<S>(offset));
        }
        Ok(Self { rest, offset, len, fixed: FIXED, budget, items: PhantomData })
    }
}

/// The iterator of a [`Seq`]. It ends after an error.
pub struct SeqIter<'a, T> {
    /// Its `rest` and `offset` are those of the next element.
    seq: Seq<'a, T>,
    index: usize,
}

impl<'a, T: Deserialize<'a>> Iterator for SeqIter<'a, T> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        if self.index == self.seq.len {
            return None;
        }
        let outcome = self.seq.read_at(0, self.index);
        self.index = if outcome.is_ok() { self.index + 1 } else { self.seq.len };
        Some(outcome.map(|(item, len)| {
            (self.seq.rest, self.seq.offset) = (&self.seq.rest[len..], self.seq.offset + len);
            item
        }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.seq.len - self.index;
        (left.min(1), Some(left))
    }
}

impl<'a, T: Deserialize<'a>> core::iter::FusedIterator for SeqIter<'a, T> {}

impl<'a, T: Deserialize<'a>> IntoIterator for Seq<'a, T> {
    type Item = Result<T>;
    type IntoIter = SeqIter<'a, T>;

    fn into_iter(self) -> SeqIter<'a, T> {
        self.iter()
    }
}

impl<'a, T: Deserialize<'a>> IntoIterator for &Seq<'a, T> {
    type Item = Result<T>;
    type IntoIter = SeqIter<'a, T>;

    fn into_iter(self) -> SeqIter<'a, T> {
        self.iter()
    }
}

impl<T> Clone for Seq<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Seq<'_, T> {}

impl<T> Clone for SeqIter<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<T> Default for Seq<'_, T> {
    fn default() -> Self {
        let budget = Budget::of(&Config::new());
        Self { rest: &[], offset: 0, len: 0, fixed: true, budget, items: PhantomData }
    }
}

/// Elements that fail to be built are equal to nothing.
impl<'a, T: Deserialize<'a> + PartialEq> PartialEq for Seq<'a, T> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len
            && self
                .iter()
                .zip(other)
                .all(|pair| matches!(pair, (Ok(left), Ok(right)) if left == right))
    }
}

impl<T> fmt::Debug for Seq<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Seq").field("len", &self.len).finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for SeqIter<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SeqIter").field("index", &self.index).finish_non_exhaustive()
    }
}

fixed_width!([T: FixedWidth] Seq<'_, T>);

/// Each element is decoded and encoded again, so that padded input is not passed on.
impl<'a, T: Serialize + Deserialize<'a>> Serialize for Seq<'a, T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    write_methods!(|this, encoder| encoder.nested(|encoder| {
        encoder.write_len(this.len);
        this.iter().enumerate().try_for_each(|(index, item)| {
            encoder.write_item::<T, FIXED>(&item?).map_err(|error| error.in_element(index))
        })
    }));
}

impl<'de: 'a, 'a, T: Deserialize<'de>> Deserialize<'de> for Seq<'a, T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::direct(Size::COUNTED);

    read_methods! {
        into: |decoder, place| {
            let len = decoder.enter_sequence::<T, FIXED>(None)?;
            let outcome = Self::read::<FIXED, _>(decoder, len);
            Ok(Filled::new(place, decoder.leave(outcome)?))
        },
        skip: |decoder| decoder.skip_sequence::<T, FIXED>(None),
    }
}
