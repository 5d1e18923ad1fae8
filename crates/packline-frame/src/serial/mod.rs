//! Frames for serial links: COBS, a CRC, and a zero at the end.

mod checksum;
mod deframer;
#[cfg(any(feature = "embedded-io", feature = "embedded-io-async"))]
mod embedded;
#[cfg(feature = "std")]
mod heap;
#[cfg(feature = "std")]
mod io;
mod link_error;
mod receiver;
mod sender;
mod stream;

#[cfg(feature = "std")]
pub use heap::HeapReceiver;
#[cfg(feature = "std")]
pub use io::{Reader, Writer};
pub use link_error::LinkError;
pub use receiver::Receiver;
pub use sender::{Sender, encode, encode_to, frame_size, max_size};
