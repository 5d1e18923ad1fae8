//! `Decimal` of rust_decimal 1: its scale, and its mantissa with the sign.

use crate::Error;
use rust_decimal::Decimal;

scalar!(
    Decimal => (u8, i128), meaning Decimal, zero true,
    |this| to_form(this),
    |(scale, mantissa)| {
        Decimal::try_from_i128_with_scale(mantissa, scale.into()).map_err(|_| match scale {
            ..=MAX_SCALE => fault!(Invalid, "the mantissa of a decimal has more than 96 bits"),
            _ => fault!(Invalid, "the scale {scale} of a decimal is above 28", scale = scale),
        })
    },
);

const MAX_SCALE: u8 = 28;

/// `Decimal::rescale` can give a scale that no constructor takes.
fn to_form(decimal: &Decimal) -> Result<(u8, i128), Error> {
    match decimal.scale() {
        scale if scale <= MAX_SCALE.into() => Ok((scale as u8, decimal.mantissa())),
        scale => {
            Err(fault!(Unsupported, "the scale {scale} of a decimal is above 28", scale = scale))
        }
    }
}
