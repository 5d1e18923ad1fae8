//! The replacements for bincode 1 and 2.

mod configuration;
mod dialect;
#[macro_use]
mod functions;
mod options;
mod pod;

/// The format of bincode 1's top-level functions, and of bincode 2's `legacy()`.
///
/// ```
/// use packline::serde::bincode1 as bincode;
///
/// let bytes = bincode::serialize(&(7u16, "hi"))?;
/// assert_eq!(bytes, [7, 0, 2, 0, 0, 0, 0, 0, 0, 0, b'h', b'i']);
/// assert_eq!(bincode::deserialize::<(u16, &str)>(&bytes)?, (7, "hi"));
/// # Ok::<(), bincode::Error>(())
/// ```
pub mod bincode1 {
    pub use super::options::{DefaultOptions, Options, options};
    pub use super::pod::{
        Pod, PodView, deserialize_pod, deserialize_pod_view, deserialize_pod_with, serialize_pod,
        serialize_pod_into,
    };

    functions!(bincode1, super::dialect::Bincode1);
}

/// The format of bincode 2's `standard()`, and of bincode 1's `DefaultOptions`.
///
/// ```
/// use packline::serde::bincode2;
///
/// let bytes = bincode2::serialize(&(300u16, "hi"))?;
/// assert_eq!(bytes, [0xfb, 0x2c, 0x01, 2, b'h', b'i']);
/// assert_eq!(bincode2::deserialize::<(u16, &str)>(&bytes)?, (300, "hi"));
/// # Ok::<(), packline::Error>(())
/// ```
pub mod bincode2 {
    pub use super::configuration::{
        borrow_decode_from_slice, decode_from_slice, encode_into_slice, encode_to_vec,
        seed_decode_from_slice,
    };
    #[cfg(feature = "std")]
    pub use super::configuration::{decode_from_std_read, encode_into_std_write};

    /// The settings that [`encode_to_vec`] and its like take, named as in bincode 2.
    pub mod config {
        pub use crate::bincode::configuration::{
            Config, Configuration, Limit, NoLimit, legacy, standard,
        };
        pub use crate::bincode::dialect::{BigEndian, Fixint, LittleEndian, Varint};
    }

    functions!(bincode2, super::dialect::Bincode2);
}
