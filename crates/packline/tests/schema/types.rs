//! A schema reads exactly the bytes that its type reads.

use crate::common::{model, seeded};
use crate::json;
use packline::schema::{Schema, Unknown, UnknownVariant, compare, describe_as};
use packline::{Config, Describe, Deserialize, Fixed, Serialize};
use proptest::{collection::vec, prelude::*, strategy::ValueTree, test_runner::TestRunner};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::*;
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::*;
use std::sync::{Arc, LazyLock, Mutex, RwLock, atomic::*};
use std::time::{Duration, SystemTime};
use std::{cmp::Reverse, ffi::*, marker::PhantomData, net::*, path::*, rc::Rc};

/// The length of the value at the start of the bytes, if there is one.
type Reader = fn(&[u8]) -> Option<usize>;

/// Whether `bytes` are one value. Panics if the schema and the type disagree.
fn agree(schema: &Schema, read: Reader, bytes: &[u8]) -> bool {
    let (is_value, found) = (read(bytes) == Some(bytes.len()), schema.inspect(bytes));
    assert_eq!(found.error().is_none(), is_value, "{bytes:02x?}\n{found}{}", schema.to_json());
    let text = json(schema, bytes, &Config::new());
    assert_eq!(text.is_ok(), is_value, "{bytes:02x?}");
    let follow =
        |end, span: &packline::schema::Span| (span.range.start == end).then_some(span.range.end);
    let end = found.spans().iter().try_fold(0, follow).expect("spans leave no gaps");
    if let Ok(text) = text {
        assert_eq!(end, bytes.len());
        serde_json::from_str::<serde_json::Value>(&text).expect(&text);
    }
    is_value
}

/// Random bytes, each with a place to damage and a byte to put there.
type Input = (Vec<u8>, (usize, u8));

static INPUTS: LazyLock<Vec<Input>> = LazyLock::new(|| {
    // Small bytes are plausible tags and lengths, and 16 is that of a UUID.
    let byte = prop_oneof![12 => 0..3u8, 1 => Just(16), 3 => any::<u8>()];
    let inputs = vec((vec(byte, 40), any::<(usize, u8)>()), 200);
    inputs.new_tree(&mut TestRunner::new(seeded(1))).unwrap().current()
});

/// Tries random bytes, the value that they start with, and that value damaged.
fn check(name: &str, schema: Schema, read: Reader) {
    assert_eq!(Schema::from_json(schema.to_json()).unwrap(), schema);
    let mut values = 0;
    for (mut bytes, (at, noise)) in INPUTS.iter().cloned() {
        agree(&schema, read, &bytes);
        bytes.truncate(read(&bytes).unwrap_or(at % 40));
        values += u32::from(agree(&schema, read, &bytes));
        if let Some(at) = at.checked_rem(bytes.len()) {
            agree(&schema, read, &bytes[..at]);
            bytes[at] = noise;
            agree(&schema, read, &bytes);
        }
    }
    assert!(values > 0, "no input was a {name}");
}

macro_rules! reader {
    ($type:ty) => {
        |bytes| {
            packline::decode_prefix::<$type>(bytes).ok().map(|(_, rest)| bytes.len() - rest.len())
        }
    };
}

macro_rules! check {
    ($($type:ty),* $(,)?) => { $(check(stringify!($type), Schema::of::<$type>(), reader!($type));)* };
}

#[test]
fn scalars() {
    check!(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128, f32, f64, bool, char);
    check!(NonZero<u8>, NonZero<i32>, Fixed<NonZero<u16>>, Fixed<i128>, Fixed<u64>, AtomicBool);
    check!(String, &str, PathBuf, &Path, CString, Duration, SystemTime, uuid::Uuid);
}

/// A small target's own type refuses large values, but its schema is that of every other target.
#[test]
fn pointer_sized_integers_have_64_bits_everywhere() {
    assert_eq!(
        Schema::of::<(usize, isize, Fixed<usize>)>(),
        Schema::of::<(u64, i64, Fixed<u64>)>()
    );
    if usize::BITS == 64 {
        check!(usize, isize, Fixed<usize>);
    }
}

