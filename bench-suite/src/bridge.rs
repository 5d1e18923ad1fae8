//! The rows of the serde bridge: each dialect against the serde path of the crate whose bytes it writes.

use packline::serde::{SerdeRef, bincode1, bincode2, postcard};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[cfg(feature = "peers")]
use crate::formats::{Bincode1, Postcard};
use crate::formats::{Decode, Encode, Format};
use crate::operations::{clone, decode, encode_reused, memcpy};
use crate::row::{Data, Role, Row};
use crate::scale::Scale;
use crate::workloads::{game, log, save};

/// Declares one of our dialects from its two calls.
macro_rules! dialect {
    ($name:ident, |$output:ident, $value:ident| $append:expr, $decode:path) => {
        struct $name(Vec<u8>);

        impl Format for $name {
            const NAME: &'static str = "packline";
            const ROLE: Role = Role::Ours;

            fn with_room(len: usize) -> Self {
                Self(Vec::with_capacity(len))
            }
        }

        impl<T: Serialize + DeserializeOwned> Encode<T> for $name {
            type Bytes = Vec<u8>;

            fn encode(value: &T) -> Vec<u8> {
                Self::with_room(0).encode_reused(value).to_vec()
            }

            #[inline]
            fn encode_reused(&mut self, $value: &T) -> &[u8] {
                let $output = &mut self.0;
                $output.clear();
                $append.unwrap();
                $output
            }
        }

        impl<T: DeserializeOwned> Decode<'_, T> for $name {
            #[inline]
            fn decode(&mut self, bytes: &[u8]) -> T {
                $decode(bytes).unwrap()
            }
        }
    };
}

dialect!(AsBincode1, |to, value| bincode1::serialize_append(value, to), bincode1::deserialize);
dialect!(AsBincode2, |to, value| bincode2::serialize_append(value, to), bincode2::deserialize);
dialect!(
    Native,
    |to, value| packline::encode_append(&SerdeRef(value), to),
    packline::serde::from_slice
);

/// It reads as the native dialect does, so it has rows only for writing, which it does not check.
struct AsPostcard(Vec<u8>);

impl Format for AsPostcard {
    const NAME: &'static str = "packline";
    const ROLE: Role = Role::Ours;

    fn with_room(len: usize) -> Self {
        Self(vec![0; len])
    }
}

impl<T: Serialize> Encode<T> for AsPostcard {
    type Bytes = Vec<u8>;

    fn encode(value: &T) -> Vec<u8> {
        postcard::to_allocvec(value).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, value: &T) -> &[u8] {
        postcard::to_slice(value, &mut self.0).unwrap()
    }
}

impl<T: DeserializeOwned> Decode<'_, T> for AsPostcard {
    fn decode(&mut self, bytes: &[u8]) -> T {
        postcard::from_bytes(bytes).unwrap()
    }
}

/// bincode 2 through serde. Elsewhere it has its own derive.
#[cfg(feature = "peers")]
struct Bincode2Serde(Vec<u8>);

#[cfg(feature = "peers")]
mod peer {
    use bincode::config::standard;

    use super::*;

    impl Format for Bincode2Serde {
        const NAME: &'static str = "bincode2";
        const ROLE: Role = Role::Peer { varint: true };

        fn with_room(len: usize) -> Self {
            Self(vec![0; len])
        }
    }

    impl<T: Serialize> Encode<T> for Bincode2Serde {
        type Bytes = Vec<u8>;

        fn encode(value: &T) -> Vec<u8> {
            bincode::serde::encode_to_vec(value, standard()).unwrap()
        }

        #[inline]
        fn encode_reused(&mut self, value: &T) -> &[u8] {
            let len = bincode::serde::encode_into_slice(value, &mut self.0, standard());
            &self.0[..len.unwrap()]
        }
    }

    impl<T: DeserializeOwned> Decode<'_, T> for Bincode2Serde {
        #[inline]
        fn decode(&mut self, bytes: &[u8]) -> T {
            bincode::serde::borrow_decode_from_slice(bytes, standard()).unwrap().0
        }
    }
}

/// `log`, `save` and `game` in each dialect.
pub fn rows(scale: Scale) -> Vec<Row> {
    let log = workload_rows("log", &Data::new(move || log::generate(scale)));
    let save = workload_rows("save", &Data::new(move || save::generate(scale)));
    let game = workload_rows("game", &Data::new(move || game::generate(scale)));
    [log, save, game].into_iter().flatten().collect()
}

fn workload_rows<T>(workload: &str, data: &Data<T>) -> [Row; 7]
where
    T: Serialize + DeserializeOwned + packline::Serialize + Clone + PartialEq + 'static,
{
    macro_rules! row {
        ($dialect:literal, $operation:ident, $ours:ty, $peer:ty, $floor:ident) => {
            Row::new(
                &format!("{}-{workload}", $dialect),
                &stringify!($operation).replace('_', "-"),
                vec![
                    $operation::<$ours, _>(data),
                    #[cfg(feature = "peers")]
                    $operation::<$peer, _>(data),
                    $floor(data),
                ],
            )
        };
    }
    [
        row!("bincode1", encode_reused, AsBincode1, Bincode1, memcpy),
        row!("bincode1", decode, AsBincode1, Bincode1, clone),
        row!("bincode2", encode_reused, AsBincode2, Bincode2Serde, memcpy),
        row!("bincode2", decode, AsBincode2, Bincode2Serde, clone),
        row!("native", encode_reused, Native, Postcard, memcpy),
        row!("native", decode, Native, Postcard, clone),
        row!("postcard", encode_reused, AsPostcard, Postcard, memcpy),
    ]
}
