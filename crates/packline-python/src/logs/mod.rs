//! Log files. `packline._logs` has the classes that users see.

mod appender;
mod records;
mod source;

pub use appender::Appender;
pub use records::Records;
