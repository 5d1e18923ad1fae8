//! Every kind of type and every attribute that rows take.

use crate::counting::measure;
use crate::sample::{Random, assert_round_trips, read_every_way, samples, spelt};
use packline::columns::{self, Batch, Columns};
use packline::schema::{Unknown, UnknownVariant};
use packline::{Columnar, Decoder, Deserialize, Error, Fixed, Seq, Serialize, Source};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, LinkedList, VecDeque};
use std::marker::PhantomData;
use std::net::{IpAddr, Ipv4Addr};
use std::num::{NonZero, Wrapping};
use std::time::{Duration, SystemTime};
use std::{ffi::CString, ops::Range, path::PathBuf, rc::Rc, sync::Arc};

#[derive(Serialize, Deserialize, Columnar)]
struct Numbers(u8, i8, u16, i16, u32, i32, u64, i64, usize, u128, f32, f64, bool, char);

#[derive(Serialize, Deserialize, Columnar)]
pub struct Nested {
    name: String,
    bytes: Vec<u8>,
    flags: Vec<bool>,
    grid: Vec<Vec<(i16, Option<String>)>>,
    maybe: Option<Option<Box<u32>>>,
    nothing: Option<()>,
    either: Result<String, [u16; 3]>,
    map: HashMap<u16, Vec<String>>,
    shape: Shape,
}

#[derive(Serialize, Deserialize, Columnar)]
pub enum Shape {
    Dot,
    Unit(()),
    Line(u32, String),
    #[packline(index = 300)]
    Many {
        points: Vec<(i8, i8)>,
        #[packline(skip)]
        area: u8,
    },
}

#[derive(Serialize, Deserialize, Columnar)]
struct Standard {
    deque: VecDeque<u8>,
    list: LinkedList<String>,
    set: BTreeSet<u32>,
    heap: BinaryHeap<u8>,
    counted: (Rc<u8>, Arc<str>),
    boxed: (Box<[u16]>, Cow<'static, str>),
    cells: (Cell<i32>, RefCell<u8>),
    wrapped: (Wrapping<u16>, NonZero<u32>, Fixed<u64>),
    times: (Duration, SystemTime),
    addresses: (Ipv4Addr, IpAddr),
    texts: (PathBuf, CString),
    range: Range<u32>,
    arrays: ([String; 2], [[u8; 2]; 2], [u8; 0]),
}

mod doubled {
    use packline::{Decoder, Encoder, Result, Sink, Source};

    pub fn serialize<S: Sink>(value: &u16, encoder: &mut Encoder<S>) -> Result<()> {
        encoder.write(&(2 * u32::from(*value)))
    }

