//! A batch that stays in its input.

use crate::lazy::Lazy;
use crate::open::{Opened, context, take};
use crate::read::{CHUNK, boxed, reader};
use crate::rebuild::Rebuilder;
use crate::scan::{Scan, read_one};
use alloc::borrow::Cow;
use core::{fmt, iter::FusedIterator, marker::PhantomData};
use packline_codec::__backend::columns::{CopiedSource, Route};
use packline_codec::__backend::{Budget, Layout, Size};
use packline_codec::{
    Columnar, Decoder, Deserialize, Encoder, Error, Result, Serialize, Sink, Source, fault,
};

/// A view of a batch, which reaches any row or column without passing the others.
///
/// Opening checks the columns' headers, in time that does not depend on the number of rows. Values
/// are checked when they are read. To set limits, decode it with a `Config`: they then hold for each row.
///
/// ```
/// use packline::columns::Batch;
///
/// let bytes = packline::columns::encode(&[(200u16, "ada"), (404, "bo")])?;
/// let batch = Batch::<(u16, &str)>::open(&bytes)?;
/// assert_eq!((batch.len(), batch.get(1)?), (2, (404, "bo")));
/// assert_eq!(batch.iter().count(), 2);
/// # Ok::<(), packline::Error>(())
/// ```
pub struct Batch<'a, T> {
    pub(crate) opened: Opened<'a, 'a>,
    /// Has the values, if `opened` has only the headers.
    pub(crate) lazy: Option<&'a dyn Lazy>,
    /// What is left of the limits inside it.
    pub(crate) budget: Budget,
    rows: PhantomData<fn() -> T>,
}

impl<'a, T> Batch<'a, T> {
    /// Opens the batch that takes up all of `input`.
    #[inline]
    pub fn open(input: &'a [u8]) -> Result<Self> {
        packline_codec::decode(input)
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.opened.layout.rows()
    }

    /// Whether it has no rows.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Makes this the batch that `lazy` has the values of.
    #[doc(hidden)]
    pub fn with_values_in(self, lazy: &'a dyn Lazy) -> Self {
        Self { lazy: Some(lazy), ..self }
    }

    /// The batch with all its values.
    #[inline]
    pub(crate) fn whole(&self) -> Result<&Opened<'a, 'a>> {
        self.lazy.map_or(Ok(&self.opened), |lazy| lazy.unpack(None))
    }

    pub(crate) fn rebuilder<'o>(&self, opened: &'o Opened<'a, 'a>) -> Rebuilder<'o, 'a> {
        Rebuilder::new(&opened.layout, context(self.budget).alloc_left())
    }

    /// Has `rebuild` make bytes of the row at `index`, and `read` read them.
    pub(crate) fn read_at<R>(
        &self,
        (opened, rebuilder, index): (&Opened<'a, 'a>, &mut Rebuilder<'_, 'a>, usize),
        rebuild: impl FnOnce(&mut Rebuilder<'_, 'a>) -> Result<()>,
        read: impl FnOnce(&mut Decoder<CopiedSource<'_, 'a>>) -> Result<R>,
    ) -> Result<R> {
        if index >= self.len() {
            return Err(Error::out_of_range(index, self.len(), opened.base));
        }
        rebuild(rebuilder).map_err(|error| opened.locate(error, index))?;
        let outcome =
            opened.read_rebuilt(rebuilder, (&mut context(self.budget), &mut opened.room()), read);
        outcome.map_err(|error| error.in_element(index))
    }
}

impl<'a, T: Deserialize<'a>> Batch<'a, T> {
    /// The row at `index`, in time that does not depend on the number of rows.
    pub fn get(&self, index: usize) -> Result<T> {
        let opened = self.whole()?;
        let direct = opened.columns().filter(|_| index < self.len()).and_then(|columns| {
            read_one(columns, index, || reader(opened.borrowable), self.budget)
        });
        direct.map_or_else(|| self.row(&mut self.rebuilder(opened), index), Ok)
    }

    fn row(&self, rebuilder: &mut Rebuilder<'_, 'a>, index: usize) -> Result<T> {
        self.read_at(
            (self.whole()?, rebuilder, index),
            |it| it.row(index).map(drop),
            |decoder| decoder.read(),
        )
    }

    /// The rows in order, much faster than by [`get`](Self::get). It ends after an error.
    pub fn iter(&self) -> impl FusedIterator<Item = Result<T>> {
        // If unpacking fails, the first row gives that error.
        let whole = self.whole().ok();
        let mut rebuilder = Rebuilder::whole(
            &whole.unwrap_or(&self.opened).layout,
            context(self.budget).alloc_left(),
        );
        let one_by_one = move |index, _| self.row(&mut rebuilder, index);
        let direct =
            whole.and_then(|it| Some((Route::new(it.columns()?), boxed(|| reader(it.borrowable)))));
        Scan::<_, _, CHUNK>::new(direct, (self.len(), false), self.budget, one_by_one)
    }
}

impl<T> Columnar for Batch<'_, T> {}

/// Its bytes are passed on as they are.
impl<T> Serialize for Batch<'_, T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        let layout = &self.whole()?.layout;
        let charged = layout.excess_weight(true).saturating_add(layout.empty_elements);
        encoder.count_empty(usize::try_from(charged).unwrap_or(usize::MAX))?;
        encoder.nested(|encoder| {
            encoder.sink.put_counted(layout.bytes.len(), layout.bytes);
            Ok(())
        })
    }

    fn estimate_len<const FIXED: bool>(&self, _: usize) -> usize {
        self.opened.layout.bytes.len() + 5
    }
}

impl<'de: 'a, 'a, T> Deserialize<'de> for Batch<'a, T> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::COUNTED);

    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let (Cow::Borrowed(bytes), base, origin) = take(decoder)? else {
            let error = fault!(Unsupported, "a Batch must borrow its input"; "read it from a slice or a frame, or use `Columns`");
            return Err(error);
        };
        let opened = Opened::new(bytes, Some(bytes), (base, origin), decoder)?;
        let budget = decoder.nested(base, |decoder| Ok(decoder.budget()))?;
        decoder.count_empty(usize::try_from(opened.layout.empty_elements).unwrap_or(usize::MAX))?;
        Ok(Self { opened, lazy: None, budget, rows: PhantomData })
    }

    fn skip<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<()> {
        if decoder.is_seeking() {
            return decoder.skip_bytes();
        }
        let (bytes, base, origin) = take(decoder)?;
        Opened::new(&bytes, None, (base, origin), decoder).map(drop)
    }
}

impl<T> Clone for Batch<'_, T> {
    fn clone(&self) -> Self {
        Self { opened: self.opened.clone(), ..*self }
    }
}

impl<T> fmt::Debug for Batch<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Batch").field("len", &self.len()).finish_non_exhaustive()
    }
}
