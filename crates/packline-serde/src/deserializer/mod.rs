//! The one `serde::Deserializer`.
//!
//! A debug build keeps a copy of a value on the stack for each local that holds it, and merges the
//! locals of what it inlines. So a function that is active while a part is read is not inlined there,
//! and passes the part straight on to one that runs afterwards.

mod access;
mod methods;
mod state;

pub(crate) use state::read;