    pub fn deserialize<'de, S: Source<'de>>(decoder: &mut Decoder<S>) -> Result<u16> {
        decoder.read::<u32>().map(|double| (double / 2) as u16)
    }
}

/// Has no `Columnar`, like another crate's type.
#[derive(Serialize, Deserialize)]
struct Foreign(u8, String);

#[derive(Serialize, Deserialize)]
struct ByHand(u16);

impl Columnar for ByHand {}

#[derive(Serialize, Deserialize, Columnar)]
struct Attributes<M> {
    #[packline(fixed)]
    hash: u64,
    #[packline(fixed)]
    ids: Vec<[i32; 2]>,
    #[packline(with = "doubled")]
    with: u16,
    #[packline(serde)]
    serde: (u8, String),
    #[packline(skip, default = "String::new")]
    cache: String,
    #[packline(rows)]
    foreign: Foreign,
    by_hand: Vec<ByHand>,
    #[packline(columns)]
    inner: Vec<(u8, String)>,
    marker: PhantomData<M>,
}

#[derive(Clone, Copy, Serialize, Deserialize, Columnar)]
#[packline(fixed)]
#[repr(C, packed)]
struct Packed(u8, u32, Option<u16>);

#[derive(Serialize, Deserialize, Columnar)]
struct Tree {
    value: u8,
    children: Vec<Tree>,
}

#[derive(Serialize, Deserialize, Columnar)]
struct Page<K, V>(BTreeMap<K, Vec<V>>, Option<V>);

#[derive(Serialize, Deserialize, Columnar)]
#[packline(version = 1)]
struct Keeps(u8, #[packline(unknown)] Unknown);

#[derive(Serialize, Deserialize, Columnar)]
#[packline(open)]
enum Catches {
    Known(u8),
    #[packline(other)]
    Other(UnknownVariant),
}

#[derive(Serialize, Deserialize, Columnar)]
struct Empty;

samples! { |r|
    [] Numbers => Self(
        r.next(), r.next(), r.next(), r.next(), r.next(), r.next(), r.next(), r.next(),
        r.next::<u32>() as usize, r.next(), r.next(), r.next(), r.next(), r.next(),
    );
    [] Nested => Self {
        name: r.next(), bytes: r.next(), flags: r.next(), grid: r.next(), maybe: r.next(),
        nothing: r.next(), either: r.next(), map: r.next(), shape: r.next(),
    };
    [] Shape => match r.below(4) {
        0 => Self::Dot,
        1 => Self::Unit(()),
        2 => Self::Line(r.next(), r.next()),
        _ => Self::Many { points: r.next(), area: 0 },
    };
    [] Standard => Self {
        deque: r.next::<Vec<_>>().into(),
        list: LinkedList::from_iter(r.next::<Vec<String>>()),
        set: BTreeSet::from_iter(r.next::<Vec<u32>>()),
        heap: r.next::<Vec<_>>().into(),
        counted: (Rc::new(r.next()), r.next::<String>().into()),
        boxed: (r.next::<Vec<_>>().into(), r.next::<String>().into()),
        cells: (Cell::new(r.next()), RefCell::new(r.next())),
        wrapped: (Wrapping(r.next()), NonZero::<u32>::MIN.saturating_add(r.next()), Fixed(r.next())),
        times: (Duration::from_nanos(r.next()), SystemTime::UNIX_EPOCH - Duration::from_millis(r.next::<u32>().into())),
        addresses: (r.next::<u32>().into(), Ipv4Addr::from(r.next::<u32>()).into()),
        texts: (r.next::<String>().into(), CString::new(r.next::<String>()).unwrap()),
        range: r.next()..r.next(),
        arrays: r.next(),
    };
    [M] Attributes<M> => Self {
        hash: r.next(), ids: r.next(), with: r.next(), serde: r.next(), cache: r.next(),
        foreign: Foreign(r.next(), r.next()), by_hand: r.next(), inner: r.next(), marker: PhantomData,
    };
    [] ByHand => Self(r.next());
    [] Packed => Self(r.next(), r.next(), r.next());
    [] Tree => Self { value: r.next(), children: if r.below(3) == 0 { r.next() } else { Vec::new() } };
    [] Page<String, u16> => Self(r.next(), r.next());
    [] Keeps => packline::decode(&[2, 2, r.next(), r.next()]).unwrap();
    [] Catches => packline::decode(&[r.below(3) as u8, 1, r.next()]).unwrap();
    [] Empty => Self;
}

#[test]
fn numbers_round_trip() {
    assert_round_trips::<Numbers>(true);
}

#[test]
fn nested_types_round_trip() {
    assert_round_trips::<Nested>(true);
}

#[test]
fn standard_types_round_trip() {
    assert_round_trips::<Standard>(true);
}

#[test]
fn every_attribute_round_trips() {
    assert_round_trips::<Attributes<Foreign>>(true);
    assert_round_trips::<Packed>(true);
}

#[test]
fn generic_recursive_and_empty_types_round_trip() {
    assert_round_trips::<Page<String, u16>>(true);
    assert_round_trips::<Tree>(true);
    assert_round_trips::<Empty>(true);
}

#[test]
fn types_without_columns_round_trip_as_rows() {
    assert_round_trips::<ByHand>(false);
}

#[test]
fn kept_data_round_trips_by_rebuilt_rows() {
    assert_round_trips::<Keeps>(false);
    assert_round_trips::<(Catches, Keeps)>(false);
}

#[test]
fn a_view_borrows_from_the_batch_and_needs_no_serialize() {
    #[derive(Deserialize, Columnar)]
    struct View<'a> {
        name: Name<'a>,
        bytes: &'a [u8],
        #[packline(borrow)]
        note: Option<Cow<'a, str>>,
    }
    #[derive(Deserialize, Columnar)]
    struct Name<'a>(&'a str);

