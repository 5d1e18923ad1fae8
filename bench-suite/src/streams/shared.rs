//! A message whose 1 MiB payload is a `Bytes`. The peers and the floor have a `Vec<u8>` there.

use packline::buf::bytes::{Buf, Bytes};

use crate::formats::Packline;
#[cfg(feature = "peers")]
use crate::formats::{Bincode1, Postcard};
use crate::operations::{contestant, decode, encode_new, floor};
use crate::row::{Contestant, Data, Prepared, Row};
use crate::scale::Scale;
use crate::workloads::record::{self, Record};

/// `Record`, with the same bytes.
#[derive(packline::Serialize, packline::Deserialize)]
struct SharedRecord {
    timestamp: u64,
    level: u8,
    message: String,
    tags: Vec<String>,
    payload: Bytes,
}

pub fn rows(scale: Scale) -> Vec<Row> {
    let data = &Data::new(move || {
        let record = record::generate(Scale::STANDARD);
        Record { payload: record.payload.repeat(scale.of(4096)), ..record }
    });
    let encoders = vec![
        contestant::<Packline, _>(data, encode_chunks),
        #[cfg(feature = "peers")]
        encode_new::<Bincode1, _>(data),
        #[cfg(feature = "peers")]
        encode_new::<Postcard, _>(data),
        floor("slice", encode_new::<Packline, _>(data)),
    ];
    let decoders = vec![
        contestant::<Packline, _>(data, decode_bytes),
        #[cfg(feature = "peers")]
        decode::<Bincode1, _>(data),
        #[cfg(feature = "peers")]
        decode::<Postcard, _>(data),
        floor("slice", decode::<Packline, _>(data)),
    ];
    let encoders = encoders.into_iter().map(without_size_table).collect();
    vec![
        Row::new("bytes-1mib", "encode-chunks", encoders),
        Row::new("bytes-1mib", "decode", decoders),
    ]
}

fn without_size_table(mut contestant: Contestant) -> Contestant {
    contestant.encoded = None;
    contestant
}

fn encode_chunks(data: Data<Record>) -> Prepared {
    let bytes = packline::encode(&*data).unwrap();
    let value: Box<SharedRecord> = packline::decode(&bytes).unwrap();
    let mut chunks = packline::buf::encode_chunks(&*value).unwrap();
    assert!(chunks.copy_to_bytes(chunks.remaining()) == bytes, "packline writes other chunks");
    Prepared::new(Some(bytes.len()), value, |value| packline::buf::encode_chunks(value).unwrap())
}

fn decode_bytes(data: Data<Record>) -> Prepared {
    let bytes = Bytes::from(packline::encode(&*data).unwrap());
    let decode = |bytes: &Bytes| packline::buf::decode_bytes::<SharedRecord>(bytes).unwrap();
    let value = decode(&bytes);
    assert!(packline::encode(&value).unwrap() == bytes, "packline changes the value");
    assert!(bytes.as_ptr_range().contains(&value.payload.as_ptr()), "packline copies the payload");
    Prepared::new(Some(bytes.len()), Box::new(bytes), decode)
}
