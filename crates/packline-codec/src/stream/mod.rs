//! Values one after another in `std::io` streams, with nothing between them.

/// The usual ways to the reader or writer that a type wraps.
macro_rules! inner_accessors {
    ($field:ident: $type:ty) => {
        #[doc = concat!("The ", stringify!($field), ".")]
        pub fn get_ref(&self) -> &$type {
            &self.$field
        }

        #[doc = concat!("The ", stringify!($field), ". Moving its position puts the stream out of step.")]
        pub fn get_mut(&mut self) -> &mut $type {
            &mut self.$field
        }

        #[doc = concat!("Gives the ", stringify!($field), " back.")]
        pub fn into_inner(self) -> $type {
            self.$field
        }
    };
}

mod read;
mod write;

use std::io;

pub use read::{IoDecoder, decode_from};
pub use write::{IoEncoder, encode_into};

#[cold]
fn no_bytes() -> crate::Error {
    fault!(Unsupported, "a value without bytes cannot be counted in a stream"; "use frames")
}

/// One `read` into `room`, tried again if it is interrupted.
pub fn read_some(reader: &mut impl io::Read, room: &mut [u8]) -> io::Result<usize> {
    loop {
        match reader.read(room) {
            Ok(len) if len > room.len() => {
                return Err(io::Error::other("the reader claims more bytes than it had room for"));
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            outcome => return outcome,
        }
    }
}
