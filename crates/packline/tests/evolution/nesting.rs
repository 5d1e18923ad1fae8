//! Bodies inside bodies.

use std::cell::Cell;
use std::collections::BTreeMap;

use packline::{Config, Deserialize, Encoder, Serialize, Sink, decode, encode};

use crate::common::{CANONICAL, assert_limit, failure, on_stack, skip, varint};

#[derive(Serialize, Deserialize, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[packline(version = 1)]
struct Link<T> {
    data: T,
    next: Option<Box<Link<T>>>,
}

fn chain<T>(links: usize, data: impl Fn() -> T) -> Link<T> {
    let last = Link { data: data(), next: None };
    (1..links).fold(last, |next, _| Link { data: data(), next: Some(Box::new(next)) })
}

fn enclose(body: &[u8]) -> Vec<u8> {
    [&[1], &varint(body.len() as u128)[..], body].concat()
}

/// The bytes of a chain of strings of `len` letters, built from the inside out.
fn chain_bytes(links: usize, len: usize) -> Vec<u8> {
    let data = [varint(len as u128), vec![b'a'; len]].concat();
    let last = enclose(&[&data[..], &[0]].concat());
    (1..links).fold(last, |next, _| enclose(&[&data[..], &[1], &next].concat()))
}

#[track_caller]
fn assert_bytes<T: Serialize + packline::DeserializeOwned + PartialEq>(value: &T, bytes: &[u8]) {
    assert!(encode(value).unwrap() == bytes);
    assert_eq!(packline::encoded_len(value).unwrap(), bytes.len());
    let mut appended = vec![0xaa];
    packline::encode_append(value, &mut appended).unwrap();
    assert!(appended[0] == 0xaa && appended[1..] == *bytes);
    let mut exact = vec![0; bytes.len()];
    assert_eq!(packline::encode_slice(value, &mut exact).unwrap(), bytes.len());
    assert!(exact == bytes);
    let short = packline::encode_slice(value, &mut exact[1..]).unwrap_err();
    assert_eq!(short.kind(), packline::ErrorKind::BufferTooSmall);
    assert!(CANONICAL.decode::<T>(bytes).unwrap() == *value);
}

#[test]
fn lengths_are_right_at_every_width_and_depth() {
    for links in [1, 2, 17, 100] {
        for len in [0, 125, 126, 1020, 1030, 16_380, 16_381] {
            assert_bytes(&chain(links, || "a".repeat(len)), &chain_bytes(links, len));
        }
    }
}

#[test]
fn long_bodies_sort_as_map_keys_inside_a_body() {
    let link = |len| chain(3, || "a".repeat(len));
    let lens = [0, 50, 700, 2000, 9000];
    let mut entries = lens.map(|len| chain_bytes(3, len).repeat(2));
    entries.sort();
    let data = BTreeMap::from(lens.map(|len| (link(len), link(len))));
    let body = [&[5], &entries.concat()[..], &[0]].concat();
    assert_bytes(&Link { data, next: None }, &enclose(&body));
}

#[test]
fn each_field_is_encoded_once_at_depth_100() {
    struct Counted<'a>(&'a Cell<usize>);
    impl Serialize for Counted<'_> {
        fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> packline::Result<()> {
            self.0.set(self.0.get() + 1);
            encoder.write(&[0u8; 40])
        }
    }

    let calls = Cell::new(0);
    let value = chain(100, || Counted(&calls));
    packline::encoded_len(&value).unwrap();
    assert_eq!(calls.take(), 100);
    packline::encode_append(&value, &mut Vec::with_capacity(1 << 16)).unwrap();
    assert_eq!(calls.take(), 100);
    encode(&value).unwrap();
    assert!(calls.get() <= 200, "{} calls", calls.get());
}

#[test]
fn deep_nesting_meets_max_depth_and_a_body_is_no_level() {
    on_stack(2, || {
        assert_bytes(&chain(129, String::new), &chain_bytes(129, 0));
        assert_limit(failure(encode(&chain(130, String::new))), "max_depth");
        for links in [130, 3000] {
            let bytes = chain_bytes(links, 0);
            let error = failure(decode::<Link<String>>(&bytes));
            assert!(error.path().to_string().starts_with("next.next."), "{error}");
            assert_limit(error, "max_depth");
            assert_limit(failure(skip::<Link<String>>(&Config::new(), &bytes)), "max_depth");
        }
    });
}
