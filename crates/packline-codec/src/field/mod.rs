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

mod each;
mod each_mut;
mod editable;
mod kinds;
pub(crate) mod member;
mod path;
mod read;
mod sequence;
mod visit;
mod write;

pub use each::{Element, for_each};
pub use each_mut::{ElementMut, update_each};
pub use editable::Editable;
pub use kinds::{Container, Sequence, StandsFor, Viewable};
pub use member::Field;
pub use path::{At, Each, FieldPath, InSome, Locate, Then, Whole, whole};
pub use read::{get, get_seq, get_view};
pub(crate) use sequence::out_of_range;
#[cfg(feature = "alloc")]
pub use write::replace;
pub use write::set;
