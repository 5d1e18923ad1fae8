//! Payloads of other versions than the reader's.

use packline::field::whole;
use packline::schema::Unknown;
use packline::{
    Config, Deserialize, ErrorKind, Fields, Result, Serialize, decode, for_each, get, get_seq,
    get_view, replace, set, update_each,
};

use crate::common::hex;
use crate::{assert_fails, bytes_of};

#[derive(Serialize, Deserialize, Fields)]
#[packline(version = 3)]
struct Profile {
    #[packline(removed = 2)]
    fax: u8,
    #[packline(retired = 3)]
    age: u8,
    #[packline(since = 2, inserted)]
    rank: u8,
    name: String,
    #[packline(since = 3)]
    tags: Vec<String>,
    #[packline(since = 3, default = "english")]
    language: String,
    #[packline(since = 3)]
    home: Place,
    #[packline(unknown)]
    rest: Unknown,
}

#[derive(Default, Serialize, Deserialize, Fields)]
#[packline(version = 1)]
struct Place {
    city: String,
    floor: u8,
}

fn english() -> String {
    "en".into()
}

const V1: &str = "01 04  09 1e 01 61";
const V2: &str = "02 04  1e 05 01 61";
const V3: &str = "03 0d  1e 05 01 61  01 01 74  00  01 03 01 63 02";
const V4: &str = "04 0f  00 05 01 61  01 01 74  00  01 03 01 63 02  ee ee";

#[test]
fn get_agrees_with_decoding_at_every_version() -> Result<()> {
    let fields = Profile::FIELDS;
    for bytes in [V1, V2, V3, V4].map(hex) {
        let profile: Profile = decode(&bytes)?;
        assert_eq!(get(&bytes, fields.fax)?, profile.fax);
        assert_eq!(get(&bytes, fields.age)?, profile.age);
        assert_eq!(get(&bytes, fields.rank)?, profile.rank);
        assert_eq!(get_view(&bytes, fields.name)?, profile.name);
        assert_eq!(get(&bytes, fields.language)?, profile.language);
        assert_eq!(get_seq(&bytes, fields.tags)?.len(), profile.tags.len());
        assert_eq!(get(&bytes, fields.home.then(Place::FIELDS.floor))?, profile.home.floor);
        assert_eq!(get(&bytes, fields.home.then(Place::FIELDS.city))?, profile.home.city);
        let mut tags = Vec::new();
        for_each(&bytes, fields.tags, |tag| tag.value().map(|tag| tags.push(tag)))?;
        assert_eq!(tags, profile.tags);
    }
    Ok(())
}

#[test]
fn elements_of_every_version_agree_with_decoding() -> Result<()> {
    let (mut bytes, fields) = (hex(&["04", V1, V2, V3, V4].join(" ")), Profile::FIELDS);
    let (profiles, mut seen) = (whole::<Vec<Profile>>(), 0);
    for_each(&bytes, profiles, |element| {
        let profile = element.value()?;
        assert_eq!(element.get(fields.fax)?, profile.fax);
        assert_eq!(element.get(fields.age)?, profile.age);
        assert_eq!(element.get(fields.rank)?, profile.rank);
        assert_eq!(element.get(fields.language)?, profile.language);
        assert_eq!(element.get(fields.home.then(Place::FIELDS.floor))?, profile.home.floor);
        seen += 1;
        Ok(())
    })?;
    assert_eq!(seen, 4);
    let retired = update_each(&mut bytes, profiles, |element| element.set(fields.age, &1));
    assert_fails(retired, ErrorKind::Absent, "in [2].age");
    Ok(())
}

#[test]
fn a_default_that_is_not_empty_cannot_be_borrowed() {
    let error = assert_fails(
        get_view(&hex(V1), Profile::FIELDS.language),
        ErrorKind::Unsupported,
        "read it with `get`",
    );
    assert_eq!(error.path().to_string(), "language");
}

#[test]
fn an_update_keeps_the_version_and_a_newer_tail() -> Result<()> {
    let (mut old, mut new) = (hex(V1), hex(V4));
    set(&mut old, Profile::FIELDS.age, &31)?;
    replace(&mut old, Profile::FIELDS.name, "ab")?;
    assert_eq!(old, hex("01 05  09 1f 02 61 62"));
    replace(&mut new, Profile::FIELDS.home.then(Place::FIELDS.city), "")?;
    assert_eq!(new, hex("04 0e  00 05 01 61  01 01 74  00  01 02 00 02  ee ee"));
    assert_eq!(bytes_of(&decode::<Profile>(&new)?), new);
    Ok(())
}

#[test]
fn an_absent_or_retired_slot_cannot_be_written() {
    let (fields, mut old, mut own) = (Profile::FIELDS, hex(V1), hex(V3));
    for result in [
        set(&mut old, fields.rank, &0),
        replace(&mut old, fields.home.then(Place::FIELDS.floor), &0),
        update_each(&mut old, fields.tags, |tag| tag.replace_value("x")),
        set(&mut own, fields.age, &1),
        replace(&mut own, fields.fax, &1),
    ] {
        assert_fails(result, ErrorKind::Absent, "absent or retired");
    }
    assert_eq!((old, own), (hex(V1), hex(V3)));
}

#[test]
fn an_older_payload_must_be_upgraded_first() -> Result<()> {
    #[derive(Serialize, Deserialize, Fields)]
    #[packline(version = 2, upgrade = "to_cents")]
    struct Price(u8);
    fn to_cents(price: &mut Price, _: u32) {
        price.0 *= 100;
    }

    let mut old = hex("01 01 02");
    assert_fails(get(&old, Price::FIELDS.0), ErrorKind::Unsupported, "`upgrade`");
    assert_fails(set(&mut old, Price::FIELDS.0, &1), ErrorKind::Unsupported, "`upgrade`");
    let list = hex("02  02 01 07  01 01 02");
    let each = for_each(&list, whole::<Vec<Price>>(), |price| price.get(Price::FIELDS.0).map(drop));
    assert_fails(each, ErrorKind::Unsupported, "in [1]; ");
    assert_eq!(get(&bytes_of(&decode::<Price>(&old)?), Price::FIELDS.0)?, 200);
    Ok(())
}

#[test]
fn access_is_lenient_whatever_the_config() -> Result<()> {
    let (config, mut padded) = (Config::new().with_canonical(true), hex("01 83 00  01 63 02"));
    assert_eq!(config.get(&padded, Place::FIELDS.floor)?, 2);
    config.replace(&mut padded, Place::FIELDS.city, "cd")?;
    assert_eq!(padded, hex("01 04  02 63 64 02"));
    Ok(())
}
