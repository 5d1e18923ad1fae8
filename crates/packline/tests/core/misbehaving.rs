//! Safe impls that break the rules. They may get wrong bytes, an error or a panic, and must never
//! reach memory that is not theirs. These tests are also meant to run under Valgrind.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap, LinkedList, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use packline::__derive::{Layout, Size};
use packline::{
    Decoder, Deserialize, DeserializeOwned, Encoder, Error, ErrorKind, Result, Serialize, Sink,
    Source, decode, decode_from, decode_in_place, encode, encode_append, encode_into, encode_slice,
};

use crate::common::model::List;
use crate::common::{failure, hex};

/// A panic that prints nothing.
fn unwind() -> ! {
    resume_unwind(Box::new(()))
}

/// `None` after a panic.
fn caught<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

thread_local! {
    static LIVE: Cell<isize> = const { Cell::new(0) };
}

/// Counts its instances. Reading it panics at `ee` and fails at `dd`.
struct Tracked(#[expect(dead_code, reason = "a block for Valgrind to watch")] Box<u8>);

impl Drop for Tracked {
    fn drop(&mut self) {
        LIVE.set(LIVE.get() - 1);
    }
}

impl<'de> Deserialize<'de> for Tracked {
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        match decoder.read()? {
            0xee => unwind(),
            0xdd => Err(Error::custom("refused")),
            byte => {
                LIVE.set(LIVE.get() + 1);
                Ok(Self(Box::new(byte)))
            }
        }
    }
}

/// Puts each kind of failure in the place of each `77` of `input`.
#[track_caller]
fn assert_drops_each_once<T: DeserializeOwned>(input: &str) {
    let good = hex(input);
    for at in (0..good.len()).filter(|&at| good[at] == 0x77) {
        for (byte, expected) in [(0xee, None), (0xdd, Some(false))] {
            let mut bad = good.clone();
            bad[at] = byte;
            let mut value = decode::<T>(&good).unwrap();
            assert_eq!(caught(|| decode::<T>(&bad).is_ok()), expected);
            assert_eq!(caught(|| decode_from::<T>(&bad[..]).is_ok()), expected);
            assert_eq!(caught(|| decode_in_place(&mut value, &bad).is_ok()), expected);
            decode_in_place(&mut value, &good).unwrap();
            drop(value);
            assert_eq!(LIVE.get(), 0, "{byte:x} at {at}");
        }
    }
}

#[test]
fn a_reader_that_panics_or_fails_leaks_nothing_and_drops_nothing_twice() {
    assert_drops_each_once::<Vec<Tracked>>("05 77*5");
    assert_drops_each_once::<[Tracked; 5]>("77*5");
    assert_drops_each_once::<Box<[Tracked; 5]>>("77*5");
    assert_drops_each_once::<Vec<[Tracked; 2]>>("03 77*6");
    assert_drops_each_once::<(Box<Tracked>, Rc<[Tracked]>)>("77 02 77 77");
    assert_drops_each_once::<(VecDeque<Tracked>, LinkedList<Tracked>)>("02 77 77 02 77 77");
    assert_drops_each_once::<BTreeMap<u8, Tracked>>("02 01 77 02 77");
    assert_drops_each_once::<HashMap<u8, Tracked>>("02 01 77 02 77");
}

#[test]
fn so_does_one_inside_a_value_that_is_built_in_place() {
    #[derive(Deserialize)]
    struct Large(Tracked, [u8; 5000], [Tracked; 2]);
    #[derive(Deserialize)]
    enum Choice {
        Large(Tracked, Large, Tracked),
    }

    assert_drops_each_once::<Vec<Large>>("02 77 00*5000 77 77 77 00*5000 77 77");
    assert_drops_each_once::<Box<(Option<[Large; 2]>, Tracked)>>(
        "01 77 00*5000 77 77 77 00*5000 77 77 77",
    );
    assert_drops_each_once::<BTreeMap<u8, Choice>>("01 01 00 77 77 00*5000 77 77 77");
}

/// Writes as many `07` as `len` says at each call.
struct Bytes<F>(F);

impl<F: Fn() -> usize> Serialize for Bytes<F> {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        (0..self.0()).try_for_each(|_| encoder.write(&7u8))
    }
}

#[test]
fn a_writer_that_panics_leaves_the_vector_as_it_was() {
    for before in [0, 10, 5000] {
        let mut output = vec![1, 2, 3];
        let value = (vec![9u8; before], Bytes(|| unwind()));
        assert!(caught(|| encode_append(&value, &mut output)).is_none());
        assert_eq!(output, [1, 2, 3]);
    }
}