    for seed in 0..5 {
        let rows = Random::new(seed).rows::<(String, Vec<u8>, Option<String>)>(1000);
        let bytes = columns::encode(&rows).unwrap();
        let (views, usage) = measure(|| columns::decode::<View>(&bytes).unwrap());
        assert!(usage.calls < 40, "{usage:?}");
        let batch = Batch::<View>::open(&bytes).unwrap();
        let one_by_one = (0..rows.len()).map(|index| batch.get(index).unwrap());
        for (view, row) in views.into_iter().chain(one_by_one).zip(rows.iter().cycle()) {
            assert_eq!(
                (view.name.0, view.bytes, view.note.as_deref()),
                (&*row.0, &*row.1, row.2.as_deref())
            );
            assert!(view.name.0.is_empty() || bytes.as_ptr_range().contains(&view.name.0.as_ptr()));
            assert!(!matches!(view.note, Some(Cow::Owned(_))));
        }
    }
}

#[test]
fn row_bytes_in_a_batch_can_be_borrowed_too() {
    #[derive(Serialize, Deserialize, Columnar)]
    struct View<'a> {
        words: Seq<'a, &'a str>,
        #[packline(serde)]
        name: &'a str,
        key: Cow<'a, str>,
    }

    let rows = packline::encode(&Random::new(1).rows::<(Vec<String>, String, String)>(70)).unwrap();
    let views: Vec<View> = packline::decode(&rows).unwrap();
    let bytes = columns::encode(&views).unwrap();
    assert_eq!(read_every_way::<View>(&bytes, &mut Vec::new()), Some(spelt(&views)));
}

#[test]
fn a_hand_written_deserialize_does_not_borrow_by_accident() {
    #[derive(Columnar)]
    struct Interned<'a>(&'a str);

    impl<'de> Deserialize<'de> for Interned<'static> {
        fn deserialize<S: packline::Source<'de>>(
            decoder: &mut packline::Decoder<S>,
        ) -> packline::Result<Self> {
            decoder.read::<String>().map(|_| Self("interned"))
        }
    }

    // Were they lent the input, they would outlive it.
    let rows: Vec<Interned<'static>> =
        columns::decode(&columns::encode(&["a", "b"]).unwrap()).unwrap();
    assert_eq!([rows[0].0, rows[1].0], ["interned"; 2]);
}

#[test]
fn a_second_impl_of_deserialize_is_not_bypassed() {
    #[derive(Serialize, Deserialize, Columnar)]
    struct Pair<'a, T>(&'a str, T);
    #[derive(Serialize, Columnar)]
    struct Local(u8);

    // The derived impl does not cover this type, and this one lets it outlive any input.
    impl<'de> Deserialize<'de> for Pair<'static, Local> {
        fn deserialize<S: Source<'de>>(_: &mut Decoder<S>) -> packline::Result<Self> {
            Err(Error::custom("refused"))
        }
    }

    let bytes = columns::encode(&[Pair("one", Local(1)), Pair("two", Local(2))]).unwrap();
    let batch = Batch::<Pair<'static, Local>>::open(&bytes).unwrap();
    let errors = [
        columns::decode::<Pair<'static, Local>>(&bytes).err(),
        batch.get(0).err(),
        batch.iter().next().unwrap().err(),
    ];
    assert!(
        errors.iter().all(|it| it.as_ref().is_some_and(|it| it.to_string().contains("refused")))
    );
    assert_eq!(columns::decode::<Pair<u8>>(&bytes).unwrap()[1].0, "two");
}

