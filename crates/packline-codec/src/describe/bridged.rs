//! The shape of a type that is written by its serde impls.

use super::registry::{Describe, Registry};
use super::shape::{Definition, Shape};

impl Registry {
    /// The shape of `T`, unless it shows that serde cannot have written those bytes. Then it is opaque.
    pub fn through_serde<T: Describe + ?Sized>(&mut self) -> Shape {
        let mut trial = Self::default();
        let root = T::describe(&mut trial, false);
        let fields = trial.definitions.values().flat_map(Definition::fields);
        let differs = trial.differs_from_serde
            || trial.definitions.values().any(needs_derive)
            || fields.map(|field| &field.shape).chain([&root]).any(has_fixed);
        if differs {
            return Shape::opaque(&alloc::format!("{} by serde", core::any::type_name::<T>()));
        }
        T::describe(self, false)
    }
}

/// Whether it has a header, or tags that are not positions.
fn needs_derive(definition: &Definition) -> bool {
    match definition {
        Definition::Struct { version, .. } => version.is_some(),
        Definition::Enum { open, variants, .. } => {
            *open || variants.iter().zip(0..).any(|(variant, position)| variant.tag != position)
        }
    }
}

fn has_fixed(shape: &Shape) -> bool {
    matches!(shape, Shape::Integer(integer) if integer.fixed)
        || shape.parts().into_iter().any(has_fixed)
}
