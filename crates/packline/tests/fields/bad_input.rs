//! Cut and damaged bytes, paths that lead nowhere, and values that do not fit.

use packline::field::whole;
use packline::{
    Config, Deserialize, Encoder, Error, ErrorKind, Fields, Result, Serialize, Sink, decode,
    for_each, get, get_seq, get_view, replace, set, update_each,
};

use crate::common::{assert_limit, failure, hex};
use crate::order::{Item, Note, Order, sample};
use crate::{assert_fails, bytes_of};

type Update = (fn(&mut Vec<u8>) -> Result<()>, fn(&mut Order) -> Option<()>);

/// Each update, and the same change to a decoded value.
const UPDATES: [Update; 3] = [
    (
        |bytes| set(bytes, Order::FIELDS.items.at(1).then(Item::FIELDS.count), &9),
        |order| order.items.get_mut(1).map(|item| item.count = 9),
    ),
    (
        |bytes| {
            let note = Order::FIELDS.items.at(1).then(Item::FIELDS.note);
            replace(bytes, note.then(Note::FIELDS.text), &"x".repeat(200))
        },
        |order| order.items.get_mut(1)?.note.as_mut().map(|note| note.text = "x".repeat(200)),
    ),
    (
        |bytes| {
            update_each(bytes, Order::FIELDS.items, |item| {
                item.set(Item::FIELDS.count, &9)?;
                item.replace(Item::FIELDS.name, "")
            })
        },
        |order| {
            order.items.iter_mut().for_each(|item| (item.count, item.name) = (9, String::new()));
            Some(())
        },
    ),
];

#[test]
fn a_cut_payload_is_refused_and_unchanged() {
    let bytes = bytes_of(&sample());
    for cut in (0..bytes.len()).map(|len| &bytes[..len]) {
        assert_eq!(failure(get(cut, Order::FIELDS.id)).kind(), ErrorKind::Truncated);
        for (update, _) in UPDATES {
            let mut copy = cut.to_vec();
            assert_eq!(failure(update(&mut copy)).kind(), ErrorKind::Truncated);
            assert_eq!(copy, cut);
        }
    }
}

#[test]
fn without_a_length_a_cut_is_found_up_to_the_end_of_the_value() {
    let bytes = bytes_of(&vec!["a", "bc", "d"]);
    for len in 0..=bytes.len() {
        let second = get_view(&bytes[..len], whole::<Vec<String>>().at(1));
        let expected = if len < 6 { Err(ErrorKind::Truncated) } else { Ok("bc") };
        assert_eq!(second.map_err(|error| error.kind()), expected, "cut at {len}");
    }
}

#[test]
fn damage_to_any_byte_gives_what_decoding_gives_or_changes_nothing() {
    let (bytes, mut still_valid) = (bytes_of(&sample()), 0);
    for (index, byte) in (0..bytes.len()).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
        let mut damaged = bytes.clone();
        damaged[index] = byte;
        let (decoded, paid) = (decode::<Order>(&damaged).ok(), get(&damaged, Order::FIELDS.paid));
        let items = get_seq(&damaged, Order::FIELDS.items).map(|items| {
            items.iter().collect::<Result<Vec<_>>>().expect("the elements were checked")
        });
        if let Some(order) = &decoded {
            assert_eq!((paid.unwrap(), &items.unwrap()), (order.paid, &order.items));
            still_valid += 1;
        }
        for (update, change) in UPDATES {
            let mut copy = damaged.clone();
            let outcome = update(&mut copy);
            assert!(outcome.is_ok() || copy == damaged, "byte {index} as {byte}");
            if let Some(mut order) = decoded.clone() {
                assert_eq!(outcome.is_ok(), change(&mut order).is_some());
                assert_eq!(decode::<Order>(&copy).unwrap(), order);
            }
        }
    }
    assert!(still_valid > 1000);
}

#[test]
fn get_checks_its_own_value_and_not_the_text_before_it() {
    #[derive(Serialize, Deserialize, Fields)]
    struct Flagged(String, bool, bool);

    let (bytes, fields) = (hex("01 ff  01  07"), Flagged::FIELDS);
    assert!(get(&bytes, fields.1).unwrap());
    assert_fails(get_view(&bytes, fields.0), ErrorKind::Invalid, "UTF-8");
    assert_fails(get(&bytes, fields.2), ErrorKind::Invalid, "at byte 3");
}