#[test]
fn a_hand_written_check_holds_beside_derived_columns() {
    #[derive(Serialize, Columnar)]
    struct Percent(u8);

    impl<'de> Deserialize<'de> for Percent {
        fn deserialize<S: Source<'de>>(decoder: &mut Decoder<S>) -> packline::Result<Self> {
            let value = decoder.read()?;
            if value <= 100 { Ok(Self(value)) } else { Err(Error::custom("over 100")) }
        }
    }

    for (last, is_valid) in [(100, true), (101, false)] {
        let bytes = columns::encode(&[(1u8, Percent(5)), (2, Percent(last))]).unwrap();
        assert_eq!(read_every_way::<(u8, Percent)>(&bytes, &mut Vec::new()).is_some(), is_valid);
    }
}

#[test]
fn a_type_that_is_only_written_derives_columnar() {
    type Label = &'static str;
    #[derive(Serialize, Columnar)]
    struct Written<'a, 'b>(Label, &'a [u32], &'b [u32], &'a str, &'b str);

    let bytes = columns::encode(&[(); 2].map(|()| Written("a", &[1], &[], "b", "c"))).unwrap();
    let rows = columns::decode::<(&str, Vec<u32>, Vec<u32>, &str, &str)>(&bytes).unwrap();
    assert_eq!(rows[1], ("a", vec![1], vec![], "b", "c"));
}

#[test]
fn a_batch_is_a_value_for_every_entry_point() {
    #[derive(Debug, PartialEq, Serialize, Deserialize, packline::Fields)]
    struct Message<T> {
        #[packline(columns)]
        lines: Vec<T>,
        end: u8,
    }

    let lines = Random::new(2).rows::<(u32, String)>(300);
    let (batch, message) =
        (columns::encode(&lines).unwrap(), Message { lines: lines.clone(), end: 9 });
    let bytes = packline::encode(&message).unwrap();
    assert_eq!(bytes, [&batch[..], &[9]].concat());
    assert_eq!(packline::encoded_len(&message).unwrap(), bytes.len());
    assert_eq!(packline::get(&bytes, Message::<(u32, String)>::FIELDS.end).unwrap(), 9);
    let stream = std::io::BufReader::with_capacity(7, &bytes[..]);
    assert_eq!(packline::decode_from::<Message<(u32, String)>>(stream).unwrap(), message);

    let (view, end): (Batch<(u32, &str)>, u8) = packline::decode(&bytes).unwrap();
    assert_eq!((view.get(299).unwrap().1, end), (&*lines[299].1, 9));
    assert_eq!(packline::encode(&view).unwrap(), batch);

    let mut writer = packline::frame::FrameWriter::checked(Vec::new());
    writer.write(&Columns(lines.clone())).unwrap();
    let frames = writer.into_inner();
    let read = packline::frame::FrameReader::checked(&frames[..]).read().unwrap();
    assert_eq!(read, Some(Columns(lines)));
}

#[test]
fn large_rows_stay_off_a_small_stack() {
    #[derive(Serialize, Deserialize, Columnar)]
    struct Tile {
        id: u16,
        pixels: [u8; 131_072],
    }

    crate::common::on_stack(2, || {
        let row = [&[7][..], &[9; 131_072]].concat();
        let tiles: Vec<Tile> = packline::decode(&[&[2], &row[..], &row].concat()).unwrap();
        let bytes = columns::encode(&tiles).unwrap();
        assert_eq!(spelt(columns::decode::<Tile>(&bytes).unwrap()), [row.clone(), row]);
    });
}
