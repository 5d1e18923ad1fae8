//! The first layer: what paths, the types along them, and the visitors at their ends implement.

mod codec;
mod kinds;
mod member;
mod path;
mod visit;

pub use codec::{Custom, CustomCodec, Own, Reads, Writes};
pub(super) use kinds::open_option;
pub use kinds::{Container, Sequence, StandsFor, Viewable};
pub use member::{Member, Seek, Slot, needs_upgrade};
pub use path::{FieldPath, Locate};
pub(super) use path::{Inner, Item};
pub(crate) use visit::{Visit, non_borrowing};
