//! A value that its type would not read back is refused when it is written.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use packline::serde::{Checkable, Serde, SerdeRef, WriteOnly, from_slice, to_vec};
use packline::{Error, ErrorKind};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize};
use uuid::Uuid;

use crate::common::{failure, on_stack};

serde_types! {
    pub enum Entry {
        Before,
        #[serde(skip)]
        #[expect(dead_code, reason = "only its position matters")]
        Hidden,
        Refund(u8),
        Charge(u8),
    }

    #[serde(untagged)]
    enum Untagged { Number(u8), Text(String) }

    #[serde(tag = "type")]
    enum Internal { Item { id: u8 } }

    /// Refuses any sample that is made up.
    #[serde(try_from = "String")]
    struct Email(String);

    struct Beside<T> { id: Uuid, email: Email, part: T, url: url::Url }

    enum Deep<T> { Empty, Again(Box<Self>), Full { values: BTreeMap<u8, Vec<Option<(u8, T)>>> } }
}

impl TryFrom<String> for Email {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.contains('@') { Ok(Self(text)) } else { Err("no address") }
    }
}

fn beside<T>(part: T) -> Beside<T> {
    let (email, url) = (Email("a@b".into()), "https://example.com".parse().unwrap());
    Beside { id: Uuid::from_u128(7), email, part, url }
}

fn deep<T>(part: Option<T>) -> Deep<T> {
    let values = BTreeMap::from([(1, vec![]), (2, vec![None, part.map(|part| (3, part))])]);
    Deep::Again(Deep::Again(Deep::Full { values }.into()).into())
}

/// The error of each way to write, every time.
#[track_caller]
pub fn refusal<'de, T: Checkable<'de> + ?Sized>(value: &T) -> Error {
    let mut output = vec![9];
    let errors = [
        failure(to_vec(value)),
        failure(packline::encode_append(&SerdeRef(value), &mut output)),
        failure(packline::encoded_len(&SerdeRef(value))),
        failure(packline::encode_into(&SerdeRef(value), Vec::new())),
    ];
    assert_eq!(output, [9]);
    assert!(errors.iter().all(|error| error.kind() == ErrorKind::Unsupported), "{errors:?}");
    errors.into_iter().next().unwrap()
}

/// Alone, beside fields that refuse samples, and deep in a type that was written without it before.
#[track_caller]
fn assert_refused<T: Serialize + for<'de> Deserialize<'de> + Clone>(value: T, words: &str) {
    for harmless in [Deep::Empty, deep::<T>(None)] {
        to_vec(&beside(harmless)).unwrap();
    }
    let error = refusal(&value);
    assert!(error.to_string().contains(words), "{error}");
    refusal(&beside(value.clone()));
    refusal(&beside(deep(Some(value.clone()))));
    refusal(&[value.clone(), value.clone()][..]);
    refusal(&HashMap::from([(1u8, Ok::<_, ()>(value.clone()))]));
    assert_eq!(failure(packline::encode(&Serde(value))).kind(), ErrorKind::Unsupported);
}

#[test]
fn a_variant_after_a_skipped_one() {
    assert_eq!(to_vec(&Entry::Before).unwrap(), [0]);
    assert_refused(Entry::Refund(5), "`Refund`");
    assert_refused(Entry::Charge(5), "put such variants last");
    let error = refusal(&beside(deep(Some(Entry::Refund(5)))));
    assert_eq!(error.path(), "part.Again.Again.Full.values[1].value[1][1]");
}

