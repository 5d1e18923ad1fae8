//! The attributes that release 0.1 lacked. `batches` has `columns` and `rows`.

use crate::check_stored;
use crate::rows::{Event, OldEvent};
use packline::{Columnar, Describe, Deserialize, ErrorKind, Fields, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
#[packline(into = "u8", try_from = "u8")]
struct Percent(u8);

impl From<Percent> for u8 {
    fn from(percent: Percent) -> u8 {
        percent.0
    }
}

impl TryFrom<u8> for Percent {
    type Error = &'static str;

    fn try_from(value: u8) -> Result<Self, Self::Error> {
        if value <= 100 { Ok(Self(value)) } else { Err("above 100") }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe)]
#[packline(into = "String", from = "String")]
struct Letters(Vec<char>);

impl From<Letters> for String {
    fn from(letters: Letters) -> String {
        letters.0.into_iter().collect()
    }
}

impl From<String> for Letters {
    fn from(text: String) -> Self {
        Self(text.chars().collect())
    }
}

#[test]
fn conversions_and_descriptions() {
    #[derive(Debug, PartialEq, Serialize, Deserialize, Describe)]
    struct Converted(Percent, Letters, #[packline(serde, describe = "u16")] u16);

    check_stored("converted", &Converted(Percent(50), Letters(vec!['é', 'a']), 300));
    assert_eq!(packline::decode::<Percent>(&[101]).unwrap_err().kind(), ErrorKind::Custom);
}

#[test]
fn recorded_defaults() {
    check_stored("event", &Event { id: 1, name: "one".into() });
    check_stored("old-event", &OldEvent { id: 1 });
}

#[test]
fn an_upgrade_that_can_fail() {
    #[derive(Debug, PartialEq, Serialize, Deserialize, Fields)]
    #[packline(version = 2, try_upgrade = "halve")]
    struct Halved {
        #[packline(untouched)]
        id: u8,
        even: u8,
    }
    fn halve(value: &mut Halved, _version: u32) -> Result<(), &'static str> {
        value.even = value.even.is_multiple_of(2).then_some(value.even / 2).ok_or("odd")?;
        Ok(())
    }

    assert_eq!(packline::decode::<Halved>(&[1, 2, 7, 8]).unwrap(), Halved { id: 7, even: 4 });
    assert_eq!(packline::decode::<Halved>(&[1, 2, 7, 9]).unwrap_err().kind(), ErrorKind::Custom);
    assert_eq!(packline::get(&[1, 2, 7, 9], Halved::FIELDS.id).unwrap(), 7);
}
