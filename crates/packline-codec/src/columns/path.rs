//! Following a field path through the columns of a batch.

use super::derived::Part;
use super::read::RowsReader;
use super::reader::{Context, Cursor, Input, Reader, Search};
use crate::field::traits::{Custom, CustomCodec, Member, Own, Reads, Visit};
use crate::field::{Container, Field, InSome, Locate, Then};
use crate::{Decoder, Deserialize, Result, Source};
use alloc::boxed::Box;
use core::marker::PhantomData;
use packline_wire::columns::{Access, Column, Offsets};

/// Where the values at the end of a path are.
#[derive(Clone, Copy)]
pub struct Route<'c, 'a> {
    /// The column of each `Option` on the way. A path through more is read from whole rows.
    pub options: [Option<&'c Column<'a>>; 8],
    /// Those of the values. `None` if the last `Option` has no columns below it.
    pub columns: Option<&'c [Column<'a>]>,
    /// Whether the batch's version gives the field its default.
    pub is_default: bool,
}

impl<'c, 'a> Route<'c, 'a> {
    /// The route to whole rows.
    pub fn new(columns: &'c [Column<'a>]) -> Self {
        Self { options: [None; 8], columns: Some(columns), is_default: false }
    }

    fn enter_option(mut self) -> Option<Self> {
        let Some(columns) = self.columns else { return Some(self) };
        let [column] = columns else { return None };
        *self.options.iter_mut().find(|place| place.is_none())? = Some(column);
        let inside = Cursor::new(columns, 0..0, Access::Kinds).option(&mut Offsets::default())?;
        Some(Self { columns: inside.map(|it| it.columns), ..self })
    }
}

/// A path whose values can be read from the columns of a batch that lives for `'a`.
#[diagnostic::on_unimplemented(
    message = "`column` takes a path through the fields of structs and through options",
    note = "for the elements of a sequence, read the column of that sequence"
)]
pub trait ColumnPath<'a>: Locate<'a, Root: Sized, Codec: ReadsColumn<'a, Self::Target>> {
    /// Whether it can lead into a `None`.
    const IS_OPTIONAL: bool;
    /// Gives the default of the field at its end, if a batch can lack that.
    const DEFAULT: Option<fn() -> Self::Target>;

    /// Goes on from the columns of its root. `None` if only whole rows show where the values are.
    fn follow<'c>(
        from: Route<'c, 'a>,
        input: Input<'a>,
        context: &mut Context<'a>,
    ) -> Option<Route<'c, 'a>>;

    /// The reader of the columns at its end.
    fn reader(input: Input<'a>) -> impl Reader<'a, Self::Target> {
        Self::Codec::reader(input, Self::FIXED)
    }

    /// Reads the value from its own bytes.
    fn read<S: Source<'a>>(self, decoder: &mut Decoder<S>) -> Result<Self::Target> {
        Self::Codec::read(decoder, Self::FIXED).map_err(|error| self.add_to_error(error))
    }

    /// Reads it from the bytes of a whole row, and passes the rest.
    fn read_in_row<S: Source<'a>>(self, decoder: &mut Decoder<S>) -> Result<Self::Target> {
        let value = self.visit::<false, _, _>(decoder, Read::<Self>(PhantomData))?;
        let mut rest = decoder.source.window();
        rest.take(rest.rest().len());
        Ok(value)
    }
}

struct Read<P>(PhantomData<P>);

impl<'a, P: ColumnPath<'a>> Visit<'a, P::Target> for Read<P> {
    type Output = P::Target;

    fn present<S: Source<'a>>(self, decoder: &mut Decoder<S>) -> Result<P::Target> {
        P::Codec::read(decoder, P::FIXED)
    }

    fn absent<M: Member<'a, P::Target, N>, const N: usize>(self) -> Result<P::Target> {
        M::DEFAULT
            .map(|default| default())
            .ok_or_else(|| fault!(Absent, "the field has no default"))
    }
}

/// How the columns at the end of a path are read.
pub trait ReadsColumn<'a, T>: Reads<'a, T> {
    /// Their reader.
    fn reader(input: Input<'a>, fixed: bool) -> impl Reader<'a, T>;
}

impl<'a, T: Deserialize<'a>> ReadsColumn<'a, T> for Own {
    fn reader(input: Input<'a>, fixed: bool) -> impl Reader<'a, T> {
        <T as Part<'a, 0>>::own_or_rows(input, fixed)
    }
}

impl<'a, T, O: CustomCodec<'a, T, N>, const N: usize> ReadsColumn<'a, T> for Custom<O, N> {
    fn reader(_: Input<'a>, _: bool) -> impl Reader<'a, T> {
        RowsReader::new(|decoder| O::read(decoder))
    }
}

impl<'a, O, T, const N: usize, const FIXED: bool, C> ColumnPath<'a> for Field<O, T, N, FIXED, C>
where
    O: Deserialize<'a> + Member<'a, T, N>,
    C: ReadsColumn<'a, T>,
{
    const IS_OPTIONAL: bool = false;
    const DEFAULT: Option<fn() -> T> = O::DEFAULT;

    fn follow<'c>(
        from: Route<'c, 'a>,
        input: Input<'a>,
        context: &mut Context<'a>,
    ) -> Option<Route<'c, 'a>> {
        let Some(columns) = from.columns else { return Some(from) };
        let found =
            Search::field(columns, N, &mut *Box::new(O::column_reader(input, false)), context)?;
        Some(Route { columns: found.or(Some(&[])), is_default: found.is_none(), ..from })
    }
}

impl<'a, P: ColumnPath<'a, Target: Container>, Q: ColumnPath<'a>> ColumnPath<'a> for Then<P, Q> {
    const IS_OPTIONAL: bool = P::IS_OPTIONAL || P::Target::OPTIONS > 0 || Q::IS_OPTIONAL;
    const DEFAULT: Option<fn() -> Q::Target> = Q::DEFAULT;

    fn follow<'c>(
        from: Route<'c, 'a>,
        input: Input<'a>,
        context: &mut Context<'a>,
    ) -> Option<Route<'c, 'a>> {
        let outer = P::follow(from, input, context).filter(|route| !route.is_default)?;
        let inner = (0..P::Target::OPTIONS).try_fold(outer, |route, _| route.enter_option())?;
        Q::follow(inner, input, context)
    }
}

impl<'a, P: ColumnPath<'a, Target = Option<T>>, T: Deserialize<'a>> ColumnPath<'a> for InSome<P> {
    const IS_OPTIONAL: bool = true;
    const DEFAULT: Option<fn() -> T> = None;

    fn follow<'c>(
        from: Route<'c, 'a>,
        input: Input<'a>,
        context: &mut Context<'a>,
    ) -> Option<Route<'c, 'a>> {
        P::follow(from, input, context)?.enter_option()
    }
}
