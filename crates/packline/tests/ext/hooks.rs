//! Collections written by hand on `write_seq` and `read_seq`, and containers on the macros.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::ops::{Deref, DerefMut};

use packline::ErrorKind::{Custom, Invalid, Unsupported};
use packline::ext::{Vector, impl_vector};
use packline::field::whole;
use packline::schema::Schema;
use packline::{
    Config, Decoder, Deserialize, DeserializeOwned, Encoder, Fixed, Result, Serialize, Sink,
    Source, decode, encode,
};

use crate::common::{assert_fails, assert_limit, assert_refused, assert_wire, failure, on_stack};

/// Reads with `collect`, or else with a loop.
#[derive(Debug, PartialEq)]
struct Bag<T, const COLLECTS: bool>(Vec<T>);

impl<T: Serialize, const COLLECTS: bool> Serialize for Bag<T, COLLECTS> {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write_seq(&self.0)
    }
}

impl<'de, T: Deserialize<'de>, const COLLECTS: bool> Deserialize<'de> for Bag<T, COLLECTS> {
    fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
        let mut elements = decoder.read_seq()?;
        if COLLECTS {
            return elements.collect::<Result<_>>().map(Self);
        }
        let (len, mut items) = (elements.len(), Vec::new());
        while let Some(item) = elements.next() {
            items.push(item.inspect_err(|_| assert!(elements.next().is_none()))?);
            assert_eq!(items.len() + elements.len(), len);
        }
        Ok(Self(items))
    }
}

/// Asserts that both bags make of `bytes` what a `Vec` does, from a slice and from a stream.
#[track_caller]
fn assert_reads_as_vec<T: DeserializeOwned + Debug + PartialEq>(config: Config, bytes: &[u8]) {
    let text = |error: packline::Error| error.to_string();
    let expected = config.decode::<Vec<T>>(bytes).map_err(text);
    assert_eq!(config.decode(bytes).map(|bag: Bag<T, true>| bag.0).map_err(text), expected);
    assert_eq!(config.decode(bytes).map(|bag: Bag<T, false>| bag.0).map_err(text), expected);
    let expected = expected.ok();
    assert_eq!(config.decode_from(bytes).map(|bag: Bag<T, true>| bag.0).ok(), expected);
    assert_eq!(config.decode_from(bytes).map(|bag: Bag<T, false>| bag.0).ok(), expected);
}

#[test]
fn a_hand_written_collection_has_the_bytes_and_the_errors_of_a_vec() {
    assert_wire(Bag::<_, false>(vec![1u16, 300]), "02 01 ac 02");
    assert_wire(Bag::<_, true>(vec![String::from("a")]), "01 01 61");
    for len in [0, 1, 63, 64, 1024, 1025, 2200] {
        let numbers: Vec<u32> =
            (0..len).map(|n: u32| n.wrapping_mul(0x9e37_79b9) >> (n % 32)).collect();
        let mut bytes = encode(&numbers).unwrap();
        assert_eq!(encode(&Bag::<_, true>(numbers)).unwrap(), bytes);
        assert_reads_as_vec::<u32>(Config::new(), &bytes);
        bytes.pop();
        assert_reads_as_vec::<u32>(Config::new(), &bytes);

        let mut flags = encode(&vec![true; len as usize]).unwrap();
        assert_reads_as_vec::<bool>(Config::new(), &flags);
        *flags.last_mut().unwrap() = 7;
        assert_reads_as_vec::<bool>(Config::new(), &flags);
        assert_reads_as_vec::<Option<()>>(Config::new(), &flags);
    }
    assert_eq!(assert_refused::<Bag<String, false>>("02 00 01 ff", Invalid).path(), "[1]");
    assert_eq!(failure(encode(&Bag::<_, true>(vec![Liar(3), Liar(2)]))).path(), "[1]");
}

/// The same elements, written from an iterator that is no slice's: as references, or else as values.
struct Deque<T, const BY_VALUE: bool>(VecDeque<T>);

impl<T: Serialize + Clone, const BY_VALUE: bool> Serialize for Deque<T, BY_VALUE> {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        if BY_VALUE {
            encoder.write_seq(self.0.iter().cloned())
        } else {
            encoder.write_seq(&self.0)
        }
    }
}

#[test]
fn any_iterator_gives_the_bytes_of_a_vec_in_any_output() {
    fn assert_writes(value: &impl Serialize, expected: &[u8]) {
        assert_eq!(encode(value).unwrap(), expected);
        assert_eq!(packline::encoded_len(value).unwrap(), expected.len());
        let mut exact = vec![0; expected.len()];
        packline::encode_slice(value, &mut exact).unwrap();
        assert_eq!(exact, expected);
        assert!(packline::encode_slice(value, &mut exact[1..]).is_err());
    }
    fn check<T: Serialize + Clone>(element: fn(u32) -> T) {
        for len in [0, 1, 3, 4, 5, 17, 700] {
            let items: Vec<T> = (0..len).map(element).collect();
            let expected = encode(&items).unwrap();
            assert_writes(&Deque::<_, false>(items.clone().into()), &expected);
            assert_writes(&Deque::<_, true>(items.clone().into()), &expected);
            assert_writes(&Bag::<_, true>(items), &expected);
        }
    }
    check(|n| n as f32);
    check(|n| -i64::from(n) << (n % 50));
    check(|n| [n as u8; 3]);
}

#[test]
fn a_loop_reads_structs_of_small_integers_as_a_vec_does() {
    type Counts = (u16, u32, u64, i32, i64);
    let counts: Vec<Counts> = (0..200).map(|n| (n % 130, 1, 2, -3, i64::from(n % 66))).collect();
    let bytes = encode(&counts).unwrap();
    assert_reads_as_vec::<Counts>(Config::new(), &bytes);
    assert_reads_as_vec::<Counts>(Config::new(), &bytes[..bytes.len() - 1]);
}

