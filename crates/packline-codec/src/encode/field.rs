//! Writing the fields of derived types.

use super::{Encoder, Serialize, Sink};
use crate::Result;
use crate::layout::Layout;
use crate::stack::{outlined, own_frame};

/// All that derived code asks of a field's type. As it is one trait, a missing impl gives one error.
///
/// `FIXED` is `#[packline(fixed)]`. In a `WIDE` type each field is a call, since inlining so many
/// would take long to compile.
#[diagnostic::on_unimplemented(
    message = "packline cannot encode `{Self}`",
    label = "does not implement `packline::Serialize`",
    note = "for a type of your own, add `#[derive(packline::Serialize)]`",
    note = "for another crate's, turn on packline's feature for that crate, if there is one, such as `uuid` or `chrono`",
    note = "for any other, mark the field `#[packline(with = \"module\")]`, or `#[packline(serde)]` if it has serde impls",
    note = "if it is only a marker, as the `M` of `Id<M>`, put `#[packline(bound = \"\")]` on the type that derives",
    note = "a `schema::Unknown` field needs `#[packline(unknown)]`, and a `schema::UnknownVariant` variant `#[packline(other)]`"
)]
pub trait WriteField<const FIXED: bool = false, const WIDE: bool = false> {
    /// The layout at this width.
    const WRITE_LAYOUT: Layout<Self>;

    /// Writes `value` as the field `name`.
    fn write_field<S: Sink>(
        encoder: &mut Encoder<S>,
        name: &'static str,
        value: &Self,
    ) -> Result<()>;

    /// Adds a guess at the length of `value` to `len`.
    fn estimate_field(len: &mut usize, value: &Self, samples: usize);
}

impl<T: Serialize + ?Sized, const FIXED: bool, const WIDE: bool> WriteField<FIXED, WIDE> for T {
    const WRITE_LAYOUT: Layout<T> = T::WIRE_LAYOUT.at(FIXED);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field<S: Sink>(encoder: &mut Encoder<S>, name: &'static str, value: &T) -> Result<()> {
        if const { WIDE || S::IS_COLD } {
            outlined(encoder, name, |encoder, name| {
                encoder.write_as::<T, FIXED>(value).map_err(|error| error.in_field(name))
            })
        } else {
            encoder.write_as::<T, FIXED>(value).map_err(|error| error.in_field(name))
        }
    }

    #[inline]
    fn estimate_field(len: &mut usize, value: &T, samples: usize) {
        let estimate = || value.estimate_len::<FIXED>(samples);
        *len = len.wrapping_add(if WIDE { own_frame(estimate) } else { estimate() });
    }
}
