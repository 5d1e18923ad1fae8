use super::{Encoder, Sink};
use crate::Result;
use crate::layout::{Layout, Size};

/// A type that can be encoded. Derive it, or write the parts with [`Encoder::write`].
///
/// ```
/// use packline::{Encoder, Result, Serialize, Sink};
///
/// struct Percent(u8);
///
/// impl Serialize for Percent {
///     fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
///         encoder.write(&self.0)
///     }
/// }
/// assert_eq!(packline::encode(&Percent(50))?, [50]);
/// # Ok::<(), packline::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "packline cannot encode `{Self}`",
    label = "does not implement `packline::Serialize`",
    note = "for a type of your own, add `#[derive(packline::Serialize)]`",
    note = "for another crate's, mark the field `#[packline(with = \"module\")]`, or `#[packline(serde)]` if it has serde impls",
    note = "if it is only a marker, as the `M` of `Id<M>`, put `#[packline(bound = \"\")]` on the type that derives",
    note = "a `schema::Unknown` field needs `#[packline(unknown)]`, and a `schema::UnknownVariant` variant `#[packline(other)]`"
)]
pub trait Serialize {
    /// Writes the value.
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()>;

    /// Writes `items` one after another, without their count. Override it only to write the same
    /// bytes faster.
    #[inline(always)]
    fn serialize_slice<S: Sink>(items: &[Self], encoder: &mut Encoder<S>) -> Result<()>
    where
        Self: Sized,
    {
        encoder.write_each::<Self, false>(items)
    }

    #[doc(hidden)]
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::UNKNOWN);

    /// The layout under `fixed`.
    #[doc(hidden)]
    const FIXED_LAYOUT: Layout<Self> = Self::WIRE_LAYOUT;

    /// Whether a pointer to this is a level of nesting. Strings are none, and slices count their own.
    #[doc(hidden)]
    const NESTS_BEHIND_POINTER: bool = true;

    /// `serialize`, with integers at full width if `FIXED`. Only `FixedWidth` types override it,
    /// which is how `fixed` on a type finds its fields without knowing their types.
    #[doc(hidden)]
    #[inline(always)]
    fn serialize_as<const FIXED: bool, S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        self.serialize(encoder)
    }

    /// Writes `value` as the field `name`. Derived code reaches a field only through this trait's own
    /// items, so that a missing impl gives one error and not one for each helper.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field<const FIXED: bool, S: Sink>(
        encoder: &mut Encoder<S>,
        name: &'static str,
        value: &Self,
    ) -> Result<()> {
        encoder.write_as::<Self, FIXED>(value).map_err(|error| error.in_field(name))
    }

    /// A guess at the encoded length that looks at no more than `samples` elements of a sequence.
    #[doc(hidden)]
    #[inline]
    fn estimate_len<const FIXED: bool>(&self, _samples: usize) -> usize {
        write_layout::<Self, FIXED>().size.max.unwrap_or(size_of_val(self))
    }
}

/// The layout of `T` when it is written.
pub const fn write_layout<T: Serialize + ?Sized, const FIXED: bool>() -> Layout<T> {
    if FIXED { T::FIXED_LAYOUT } else { T::WIRE_LAYOUT }
}