#[test]
fn a_path_to_nowhere_says_where_it_ends() {
    let (mut bytes, items) = (bytes_of(&sample()), Order::FIELDS.items);
    assert_fails(get(&bytes, items.at(2)), ErrorKind::Absent, "index 2 is out of range for 2");
    let far = set(&mut bytes, Order::FIELDS.totals.at(usize::MAX), &0);
    assert_eq!(assert_fails(far, ErrorKind::Absent, "out of range").path().to_string(), "totals");
    let text = items.at(0).then(Item::FIELDS.note).then(Note::FIELDS.text);
    assert_fails(replace(&mut bytes, text, ""), ErrorKind::Absent, "in items[0].note");
    assert_eq!(bytes, bytes_of(&sample()));
}

#[test]
fn another_length_points_to_replace_and_fixed() {
    let mut bytes = bytes_of(&sample());
    let result = set(&mut bytes, Order::FIELDS.items.at(0).then(Item::FIELDS.price), &1);
    let error = assert_fails(result, ErrorKind::LengthMismatch, "1 byte(s) and the old one 2");
    for words in ["`replace`", "fixed", "at byte 20", "items[0].price"] {
        assert!(error.to_string().contains(words), "`{error}` should say `{words}`");
    }
    assert_eq!(bytes, bytes_of(&sample()));
}

#[test]
fn a_value_that_fails_half_way_changes_nothing() {
    #[derive(Deserialize)]
    struct Failing(u8);
    impl Serialize for Failing {
        fn serialize<S: Sink>(&self, encoder: &mut Encoder<S>) -> Result<()> {
            encoder.write(&self.0)?;
            Err(Error::custom("no"))
        }
    }

    let mut bytes = vec![1];
    assert_fails(set(&mut bytes, whole::<Failing>(), &Failing(2)), ErrorKind::Custom, "no");
    assert_fails(replace(&mut bytes, whole::<Failing>(), &Failing(2)), ErrorKind::Custom, "no");
    assert_eq!(bytes, [1]);
}

#[test]
fn nothing_beyond_a_body_is_read_or_written() {
    #[derive(Serialize, Deserialize, Fields)]
    #[packline(version = 1)]
    struct Short(Vec<u8>);

    // The body holds one of its three elements.
    let (input, list) = (hex("01 02  03 0a  0b 0c"), Short::FIELDS.0);
    let (mut bytes, mut seen) = (input.clone(), Vec::new());
    for result in [
        get(&input, list.at(2)).map(drop),
        for_each(&input, list, |byte| byte.value().map(|byte| seen.push(byte))),
        set(&mut bytes, list.at(1), &0),
        update_each(&mut bytes, list, |byte| byte.set_value(&0)),
    ] {
        assert_fails(result, ErrorKind::Invalid, "shorter than its fields");
    }
    assert_eq!((bytes, seen), (input, vec![0x0a]));
}

#[test]
fn the_limits_hold() {
    let mut bytes = bytes_of(&sample());
    let tight = Config::new().with_max_alloc(2);
    assert_limit(failure(tight.get(&bytes, Order::FIELDS.buyer)), "max_alloc");

    // A new value may not be deeper than a reader with the same limit accepts.
    let shallow = Config::new().with_max_depth(2);
    let (note, path) = (sample().items[1].note.clone(), Order::FIELDS.items.at(0));
    assert_limit(failure(shallow.decode::<Order>(&bytes)), "max_depth");
    let too_deep = shallow.replace(&mut bytes, path.then(Item::FIELDS.note), &note);
    assert_limit(failure(too_deep), "max_depth");

    let endless = hex("ff*8 7f");
    let error = failure(for_each(&endless, whole::<Vec<()>>(), |_| Ok(())));
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    let error = failure(get(&endless, whole::<Vec<f64>>().at(1 << 30)));
    assert_eq!(error.kind(), ErrorKind::Truncated);
}

#[test]
fn a_value_whose_keys_collide_changes_nothing() {
    #[derive(packline::Serialize, packline::Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    struct Key(u8, #[packline(skip)] u8);
    type Labelled = (u8, std::collections::BTreeSet<Key>);

    let mut bytes = [7, 2, 1, 2];
    let colliding = (9, [Key(5, 0), Key(5, 1)].into());
    let result = packline::set(&mut bytes, packline::field::whole::<Labelled>(), &colliding);
    assert_fails(result, ErrorKind::Unsupported, "the same encoding");
    assert_eq!(bytes, [7, 2, 1, 2]);
}