#[test]
fn a_writer_that_changes_its_mind_gets_the_bytes_of_one_call() {
    for lens in [[0, 3000], [3000, 0], [1, 40_000]] {
        let calls = Cell::new(0);
        let value = Bytes(|| lens[calls.replace(calls.get() + 1) % 2]);
        let is_one_call = |bytes: &[u8]| lens.iter().any(|&len| bytes == vec![7; len]);
        for _ in 0..2 {
            assert!(is_one_call(&encode(&value).unwrap()));
            let mut stream = Vec::new();
            encode_into(&value, &mut stream).unwrap();
            assert!(is_one_call(&stream));
            let mut slice = vec![0; 100];
            match encode_slice(&value, &mut slice) {
                Ok(len) => assert!(is_one_call(&slice[..len])),
                Err(error) => assert_eq!(error.kind(), ErrorKind::BufferTooSmall),
            }
        }
    }
}

#[test]
fn a_writer_that_swallows_errors_cannot_hide_a_full_slice() {
    struct Stubborn;

    impl Serialize for Stubborn {
        fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
            for _ in 0..3 {
                let _ = encoder.write(&(u64::MAX, "text", List::of(129)));
                caught(|| encoder.write(&(300u16, Bytes(|| unwind()))));
            }
            Ok(())
        }
    }

    let whole = encode(&Stubborn).unwrap();
    for len in (0..20).chain(whole.len() - 20..whole.len()) {
        let error = failure(encode_slice(&Stubborn, &mut vec![0; len]));
        assert_eq!(error.kind(), ErrorKind::BufferTooSmall);
    }
}

#[test]
fn a_reader_that_swallows_errors_stays_inside_its_input() {
    struct Stubborn(usize);

    impl<'de> Deserialize<'de> for Stubborn {
        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            for _ in 0..20 {
                let _ = decoder.read::<String>();
                let _ = decoder.read::<Vec<u64>>();
                let _ = decoder.read::<Vec<bool>>();
                let _ = decoder.read::<[f32; 3]>();
                let _ = decoder.skip::<Vec<String>>();
            }
            while decoder.read::<u8>().is_ok() {}
            Ok(Self(decoder.position()))
        }
    }

    for len in 0..100 {
        let input: Vec<u8> = (0..len).map(|at| (at * len * 37 % 150) as u8).collect();
        assert_eq!(decode::<Stubborn>(&input).unwrap().0, len);
        let reader = std::io::BufReader::with_capacity(7, &input[..]);
        assert_eq!(decode_from::<Stubborn>(reader).unwrap().0, len);
    }
}

/// Takes three bytes, and claims to take `CLAIM`.
#[derive(Debug, PartialEq)]
struct Liar<const CLAIM: usize>([u8; 3]);

impl<const CLAIM: usize> Serialize for Liar<CLAIM> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::exactly(CLAIM));

    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write(&self.0)
    }
}

impl<'de, const CLAIM: usize> Deserialize<'de> for Liar<CLAIM> {
    const WIRE_LAYOUT: Layout<Self> = Layout::of(Size::exactly(CLAIM));

    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        decoder.read().map(Self)
    }
}

fn assert_size_is_not_trusted<const CLAIM: usize>() {
    let value: Vec<_> = (0..100).map(|_| Liar::<CLAIM>([7; 3])).collect();
    let bytes = hex("64 07*300");
    assert_eq!(encode(&value).unwrap(), bytes);
    assert_eq!(failure(encode_slice(&value, &mut vec![0; 300])).kind(), ErrorKind::BufferTooSmall);
    // A claim that is too large may refuse valid input early.
    match decode::<Vec<Liar<CLAIM>>>(&bytes) {
        Ok(decoded) => assert_eq!(decoded, value),
        Err(error) => assert!(CLAIM > 3, "{error}"),
    }
    let cut = bytes[..300].to_vec();
    assert_eq!(failure(decode::<Vec<Liar<CLAIM>>>(&cut)).kind(), ErrorKind::Truncated);
}

#[test]
fn a_false_size_is_never_trusted_with_memory() {
    assert_size_is_not_trusted::<0>();
    assert_size_is_not_trusted::<1>();
    assert_size_is_not_trusted::<1000>();
}

