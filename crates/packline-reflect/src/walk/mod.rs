//! Following a plan through a payload: checking it as the decoder would, and emitting events.

mod batch;
mod columns;
mod event;
mod groups;
mod scalars;
mod walker;

pub use columns::has_valid_rows;
pub use event::{Event, Group, Path, Step, Value, Visitor};
pub use groups::walk;
pub use walker::Walker;
