//! Reading, in layers: `window` has bytes, `search` finds blocks in them, `scan` goes from one block
//! to the next, `blocks` and `schemas` add their schemas, and `records` decodes them. `start` and
//! `parts` find the marker.

mod block;
mod blocks;
mod columns;
mod damage;
mod parts;
mod records;
mod scan;
mod schemas;
mod search;
mod source;
mod start;
mod storage;
mod window;

pub use block::Block;
pub use blocks::{BlockReader, Entry};
pub use damage::Damage;
pub(crate) use parts::find_logs;
pub use parts::{Part, logs_in};
pub use records::{Batches, Reader};
pub(crate) use start::Start;
pub use start::is_log;
pub use window::Input;
