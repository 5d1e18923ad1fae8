use super::gather::Gather;
use super::reader::{Input, Reader};
use super::signature::Signature;
use crate::Result;
use crate::keys::Keys;
use crate::raw::Raw;
use packline_wire::columns::{Number, Rows};

/// A type that can be a row of a batch, or a part of one. Needs the `columns` feature.
///
/// Derive it beside the row derives, to give each field a column. An empty impl stores each value
/// as its row bytes, which suits a type with hand-written impls:
///
/// ```
/// # #[derive(packline::Serialize, packline::Deserialize)]
/// # struct Percent(u8);
/// impl packline::Columnar for Percent {}
///
/// let bytes = packline::columns::encode(&[Percent(5), Percent(50)])?;
/// assert_eq!(packline::columns::decode::<Percent>(&bytes)?[1].0, 50);
/// # Ok::<(), packline::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "packline cannot put `{Self}` in a batch",
    label = "does not implement `packline::Columnar`",
    note = "for a type of your own, add `#[derive(packline::Columnar)]`, or beside hand-written impls `impl packline::Columnar for {Self} {{}}`",
    note = "for another crate's, mark the field `#[packline(rows)]`"
)]
pub trait Columnar {
    #[doc(hidden)]
    const PLAN: Plan<Self> = Plan::splitting(false);

    /// Appends `rows` to the next columns.
    #[doc(hidden)]
    fn gather(_rows: Rows<'_, Self>, _columns: &mut Gather<'_>, _fixed: bool) -> Result<()> {
        Err(fault!(Unsupported, "the type has no columns of its own"))
    }

    /// Adds what another type must share with it to stand for it.
    #[doc(hidden)]
    fn sign(signature: &mut Signature, fixed: bool) {
        signature.opaque::<Self>(fixed);
    }
}

impl Signature {
    /// Adds a type's own parts.
    pub fn part<T: Columnar + ?Sized>(&mut self, fixed: bool) -> &mut Self {
        T::sign(self.word(T::PLAN.splits), fixed);
        self.word("end")
    }

    /// Adds a map or a set.
    pub(crate) fn entries<K: Columnar, V: Columnar>(&mut self, keys: Keys) -> &mut Self {
        self.word("entries").word(keys.sorted).word(keys.distinct).part::<K>(false).part::<V>(false)
    }
}

/// A type that can be built from the columns that `gather` fills, in a batch that lives for `'de`.
///
/// It is reached only through `Deserialize::column_reader`, of an impl that reads the same fields. So a
/// hand-written `Deserialize` is never bypassed, and the compiler checks each borrow.
pub trait ReadColumns<'de>: Sized {
    /// The reader. The columns live for `'a`, which is shorter if they were copied from a stream.
    fn reader<'a>(input: Input<'de>, fixed: bool) -> impl Reader<'a, Self>;
}

/// What is known of a type's columns at compile time.
pub struct Plan<T: ?Sized> {
    /// Whether `gather` works. If not, the field or the batch around the type stores row
    /// bytes: only there are the row traits known, since `Columnar` does not ask for them.
    pub splits: bool,
    /// For a number whose memory is its column's bytes.
    pub(super) number: Option<(Number, Raw<T>)>,
}

impl<T: ?Sized> Plan<T> {
    /// The plan of any type but a number.
    pub const fn splitting(splits: bool) -> Self {
        Self { splits, number: None }
    }
}