#[test]
fn a_bulk_hook_that_gives_the_wrong_count_makes_up_no_values() {
    #[derive(Debug, PartialEq)]
    struct Miscounted<const GIVES: usize>(Box<u8>);

    impl<'de, const GIVES: usize> Deserialize<'de> for Miscounted<GIVES> {
        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            decoder.read().map(Self)
        }

        fn deserialize_many<S: Source<'de>>(
            _: &mut Decoder<S>,
            _: usize,
            output: &mut Vec<Self>,
        ) -> Result<()> {
            *output = (0..GIVES).map(|_| Self(Box::new(7))).collect();
            Ok(())
        }
    }

    fn check<const GIVES: usize>() {
        let bytes = hex("07*8");
        let vec = caught(|| packline::decode_prefix::<Vec<Miscounted<GIVES>>>(&bytes));
        let array = caught(|| packline::decode_prefix::<Box<[Miscounted<GIVES>; 7]>>(&bytes));
        let vec = vec.and_then(Result::ok).into_iter().flat_map(|(items, _)| items);
        let array = array.and_then(Result::ok).into_iter().flat_map(|(items, _)| *items);
        assert!(vec.chain(array).all(|item| *item.0 == 7));
    }
    check::<0>();
    check::<3>();
    check::<100>();
}

#[test]
fn a_type_that_only_derives_serialize_cannot_be_made_from_bytes() {
    /// Stands for another crate's type, whose own unsafe code relies on its field.
    #[derive(Serialize)]
    struct Ascii(u8);

    #[derive(Serialize)]
    struct Forger([(Ascii,); 1]);

    impl<'de> Deserialize<'de> for Forger {
        const WIRE_LAYOUT: Layout<Self> = <Self as Serialize>::WIRE_LAYOUT;

        fn deserialize<S: Source<'de>>(_: &mut Decoder<S>) -> Result<Self> {
            Err(Error::custom("no way to make one"))
        }
    }

    #[derive(Deserialize)]
    struct Outer(Forger);

    assert!(<Forger as Serialize>::WIRE_LAYOUT.raw.is_some());
    assert!(decode::<Vec<Forger>>(&[1, 0xff]).is_err());
    assert!(decode::<Box<[Forger; 1]>>(&[0xff]).is_err());
    assert!(decode::<Outer>(&[0xff]).is_err());
    assert!(decode_from::<Vec<Outer>>(&[1, 0xff][..]).is_err());
    assert!(decode_in_place(&mut [Forger([(Ascii(0),)])], &[0xff]).is_err());
}

/// Writes `filler` bytes and a long string, and goes on after a panic in that.
struct Persistent {
    filler: usize,
}

impl Serialize for Persistent {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        (0..self.filler).try_for_each(|_| encoder.write(&b'f'))?;
        caught(|| encoder.write(&"s".repeat(40_000)));
        encoder.write(&b'!')
    }
}

/// Panics in the write after `calm` others.
struct Jumpy {
    calm: Option<usize>,
    written: Vec<u8>,
}

impl std::io::Write for Jumpy {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.calm.take_if(|calm| *calm == 0).is_some() {
            unwind();
        }
        self.calm = self.calm.map(|calm| calm - 1);
        self.written.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_writer_that_panics_just_as_the_buffer_grows_gets_only_bytes_that_were_written() {
    // Around each size at which the buffer moves.
    for filler in (1015..1030).chain(2055..2075) {
        for calm in 0..3 {
            let mut output = Jumpy { calm: Some(calm), written: Vec::new() };
            caught(|| encode_into(&Persistent { filler }, &mut output).unwrap());
            assert!(output.written.len() <= 2 * filler + 40_010, "{filler}");
            assert!(
                output.written.iter().all(|byte| b"fs!\xc0\xb8\x02".contains(byte)),
                "{filler}"
            );
        }
    }
}

/// Opens two bodies, fills them, and closes bodies that it claims began at `starts`.
struct WrongBodies {
    starts: [usize; 2],
    panicked: Cell<bool>,
}

impl Serialize for WrongBodies {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.sink.open_body();
        encoder.sink.open_body();
        encoder.sink.put_bytes(&[7; 2000]);
        for start in self.starts {
            if caught(|| encoder.sink.close_body(start)).is_none() {
                self.panicked.set(true);
            }
        }
        encoder.write(&7u8)
    }
}

#[test]
fn closing_bodies_with_wrong_numbers_never_unwinds_out_of_a_move() {
    let starts = [0, 1, 2, 3, 1990, 2002, 5000, usize::MAX];
    for starts in starts.into_iter().flat_map(|first| starts.map(|second| [first, second])) {
        // The bodies just fit one of these, so that widening their lengths moves the vector.
        for capacity in 2000..2008 {
            let value = WrongBodies { starts, panicked: Cell::new(false) };
            let mut output = Vec::with_capacity(capacity);
            let outcome = encode_append(&value, &mut output);
            assert!(!value.panicked.get(), "{starts:?}");
            assert_eq!(output.last(), outcome.is_ok().then_some(&7), "{starts:?}");
        }
    }
}
