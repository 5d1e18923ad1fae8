//! Other crates' types and converted types as columns.

use std::fmt::Debug;
use std::hash::RandomState;

use packline::columns::{self, Batch};
use packline::{
    Columnar, Config, Deserialize, DeserializeOwned, ErrorKind, Fixed, Serialize, encode,
};

use crate::common::{assert_fails, assert_limit, failure};
use crate::numbers::Access;

/// Asserts that many of `rows` come back from a batch as they do from their row bytes, and gives it.
#[track_caller]
pub fn assert_batch<T>(rows: &[T]) -> Vec<u8>
where
    T: Columnar + Serialize + DeserializeOwned + PartialEq + Debug,
{
    let copies =
        rows.iter().cycle().take(300).map(|row| packline::decode(&encode(row).unwrap()).unwrap());
    let rows: Vec<T> = copies.collect();
    let bytes = columns::encode(&rows).unwrap();
    let back = columns::decode::<T>(&bytes).unwrap();
    assert_eq!(encode(&back).unwrap(), encode(&rows).unwrap());
    assert_eq!(Batch::<T>::open(&bytes).unwrap().get(299).unwrap(), rows[299]);
    bytes
}

/// Asserts that `rows` have the batch of the standard values `like`.
#[track_caller]
fn assert_like<T, U>(rows: &[T], like: &[U])
where
    T: Columnar + Serialize + DeserializeOwned + PartialEq + Debug,
    U: Columnar + Serialize + DeserializeOwned + PartialEq + Debug,
{
    assert_eq!(assert_batch(rows), assert_batch(like));
}

#[test]
fn containers_have_the_columns_of_the_standard_ones() {
    let lists = [vec![], vec![1u16], vec![2, 300, 4]];
    macro_rules! lists {
        ($($type:ty),*) => {$(
            assert_like(&lists.clone().map(<$type>::from_iter), &lists);
        )*};
    }
    lists!(arrayvec::ArrayVec<u16, 3>, smallvec::SmallVec<[u16; 2]>);
    lists!(heapless::Vec<u16, 3>, heapless08::Vec<u16, 3>);
    lists!(indexmap::IndexSet<u16>);
    assert_like(
        &[Fixed(smallvec::SmallVec::<[u16; 2]>::from_slice(&[300]))],
        &[Fixed(vec![300u16])],
    );
    assert_like(&[packline::buf::bytes::Bytes::from("ab")], &[b"ab".to_vec()]);

    let texts = ["", "a:é"].map(String::from);
    assert_like(&texts.clone().map(smol_str::SmolStr::from), &texts);
    assert_like(
        &texts.clone().map(|text| arrayvec::ArrayString::<4>::from(&text).unwrap()),
        &texts,
    );

    let entries = [("b".to_owned(), 1u8), ("a".to_owned(), 2)];
    let hashed = hashbrown::HashMap::<_, _, RandomState>::from_iter(entries.clone());
    assert_like(&[hashed], &[std::collections::BTreeMap::from(entries.clone())]);
    assert_like(&[indexmap::IndexMap::from(entries.clone())], &[entries.to_vec()]);
}

#[test]
fn small_types_have_the_columns_of_their_parts() {
    assert_like(&[Access::READ, Access::ADMIN], &[1u16, 256]);
    assert_like(&[Fixed(Access::ADMIN)], &[Fixed(256u16)]);
    let instant = |seconds| chrono::DateTime::from_timestamp(seconds, 5).unwrap();
    assert_like(&[instant(7), instant(9)], &[(7u64, 5u32), (9, 5)]);
    assert_batch(&[uuid::Uuid::nil(), uuid::Uuid::max()]);
}

#[test]
fn a_batch_refuses_what_a_row_refuses() {
    let long = columns::encode(&vec![vec![1u8, 2, 3]; 300]).unwrap();
    let too_long = columns::decode::<arrayvec::ArrayVec<u8, 2>>(&long);
    assert_fails(too_long, ErrorKind::Invalid, "capacity of 2");
    assert_fails(
        columns::decode::<heapless::String<2>>(&long),
        ErrorKind::Invalid,
        "capacity of 2",
    );
    assert_fails(columns::decode::<url::Url>(&long), ErrorKind::Invalid, "invalid URL");

    let mut days = vec![0; 300];
    days[7] = i32::MAX;
    let late = columns::decode::<time::Date>(&columns::encode(&days).unwrap());
    assert_eq!(assert_fails(late, ErrorKind::Unsupported, "time::Date").path(), "[7]");
    let leap = chrono::NaiveTime::from_hms_milli_opt(23, 59, 59, 1500).unwrap();
    assert_fails(columns::encode(&[leap; 300]), ErrorKind::Unsupported, "leap second");

    type Spilled = columns::Columns<smallvec::SmallVec<[u64; 1]>>;
    let wide = columns::encode(&vec![vec![1u64; 100]; 300]).unwrap();
    assert_limit(
        failure(Config::new().with_max_alloc(100_000).decode::<Spilled>(&wide)),
        "max_alloc",
    );
}

