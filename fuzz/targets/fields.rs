//! Field access equals decoding, changing the value and encoding it again, on damaged bytes too.

#![no_main]

use arbitrary::Arbitrary;
use packline::{Deserialize, ErrorKind, Fields, Serialize};
use packline::{decode, encode, for_each, get, get_view, replace, set, update_each};
use packline_fuzz::exact;

#[derive(Serialize, Deserialize, Fields, Arbitrary, Clone, Debug, PartialEq)]
#[packline(version = 2)]
struct Order {
    #[packline(fixed)]
    id: u32,
    buyer: String,
    items: Vec<Item>,
    #[packline(since = 2)]
    totals: Vec<u64>,
}

#[derive(Serialize, Deserialize, Fields, Arbitrary, Clone, Debug, PartialEq)]
#[packline(version = 2)]
struct Item {
    name: String,
    note: Option<String>,
    #[packline(since = 2)]
    price: i64,
}

#[derive(Arbitrary, Debug)]
struct Case {
    index: u8,
    number: i64,
    text: String,
    /// Where to overwrite a byte, and with what. This also makes other versions and padded varints.
    damage: Vec<(u8, u8)>,
    order: Order,
}

/// Reads and writes `$path`. `$field` finds the same field in a decoded order, if it has one.
macro_rules! check_field {
    ($bytes:ident, $path:expr, $new:expr, |$order:ident| $field:expr) => {{
        let (path, new) = ($path, $new);
        let (mut resized, mut overwritten) = ($bytes.to_vec(), exact(&$bytes));
        let replaced = replace(&mut resized, path, &new).map_err(|error| error.kind());
        match set(&mut overwritten, path, &new) {
            Ok(()) => assert_eq!((replaced, &*overwritten), (Ok(()), &*resized)),
            Err(_) => assert_eq!(overwritten, $bytes),
        }
        match replaced.map(|()| get(&exact(&resized), path)) {
            Ok(Ok(stored)) => assert_eq!(stored, new),
            // A shorter value can expose a count that was already too large for its elements.
            Ok(Err(_)) => assert!(decode::<Order>(&$bytes).is_err()),
            Err(_) => assert_eq!(resized, *$bytes),
        }

        let found = get(&$bytes, path).ok();
        if let Ok(mut $order) = decode::<Order>(&$bytes) {
            let is_canonical = encode(&$order).unwrap() == *$bytes;
            let field = $field;
            assert_eq!(found.as_ref(), field.as_deref());
            if replaced.is_ok() {
                *field.unwrap() = new;
                assert_eq!(decode::<Order>(&resized).unwrap(), $order);
                assert!(!is_canonical || resized == encode(&$order).unwrap());
            } else {
                assert_eq!(replaced, Err(ErrorKind::Absent));
                assert!(field.is_none() || !is_canonical);
            }
        }
    }};
}

fn check_passes(bytes: &[u8], name: &str) {
    let (mut seen, mut renamed) = (Vec::new(), bytes.to_vec());
    let items = Order::FIELDS.items;
    let read = for_each(bytes, items, |item| {
        let Item { name, note, price } = item.value()?;
        assert_eq!(item.get_view(Item::FIELDS.name).unwrap(), name);
        assert_eq!(item.get(Item::FIELDS.note).unwrap(), note);
        assert_eq!(item.get(Item::FIELDS.price).unwrap(), price);
        seen.push(Item { name, note, price });
        Ok(())
    });
    assert_eq!(read.ok().map(|()| seen), get(bytes, items).ok());
    let updated = update_each(&mut renamed, items, |item| {
        let note = item.read().get(Item::FIELDS.note)?;
        item.set(Item::FIELDS.name, name).or_else(|_| item.replace(Item::FIELDS.name, name))?;
        assert_eq!(item.read().get(Item::FIELDS.note).unwrap(), note);
        Ok(())
    });
    let buyer = get_view(bytes, Order::FIELDS.buyer);
    if let Ok(mut order) = decode::<Order>(bytes) {
        updated.unwrap();
        assert_eq!(buyer.unwrap(), order.buyer);
        order.items.iter_mut().for_each(|item| item.name = name.into());
        assert_eq!(decode::<Order>(&renamed).unwrap(), order);
    }
}

fn check(Case { index, number, text, damage, order }: Case) {
    let mut bytes = exact(&encode(&order).unwrap());
    for (at, byte) in damage {
        bytes[usize::from(at) % bytes.len()] = byte;
    }
    let (fields, index) = (Order::FIELDS, usize::from(index % 4));
    let item = fields.items.at(index);
    check_field!(bytes, fields.id, number as u32, |order| Some(&mut order.id));
    check_field!(bytes, fields.totals.at(index), number as u64, |it| it.totals.get_mut(index));
    check_field!(bytes, item.then(Item::FIELDS.price), number, |order| {
        order.items.get_mut(index).map(|item| &mut item.price)
    });
    check_field!(bytes, item.then(Item::FIELDS.note).some(), text.clone(), |order| {
        order.items.get_mut(index).and_then(|item| item.note.as_mut())
    });
    check_passes(&bytes, &text);
}

libfuzzer_sys::fuzz_target!(|case: Case| check(case));
