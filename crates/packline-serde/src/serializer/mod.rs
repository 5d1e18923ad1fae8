//! The one `serde::Serializer`.
//!
//! A debug build inlines none of its methods. Each call would add its locals to the frame of the
//! `Serialize` impl, which for an enum has a call for every field of every variant.

mod compound;
mod methods;
mod stack;
mod state;
mod written;

pub(crate) use stack::Frame;
pub(crate) use state::write;