#[test]
fn collections() {
    check!(&[u8], Vec<bool>, Vec<()>, [i16; 3], [u8; 0], (u8, char), packline::Seq<'_, u16>);
    check!(BTreeMap<u16, String>, HashMap<String, u8>, BTreeSet<u8>, HashSet<i16>, BinaryHeap<u16>);
    check!(indexmap::IndexMap<u8, bool>, indexmap::IndexSet<u16>);
    check!(arrayvec::ArrayVec<u16, 1>, arrayvec::ArrayString<1>, heapless::Vec<u8, 1>, heapless::String<1>);
}

#[test]
fn other_standard_types() {
    check!((), PhantomData<std::fs::File>, Option<Option<bool>>, Result<u16, bool>, Bound<u16>);
    check!((
        Range<u16>,
        RangeInclusive<u8>,
        RangeFrom<u8>,
        RangeTo<u8>,
        RangeToInclusive<u8>,
        RangeFull
    ));
    check!(IpAddr, SocketAddr);
}

#[derive(Deserialize, Describe)]
#[packline(fixed)]
struct AllFixed<T>(T);

#[test]
fn fixed_reaches_as_far_as_in_the_codec() {
    macro_rules! fixed {
        ($($type:ty),*) => { check!($(AllFixed<$type>),*) };
    }
    fixed!(
        Box<Rc<Arc<Cow<'_, [u16]>>>>,
        Wrapping<Saturating<Reverse<u16>>>,
        AtomicU32,
        [NonZero<u16>; 2]
    );
    fixed!(RefCell<Mutex<RwLock<Cell<u16>>>>, VecDeque<LinkedList<u16>>, packline::Seq<'_, u16>);
    fixed!(smallvec::SmallVec<[u16; 1]>, arrayvec::ArrayVec<u16, 2>, heapless::Vec<u16, 2>);
    fixed!(Option<u16>, Result<u16, u16>, (u16,), Range<u16>, Bound<u16>, Duration, char, SocketAddrV4);
    fixed!(BinaryHeap<u16>, BTreeSet<u16>, BTreeMap<u16, u16>, indexmap::IndexSet<u16>);
}

#[derive(Serialize, Deserialize, Describe)]
struct Tree<T> {
    value: T,
    kids: Vec<Tree<T>>,
}

#[derive(Serialize, Deserialize, Describe)]
#[packline(version = 2)]
struct Versioned {
    #[packline(removed = 2)]
    gone: bool,
    #[packline(since = 2)]
    new: Option<bool>,
    #[packline(unknown)]
    rest: Unknown,
}

#[derive(Serialize, Deserialize, Describe)]
#[packline(version = 2)]
struct Retired(#[packline(retired = 2)] bool);

#[derive(Serialize, Deserialize, Describe)]
#[packline(open)]
enum Open {
    Unit,
    Flag {
        flag: bool,
    },
    #[packline(other)]
    Other(UnknownVariant),
}

#[derive(Serialize, Deserialize, Describe)]
#[packline(open)]
enum Strict<'a> {
    Text(&'a str),
    #[packline(index = 2)]
    Inner(Box<Strict<'a>>),
}

#[test]
fn derived_types() {
    check!((Tree<bool>, Tree<i16>), Versioned, Retired, Open, Strict<'_>);
}

#[test]
fn a_large_message_and_its_damaged_forms() {
    #[derive(Describe)]
    #[allow(dead_code, reason = "only described")]
    enum Shape {
        Empty,
        Label(String),
        Sized(u16, Option<String>),
        #[packline(index = 200)]
        Group(Vec<Shape>),
        Boxed(Box<Shape>),
    }
    type Lists = (Vec<u64>, Vec<i32>, Vec<bool>, Vec<(Fixed<u32>, [u8; 4])>, Vec<Shape>);
    type Maps = (BTreeMap<u16, String>, HashMap<String, u8>, BTreeSet<i64>);
    type Rest = ((i16, u32, i128, char, bool), Lists, [Option<String>; 2], Maps, Option<Duration>);
    let schema = Schema::of::<(u64, String, Vec<u8>, Vec<String>, Rest)>();
    let read: Reader = reader!(model::Message);
    proptest!(seeded(200), |(message in model::message(), damaged in model::damaged_bytes())| {
        prop_assert!(agree(&schema, read, &packline::encode(&message).unwrap()));
        agree(&schema, read, &damaged);
    });
}

#[test]
fn an_os_string_shows_the_units_of_its_system() {
    let bytes = packline::encode(OsStr::new("a")).unwrap();
    let expected = if cfg!(windows) { r#"{"Windows":[97]}"# } else { r#"{"Unix":"61"}"# };
    assert_eq!(json(&Schema::of::<OsString>(), &bytes, &Config::new()).unwrap(), expected);
}

#[test]
fn a_hand_written_type_may_hold_itself() {
    struct Nest;
    describe_as!(Nest => (u8, Vec<Nest>));
    let report = compare(&Schema::of::<Tree<u8>>(), &Schema::of::<Nest>());
    assert_eq!(report.findings(), []);
    let text = json(&Schema::of::<Nest>(), &[7, 1, 8, 1, 9, 0], &Config::new());
    assert_eq!(text.unwrap(), "[7,[[8,[[9,[]]]]]]");
}