#[test]
fn a_hand_written_collection_keeps_to_the_limits() {
    let tight = Config::new().with_max_alloc(1024);
    let many = encode(&vec![1u64; 100_000]).unwrap();
    assert_limit(failure(tight.decode::<Bag<u64, false>>(&many)), "max_alloc");
    for len in [128, 129] {
        assert_reads_as_vec::<u64>(tight, &encode(&vec![1u64; len]).unwrap());
    }

    let few = Config::new().with_max_empty_elements(100);
    assert_reads_as_vec::<()>(few, &[100]);
    assert_reads_as_vec::<()>(few, &[101]);
    assert_reads_as_vec::<Box<()>>(few, &[101]);
    few.encode(&Bag::<_, true>(vec![(); 100])).unwrap();
    assert_limit(failure(few.encode(&Bag::<_, true>(vec![(); 101]))), "max_empty_elements");
}

#[test]
fn a_hand_written_collection_is_one_level_in_both_directions() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Tree(Bag<Tree, false>);

    on_stack(2, || {
        let nest = |depth| (1..depth).fold(Tree(Bag(vec![])), |inner, _| Tree(Bag(vec![inner])));
        let bytes = encode(&nest(128)).unwrap();
        assert_eq!(decode::<Tree>(&bytes).unwrap(), nest(128));
        assert_limit(failure(encode(&nest(129))), "max_depth");
        assert_limit(failure(decode::<Tree>(&[&[1][..], &bytes].concat())), "max_depth");
    });
    // Each gives its level back.
    let flat = Config::new().with_max_depth(1);
    let pair = (Bag::<_, true>(vec![1u8]), Bag::<_, false>(vec![2u8]));
    assert_eq!(flat.decode(&flat.encode(&pair).unwrap()).ok(), Some(pair));
    assert_limit(failure(flat.encode(&Bag::<_, true>(vec![Box::new(1u8)]))), "max_depth");
}

/// Claims a length, and has three elements.
struct Liar(usize);

impl Serialize for Liar {
    fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
        struct Items(usize, std::ops::Range<u16>);

        impl Iterator for Items {
            type Item = u16;

            fn next(&mut self) -> Option<u16> {
                self.1.next()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.0, Some(self.0))
            }
        }

        impl ExactSizeIterator for Items {}

        encoder.write_seq(Items(self.0, 0..3))
    }
}

#[test]
fn an_iterator_of_another_length_than_it_claims_is_refused() {
    assert_eq!(encode(&Liar(3)).unwrap(), [3, 0, 1, 2]);
    assert_fails(encode(&Liar(2)), Custom, "of length 2 gave 3");
    assert_fails(encode(&Liar(4)), Custom, "of length 4 gave 3");
    assert_fails(encode(&Liar(usize::MAX)), Custom, "gave 3");
}

#[test]
fn elements_that_are_not_asked_for_are_skipped() {
    #[derive(Debug, PartialEq)]
    struct First<T>(Option<T>);

    impl<'de, T: Deserialize<'de>> Deserialize<'de> for First<T> {
        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            decoder.read_seq()?.next().transpose().map(Self)
        }
    }

    let bytes = encode(&(vec!["a", "b"], vec![300u16; 3000], 7u8)).unwrap();
    assert_eq!(decode(&bytes).ok(), Some((First(Some("a")), First(Some(300u16)), 7u8)));
    assert_fails(decode::<(First<bool>, u8)>(&[2, 1, 9, 7]), Invalid, "after the elements");
    assert_fails(decode::<First<bool>>(&[2, 1, 9]), Invalid, "after the elements");
}

/// A container that keeps its elements in a `Vec`. Each `KIND` has impls of its own.
#[derive(Debug, PartialEq)]
struct List<T, const KIND: u8>(Vec<T>);

impl<T, const KIND: u8> Default for List<T, KIND> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const KIND: u8> Deref for List<T, KIND> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const KIND: u8> DerefMut for List<T, KIND> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T, const KIND: u8> Vector for List<T, KIND> {
    type Item = T;

    fn capacity(&self) -> usize {
        self.0.capacity()
    }

    fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    fn push(&mut self, item: T) {
        self.0.push(item);
    }
}

impl_vector!(impl[T] List<T, 0> => T);
impl_vector!(impl[T] List<T, 1> => T, max 2);
impl_vector!(impl[] List<String, 2> => String);

#[test]
fn a_container_outside_the_library_gets_every_trait() {
    assert_wire(Fixed(List::<_, 0>(vec![1u16])), "01 01 00");
    assert_wire(List::<String, 2>(vec!["a".into()]), "01 01 61");
    assert_eq!(Schema::of::<List<u16, 0>>(), Schema::of::<Vec<u16>>());
    assert_limit(
        failure(Config::new().with_max_alloc(1).decode::<List<u8, 1>>(&[2, 7, 8])),
        "max_alloc",
    );

    let mut bytes = encode(&List::<u8, 0>(vec![1])).unwrap();
    packline::replace(&mut bytes, whole::<List<u8, 0>>(), &[7, 8]).unwrap();
    assert_eq!(packline::get_view(&bytes, whole::<List<u8, 0>>()).unwrap(), [7, 8]);
    assert_eq!(packline::get(&bytes, whole::<List<u8, 1>>().at(1)).unwrap(), 8);

    assert_eq!(packline::max_size::<List<u8, 1>>(), Some(3));
    assert_refused::<List<u8, 1>>("03 07 08 09", Invalid);
    assert_fails(encode(&List::<u8, 1>(vec![7, 8, 9])), Unsupported, "capacity of 2");
}
