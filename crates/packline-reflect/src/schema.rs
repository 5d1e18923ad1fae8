//! The schema of a type.

use packline_codec::__backend::{Definition, Registry, Shape};
use packline_codec::Describe;
use std::collections::BTreeMap;

/// A description of a type's encoding, to keep in a file, compare, and read payloads with.
///
/// ```
/// use packline::schema::Schema;
///
/// #[derive(packline::Describe)]
/// struct Order { id: u64, tags: Vec<String> }
///
/// let json = Schema::of::<Order>().to_json();
/// assert!(json.contains(r#"{ "name": "tags", "type": { "seq": "string" } }"#));
/// assert_eq!(Schema::from_json(&json)?, Schema::of::<Order>());
/// # Ok::<(), packline::schema::SchemaError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema {
    pub(crate) root: Shape,
    /// Has every name that a `Shape::Named` refers to.
    pub(crate) definitions: BTreeMap<String, Definition>,
}

impl Schema {
    /// The schema of `T`.
    pub fn of<T: Describe + ?Sized>() -> Self {
        let (root, definitions) = Registry::shape_of::<T>();
        Self { root, definitions }
    }

    pub(crate) fn definition(&self, shape: &Shape) -> Option<&Definition> {
        if let Shape::Named(name) = shape { self.definitions.get(name) } else { None }
    }
}