#[test]
fn a_variant_that_is_only_written() {
    serde_types! {
        enum Last { Kept, #[serde(skip_deserializing)] Lost }
        enum Caught { Kept, #[serde(skip_deserializing)] Lost, #[serde(other)] Other }
        #[serde(rename_all(serialize = "UPPERCASE"))]
        enum Renamed { #[serde(skip_deserializing)] Lost, #[serde(alias = "A")] First, Second }
    }
    assert!(to_vec(&(Last::Kept, Caught::Kept, Caught::Other)).is_ok());
    assert_refused(Last::Lost, "`Lost`");
    assert_refused(Caught::Lost, "`Lost`");
    assert_refused(Renamed::Lost, "`LOST`");
    assert_refused(Renamed::First, "`FIRST`");
    assert_refused(vec![Renamed::Second, Renamed::First], "tag");
}

#[test]
fn an_alias_that_makes_up_for_a_skipped_variant() {
    serde_types! {
        enum Own { #[serde(skip_deserializing)] Lost, #[serde(alias = "A")] Refund(u8), Charge(u8) }
        enum Earlier { #[serde(alias = "B")] A, #[serde(skip_deserializing)] Lost, Refund, Charge }
    }
    assert_refused(Own::Refund(5), "`Refund`");
    assert_refused(Own::Charge(5), "tag");
    assert_refused(Own::Lost, "`Lost`");
    assert!(to_vec(&Earlier::A).is_ok());
    assert_refused(Earlier::Lost, "`Lost`");
    assert_refused(Earlier::Refund, "`Refund`");
}

#[test]
fn a_number_that_is_read_as_another_type() {
    fn signed<S: serde::Serializer>(number: &u16, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_i32((*number).into())
    }
    serde_types! {
        struct Count(#[serde(serialize_with = "signed")] u16);
    }
    assert!(to_vec(&Count(0)).is_ok());
    assert_refused(Count(12), "in the place of this i32");
}

#[test]
fn a_type_that_asks_the_bytes_what_they_hold() {
    serde_types! {
        enum PartlyUntagged { Tagged(u8), #[serde(untagged)] Other(String) }
        #[serde(tag = "type", content = "content")]
        enum Adjacent { Number(u8), Unit, Named { id: u8 } }
    }
    let words = "use an ordinary struct or enum";
    assert_refused(Untagged::Number(1), words);
    assert_refused(Untagged::Text(String::new()), words);
    assert_refused(Internal::Item { id: 1 }, words);
    assert_refused(PartlyUntagged::Tagged(1), words);
    assert_refused(rust_decimal::Decimal::new(1990, 2), words);
    assert_refused(serde_json::json!(null), words);
    assert_refused(serde_json::json!({ "a": [1] }), words);
    assert_refused(Adjacent::Number(7), words);
    assert_refused(Adjacent::Unit, words);
    assert_refused(Adjacent::Named { id: 1 }, words);
}

#[test]
fn a_field_that_is_skipped_on_one_side() {
    serde_types! {
        struct Unwritten { #[serde(skip_serializing)] secret: u8, id: u8 }
        struct UnwrittenLast { id: u8, #[serde(skip_serializing, default)] secret: u8 }
        struct Unread { #[serde(skip_deserializing)] cached: u8, id: u8 }
        struct UnreadLast { id: u8, #[serde(skip_deserializing)] cached: u8 }
        struct UnreadFirst(#[serde(skip_deserializing)] u8, String);
        struct BeforeEmail { #[serde(skip_deserializing)] cached: u8, to: Email }
        enum InVariant { Named { id: u8, #[serde(skip_serializing)] secret: u8 } }
    }
    assert_refused(Unwritten { secret: 1, id: 2 }, "skip_serializing");
    assert_refused(UnwrittenLast { id: 1, secret: 0 }, "skip_serializing");
    assert_refused(Unread { cached: 0, id: 0 }, "skip_deserializing");
    assert_refused(UnreadLast { id: 1, cached: 2 }, "skip_deserializing");
    assert_refused(InVariant::Named { id: 1, secret: 2 }, "skip_serializing");
    assert_eq!(refusal(&beside(Unread { cached: 1, id: 2 })).path(), "part.cached");
    assert_refused(BeforeEmail { cached: 0, to: Email("a@b".into()) }, "skip_deserializing");
    // In these the bytes add up.
    refusal(&(UnwrittenLast { id: 1, secret: 0 }, Some(0u8)));
    refusal(&HashMap::from([(7u8, (UnwrittenLast { id: 1, secret: 0 }, vec![1u8, 7]))]));
    refusal(
        &[None, Some(UnwrittenLast { id: 1, secret: 0 }), Some(UnwrittenLast { id: 0, secret: 0 })]
            [..],
    );
    assert_refused(UnreadFirst(3, "ab".into()), "skip_deserializing");
    assert_refused((Unwritten { secret: 1, id: 2 }, Unread { cached: 3, id: 4 }), "skip");
}

#[test]
fn two_skips_that_leave_the_length_as_it_was() {
    serde_types! {
        struct Swapped { #[serde(skip_serializing)] read: u8, #[serde(skip_deserializing)] written: u8 }
    }
    let with = |written| Swapped { read: 0, written };
    // This one does come back, and must not vouch for the others.
    assert!(to_vec(&with(0)).is_ok() && to_vec(&vec![with(0); 9000]).is_ok());
    assert_refused(with(5), "does not read this part");
    refusal(&[vec![with(0); 9000], vec![with(5)]].concat());

    serde_types! {
        struct Text { #[serde(skip_serializing)] read: String, #[serde(skip_deserializing)] written: String }
        struct Seven { #[serde(skip_serializing)] read: u8, #[serde(skip_deserializing, default = "seven")] written: u8 }
    }
    fn seven() -> u8 {
        7
    }
    let text = |written: &str| Text { read: String::new(), written: written.into() };
    assert!(to_vec(&text("")).is_ok() && to_vec(&Seven { read: 7, written: 7 }).is_ok());
    refusal(&text("a"));
    refusal(&Seven { read: 7, written: 5 });
}

#[test]
fn a_tuple_field_that_is_skipped_for_some_values() {
    serde_types! {
        struct Pair(u8, #[serde(skip_serializing_if = "Option::is_none")] Option<u8>);
        enum Variant { Pair(#[serde(skip_serializing_if = "String::is_empty")] String, u8) }
    }
    assert!(to_vec(&Pair(1, Some(2))).is_ok() && to_vec(&Variant::Pair("a".into(), 0)).is_ok());
    assert_refused(Pair(1, None), "skip_serializing_if");
    assert_refused(Variant::Pair(String::new(), 0), "skip_serializing_if");
}

#[test]
fn a_field_with_a_reader_of_its_own_is_not_vouched_for_by_its_type() {
    fn lenient<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u8>, D::Error> {
        let read = Option::<Untagged>::deserialize(input).map_err(serde::de::Error::custom)?;
        Ok(read.map(|_| 1))
    }
    serde_types! {
        struct Both { plain: Option<u8>, #[serde(deserialize_with = "lenient")] odd: Option<u8> }
    }
    assert!(to_vec(&Both { plain: Some(1), odd: None }).is_ok());
    assert_refused(Both { plain: Some(1), odd: Some(1) }, "use an ordinary struct or enum");
}

#[test]
fn the_last_of_many_items() {
    let mut entries = vec![(Entry::Before, "x".repeat(9)); 50_000];
    entries[7].1 = "é".repeat(9000);
    assert!(to_vec(&entries).is_ok());
    entries[49_999].0 = Entry::Refund(5);
    assert_eq!(refusal(&entries).path(), "[49999][0]");
}

#[test]
fn the_bottom_of_a_deep_value() {
    on_stack(2, || {
        let nest = |inner| (0..120).fold(inner, |inner, _| Deep::Again(Box::new(inner)));
        assert!(to_vec(&nest(deep(Some(Entry::Before)))).is_ok());
        refusal(&nest(deep(Some(Entry::Refund(5)))));
    });
}

#[test]
fn items_that_agree_do_not_vouch_for_what_they_leave_out() {
    serde_types! {
        struct Pair(u8, #[serde(skip_serializing_if = "Option::is_none")] Option<u8>);
        struct Item<T> { id: Option<u8>, part: T }
    }
    #[track_caller]
    fn assert_found<T: Serialize + for<'de> Deserialize<'de>>(harmless: T, harmful: T) {
        assert!(to_vec(&harmless).is_ok());
        refusal(&harmful);
        let mut items = vec![Item { id: Some(1), part: harmless }];
        assert!(to_vec(&items).is_ok() && to_vec(&items).is_ok());
        items.push(Item { id: Some(1), part: harmful });
        refusal(&items);
    }
    assert_found(Entry::Before, Entry::Refund(5));
    assert_found(Pair(1, Some(2)), Pair(1, None));
    assert_found(None, Some(Untagged::Number(1)));
    assert_found(vec![vec![]], vec![vec![Untagged::Number(1)]]);
    assert_found(BTreeMap::new(), BTreeMap::from([(1u8, Untagged::Number(1))]));
}

#[test]
fn a_hand_written_struct_that_leaves_out_a_field() {
    #[derive(Deserialize)]
    struct Sparse {
        note: Option<u8>,
    }

    impl Serialize for Sparse {
        fn serialize<S: serde::Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
            let mut fields = output.serialize_struct("Sparse", 1)?;
            if self.note.is_some() {
                fields.serialize_field("note", &self.note)?;
            }
            fields.end()
        }
    }
    assert!(to_vec(&Sparse { note: Some(1) }).is_ok());
    refusal(&Sparse { note: None });
}

#[test]
fn a_derived_field_is_checked_if_its_type_has_both_traits() {
    #[derive(packline::Serialize, packline::Deserialize, packline::Fields, packline::Columnar)]
    struct Plain {
        #[packline(serde)]
        entry: Entry,
    }
    #[derive(packline::Serialize)]
    enum Borrowing<'a> {
        Pair(#[packline(serde)] (&'a str, Entry)),
    }
    #[derive(packline::Serialize)]
    struct Bounded<T: serde::de::DeserializeOwned>(#[packline(serde)] Vec<T>);

    let mut bytes = packline::encode(&Plain { entry: Entry::Before }).unwrap();
    let (entry, text) = (|| Entry::Refund(5), String::from("a"));
    for error in [
        failure(packline::encode(&Plain { entry: entry() })),
        failure(packline::replace(&mut bytes, Plain::FIELDS.entry, &entry())),
        failure(packline::columns::encode(&[Plain { entry: entry() }])),
        failure(packline::encode(&Borrowing::Pair((&text, entry())))),
        failure(packline::encode(&Bounded(vec![entry()]))),
    ] {
        assert!(error.to_string().contains("`Refund`"), "{error}");
    }
}

#[test]
fn what_has_no_reader_is_written_unchecked() {
    #[derive(Serialize)]
    struct Report<'a>(&'a [u16]);
    #[derive(packline::Serialize)]
    struct Host<'a, T>(#[packline(serde)] Report<'a>, #[packline(serde)] T);

    assert_eq!(packline::encode(&Host(Report(&[7]), Report(&[]))).unwrap(), [1, 7, 0]);
    assert_eq!(to_vec(&WriteOnly(&Report(&[7]))).unwrap(), [1, 7]);
    assert_eq!(packline::encode(&WriteOnly(Untagged::Number(7))).unwrap(), [7]);
}

#[test]
fn threads_do_not_vouch_for_each_other() {
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for amount in 0..50 {
                    assert!(to_vec(&(1i8, Entry::Before)).is_ok());
                    assert!(to_vec(&(1i8, Entry::Refund(amount))).is_err());
                }
            });
        }
    });
}

#[test]
fn what_an_older_release_wrote_is_read_as_before() {
    fn read<T: for<'de> Deserialize<'de> + Debug>(bytes: &[u8]) -> T {
        from_slice(bytes).unwrap()
    }
    assert_eq!(read::<Entry>(&[1, 5]), Entry::Refund(5));
    assert_eq!(read::<Entry>(&[2, 5]), Entry::Charge(5));
}
