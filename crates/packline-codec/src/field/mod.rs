//! Reading and updating single fields of a payload, without decoding the rest.
//!
//! `#[derive(Fields)]` gives a struct a constant `FIELDS`, with a handle for each field. Handles
//! join into paths with `then`, `at` and `some`. The functions that take them are at the crate's root.
//!
//! ```
//! use packline::{Deserialize, Fields, Serialize};
//!
//! #[derive(Serialize, Deserialize, Fields)]
//! struct Item { name: String, #[packline(fixed)] count: u32 }
//! #[derive(Serialize, Deserialize, Fields)]
//! struct Order { items: Vec<Item> }
//!
//! let mut bytes = packline::encode(&Order { items: vec![Item { name: "tea".into(), count: 1 }] })?;
//! let count = Order::FIELDS.items.at(0).then(Item::FIELDS.count);
//! packline::set(&mut bytes, count, &500)?;
//! assert_eq!(packline::get(&bytes, count)?, 500);
//! # Ok::<(), packline::Error>(())
//! ```

// Three layers, each of which uses only those before it: `traits`, `steps`, `ops`.
mod ops;
mod steps;
pub(crate) mod traits;

#[cfg(feature = "alloc")]
pub use ops::replace;
pub use ops::{Editable, Element, ElementMut, for_each, get, get_seq, get_view, set, update_each};
pub use steps::{At, Each, Field, InSome, Then, Whole, whole};
pub use traits::{Container, FieldPath, Locate, Sequence, StandsFor, Viewable};
