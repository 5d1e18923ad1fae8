//! The bincode dialects over a plain `Read` and `Write`.

use std::io::{self, Read};

use packline::serde::{bincode1, bincode2};
use packline::{Config, ErrorKind, Result};

use crate::common::failure;
use crate::dialects::{DIALECTS, Dialect};

type Entry = (Vec<String>, Option<char>, Vec<()>, u64, String);
type ReadEntry = fn(&mut dyn Read) -> Result<Entry>;
type WriteEntry = fn(&mut dyn io::Write, &Entry) -> Result<()>;

const FORMATS: [(WriteEntry, ReadEntry); 2] = [
    (|to, entry| bincode1::serialize_into(to, entry), |from| bincode1::deserialize_from(from)),
    (|to, entry| bincode2::serialize_into(to, entry), |from| bincode2::deserialize_from(from)),
];

fn entries() -> [Entry; 3] {
    [
        (vec!["é".repeat(40_000), String::new()], Some('🦀'), vec![(); 3], u64::MAX, "x".into()),
        Entry::default(),
        (vec!["a".into()], Some('a'), Vec::new(), 300, "y".repeat(70_000)),
    ]
}

/// Gives one byte a call, with an interruption before each.
struct Trickle<'a>(&'a [u8], bool);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        if self.1 { Err(io::ErrorKind::Interrupted.into()) } else { self.0.read(&mut buffer[..1]) }
    }
}

#[test]
fn nothing_is_read_beyond_the_value() {
    for (write, read) in FORMATS {
        let mut bytes = Vec::new();
        let ends = entries().map(|entry| write(&mut bytes, &entry).map(|()| bytes.len()).unwrap());
        let (mut whole, mut trickle) = (&bytes[..], Trickle(&bytes, false));
        for (entry, end) in entries().into_iter().zip(ends) {
            assert!(read(&mut whole).unwrap() == entry && read(&mut trickle).unwrap() == entry);
            assert_eq!([whole.len(), trickle.0.len()], [bytes.len() - end; 2]);
        }
        let error = failure(read(&mut whole));
        assert_eq!((error.kind(), error.offset()), (ErrorKind::Truncated, Some(0)));
    }
}

#[test]
fn failures_of_the_reader_and_the_writer_come_through() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }
    let kind = |error| io::Error::from(error).kind();
    for (write, read) in FORMATS {
        assert_eq!(kind(failure(read(&mut [1].chain(Broken)))), io::ErrorKind::TimedOut);
        let full = write(&mut &mut [0; 4][..], &Entry::default());
        assert_eq!(kind(failure(full)), io::ErrorKind::WriteZero);
    }
    bincode1::deserialize_from::<_, ()>(Broken).unwrap();
}

#[test]
fn only_a_clean_end_is_truncated_at_offset_zero() {
    fn check<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) {
        for dialect in [Dialect::Bincode1, Dialect::Bincode2] {
            let bytes = dialect.bytes(&value);
            for cut in 0..bytes.len() {
                let error = failure(dialect.stream_with::<T>(&bytes[..cut], &Config::new()));
                assert_eq!(error.kind(), ErrorKind::Truncated);
                assert_eq!(error.offset() == Some(0), cut == 0, "{dialect:?} at {cut}: {error}");
            }
        }
    }
    check((u64::MAX, 1u8));
    check(("first".to_owned(), 1u8));
    check(('🦀', 0.5f64));
    check(((), vec![u32::MAX; 2]));
    check(Some(1.5f32));
    check(Ok::<u128, ()>(u128::MAX));
}

#[test]
fn a_type_that_must_borrow_is_told_to_decode_a_slice() {
    fn length_of<'de, T, D>(deserializer: D) -> Result<usize, D::Error>
    where
        T: serde::Deserialize<'de> + AsRef<[u8]>,
        D: serde::Deserializer<'de>,
    {
        T::deserialize(deserializer).map(|borrowed| borrowed.as_ref().len())
    }
    #[derive(serde::Deserialize)]
    struct OfBytes(#[serde(deserialize_with = "length_of::<&[u8], _>")] usize);
    #[derive(serde::Deserialize)]
    struct OfText(#[serde(deserialize_with = "length_of::<&str, _>")] usize);

    for dialect in DIALECTS {
        let (bytes, config) = (&dialect.bytes("abc"), &Config::new());
        assert_eq!(dialect.read::<OfBytes>(bytes).unwrap().0, 3);
        assert_eq!(dialect.read::<OfText>(bytes).unwrap().0, 3);
        for error in [
            failure(dialect.stream_with::<OfBytes>(bytes, config)),
            failure(dialect.stream_with::<OfText>(bytes, config)),
        ] {
            assert_eq!((error.kind(), error.offset()), (ErrorKind::Unsupported, Some(0)));
            let message = error.to_string();
            assert!(
                message.contains("a borrowed") && message.contains("into a slice"),
                "{message}"
            );
        }
    }
}
