//! `try_upgrade`, fields that an upgrade leaves alone, and data from before a type had a version.

use packline::{Deserialize, ErrorKind, Fields, Result, Serialize, decode, encode};

use crate::common::{assert_fails, failure, hex};

#[derive(Serialize, Deserialize, Fields, Debug, PartialEq, Default)]
#[packline(version = 2, try_upgrade = "Self::upgrade")]
struct Price {
    text: String,
    #[packline(untouched)]
    stock: u8,
    #[packline(since = 2)]
    cents: u32,
    #[packline(since = 2, untouched)]
    note: String,
}

impl Price {
    fn upgrade(&mut self, _version: u32) -> Result<(), std::num::ParseIntError> {
        self.cents = self.text.parse()?;
        Ok(())
    }
}

#[test]
fn a_failed_upgrade_has_its_offset_its_path_and_its_message() {
    let (good, bad) = ("01 03 01 37 05", "01 03 01 78 05");
    assert_eq!(decode::<Price>(&hex(good)).unwrap().cents, 7);
    assert_eq!(decode::<Price>(&hex("02 05 01 78 05 09 00")).unwrap().cents, 9);

    let bytes = hex(&format!("02 {good} {bad}"));
    let mut reused = vec![Price::default(), Price::default()];
    for outcome in
        [decode::<Vec<Price>>(&bytes).map(drop), packline::decode_in_place(&mut reused, &bytes)]
    {
        assert_fails(outcome, ErrorKind::Custom, "invalid digit found in string at byte 6, in [1]");
    }
}

#[test]
fn an_untouched_field_is_read_and_changed_in_an_old_payload() {
    let mut bytes = hex("01 03 01 37 05");
    assert_eq!(packline::get(&bytes, Price::FIELDS.stock).unwrap(), 5);
    assert_eq!(packline::get(&bytes, Price::FIELDS.note).unwrap(), "");
    packline::set(&mut bytes, Price::FIELDS.stock, &6).unwrap();
    assert_eq!(bytes, hex("01 03 01 37 06"));

    let mut list = [&[1][..], &bytes].concat();
    let all = packline::field::whole::<Vec<Price>>();
    packline::update_each(&mut list, all, |price| {
        assert_eq!(failure(price.read().get(Price::FIELDS.text)).kind(), ErrorKind::Unsupported);
        price.set(Price::FIELDS.stock, &8)
    })
    .unwrap();
    let expected = Price { text: "7".into(), stock: 8, cents: 7, note: String::new() };
    assert_eq!(decode::<Vec<Price>>(&list).unwrap(), [expected]);

    for way_out in ["call `decode` and `encode`", "`#[packline(untouched)]`"] {
        assert_fails(packline::get(&bytes, Price::FIELDS.cents), ErrorKind::Unsupported, way_out);
        assert_fails(
            packline::set(&mut bytes, Price::FIELDS.text, "8"),
            ErrorKind::Unsupported,
            way_out,
        );
    }
}

/// As it was first stored, with no version.
#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Order {
    id: u64,
    paid: bool,
}

#[test]
fn a_plain_struct_can_gain_a_versioned_tail() {
    #[derive(Serialize, Deserialize, Debug, PartialEq, Default)]
    #[packline(version = 1)]
    struct More {
        note: String,
    }

    fn read(bytes: &[u8]) -> Result<(Order, More)> {
        let (order, rest) = packline::decode_prefix(bytes)?;
        Ok((order, if rest.is_empty() { More::default() } else { decode(rest)? }))
    }

    // The first ids look like a version, which is why nothing may guess from the bytes.
    for id in [0, 1, 2, 300, u64::MAX] {
        let old = encode(&Order { id, paid: true }).unwrap();
        assert_eq!(read(&old).unwrap(), (Order { id, paid: true }, More::default()));
        let new = (Order { id, paid: false }, More { note: "gift".into() });
        assert_eq!(read(&encode(&new).unwrap()).unwrap(), new);
    }
}

#[test]
fn a_plain_struct_inside_others_can_be_converted_once() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[packline(version = 1)]
    struct Versioned {
        id: u64,
        paid: bool,
    }
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Shop<O> {
        orders: Vec<O>,
    }
    /// Reads the old bytes and writes the new ones.
    #[derive(Serialize, Deserialize)]
    #[packline(from = "Order")]
    struct Converted(Versioned);

    impl From<Order> for Converted {
        fn from(Order { id, paid }: Order) -> Self {
            Self(Versioned { id, paid })
        }
    }

    let old = encode(&Shop { orders: vec![Order { id: 1, paid: true }] }).unwrap();
    let new = encode(&decode::<Shop<Converted>>(&old).unwrap()).unwrap();
    assert_eq!(decode(&new).ok(), Some(Shop { orders: vec![Versioned { id: 1, paid: true }] }));
}
