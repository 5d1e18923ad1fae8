//! Reading, in layers: `window` has bytes, `search` finds blocks in them, `scan` goes from one block
//! to the next, `blocks` and `schemas` add their schemas, and `records` decodes them. `start` and
//! `parts` find the marker. `outline` passes blocks by their bounds, for `within`, and `lazy`
//! unpacks some of their columns, for `batches`.

mod batches;
mod block;
mod blocks;
mod columns;
mod cuts;
mod damage;
mod lazy;
mod outline;
mod parts;
mod records;
mod scan;
mod schemas;
mod search;
mod sizes;
mod source;
mod start;
mod storage;
mod window;
mod within;

pub use batches::Batches;
pub use block::Block;
pub use blocks::{BlockReader, Entry};
pub use columns::FieldSize;
pub use damage::Damage;
pub use outline::Outline;
pub(crate) use parts::find_logs;
pub use parts::{Part, logs_in};
pub use records::Reader;
pub(crate) use start::Start;
pub use start::is_log;
pub use window::Input;
pub use within::Within;
