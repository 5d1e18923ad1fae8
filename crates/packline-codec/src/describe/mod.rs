//! From a Rust type to the shape of its bytes.

mod bridged;
mod impls;
mod registry;
mod shape;

pub use registry::{Describe, Registry};
pub use shape::{Definition, Field, Integer, Keys, Scalar, Shape, Variant};
