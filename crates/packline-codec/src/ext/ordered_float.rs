//! The floats of ordered-float 5, which have the bytes of `f32` and `f64`.

use crate::Error;
use ordered_float::{NotNan, OrderedFloat};

scalar!(OrderedFloat<f32> => f32, zero true, |this| Ok(this.0), |float| Ok(OrderedFloat(float)));
scalar!(OrderedFloat<f64> => f64, zero true, |this| Ok(this.0), |float| Ok(OrderedFloat(float)));
scalar!(NotNan<f32> => f32, zero true, |this| Ok(**this), |float| NotNan::new(float).map_err(|_| nan()));
scalar!(NotNan<f64> => f64, zero true, |this| Ok(**this), |float| NotNan::new(float).map_err(|_| nan()));

#[cold]
fn nan() -> Error {
    fault!(Invalid, "NaN for a NotNan float")
}
