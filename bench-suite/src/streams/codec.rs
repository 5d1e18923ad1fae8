//! `Codec` against `LengthDelimitedCodec` around a peer: one `record` a frame, with no socket.

use std::hint::black_box;
use std::rc::Rc;

use packline::buf::bytes::BytesMut;
#[cfg(feature = "peers")]
use tokio_util::codec::LengthDelimitedCodec;
use tokio_util::codec::{Decoder, Encoder};

use crate::formats::Packline;
#[cfg(feature = "peers")]
use crate::formats::{Bincode1, Bincode2, Codec, Encode, Postcard};
use crate::operations::{self, contestant, floor};
use crate::row::{Data, Prepared, Row};
use crate::workloads::record::Record;

/// The size of `Framed`'s buffers.
const CAPACITY: usize = 8 << 10;

trait Transport: 'static {
    fn open() -> Self;
    /// An encoder takes its item, and `Rc` lets every iteration give it the same one.
    fn send(&mut self, record: &Rc<Record>, wire: &mut BytesMut);
    fn receive(&mut self, wire: &mut BytesMut) -> Record;
}

type Ours = packline::buf::Codec<Record, Rc<Record>>;

impl Transport for Ours {
    fn open() -> Self {
        Self::new()
    }

    #[inline]
    fn send(&mut self, record: &Rc<Record>, wire: &mut BytesMut) {
        self.encode(Rc::clone(record), wire).unwrap();
    }

    #[inline]
    fn receive(&mut self, wire: &mut BytesMut) -> Record {
        self.decode(wire).unwrap().unwrap()
    }
}

/// `LengthDelimitedCodec` takes `Bytes`, so each message is encoded into a new buffer.
#[cfg(feature = "peers")]
struct Delimited<F>(LengthDelimitedCodec, F);

#[cfg(feature = "peers")]
impl<F: Codec<Record> + Encode<Record, Bytes = Vec<u8>>> Transport for Delimited<F> {
    fn open() -> Self {
        Self(LengthDelimitedCodec::new(), F::with_room(0))
    }

    #[inline]
    fn send(&mut self, record: &Rc<Record>, wire: &mut BytesMut) {
        self.0.encode(packline::buf::bytes::Bytes::from(F::encode(record)), wire).unwrap();
    }

    #[inline]
    fn receive(&mut self, wire: &mut BytesMut) -> Record {
        self.1.decode(&self.0.decode(wire).unwrap().unwrap())
    }
}

macro_rules! row {
    ($name:expr, $operation:ident, $data:expr) => {{
        let contestants = vec![
            contestant::<Packline, _>($data, $operation::<Ours>),
            #[cfg(feature = "peers")]
            contestant::<Bincode1, _>($data, $operation::<Delimited<Bincode1>>),
            #[cfg(feature = "peers")]
            contestant::<Bincode2, _>($data, $operation::<Delimited<Bincode2>>),
            #[cfg(feature = "peers")]
            contestant::<Postcard, _>($data, $operation::<Delimited<Postcard>>),
            floor("slice", operations::$operation::<Packline, _>($data)),
        ];
        Row::new("record-codec", $name, contestants)
    }};
}

pub fn rows(data: &Data<Record>) -> Vec<Row> {
    vec![
        row!("encode-reused", encode_reused, data),
        row!("decode", decode, data),
        row!("round-trip", round_trip, data),
    ]
}

/// Gives the transport, the message, and its frame.
fn checked<T: Transport>(record: &Record) -> (T, Rc<Record>, Vec<u8>) {
    let (mut transport, record, mut wire) = (T::open(), Rc::new(record.clone()), BytesMut::new());
    transport.send(&record, &mut wire);
    let frame = wire.to_vec();
    assert!(
        transport.receive(&mut wire) == *record && wire.is_empty(),
        "the codec changes the value"
    );
    (transport, record, frame)
}

fn encode_reused<T: Transport>(data: Data<Record>) -> Prepared {
    let (mut transport, record, frame) = checked::<T>(&data);
    let mut wire = BytesMut::with_capacity(CAPACITY);
    Prepared::new(Some(frame.len()), &(), move |()| {
        wire.clear();
        transport.send(black_box(&record), &mut wire);
        std::ptr::from_ref(&wire)
    })
}

/// The time includes the frame's copy into the read buffer, as from a socket.
fn decode<T: Transport>(data: Data<Record>) -> Prepared {
    let (mut transport, _, frame) = checked::<T>(&data);
    let mut wire = BytesMut::with_capacity(CAPACITY);
    Prepared::new(Some(frame.len()), frame, move |frame| {
        wire.extend_from_slice(frame);
        transport.receive(&mut wire)
    })
}

fn round_trip<T: Transport>(data: Data<Record>) -> Prepared {
    let (mut transport, record, frame) = checked::<T>(&data);
    let mut wire = BytesMut::with_capacity(CAPACITY);
    Prepared::new(Some(frame.len()), &(), move |()| {
        transport.send(black_box(&record), &mut wire);
        transport.receive(black_box(&mut wire))
    })
}
