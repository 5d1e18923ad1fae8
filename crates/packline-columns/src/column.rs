//! One field of every row.

use crate::batch::Batch;
use crate::lazy::route;
use crate::open::{Opened, context};
use crate::rebuild::Rebuilder;
use crate::scan::{Fill, Scan, Wanted, pass_options, read_one};
use alloc::{boxed::Box, vec::Vec};
use core::{fmt, iter::FusedIterator};
use packline_codec::__backend::columns::{ColumnPath, Route};
use packline_codec::field::FieldPath;
use packline_codec::{Deserialize, Error, ErrorKind, Result, fault};
use packline_wire::columns::{Access, Offsets};

/// How many values of one field are loaded at a time.
const CHUNK: usize = 1024;

impl<'a, T: Deserialize<'a>> Batch<'a, T> {
    /// One field of every row, at any path through structs and options. Reading it touches no other column.
    ///
    /// Each row gives what [`get`](packline_codec::field::get) would from its bytes. So a field that the
    /// batch's version lacks gives its default, a path into a `None` gives an `Absent` error for that
    /// row, and an older batch of a type with `upgrade` is refused unless the field is `untouched`.
    ///
    /// ```
    /// use packline::{Columnar, Deserialize, Fields, Serialize, columns::Batch};
    ///
    /// #[derive(Serialize, Deserialize, Columnar, Fields)]
    /// struct Line { request: String, size: u64 }
    ///
    /// let line = |size| Line { request: "GET /".into(), size };
    /// let bytes = packline::columns::encode(&[line(300), line(5)])?;
    /// let batch = Batch::<Line>::open(&bytes)?;
    /// let sizes = batch.column(Line::FIELDS.size)?;
    /// assert_eq!((sizes.get(1)?, sizes.iter().sum::<Result<u64, _>>()?), (5, 305));
    /// # Ok::<(), packline::Error>(())
    /// ```
    pub fn column<P: ColumnPath<'a, Root = T>>(&self, path: P) -> Result<Column<'_, 'a, P>> {
        let opened = match self.lazy {
            Some(lazy) => {
                lazy.unpack(route::<P>(&self.opened.layout, self.budget).map(Into::into).as_ref())?
            }
            None => &self.opened,
        };
        let follow =
            |columns| P::follow(Route::new(columns), opened.borrowable, &mut context(self.budget));
        let column = Column { batch: self, opened, route: opened.columns().and_then(follow), path };
        if column.route.is_none() && !self.is_empty() {
            // The first row shows whether `upgrade` stands in the way.
            column
                .get(0)
                .err()
                .filter(|error| error.kind() == ErrorKind::Unsupported)
                .map_or(Ok(()), Err)?;
        }
        Ok(column)
    }
}

/// One field of every row of a [`Batch`], from [`Batch::column`].
pub struct Column<'b, 'a, P: FieldPath<Root: Sized>> {
    batch: &'b Batch<'a, P::Root>,
    /// The batch, with at least the values on the route.
    opened: &'b Opened<'a, 'a>,
    /// Without it, the field has no columns of its own here, and is read from whole rows.
    route: Option<Route<'b, 'a>>,
    path: P,
}

