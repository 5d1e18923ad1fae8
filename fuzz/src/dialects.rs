//! A type for serde's data model, and a plain encoder of it for each dialect.

use std::collections::BTreeMap;

use arbitrary::{Arbitrary, Unstructured};
use packline::{ErrorKind, Result};

use crate::exact;
use crate::plain::{write_varint, zigzag};

#[derive(
    serde::Serialize,
    serde::Deserialize,
    packline::Serialize,
    packline::Deserialize,
    Arbitrary,
    Debug,
    PartialEq,
)]
pub enum Document {
    Unit,
    List(Vec<Document>),
    Text(String),
    Blob(#[serde(with = "packline::serde::bytes")] Vec<u8>),
    Numbers(u16, i32, u64, i128),
    Letter { letter: char, upper: bool },
    Map(BTreeMap<u8, Option<String>>),
    Longs(Vec<u64>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Native,
    Postcard,
    Bincode1(Order),
    Bincode2(Order),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Little,
    Big,
}

struct PlainEncoder {
    dialect: Dialect,
    output: Vec<u8>,
}

impl PlainEncoder {
    fn unsigned(&mut self, value: u128, width: usize) {
        match self.dialect {
            Dialect::Native | Dialect::Postcard => write_varint(value, &mut self.output),
            Dialect::Bincode1(order) => self.fixed(value, width, order),
            Dialect::Bincode2(_) if value <= 250 => self.output.push(value as u8),
            Dialect::Bincode2(order) => {
                let class = [16, 32, 64].iter().filter(|&&bits| value >> bits != 0).count();
                self.output.push(0xfb + class as u8);
                self.fixed(value, 2 << class, order);
            }
        }
    }

    fn fixed(&mut self, value: u128, width: usize, order: Order) {
        match order {
            Order::Little => self.output.extend(&value.to_le_bytes()[..width]),
            Order::Big => self.output.extend(&value.to_be_bytes()[16 - width..]),
        }
    }

    fn signed(&mut self, value: i128, width: usize) {
        let is_fixed = matches!(self.dialect, Dialect::Bincode1(_));
        let bits = if is_fixed { value as u128 } else { zigzag(value) };
        self.unsigned(bits, width);
    }

    fn count(&mut self, count: usize) {
        self.unsigned(count as u128, 8);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.output.extend(bytes);
    }

    fn tag(&mut self, tag: u128) -> &mut Self {
        self.unsigned(tag, 4);
        self
    }

    fn document(&mut self, document: &Document) {
        match document {
            Document::Unit => _ = self.tag(0),
            Document::List(items) => {
                self.tag(1).count(items.len());
                items.iter().for_each(|item| self.document(item));
            }
            Document::Text(text) => self.tag(2).bytes(text.as_bytes()),
            Document::Blob(bytes) => self.tag(3).bytes(bytes),
            &Document::Numbers(short, int, long, huge) => {
                self.tag(4).unsigned(short.into(), 2);
                self.signed(int.into(), 4);
                self.unsigned(long.into(), 8);
                self.signed(huge, 16);
            }
            &Document::Letter { letter, upper } => {
                match self.tag(5).dialect {
                    Dialect::Native => self.unsigned(letter.into(), 4),
                    Dialect::Postcard => self.bytes(letter.to_string().as_bytes()),
                    _ => self.output.extend(letter.to_string().bytes()),
                }
                self.output.push(upper.into());
            }
            Document::Map(entries) => {
                self.tag(6).count(entries.len());
                for (&key, text) in entries {
                    self.output.extend([key, text.is_some().into()]);
                    text.iter().for_each(|text| self.bytes(text.as_bytes()));
                }
            }
            Document::Longs(longs) => {
                self.tag(7).count(longs.len());
                longs.iter().for_each(|&long| self.unsigned(long.into(), 8));
            }
        }
    }
}

/// Takes `input` both as bytes to decode and as the recipe of a value. Each value must encode as the
/// plain encoder does, decode back, and be refused when cut short.
pub fn check(
    input: &[u8],
    dialect: Dialect,
    encode: fn(&Document) -> Result<Vec<u8>>,
    decode: fn(&[u8]) -> Result<Document>,
) {
    let made = Document::arbitrary(&mut Unstructured::new(input)).ok();
    for document in decode(input).ok().into_iter().chain(made) {
        let bytes = match encode(&document) {
            Err(error) if error.kind() == ErrorKind::LimitExceeded => continue,
            other => exact(&other.unwrap()),
        };
        let mut plain = PlainEncoder { dialect, output: Vec::new() };
        plain.document(&document);
        assert_eq!(*bytes, plain.output);
        assert_eq!(decode(&bytes).unwrap(), document);
        for cut in [bytes.len() - 1, input.len() % bytes.len()] {
            assert_eq!(decode(&exact(&bytes[..cut])).unwrap_err().kind(), ErrorKind::Truncated);
        }
    }
}

/// The whole target for one of the two bincode modules, which have the same functions. `$config` is the
/// same format as a configuration, which is checked with the other byte order.
#[macro_export]
macro_rules! fuzz_bincode {
    ($module:ident, $dialect:ident, $config:ident) => {
        use packline::buf::bytes::Buf;
        use packline::serde::bincode2::{
            config, decode_from_slice, decode_from_std_read, encode_to_vec,
        };
        use packline::serde::$module as bincode;
        use $crate::dialects::{Dialect, Document, Order, check};
        use $crate::{LIMITS, pieces::Pieces};

        fn encode(document: &Document) -> packline::Result<Vec<u8>> {
            let bytes = bincode::serialize_with(document, &LIMITS)?;
            assert_eq!(bincode::serialized_size(document).unwrap(), bytes.len() as u64);
            Ok(bytes)
        }

        fn decode(input: &[u8]) -> packline::Result<Document> {
            let sliced = bincode::deserialize_prefix_with::<Document>(input, &LIMITS);
            let mut pieces = Pieces::new(input, [2, 70]);
            let streamed = bincode::deserialize_from_with::<_, Document>(&mut pieces, &LIMITS);
            assert_eq!(
                sliced.as_ref().ok().map(|(document, rest)| (document, rest.len())),
                streamed.as_ref().ok().map(|document| (document, pieces.remaining())),
            );
            sliced.map(|(document, _)| document)
        }

        fn big_endian() -> impl config::Config {
            config::$config().with_config(LIMITS).with_big_endian()
        }

        fn decode_big_endian(input: &[u8]) -> packline::Result<Document> {
            let sliced = decode_from_slice::<Document, _>(input, big_endian());
            let mut pieces = Pieces::new(input, [2, 70]);
            let streamed = decode_from_std_read::<Document, _, _>(&mut pieces, big_endian());
            assert_eq!(
                sliced.as_ref().ok().map(|(document, len)| (document, input.len() - len)),
                streamed.as_ref().ok().map(|document| (document, pieces.remaining())),
            );
            sliced.map(|(document, _)| document)
        }

        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            check(input, Dialect::$dialect(Order::Little), encode, decode);
            let encode = |document: &Document| encode_to_vec(document, big_endian());
            check(input, Dialect::$dialect(Order::Big), encode, decode_big_endian);
        });
    };
}
