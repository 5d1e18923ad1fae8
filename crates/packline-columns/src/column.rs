//! One field of every row.

use crate::batch::Batch;
use crate::iter::Iter;
use crate::open::context;
use crate::read::reader;
use crate::rebuild::Rebuilder;
use alloc::boxed::Box;
use core::{fmt, iter::FusedIterator, marker::PhantomData};
use packline_codec::__backend::columns::{CopiedSource, Cursor, FieldColumn, Found, Loan, Reader};
use packline_codec::__backend::{Member, Reads};
use packline_codec::field::{Field, FieldPath};
use packline_codec::{Columnar, Decoder, Deserialize, ErrorKind, Result, Source, fault};

/// The handle of a field, whose column can be read from input that lives for `'a`.
#[diagnostic::on_unimplemented(
    message = "`column` takes the handle of one field of a struct that derives `Columnar` and `Fields`",
    note = "for a field inside that one, read the outer field's column"
)]
pub trait ColumnPath<'a>: FieldPath<Root: Columnar + Deserialize<'a>> {
    /// The field's place in its struct.
    const INDEX: usize;
    /// Its step in an error's path.
    const NAME: &'static str;

    /// The reader of its columns.
    fn reader() -> impl Reader<'a, Self::Target>;
    /// Reads its bytes, or gives its default.
    fn read(decoder: &mut Decoder<CopiedSource<'_, 'a>>, has_value: bool) -> Result<Self::Target>;
    /// Reads it from the bytes of a whole row.
    fn read_in_row(decoder: &mut Decoder<CopiedSource<'_, 'a>>) -> Result<Self::Target>;
}

impl<'a, O, T, const N: usize, const FIXED: bool, C> ColumnPath<'a> for Field<O, T, N, FIXED, C>
where
    O: Columnar + Deserialize<'a> + FieldColumn<T, N> + Member<'a, T, N>,
    C: Reads<'a, T>,
{
    const INDEX: usize = N;
    const NAME: &'static str = O::NAME;

    fn reader() -> impl Reader<'a, T> {
        <O as FieldColumn<T, N>>::reader(Loan::prove())
    }

    fn read(decoder: &mut Decoder<CopiedSource<'_, 'a>>, has_value: bool) -> Result<T> {
        match O::DEFAULT.filter(|_| !has_value) {
            Some(default) => Ok(default()),
            None => C::read(decoder, FIXED).map_err(|error| error.in_field(O::NAME)),
        }
    }

    fn read_in_row(decoder: &mut Decoder<CopiedSource<'_, 'a>>) -> Result<T> {
        let slot = O::seek(decoder, N)?;
        let (start, value) = (decoder.position(), Self::read(decoder, slot.has_value)?);
        if slot.body.is_some_and(|body| decoder.position() > body.end) {
            return Err(fault!(Invalid, "the body is shorter than its fields")
                .at(start)
                .in_field(O::NAME));
        }
        let mut rest = Source::<'a>::window(&mut decoder.source);
        rest.take(rest.rest().len());
        Ok(value)
    }
}

impl<'a, T: Columnar + Deserialize<'a>> Batch<'a, T> {
    /// One field of every row. Reading it touches no other column.
    ///
    /// A field that the batch's version lacks gives its default. An older batch of a type with
    /// `upgrade` is refused, since the stored field may not be the final one.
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
    pub fn column<P: ColumnPath<'a, Root = T>>(&self, _field: P) -> Result<Column<'_, 'a, P>> {
        let find = |columns| {
            Cursor::find(columns, P::INDEX, &context(self.budget), &mut *reader::<T>(Loan::prove()))
        };
        let column =
            Column { batch: self, found: self.opened.columns().and_then(find), field: PhantomData };
        if column.found.is_none() && !self.is_empty() {
            // All rows have one version, so the first shows whether `upgrade` stands in the way.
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
    /// Without it, the field has no columns of its own here, and is read from whole rows.
    found: Option<Found<'b, 'a>>,
    field: PhantomData<P>,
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
        self.value(&mut self.batch.rebuilder(), index)
    }

    fn value(&self, rebuilder: &mut Rebuilder<'_, 'a>, index: usize) -> Result<P::Target> {
        let Some(Found { columns, has_value, .. }) = self.found else {
            return self.batch.read_at(
                (rebuilder, index),
                |it| it.row(index).map(drop),
                P::read_in_row,
            );
        };
        let columns = if has_value { columns } else { &[] };
        self.batch.read_at(
            (rebuilder, index),
            |it| it.values(columns, index).map(drop).map_err(|error| error.in_field(P::NAME)),
            |decoder| P::read(decoder, has_value),
        )
    }

    /// The field of each row in order, much faster than by [`get`](Self::get). It ends after an error.
    pub fn iter(&self) -> impl FusedIterator<Item = Result<P::Target>> + use<'b, 'a, P> {
        let open = |Found { columns, version, .. }| {
            let mut reader = Box::new(P::reader());
            Cursor::open(columns, version, &mut *reader).map(|()| reader)
        };
        let (column, mut rebuilder) = (*self, self.batch.rebuilder());
        let one_by_one = move |index| column.value(&mut rebuilder, index);
        Iter::new(self.found.and_then(open), self.len(), self.batch.budget, one_by_one)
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
