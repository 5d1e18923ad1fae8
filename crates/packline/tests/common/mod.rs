//! Helpers that the test binaries share.
#![allow(dead_code, reason = "each test binary uses its own part of these")]

pub mod model;

use std::fmt::Debug;
use std::marker::PhantomData;

use packline::{
    Config, Decoder, Deserialize, DeserializeOwned, Error, ErrorKind, Serialize, Source,
};
use proptest::test_runner::RngSeed;

pub const CANONICAL: Config = Config::new().with_canonical(true);

/// Parses `"01 ff"`. `"ff*9"` stands for nine `ff`.
pub fn hex(text: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for word in text.split_whitespace() {
        let (byte, times) = word.split_once('*').unwrap_or((word, "1"));
        let byte = u8::from_str_radix(byte, 16).unwrap();
        bytes.extend(std::iter::repeat_n(byte, times.parse().unwrap()));
    }
    bytes
}

/// LEB128 written the plain way, so that expected bytes do not come from the library.
pub fn varint(mut value: u128) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

/// Property tests run the same cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: RngSeed::Fixed(0x7061_636b),
        failure_persistence: None,
        ..Default::default()
    }
}

/// Decodes by calling `T::skip`.
struct Skipped<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Skipped<T> {
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> packline::Result<Self> {
        T::skip(decoder).map(|()| Self(PhantomData))
    }
}

/// Skips one `T`, which must fill `bytes`.
pub fn skip<'de, T: Deserialize<'de>>(config: &Config, bytes: &'de [u8]) -> packline::Result<()> {
    config.decode::<Skipped<T>>(bytes).map(drop)
}

/// The error of a call that must fail, whether or not its value is `Debug`.
#[track_caller]
pub fn failure<T>(result: packline::Result<T>) -> Error {
    result.err().expect("the call should have failed")
}

/// Asserts that the call failed with `kind`, and that its message has `words`.
#[track_caller]
pub fn assert_fails<T>(result: packline::Result<T>, kind: ErrorKind, words: &str) -> Error {
    let error = failure(result);
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "`{error}` should say `{words}`");
    error
}

/// Asserts that the error is the limit called `setting`.
#[track_caller]
pub fn assert_limit(error: Error, setting: &str) {
    assert_fails(Err::<(), _>(error), ErrorKind::LimitExceeded, setting);
}

/// Asserts that `value` and the bytes in `expected` stand for each other at every entry point.
#[track_caller]
pub fn assert_wire<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, expected: &str) {
    let bytes = hex(expected);
    assert_encodes(&value, expected);
    let mut decoded = CANONICAL.decode::<T>(&bytes).unwrap();
    assert_eq!(decoded, value);
    packline::decode_in_place(&mut decoded, &bytes).unwrap();
    assert_eq!(decoded, value, "in place");
    assert_reads_exactly(&bytes, |bytes| packline::decode::<T>(bytes).map(drop));
    assert_reads_exactly(&bytes, |bytes| skip::<T>(&Config::new(), bytes));
    assert!(packline::max_size::<T>().is_none_or(|max| bytes.len() <= max), "above max_size");
}

/// Asserts the bytes and the length that `value` is written with.
#[track_caller]
pub fn assert_encodes<T: Serialize>(value: &T, expected: &str) {
    let bytes = hex(expected);
    assert_eq!(packline::encode(value).unwrap(), bytes);
    assert_eq!(packline::encoded_len(value).unwrap(), bytes.len());
    let mut exact = vec![0xaa; bytes.len()];
    assert_eq!(packline::encode_slice(value, &mut exact).unwrap(), bytes.len());
    assert_eq!(exact, bytes, "into a slice");
}

#[track_caller]
fn assert_reads_exactly(bytes: &[u8], read: fn(&[u8]) -> packline::Result<()>) {
    read(bytes).unwrap();
    for cut in 0..bytes.len() {
        let error = failure(read(&bytes[..cut]));
        assert_eq!(error.kind(), ErrorKind::Truncated, "cut at {cut}: {error}");
    }
    // The long tail lets the wide loads run, which need input to spare.
    for tail in [1, 80] {
        let error = failure(read(&[bytes, &vec![0xff; tail]].concat()));
        assert_eq!((error.kind(), error.offset()), (ErrorKind::TrailingBytes, Some(bytes.len())));
    }
}

/// Asserts that decoding and skipping both refuse `input` with `kind`, and gives decoding's error.
#[track_caller]
pub fn assert_refused<T: DeserializeOwned>(input: &str, kind: ErrorKind) -> Error {
    let bytes = hex(input);
    let skipping = failure(skip::<T>(&Config::new(), &bytes));
    assert_eq!(skipping.kind(), kind, "skipping: {skipping}");
    let error = failure(packline::decode::<T>(&bytes));
    assert_eq!(error.kind(), kind, "{error}");
    if kind == ErrorKind::Invalid {
        // With input to spare the fast paths run, and must give the same verdict.
        let padded = failure(packline::decode::<T>(&[bytes, vec![0; 80]].concat()));
        assert_eq!(padded.to_string(), error.to_string());
    }
    error
}

/// Runs `test` on a stack of `mebibytes`, whatever the harness gives its own threads.
pub fn on_stack(mebibytes: usize, test: fn()) {
    let thread = std::thread::Builder::new().stack_size(mebibytes << 20).spawn(test).unwrap();
    if let Err(panic) = thread.join() {
        std::panic::resume_unwind(panic);
    }
}

/// A new process that runs only the test `name`, through the emulator in `TEST_RUNNER` if there is one.
pub fn rerun(name: &str) -> std::process::Command {
    let runner = std::env::var("TEST_RUNNER").unwrap_or_default();
    let mut words: Vec<_> = runner.split_whitespace().map(Into::into).collect();
    words.push(std::env::current_exe().unwrap());
    let mut command = std::process::Command::new(&words[0]);
    command.args(&words[1..]).args(["--exact", name, "--nocapture"]);
    command
}
