//! The bincode dialects over a plain `Read` and `Write`.

use std::io::{self, Read};

use packline::serde::{bincode1, bincode2};
use packline::{ErrorKind, Result};

use crate::common::failure;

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
