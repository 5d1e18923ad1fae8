//! A contiguous `Buf`, a `BytesMut` and a `BufReader`. The peers go through `Read` and `Write`.

use std::io::{BufRead, BufReader};

use packline::buf::bytes::{Buf, BufMut, BytesMut};

use super::repeating::Repeating;
#[cfg(feature = "peers")]
use crate::formats::{Bincode1, Bincode2};
use crate::formats::{Codec, Packline};
use crate::operations::{contestant, decode, encode_reused, floor};
use crate::row::{Data, Prepared, Row};
use crate::workloads::{log::Log, record::Record};

/// A format's way to and from buffers and streams.
trait Adapters<T>: Codec<T> {
    fn to_buf(value: &T, buffer: &mut impl BufMut);
    fn from_reader(reader: &mut impl BufRead) -> T;

    #[inline]
    fn from_buf(buffer: &mut impl Buf) -> T {
        Self::from_reader(&mut buffer.reader())
    }
}

impl<T: packline::Serialize + packline::DeserializeOwned> Adapters<T> for Packline {
    #[inline]
    fn to_buf(value: &T, buffer: &mut impl BufMut) {
        packline::buf::encode(value, buffer).unwrap();
    }

    #[inline]
    fn from_reader(reader: &mut impl BufRead) -> T {
        packline::decode_from(reader).unwrap()
    }

    #[inline]
    fn from_buf(buffer: &mut impl Buf) -> T {
        packline::buf::decode(buffer).unwrap()
    }
}

#[cfg(feature = "peers")]
impl<T: serde::Serialize + serde::de::DeserializeOwned> Adapters<T> for Bincode1 {
    #[inline]
    fn to_buf(value: &T, buffer: &mut impl BufMut) {
        bincode1::serialize_into(buffer.writer(), value).unwrap();
    }

    #[inline]
    fn from_reader(reader: &mut impl BufRead) -> T {
        bincode1::deserialize_from(reader).unwrap()
    }
}

#[cfg(feature = "peers")]
impl<T> Adapters<T> for Bincode2
where
    T: bincode::Encode + bincode::Decode<()> + for<'a> bincode::BorrowDecode<'a, ()>,
{
    #[inline]
    fn to_buf(value: &T, buffer: &mut impl BufMut) {
        let config = bincode::config::standard();
        bincode::encode_into_std_write(value, &mut buffer.writer(), config).unwrap();
    }

    #[inline]
    fn from_reader(reader: &mut impl BufRead) -> T {
        bincode::decode_from_std_read(reader, bincode::config::standard()).unwrap()
    }
}

/// One row: every format does `$operation`, and the floor does `$on_slice`.
macro_rules! row {
    ($workload:expr, $name:expr, $operation:ident, $on_slice:ident, $data:expr) => {{
        let contestants = vec![
            contestant::<Packline, _>($data, $operation::<Packline, _>),
            #[cfg(feature = "peers")]
            contestant::<Bincode1, _>($data, $operation::<Bincode1, _>),
            #[cfg(feature = "peers")]
            contestant::<Bincode2, _>($data, $operation::<Bincode2, _>),
            floor("slice", $on_slice::<Packline, _>($data)),
        ];
        Row::new($workload, $name, contestants)
    }};
}

pub fn rows(record: &Data<Record>, log: &Data<Log>) -> Vec<Row> {
    vec![
        row!("record-buf", "encode-reused", to_buf, encode_reused, record),
        row!("record-buf", "decode", from_buf, decode, record),
        row!("record-reader", "decode", from_reader, decode, record),
        row!("log-buf", "encode-reused", to_buf, encode_reused, log),
        row!("log-buf", "decode", from_buf, decode, log),
        row!("log-reader", "decode", from_reader, decode, log),
    ]
}

fn to_buf<F: Adapters<T>, T: PartialEq + 'static>(data: Data<T>) -> Prepared {
    let mut buffer = BytesMut::new();
    F::to_buf(&data, &mut buffer);
    assert!(F::with_room(0).decode(&buffer) == *data, "{} changes the value", F::NAME);
    Prepared::new(Some(buffer.len()), data, move |value| {
        buffer.clear();
        F::to_buf(value, &mut buffer);
        std::ptr::from_ref(&buffer)
    })
}

fn from_buf<F: Adapters<T>, T: PartialEq + 'static>(data: Data<T>) -> Prepared {
    let bytes = F::encode(&data);
    assert!(F::from_buf(&mut &*bytes) == *data, "{} changes the value", F::NAME);
    Prepared::new(Some(bytes.len()), bytes, |mut bytes| F::from_buf(&mut bytes))
}

/// The time includes the reader's copy into its buffer, of the default 8 KiB.
fn from_reader<F: Adapters<T>, T: PartialEq + 'static>(data: Data<T>) -> Prepared {
    let bytes = F::encode(&data);
    let mut reader = BufReader::new(Repeating::new(&bytes));
    // The second value is checked too, to catch a read past the first.
    for _ in 0..2 {
        assert!(F::from_reader(&mut reader) == *data, "{} changes the value", F::NAME);
    }
    Prepared::new(Some(bytes.len()), &(), move |()| F::from_reader(&mut reader))
}
