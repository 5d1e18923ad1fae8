//! Reading, in layers: `window` has bytes, `search` finds blocks in them, `scan` goes from one block
//! to the next, `blocks` adds their schemas, and `records` decodes them.

mod block;
mod blocks;
mod columns;
mod damage;
mod records;
mod scan;
mod search;
mod source;
mod start;
mod window;

pub use block::Block;
pub use blocks::{BlockReader, Entry};
pub use damage::Damage;
pub use records::{Batches, Reader};
pub(crate) use scan::{Step, step};
pub(crate) use start::Start;
pub use start::is_log;
pub use window::Input;