impl<'b, 'a, P: ColumnPath<'a>> Column<'b, 'a, P> {
    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.batch.len()
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.batch.is_empty()
    }

    /// The field of the row at `index`, in time that does not depend on the number of rows.
    pub fn get(&self, index: usize) -> Result<P::Target> {
        let direct = self.route.filter(|_| index < self.len()).and_then(|route| {
            let levels = &mut <[Offsets; 8]>::default();
            let place = pass_options(&route, (index..index + 1, Access::One), levels)?.next();
            let Some(place) = place else { return Some(Err(self.absence(index))) };
            let reader = || P::reader(self.opened.borrowable);
            read_one(route.columns.filter(|_| !route.is_default)?, place, reader, self.batch.budget)
                .map(Ok)
        });
        direct.unwrap_or_else(|| self.rebuild(&mut None, index))
    }

    /// The same, from rebuilt bytes: the field's own if it has columns with a value for each row.
    fn rebuild(
        &self,
        rebuilder: &mut Option<Rebuilder<'b, 'a>>,
        index: usize,
    ) -> Result<P::Target> {
        let Self { batch, opened, path, route } = *self;
        let Some(Route { options: [None, ..], columns: Some(columns), is_default }) = route else {
            let rebuild = |it: &mut Rebuilder<'_, 'a>| it.row(index).map(drop);
            let whole = batch.whole()?;
            let rebuilder = rebuilder.get_or_insert_with(|| batch.rebuilder(whole));
            return batch.read_at((whole, rebuilder, index), rebuild, |row| path.read_in_row(row));
        };
        batch.read_at(
            (opened, rebuilder.get_or_insert_with(|| batch.rebuilder(opened)), index),
            |it| it.values(columns, index).map(drop).map_err(|error| path.add_to_error(error)),
            |decoder| match P::DEFAULT.filter(|_| is_default) {
                Some(default) => Ok(default()),
                None => path.read(decoder),
            },
        )
    }

    #[cold]
    fn absence(&self, index: usize) -> Error {
        let offset = self.route.and_then(|route| route.options[0]).map_or(0, |it| it.offset);
        let error = fault!(Absent, "the path leads into a None").at(offset);
        self.batch.opened.locate(self.path.add_to_error(error), index)
    }

    fn scan(
        self,
    ) -> impl FusedIterator<Item = Result<P::Target>> + Fill<P::Target> + use<'b, 'a, P> {
        let (opened, budget) = (self.opened, &self.batch.budget);
        let route = self.route.filter(|route| !route.is_default);
        let direct = route.map(|route| (route, Box::new(P::reader(opened.borrowable))));
        let mut rebuilder = None;
        let one_by_one = move |index, wanted| match wanted {
            Wanted::Value => self.rebuild(&mut rebuilder, index),
            Wanted::Absence => Err(self.absence(index)),
        };
        Scan::<_, _, CHUNK>::new(direct, (self.len(), P::IS_OPTIONAL), *budget, one_by_one)
    }

    /// The field of each row in order, much faster than by [`get`](Self::get). It ends after any error
    /// but that of a row whose path leads into a `None`.
    pub fn iter(&self) -> impl FusedIterator<Item = Result<P::Target>> + use<'b, 'a, P> {
        self.scan()
    }

    /// What [`iter`](Self::iter) gives, with neighbouring values as slices, which is the fastest way.
    ///
    /// ```
    /// use packline::{Columnar, Deserialize, Fields, Serialize, columns::Batch};
    ///
    /// #[derive(Serialize, Deserialize, Columnar, Fields)]
    /// struct Line { size: u64 }
    ///
    /// let bytes = packline::columns::encode(&[Line { size: 300 }, Line { size: 5 }])?;
    /// let batch = Batch::<Line>::open(&bytes)?;
    /// let (mut chunks, mut total) = (batch.column(Line::FIELDS.size)?.chunks(), 0);
    /// while let Some(chunk) = chunks.next() {
    ///     total += chunk?.iter().sum::<u64>();
    /// }
    /// assert_eq!(total, 305);
    /// # Ok::<(), packline::Error>(())
    /// ```
    pub fn chunks(&self) -> Chunks<P::Target, impl Fill<P::Target> + use<'b, 'a, P>> {
        Chunks { source: self.scan(), values: Vec::new(), error: None }
    }
}

/// The values of a [`Column`] as slices, from [`Column::chunks`].
pub struct Chunks<T, S> {
    source: S,
    values: Vec<T>,
    /// What comes after those values.
    error: Option<Error>,
}

impl<T, S: Fill<T>> Chunks<T, S> {
    /// The next values, of which there is at least one. Up to the first error, all columns of a batch
    /// are cut at the same rows.
    #[allow(clippy::should_implement_trait, reason = "each slice borrows from it")]
    pub fn next(&mut self) -> Option<Result<&[T]>> {
        self.values.clear();
        self.error = self.error.take().or_else(|| self.source.fill(&mut self.values).err());
        if self.values.is_empty() { self.error.take().map(Err) } else { Some(Ok(&self.values)) }
    }
}

impl<T, S> fmt::Debug for Chunks<T, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Chunks").finish_non_exhaustive()
    }
}

impl<P: FieldPath<Root: Sized>> Clone for Column<'_, '_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: FieldPath<Root: Sized>> Copy for Column<'_, '_, P> {}

impl<P: FieldPath<Root: Sized>> fmt::Debug for Column<'_, '_, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Column").field("len", &self.batch.len()).finish_non_exhaustive()
    }
}
