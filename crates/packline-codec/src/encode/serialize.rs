use super::{Encoder, Sink};
use crate::Result;
use crate::layout::{Layout, Size};
use core::borrow::Borrow;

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
    note = "for another crate's, turn on packline's feature for that crate, if there is one, such as `uuid` or `chrono`",
    note = "for any other, mark the field `#[packline(with = \"module\")]`, or `#[packline(serde)]` if it has serde impls",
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

    /// What is known of the encoding at compile time.
    #[doc(hidden)]
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::UNKNOWN);

    /// Whether a pointer to this is a level of nesting. Strings are none, and slices count their own.
    #[doc(hidden)]
    const NESTS_BEHIND_POINTER: bool = true;

    /// Whether values with the same bytes are the same. Unlike the layout, it looks through pointers.
    #[doc(hidden)]
    const IS_LOSSLESS: bool = Self::WIRE_LAYOUT.size.is_lossless;

    /// `serialize`, with integers at full width if `FIXED`. Only `FixedWidth` types override it, which is
    /// how `fixed` on a struct finds its integers without knowing the types of its fields.
    #[doc(hidden)]
    #[inline(always)]
    fn serialize_as<const FIXED: bool, S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        self.serialize(encoder)
    }

    /// Writes what `get` gives for each of the items of `Encoder::write_seq`, and gives their number.
    #[doc(hidden)]
    #[inline(always)]
    fn serialize_items<I: ExactSizeIterator, B: Borrow<Self>, S: Sink>(
        items: I,
        get: impl Fn(I::Item) -> B,
        encoder: &mut Encoder<S>,
    ) -> Result<usize> {
        encoder.write_items::<Self>(items.map(get))
    }

    /// A guess at the encoded length that looks at no more than `samples` elements of a sequence.
    #[doc(hidden)]
    #[inline]
    fn estimate_len<const FIXED: bool>(&self, _samples: usize) -> usize {
        let size = const { write_layout::<Self, FIXED>().size };
        opaque_len(self).min(size.max.unwrap_or(usize::MAX)).max(size.min)
    }
}

/// The layout of `T` when it is written.
pub const fn write_layout<T: Serialize + ?Sized, const FIXED: bool>() -> Layout<T> {
    T::WIRE_LAYOUT.at(FIXED)
}

/// A guess at the encoded length of a value that we cannot look into. It is low, since a large value
/// may take few bytes.
#[inline]
pub fn opaque_len<T: ?Sized>(value: &T) -> usize {
    size_of_val(value).saturating_mul(2).min(32)
}
