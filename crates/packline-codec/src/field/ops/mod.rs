//! The third layer: the functions that users call. Each is a visitor for the end of a path.

mod each;
mod each_mut;
mod editable;
mod empty;
mod follow;
mod read;
#[cfg(feature = "alloc")]
mod splice;
mod write;

pub use each::{Element, for_each};
pub use each_mut::{ElementMut, update_each};
pub use editable::Editable;
pub use read::{get, get_seq, get_view};
#[cfg(feature = "alloc")]
pub use write::replace;
pub use write::set;
