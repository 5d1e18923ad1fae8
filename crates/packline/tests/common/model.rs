//! One message that reaches most code paths, its view, and generators of good and bad input.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::time::Duration;

use packline::{Deserialize, Serialize};
use proptest::collection::{btree_map, btree_set, hash_map, vec};
use proptest::prelude::*;
use proptest::sample::Index;

#[derive(Serialize, Deserialize, Debug, Clone, Default, PartialEq)]
pub struct Message {
    pub id: u64,
    pub name: String,
    pub body: Vec<u8>,
    pub tags: Vec<String>,
    pub rest: Rest,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
pub struct MessageView<'a> {
    pub id: u64,
    pub name: &'a str,
    pub body: &'a [u8],
    pub tags: Vec<&'a str>,
    pub rest: Rest,
}

#[derive(Serialize, Deserialize, Debug, Clone, Default, PartialEq)]
pub struct Rest {
    pub scalars: (i16, u32, i128, char, bool),
    pub numbers: Vec<u64>,
    pub deltas: VecDeque<i32>,
    pub flags: Vec<bool>,
    pub pixels: Vec<Pixel>,
    pub shapes: Vec<Shape>,
    pub pair: [Option<String>; 2],
    pub counts: BTreeMap<u16, String>,
    pub index: HashMap<String, u8>,
    pub members: BTreeSet<i64>,
    pub elapsed: Option<Duration>,
}

/// Its memory is its wire form.
#[derive(Serialize, Deserialize, Debug, Clone, Default, PartialEq)]
#[repr(C)]
pub struct Pixel {
    #[packline(fixed)]
    pub depth: u32,
    pub rgba: [u8; 4],
}

#[derive(Serialize, Deserialize, Debug, Clone, PartialEq)]
pub enum Shape {
    Empty,
    Label(String),
    Sized {
        width: u16,
        note: Option<Box<str>>,
    },
    #[packline(index = 200)]
    Group(Vec<Shape>),
    Boxed(Box<Shape>),
}

impl MessageView<'_> {
    pub fn to_message(&self) -> Message {
        Message {
            id: self.id,
            name: self.name.into(),
            body: self.body.into(),
            tags: self.tags.iter().map(|&tag| tag.into()).collect(),
            rest: self.rest.clone(),
        }
    }
}

/// A linked list: a `List::of(n)` is `n` pointers deep.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
pub struct List(pub Option<Box<List>>);

impl List {
    pub fn of(depth: usize) -> Self {
        (0..depth).fold(List(None), |tail, _| List(Some(Box::new(tail))))
    }

    pub fn bytes(depth: usize) -> Vec<u8> {
        [vec![1; depth], vec![0]].concat()
    }
}

/// Every varint length is about as likely as any other.
pub fn any_width() -> impl Strategy<Value = u64> {
    (any::<u64>(), 0..64u32).prop_map(|(bits, shift)| bits >> shift)
}

/// Crosses each size class of the copy and of the text check.
fn text() -> BoxedStrategy<String> {
    prop_oneof![
        3 => vec(0x20..0x7fu8, 0..20).prop_map(|bytes| String::from_utf8(bytes).unwrap()),
        1 => vec(0x20..0x7fu8, 0..140).prop_map(|bytes| String::from_utf8(bytes).unwrap()),
        1 => vec(any::<char>(), 0..24).prop_map(String::from_iter),
    ]
    .boxed()
}

fn shape() -> BoxedStrategy<Shape> {
    let leaf = prop_oneof![
        Just(Shape::Empty),
        text().prop_map(Shape::Label),
        (any::<u16>(), proptest::option::of(text()))
            .prop_map(|(width, note)| Shape::Sized { width, note: note.map(Into::into) }),
    ];
    leaf.prop_recursive(3, 8, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Shape::Group),
            inner.prop_map(|shape| Shape::Boxed(Box::new(shape))),
        ]
    })
    .boxed()
}

fn rest() -> BoxedStrategy<Rest> {
    let pixel = any::<(u32, [u8; 4])>().prop_map(|(depth, rgba)| Pixel { depth, rgba });
    let sequences = (
        vec(any_width(), 0..20),
        vec(any_width().prop_map(|bits| bits as i32), 0..6),
        vec(any::<bool>(), 0..70),
        vec(pixel, 0..4),
        vec(shape(), 0..4),
    );
    let maps = (
        btree_map(0..600u16, text(), 0..4),
        hash_map(text(), any::<u8>(), 0..4),
        btree_set(-200..200i64, 0..6),
    );
    let pair = proptest::array::uniform2(proptest::option::of(text()));
    let elapsed = proptest::option::of((any_width(), 0..1_000_000_000u32));
    (any::<(i16, u32, i128, char, bool)>(), sequences, maps, pair, elapsed)
        .prop_map(|(scalars, sequences, (counts, index, members), pair, elapsed)| Rest {
            scalars,
            numbers: sequences.0,
            deltas: sequences.1.into(),
            flags: sequences.2,
            pixels: sequences.3,
            shapes: sequences.4,
            pair,
            counts,
            index,
            members,
            elapsed: elapsed.map(|(seconds, nanos)| Duration::new(seconds, nanos)),
        })
        .boxed()
}

pub fn message() -> BoxedStrategy<Message> {
    (any_width(), text(), vec(any::<u8>(), 0..80), vec(text(), 0..4), rest())
        .prop_map(|(id, name, body, tags, rest)| Message { id, name, body, tags, rest })
        .boxed()
}

/// Random bytes, and the bytes of a `Message` after a few edits.
pub fn damaged_bytes() -> BoxedStrategy<Vec<u8>> {
    let edits = vec((0..7u8, any::<Index>(), any::<u8>()), 1..3);
    let edited = (message(), edits).prop_map(|(message, edits)| {
        let mut bytes = packline::encode(&message).unwrap();
        for (kind, at, byte) in edits {
            edit(&mut bytes, kind, at, byte);
        }
        bytes
    });
    // Small bytes are plausible tags and lengths, so they get further than uniform ones.
    prop_oneof![6 => edited, 1 => vec(any::<u8>(), 0..200), 1 => vec(0..3u8, 0..80)].boxed()
}

fn edit(bytes: &mut Vec<u8>, kind: u8, at: Index, byte: u8) {
    if bytes.is_empty() {
        return;
    }
    let at = at.index(bytes.len());
    match kind {
        0 => bytes[at] = byte,
        1 => bytes[at] ^= 1 << (byte % 8),
        2 => bytes.insert(at, byte),
        3 => drop(bytes.remove(at)),
        4 => bytes.truncate(at),
        // Pads a varint, if one ends here.
        5 => drop(bytes.splice(at..=at, [bytes[at] | 0x80, 0])),
        // Claims a large length, if one stands here.
        _ => drop(bytes.splice(at..=at, [0xff, 0xff, 0xff, byte % 16])),
    }
}
