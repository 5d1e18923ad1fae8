//! A schema, lowered to what decoding and encoding need at each value.

mod lower;
mod meanings;
mod node;

pub use node::{Enum, Field, Form, Int, Keyed, Leaf, Node, Record, Type, Variant, Versioned};

use crate::failure::Result;
use crate::object::Object;
use packline_codegen::__python::Model;
use packline_reflect::__plan::Id;
use packline_reflect::Schema;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use std::ops::Index;

/// Every type of one schema.
pub struct Table {
    pub schema: Schema,
    pub model: Model,
    /// One for each type of the model, and then the parts of its meanings.
    nodes: Vec<Node>,
    types: Vec<Type>,
    pub classes: Classes,
}

/// The package's classes that wrap a value.
pub struct Classes {
    pub some: Py<PyAny>,
    /// `Ok` and `Err`.
    pub results: [Py<PyAny>; 2],
    pub unknown: Py<PyAny>,
    pub unknown_variant: Py<PyAny>,
    pub json_number: Py<PyAny>,
}

impl Table {
    /// `classes` has the class of each struct and the classes of each enum, by name. Without it,
    /// values are dicts and strings, and can only be read.
    pub fn new(py: Python<'_>, schema: &Schema, classes: Option<&Object<'_>>) -> Result<Self> {
        lower::lower(py, schema, classes)
    }

    pub fn type_of(&self, id: Id) -> Type {
        self.types[id.0]
    }

    /// Shows the collector the classes of the module, which lead back to it.
    pub fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        let class = |form: &Form| match form {
            Form::Class(class) => visit.call(class.get()),
            _ => Ok(()),
        };
        self.nodes.iter().try_for_each(|node| match node {
            Node::Record(record) | Node::Versioned(Versioned { record, .. }) => class(&record.form),
            Node::Enum(choice) => choice.variants.iter().try_for_each(|variant| {
                visit.call(&variant.constant).and_then(|()| class(&variant.record.form))
            }),
            _ => Ok(()),
        })
    }
}

impl Index<Type> for Table {
    type Output = Node;

    #[inline]
    fn index(&self, ty: Type) -> &Node {
        &self.nodes[ty.node as usize]
    }
}
