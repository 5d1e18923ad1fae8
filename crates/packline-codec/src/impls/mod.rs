//! The impls for other crates' types, which the orphan rule keeps here.

#[macro_use]
mod macros;

mod array;
#[cfg(any(feature = "arrayvec", feature = "heapless"))]
mod bounded;
#[cfg(feature = "bytes")]
mod bytes;
mod choice;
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
mod tuple;
#[cfg(feature = "uuid")]
mod uuid;
mod wrapper;

#[cfg(feature = "alloc")]
pub(crate) use map::Keys;
pub(crate) use tuple::for_each_tuple;

/// What every file here needs.
mod prelude {
    pub(super) use crate::fixed::fixed_width;
    pub(super) use crate::layout::{Layout, Size};
    pub(super) use crate::{Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};
}
