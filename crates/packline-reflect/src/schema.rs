//! The schema of a type.

use crate::plan::{Plan, lower};
use packline_codec::__backend::{Definition, Registry, Shape};
use packline_codec::Describe;
use std::collections::BTreeMap;
use std::fmt;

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
#[derive(Clone)]
pub struct Schema {
    pub(crate) root: Shape,
    /// Has every name that a `Shape::Named` refers to.
    pub(crate) definitions: BTreeMap<String, Definition>,
    /// Follows from the other two.
    pub(crate) plan: Plan,
}

impl Schema {
    /// The schema of `T`.
    pub fn of<T: Describe + ?Sized>() -> Self {
        let (root, definitions) = Registry::shape_of::<T>();
        Self::new(root, definitions)
    }

    pub(crate) fn new(root: Shape, definitions: BTreeMap<String, Definition>) -> Self {
        Self { plan: lower(&root, &definitions), root, definitions }
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root && self.definitions == other.definitions
    }
}

impl Eq for Schema {}

impl fmt::Debug for Schema {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut debug = formatter.debug_struct("Schema");
        debug.field("root", &self.root).field("definitions", &self.definitions).finish()
    }
}
