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
pub(crate) use inner_accessors;

mod read;
mod write;

pub use read::{IoDecoder, decode_from};
pub use write::{IoEncoder, encode_into};

#[cold]
fn no_bytes() -> crate::Error {
    fault!(Unsupported, "a value without bytes cannot be counted in a stream"; "use frames")
}
