//! The second layer: the steps that a path is made of. Each moves a decoder to the next value and
//! hands it to a visitor.

mod at;
mod chain;
mod handle;
mod root;
mod sequence;
mod some;
mod then;

pub use at::At;
pub use handle::Field;
pub use root::{Each, Whole, whole};
pub(super) use sequence::{ToSequence, items_are_fixed};
pub use some::InSome;
pub use then::Then;
