//! The impls for other crates' types, which the orphan rule keeps here.

#[macro_use]
mod macros;

mod array;
#[cfg(any(feature = "arrayvec", feature = "heapless"))]
mod bounded;
#[cfg(feature = "bytes")]
mod bytes;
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
mod tuple;
#[cfg(feature = "uuid")]
mod uuid;
mod wrapper;

/// What every file here needs.
mod prelude {
    pub(super) use crate::fixed::fixed_width;
    pub(super) use crate::layout::{Layout, Size};
    pub(super) use crate::raw::Filled;
    pub(super) use crate::stack::Copies;
    pub(super) use crate::{Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};
}
