//! The rows of plain blocks of numbers, in bincode 1's bytes.

use std::hint::black_box;

use packline::serde::bincode1::{
    Pod, deserialize_pod, deserialize_pod_view, serialize_pod, serialize_pod_into,
};

#[cfg(feature = "peers")]
use crate::formats::{Bincode1, Wincode};
use crate::formats::{Decode, Encode, Format};
use crate::operations::{clone, contestant, decode, encode_new, encode_reused};
use crate::random::Random;
use crate::row::{Contestant, Data, Prepared, Role, Row};
use crate::scale::Scale;

/// The four rows of one block. `$bincode1` is that crate's best path, and `$viewers` can borrow the block.
macro_rules! block_rows {
    ($number:ty, $size:expr, $scale:expr, $bincode1:ty, [$($viewer:ty),*]) => {{
        let workload = &format!("blocks-{}-{}", stringify!($number), label($size));
        let data = &block($scale.of($size / size_of::<$number>()), |bits| bits as $number);
        macro_rules! row {
            ($name:literal, $operation:ident) => {
                Row::new(workload, $name, vec![
                    $operation::<Pods, _>(data),
                    #[cfg(feature = "peers")]
                    $operation::<Wincode, _>(data),
                    #[cfg(feature = "peers")]
                    $operation::<$bincode1, _>(data),
                    memcpy(data),
                ])
            };
        }
        let viewers = vec![
            contestant::<Pods, _>(data, view),
            $(#[cfg(feature = "peers")] contestant::<$viewer, _>(data, peers::view::<$viewer, $number>),)*
            memcpy(data),
        ];
        [
            row!("encode-reused", encode_reused),
            row!("encode-new", encode_new).with(clone(data)),
            row!("decode", decode).with(clone(data)),
            Row::new(workload, "view", viewers),
        ]
    }};
}

/// Bytes at six sizes, and `u64` at three of them.
pub fn rows(scale: Scale) -> Vec<Row> {
    let mut rows = Vec::new();
    for size in [64, 1 << 10, 64 << 10, 1 << 20, 64 << 20, 128 << 20] {
        rows.extend(block_rows!(u8, size, scale, peers::Bincode1Bytes, [Wincode, Bincode1]));
    }
    for size in [1 << 10, 1 << 20, 64 << 20] {
        rows.extend(block_rows!(u64, size, scale, Bincode1, [Wincode]));
    }
    // All write the same bytes, so there are no sizes to compare.
    rows.iter_mut().flat_map(|row| &mut row.contestants).for_each(|it| it.encoded = None);
    rows
}

fn label(size: usize) -> String {
    match size.ilog2() {
        ..10 => format!("{size}b"),
        10..20 => format!("{}kib", size >> 10),
        _ => format!("{}mib", size >> 20),
    }
}

/// Repeats a random run, which is quick under valgrind. Its length is prime, so a misplaced page shows.
fn block<T: Pod + 'static>(len: usize, number: fn(u64) -> T) -> Data<Vec<T>> {
    Data::new(move || {
        let run = Random::new(11).many(len.min(4099), |random| number(random.bits()));
        let mut items = run.repeat(len.div_ceil(run.len()));
        items.truncate(len);
        items
    })
}

/// packline's functions for slices of numbers.
struct Pods(Vec<u8>);

impl Format for Pods {
    const NAME: &'static str = "packline";
    const ROLE: Role = Role::Ours;

    fn with_room(len: usize) -> Self {
        Self(Vec::with_capacity(len))
    }
}

impl<T: Pod> Encode<Vec<T>> for Pods {
    type Bytes = Vec<u8>;

    #[inline]
    fn encode(items: &Vec<T>) -> Vec<u8> {
        serialize_pod(items).unwrap()
    }

    #[inline]
    fn encode_reused(&mut self, items: &Vec<T>) -> &[u8] {
        serialize_pod_into(items, &mut self.0).unwrap();
        &self.0
    }
}

impl<T: Pod> Decode<'_, Vec<T>> for Pods {
    #[inline]
    fn decode(&mut self, bytes: &[u8]) -> Vec<T> {
        deserialize_pod(bytes).unwrap()
    }
}

fn view<T: Pod + PartialEq + 'static>(data: Data<Vec<T>>) -> Prepared {
    let bytes = Pods::encode(&*data);
    let view = deserialize_pod_view::<T>(&bytes).unwrap();
    let mut places = (0..data.len()).rev().step_by(data.len().div_ceil(1000));
    let is_right = view.len() == data.len() && places.all(|at| view.get(at) == Some(data[at]));
    assert!(is_right, "packline views another block");
    Prepared::new(Some(bytes.len()), bytes, |bytes| {
        black_box(&deserialize_pod_view::<T>(bytes).unwrap());
    })
}

/// The floor that copies the numbers into a reused buffer.
fn memcpy<T: Pod + 'static>(data: &Data<Vec<T>>) -> Contestant {
    let data = data.clone();
    Contestant::new("memcpy", Role::Floor, move || {
        let mut copy = data.to_vec();
        Prepared::new(None, data.clone(), move |items| {
            black_box(&mut copy[..]).copy_from_slice(items);
        })
    })
}

#[cfg(feature = "peers")]
mod peers {
    use serde_bytes::{ByteBuf, Bytes};

    use super::*;

    /// bincode 1 with `serde_bytes`.
    pub struct Bincode1Bytes(Vec<u8>);

    impl Format for Bincode1Bytes {
        const NAME: &'static str = Bincode1::NAME;
        const ROLE: Role = Bincode1::ROLE;

        fn with_room(len: usize) -> Self {
            Self(Vec::with_capacity(len))
        }
    }

    impl Encode<Vec<u8>> for Bincode1Bytes {
        type Bytes = Vec<u8>;

        #[inline]
        fn encode(items: &Vec<u8>) -> Vec<u8> {
            bincode1::serialize(Bytes::new(items)).unwrap()
        }

        #[inline]
        fn encode_reused(&mut self, items: &Vec<u8>) -> &[u8] {
            self.0.clear();
            bincode1::serialize_into(&mut self.0, Bytes::new(items)).unwrap();
            &self.0
        }
    }

    impl Decode<'_, Vec<u8>> for Bincode1Bytes {
        #[inline]
        fn decode(&mut self, bytes: &[u8]) -> Vec<u8> {
            bincode1::deserialize::<ByteBuf>(bytes).unwrap().into_vec()
        }
    }

    pub fn view<F, T>(data: Data<Vec<T>>) -> Prepared
    where
        F: for<'a> Decode<'a, &'a [T]>,
        T: Pod + PartialEq + 'static,
    {
        let (bytes, mut format) = (Pods::encode(&*data), F::with_room(0));
        assert!(format.decode(&bytes) == *data, "{} views another block", F::NAME);
        Prepared::new(Some(bytes.len()), bytes, move |bytes| {
            black_box(&format.decode(bytes));
        })
    }
}
