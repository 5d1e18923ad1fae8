//! A program's own containers, on the hooks and macros of `ext`.

use crate::check_stored;
use packline::ext::{Elements, Map, Vector, impl_map, impl_set, impl_string, impl_vector};
use packline::{Decoder, Deserialize, Encoder, Result, Serialize, Sink, Source};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::{Deref, DerefMut};

#[derive(Debug, Default, PartialEq)]
struct Stack(Vec<u16>);

impl Deref for Stack {
    type Target = [u16];

    fn deref(&self) -> &[u16] {
        &self.0
    }
}

impl DerefMut for Stack {
    fn deref_mut(&mut self) -> &mut [u16] {
        &mut self.0
    }
}

impl Vector for Stack {
    type Item = u16;

    fn capacity(&self) -> usize {
        self.0.capacity()
    }

    fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    fn push(&mut self, item: u16) {
        self.0.push(item);
    }
}

impl_vector!(impl[] Stack => u16, max 3);

#[derive(Debug, PartialEq)]
struct Name(String);

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl_string!(impl[] Name);

#[derive(Debug, Default, PartialEq)]
struct Scores(BTreeMap<u16, u8>);

impl Scores {
    fn iter(&self) -> impl ExactSizeIterator<Item = (&u16, &u8)> {
        self.0.iter()
    }
}

impl Map for Scores {
    type Key = u16;
    type Value = u8;

    fn count(&self) -> usize {
        self.0.len()
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn try_reserve(&mut self, _more: usize) -> bool {
        true
    }

    fn insert(&mut self, key: u16, value: u8) {
        self.0.insert(key, value);
    }
}

impl_map!(impl[] Scores => u16, u8);

#[derive(Debug, Default, PartialEq)]
struct Ids(BTreeSet<u16>);

impl Ids {
    fn iter(&self) -> impl ExactSizeIterator<Item = &u16> {
        self.0.iter()
    }
}

impl Map for Ids {
    type Key = u16;
    type Value = ();

    fn count(&self) -> usize {
        self.0.len()
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn try_reserve(&mut self, _more: usize) -> bool {
        true
    }

    fn insert(&mut self, key: u16, (): ()) {
        self.0.insert(key);
    }
}

impl_set!(impl[] Ids => u16, in own order);

#[test]
fn containers_by_macro() {
    let (scores, ids) = (Scores([(255, 1), (256, 2)].into()), Ids([255, 256].into()));
    check_stored("containers", &(Stack(vec![1, 300]), Name::from("Zoë"), scores, ids));
    assert_eq!(packline::max_size::<Stack>(), Some(10));
}

#[test]
fn a_sequence_by_hand() {
    struct Recent(VecDeque<u16>);

    impl Serialize for Recent {
        fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
            encoder.write_seq(&self.0)
        }
    }

    impl<'de> Deserialize<'de> for Recent {
        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<Self> {
            let elements: Elements<'_, 'de, u16, S> = decoder.read_seq()?;
            assert_eq!((elements.len(), elements.is_empty()), (2, false));
            elements.collect::<Result<_>>().map(Self)
        }
    }

    let bytes = packline::encode(&Recent([1, 300].into())).unwrap();
    assert_eq!(bytes, [2, 1, 0xac, 0x02]);
    assert_eq!(packline::decode::<Recent>(&bytes).unwrap().0, [1, 300]);
}