#[derive(Serialize, Deserialize, Columnar, Clone, Debug, PartialEq)]
#[packline(into = "(T, T)", try_from = "(T, T)")]
struct Span<T> {
    end: T,
    start: T,
}

impl<T> From<Span<T>> for (T, T) {
    fn from(span: Span<T>) -> Self {
        (span.start, span.end)
    }
}

impl<T: Ord> TryFrom<(T, T)> for Span<T> {
    type Error = &'static str;

    fn try_from((start, end): (T, T)) -> Result<Self, &'static str> {
        if start <= end { Ok(Self { start, end }) } else { Err("the span is backwards") }
    }
}

#[test]
fn a_converted_type_has_the_columns_of_its_wire_type() {
    assert_like(&[Span { start: 1u16, end: 300 }], &[(1u16, 300u16)]);

    let mut pairs = vec![(1u16, 2u16); 300];
    pairs[270] = (2, 1);
    let bytes = columns::encode(&pairs).unwrap();
    let error = assert_fails(columns::decode::<Span<u16>>(&bytes), ErrorKind::Custom, "backwards");
    assert_eq!(error.path(), "[270]");
    assert_fails(
        Batch::<Span<u16>>::open(&bytes).unwrap().get(270),
        ErrorKind::Custom,
        "backwards",
    );
}

#[test]
fn a_check_on_reading_alone_holds_in_a_batch() {
    #[derive(Serialize, Deserialize, Columnar, Debug, PartialEq)]
    #[packline(try_from = "&'a str")]
    struct Email<'a>(&'a str);

    impl<'a> TryFrom<&'a str> for Email<'a> {
        type Error = &'static str;

        fn try_from(text: &'a str) -> Result<Self, &'static str> {
            text.contains('@').then_some(Self(text)).ok_or("no @")
        }
    }

    let rows = ["a@b", "c@d", "e@f"].map(Email);
    let bytes = columns::encode(&rows).unwrap();
    assert_eq!(columns::decode::<Email>(&bytes).unwrap(), rows);
    let unchecked = columns::encode(&["a@b", "c", "e@f"].map(Email)).unwrap();
    assert_fails(columns::decode::<Email>(&unchecked), ErrorKind::Custom, "no @");
}

#[test]
fn a_converted_type_may_hold_itself() {
    #[derive(Serialize, Deserialize, Columnar, Clone, Debug, PartialEq)]
    #[packline(into = "Vec<Tree>", from = "Vec<Tree>")]
    struct Tree(Box<[Tree]>);

    impl From<Tree> for Vec<Tree> {
        fn from(tree: Tree) -> Self {
            tree.0.into()
        }
    }

    impl From<Vec<Tree>> for Tree {
        fn from(kids: Vec<Tree>) -> Self {
            Self(kids.into())
        }
    }

    assert_batch(&[Tree::from(vec![]), Tree::from(vec![Tree::from(vec![])])]);
}

#[test]
fn an_upgrade_that_can_fail_runs_on_an_older_batch() {
    #[derive(Serialize, Columnar, Clone)]
    #[packline(version = 1)]
    struct Old(String);
    #[derive(Serialize, Deserialize, Columnar, Debug, PartialEq)]
    #[packline(version = 2, try_upgrade = "Self::upgrade")]
    struct New(String, #[packline(since = 2)] u8);

    impl New {
        fn upgrade(&mut self, _: u32) -> Result<(), std::num::ParseIntError> {
            self.0.parse().map(|number| self.1 = number)
        }
    }

    let mut rows = vec![Old("7".into()); 300];
    let upgraded = columns::decode::<New>(&columns::encode(&rows).unwrap()).unwrap();
    assert_eq!(upgraded[299], New("7".into(), 7));
    rows[9] = Old("x".into());
    let outcome = columns::decode::<New>(&columns::encode(&rows).unwrap());
    assert_eq!(assert_fails(outcome, ErrorKind::Custom, "invalid digit").path(), "[9]");
    assert_batch(&[New("x".into(), 1)]);
}
