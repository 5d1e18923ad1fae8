//! The impls for the types of the standard library.

#[macro_use]
mod macros;

mod array;
mod choice;
mod fixed;
#[cfg(feature = "alloc")]
mod map;
mod net;
mod number;
mod pointer;
mod range;
#[cfg(feature = "alloc")]
mod sequence;
mod text;
mod time;
#[cfg(feature = "alloc")]
mod tree;
mod tuple;
mod wrapper;

/// What every file here needs.
pub(crate) mod prelude {
    pub(crate) use crate::fixed::fixed_width;
    pub(crate) use crate::layout::{Layout, Size};
    pub(crate) use crate::raw::Filled;
    pub(crate) use crate::{Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};
}
