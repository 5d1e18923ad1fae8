//! `Seq` as a field.

use packline::field::whole;
use packline::{
    Config, Deserialize, ErrorKind, Fields, Result, Seq, Serialize, decode_view, get, get_seq, set,
};

use crate::common::{CANONICAL, assert_limit, failure, hex};
use crate::{assert_fails, bytes_of};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
struct Sheet<'a> {
    rows: Seq<'a, Seq<'a, &'a str>>,
    #[packline(fixed)]
    ids: Seq<'a, u16>,
    last: bool,
}

const SHEET: &str = "02  00  02 01 61 01 62   02 01 00 2c 01   01";

#[test]
fn it_has_the_bytes_of_a_vec() -> Result<()> {
    let bytes = hex(SHEET);
    let sheet: Sheet = CANONICAL.decode(&bytes)?;
    let rows = sheet.rows.iter().map(|row| row?.iter().collect());
    assert_eq!(rows.collect::<Result<Vec<Vec<_>>>>()?, [vec![], vec!["a", "b"]]);
    assert_eq!((sheet.ids.len(), sheet.ids.get(1)?, sheet.last), (2, 300, true));
    assert_eq!(bytes_of(&sheet), bytes);
    assert_eq!(bytes_of(&sheet.ids), bytes_of(&vec![1u16, 300]), "varints without `fixed`");
    assert_eq!(decode_view::<Sheet>(&[0, 0, 0])?, Sheet::default());
    assert_ne!(sheet.ids, decode_view(&[2, 1, 2])?);
    Ok(())
}

#[test]
fn paths_go_over_it_and_into_it() -> Result<()> {
    let mut bytes = hex(SHEET);
    set(&mut bytes, Sheet::FIELDS.ids.at(0), &500)?;
    assert_eq!(get(&bytes, Sheet::FIELDS.ids)?.get(0)?, 500);
    assert_eq!(get(&bytes, Sheet::FIELDS.rows.at(1).at(1))?, "b");
    Ok(())
}

#[test]
fn decoding_checks_every_element() {
    let bytes = hex(SHEET);
    for len in 0..bytes.len() {
        assert_eq!(failure(decode_view::<Sheet>(&bytes[..len])).kind(), ErrorKind::Truncated);
    }
    let damaged = hex("02  00  02 01 61 01 ff  00 00");
    assert_fails(decode_view::<Sheet>(&damaged), ErrorKind::Invalid, "rows[1][1]");
}

#[test]
fn padding_is_refused_in_canonical_mode_and_never_passed_on() -> Result<()> {
    let padded = hex("01 85 00");
    assert_eq!(failure(CANONICAL.decode::<Seq<u32>>(&padded)).kind(), ErrorKind::NonCanonical);
    assert_eq!(bytes_of(&decode_view::<Seq<u32>>(&padded)?), [1, 5]);
    Ok(())
}

#[test]
fn only_elements_of_one_size_are_indexed() -> Result<()> {
    assert_fails(decode_view::<Seq<u32>>(&[1, 5])?.get(0), ErrorKind::Unsupported, "`iter`");
    let pairs = decode_view::<Seq<(u8, bool)>>(&[2, 5, 0, 6, 1])?;
    assert_eq!(pairs.get(1)?, (6, true));
    assert_fails(pairs.get(2), ErrorKind::Absent, "index 2 is out of range");
    assert_fails(pairs.get(usize::MAX), ErrorKind::Absent, "out of range");
    Ok(())
}

#[test]
fn building_an_element_keeps_to_the_limits_and_an_error_ends_the_iteration() -> Result<()> {
    let bytes = bytes_of(&vec!["a", "long", "b"]);
    let words = Config::new().with_max_alloc(2).get_seq(&bytes, whole::<Vec<String>>())?;
    let mut words = words.iter();
    assert_eq!(words.next().unwrap()?, "a");
    let error = failure(words.next().unwrap());
    assert_eq!(error.offset(), Some(3));
    assert_limit(error, "max_alloc");
    assert!(words.next().is_none());
    assert_eq!(get_seq(&bytes, whole::<Vec<String>>())?.iter().flatten().count(), 3);
    Ok(())
}
