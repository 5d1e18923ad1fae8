//! The check on writing refuses no type that is read back, and reads few values.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::sync::Mutex;

use packline::serde::{WriteOnly, from_slice, to_vec};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned + PartialEq + Debug + Clone>(value: T) {
    assert_eq!(from_slice::<T>(&to_vec(&value).unwrap()).unwrap(), value);
    let many = vec![Some(value); 3];
    assert_eq!(to_vec(&many).unwrap(), to_vec(&WriteOnly(&many)).unwrap());
}

#[test]
fn renames_and_aliases() {
    serde_types! {
        #[serde(rename_all(serialize = "camelCase", deserialize = "SCREAMING_SNAKE_CASE"))]
        struct Cased { user_id: u8, is_new: bool, full_name: String, by_key: HashMap<u8, u8> }
        struct Crossed {
            #[serde(rename(serialize = "b"))] a: u8,
            #[serde(rename(serialize = "a"), alias = "c", alias = "_")] b: u8,
        }
        enum Kind {
            #[serde(rename(serialize = "Second"), alias = "A", alias = "Z")] First,
            #[serde(rename(serialize = "First"))] Second(u8),
            Third { #[serde(alias = "a")] id: u8, name: String },
            #[serde(other)] Other,
        }
    }
    let by_key = (0..50).map(|key| (key, !key)).collect();
    assert_round_trip(Cased { user_id: 0, is_new: false, full_name: String::new(), by_key });
    assert_round_trip([Crossed { a: 0, b: 1 }, Crossed { a: 2, b: 0 }]);
    assert_round_trip([
        Kind::First,
        Kind::Second(0),
        Kind::Third { id: 1, name: "a".into() },
        Kind::Other,
    ]);
}

#[test]
fn skips_that_move_nothing() {
    serde_types! {
        struct Both { #[serde(skip)] cache: u8, id: u8, #[serde(skip_serializing)] marker: () }
        struct Kept { #[serde(skip_serializing_if = "Option::is_none")] note: Option<u8> }
        enum Last { Shown, #[serde(skip)] #[expect(dead_code, reason = "never written")] Hidden }
        struct Absent { value: Option<serde_json::Value>, values: Vec<serde_json::Value> }
    }
    assert_round_trip((Both { cache: 0, id: 1, marker: () }, Kept { note: Some(1) }, Last::Shown));
    assert_round_trip(Absent { value: None, values: Vec::new() });
}

#[test]
fn impls_that_agree_only_in_their_bytes() {
    #[derive(Clone, Debug, PartialEq, Serialize)]
    struct Packet {
        version: u8,
        kind: Kind,
        body: Vec<u8>,
        size: (u16, u16),
        reserved: u8,
    }
    #[derive(Clone, Debug, PartialEq, Serialize)]
    enum Kind {
        Ping,
        Pong,
    }

    impl<'de> Deserialize<'de> for Packet {
        fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
            #[derive(Deserialize)]
            struct Wire {
                _version: u8,
                tag: u32,
                body: String,
                width: u64,
                height: u32,
                _pad: u8,
            }
            let Wire { tag, body, width, height, .. } = Wire::deserialize(input)?;
            let kind = if tag == 0 { Kind::Ping } else { Kind::Pong };
            let size = (width as u16, height as u16);
            Ok(Self { version: 2, kind, body: body.into_bytes(), size, reserved: 0 })
        }
    }
    for kind in [Kind::Ping, Kind::Pong] {
        assert_round_trip(Packet {
            version: 2,
            kind,
            body: b"hi".into(),
            size: (300, 0),
            reserved: 0,
        });
    }
}

#[test]
fn a_map_that_is_read_as_pairs() {
    fn pairs<'de, D: Deserializer<'de>>(input: D) -> Result<HashMap<u8, u16>, D::Error> {
        Vec::<(u8, u16)>::deserialize(input).map(HashMap::from_iter)
    }
    serde_types! {
        struct Table(#[serde(deserialize_with = "pairs")] HashMap<u8, u16>);
    }
    assert_round_trip(Table((0..100).map(|key| (key, 7 * u16::from(key))).collect()));
}

#[test]
fn conversions_and_other_crates_types() {
    serde_types! {
        #[serde(from = "(u8, u8)", into = "(u8, u8)")]
        struct Point { x: u8, y: u8 }
        #[serde(transparent)]
        struct Tree(Vec<(Tree, Option<Box<Tree>>)>);
        struct Block<T> { #[serde(with = "packline::serde::bytes")] data: Vec<u8>, rest: T }
    }
    impl From<(u8, u8)> for Point {
        fn from((y, x): (u8, u8)) -> Self {
            Self { x, y }
        }
    }
    impl From<Point> for (u8, u8) {
        fn from(point: Point) -> Self {
            (point.y, point.x)
        }
    }
    let tree = (0..6).fold(Tree(vec![]), |tree, _| Tree(vec![(tree.clone(), Some(tree.into()))]));
    assert_round_trip(Block { data: vec![1; 9000], rest: (Point { x: 1, y: 2 }, tree) });
    assert_round_trip((uuid::Uuid::max(), url::Url::parse("https://example.com").unwrap()));
}

#[test]
fn unsized_and_borrowed_values() {
    #[derive(Serialize, Deserialize)]
    struct View<'a, 'b>(&'a str, #[serde(borrow)] Cow<'b, str>, &'static [u8]);

    let text = String::from("a");
    assert_eq!(to_vec(&View(&text, Cow::from(&text), b"b")).unwrap(), b"\x01a\x01a\x01b");
    assert_eq!(to_vec(&[&*text, "b"][..]).unwrap(), b"\x02\x01a\x01b");
    assert_eq!(
        [to_vec("a"), to_vec(c"a"), to_vec(std::path::Path::new("a"))].map(Result::unwrap),
        [b"\x01a"; 3]
    );
}

#[test]
fn a_reader_may_normalize() {
    fn trimmed<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
        Ok(Option::<String>::deserialize(input)?.filter(|text| !text.trim().is_empty()))
    }
    fn stopped<'de, D: Deserializer<'de>>(input: D) -> Result<State, D::Error> {
        State::deserialize(input).map(|_| State::Idle)
    }
    serde_types! {
        enum State { Idle, Running { pid: u8 } }
        struct Job {
            #[serde(alias = "a", alias = "z")] id: u8,
            #[serde(deserialize_with = "trimmed")] note: Option<String>,
            #[serde(deserialize_with = "stopped")] state: State,
        }
    }
    let bytes = to_vec(&Job { id: 1, note: Some(" ".into()), state: State::Running { pid: 2 } });
    assert_eq!(
        from_slice::<Job>(&bytes.unwrap()).unwrap(),
        Job { id: 1, note: None, state: State::Idle }
    );
}

#[test]
fn a_reader_may_need_all_of_a_large_value() {
    serde_types! {
        #[serde(try_from = "(usize, Vec<u8>)")]
        struct Refusing(usize, Vec<u8>);
        #[serde(from = "(usize, String)")]
        struct Panicking(usize, String);
    }
    impl TryFrom<(usize, Vec<u8>)> for Refusing {
        type Error = &'static str;

        fn try_from((len, data): (usize, Vec<u8>)) -> Result<Self, Self::Error> {
            if len == data.len() { Ok(Self(len, data)) } else { Err("wrong length") }
        }
    }
    impl From<(usize, String)> for Panicking {
        fn from((len, text): (usize, String)) -> Self {
            Self(len, text[..len].to_owned())
        }
    }
    assert_round_trip(Refusing(20_000, vec![1; 20_000]));
    assert_round_trip(Panicking(20_000, "a".repeat(20_000)));
}

#[test]
fn impls_may_keep_state() {
    /// Gives its items once, and is read only where the program has set that up.
    struct Drained(RefCell<Vec<u8>>);
    impl Serialize for Drained {
        fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
            (9u8, self.0.take()).serialize(output)
        }
    }
    impl<'de> Deserialize<'de> for Drained {
        fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
            Err(D::Error::custom("no registry is open"))
        }
    }
    assert_eq!(to_vec(&Mutex::new(Drained(vec![7].into()))).unwrap(), [9, 1, 7]);
}

#[test]
fn only_a_few_items_with_new_forms_are_read() {
    thread_local!(static READS: Cell<usize> = const { Cell::new(0) });
    fn counted<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
        READS.set(READS.get() + 1);
        u64::deserialize(input)
    }
    serde_types! {
        struct Wrapped(Option<Vec<(u8, Kind)>>);
        enum Kind { Unit, Newtype(u8), Pair(u8, u8), Named { by_key: BTreeMap<u8, Wrapped> } }
        struct Row { #[serde(deserialize_with = "counted", rename(serialize = "n"))] id: u64, #[serde(rename(serialize = "z"))] zero: u8, kind: Kind }
    }
    let row = |kind| Row { id: u64::MAX, zero: 0, kind };
    let reads = |rows: &[Row]| to_vec(rows).map(|_| READS.take()).unwrap();
    let by_key = [(1, Wrapped(None)), (2, Wrapped(Some(vec![(3, Kind::Pair(4, 5))])))].into();
    let mut rows = vec![row(Kind::Unit); 30_000];
    for rare in [Kind::Unit, Kind::Newtype(1), Kind::Named { by_key }] {
        rows.push(row(rare));
        assert!((1..3000).contains(&reads(&rows)));
        assert_eq!([reads(&rows), reads(&rows[29_000..])], [0, 0]);
    }
}
