//! Field access against decoding, changing the value and encoding it again.

use packline::{ErrorKind, for_each, get, get_seq, get_view, replace, set, update_each};
use proptest::{collection::vec, prelude::*};

use crate::bytes_of;
use crate::common::seeded;
use crate::order::{Item, Note, Order, item, number, order, sample, text};

/// Writes `$new` both ways, and compares with the bytes of `$order` after `$change`.
macro_rules! check_update {
    ($order:ident, $path:expr, $new:expr, $change:expr) => {{
        let (before, path) = (bytes_of(&$order), $path);
        $change;
        let after = bytes_of(&$order);
        let (mut resized, mut overwritten) = (before.clone(), before.clone());
        replace(&mut resized, path, $new).unwrap();
        assert_eq!(resized, after);
        assert_eq!(&get(&resized, path).unwrap(), $new);
        let outcome = set(&mut overwritten, path, $new).map_err(|error| error.kind());
        if before.len() == after.len() {
            assert_eq!((outcome, overwritten), (Ok(()), after));
        } else {
            assert_eq!((outcome, overwritten), (Err(ErrorKind::LengthMismatch), before));
        }
    }};
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn get_gives_the_decoded_field(order in order()) {
        let (bytes, fields) = (bytes_of(&order), Order::FIELDS);
        assert_eq!(get(&bytes, fields.id)?, order.id);
        assert_eq!(get_view(&bytes, fields.buyer)?, order.buyer);
        assert_eq!(get(&bytes, fields.items)?, order.items);
        assert_eq!(get(&bytes, fields.paid)?, order.paid);
        assert_eq!(get_seq(&bytes, fields.totals)?.iter().collect::<Result<Vec<_>, _>>()?, order.totals);
        for (index, item) in order.items.iter().enumerate() {
            let path = fields.items.at(index);
            assert_eq!(get(&bytes, path.then(Item::FIELDS.price))?, item.price);
            let image = get_view(&bytes, path.then(Item::FIELDS.note).then(Note::FIELDS.image));
            let expected = item.note.as_ref().map(|note| &note.image[..]).ok_or(ErrorKind::Absent);
            assert_eq!(image.map_err(|error| error.kind()), expected);
        }
        let mut seen = Vec::new();
        for_each(&bytes, fields.items, |item| item.value().map(|item| seen.push(item)))?;
        assert_eq!(seen, order.items);
    }

    #[test]
    fn an_update_gives_the_bytes_of_the_changed_value(
        mut order in order(), id in number(), text in text(), item in item(), count: u32,
    ) {
        let fields = Order::FIELDS;
        check_update!(order, fields.id, &id, order.id = id);
        check_update!(order, fields.buyer, &text, order.buyer = text.clone());
        for index in 0..order.totals.len() {
            check_update!(order, fields.totals.at(index), &count, order.totals[index] = count);
        }
        for index in 0..order.items.len() {
            let path = fields.items.at(index);
            check_update!(order, path.then(Item::FIELDS.count), &count, order.items[index].count = count);
            if order.items[index].note.is_some() {
                let path = path.then(Item::FIELDS.note).then(Note::FIELDS.text);
                check_update!(order, path, &text, order.items[index].note.as_mut().unwrap().text = text.clone());
            }
            check_update!(order, path, &item, order.items[index] = item.clone());
        }
    }

    #[test]
    fn so_does_a_pass_that_resizes_some_elements(
        mut order in order(), names in vec(proptest::option::of(text()), 4),
    ) {
        let mut bytes = bytes_of(&order);
        update_each(&mut bytes, Order::FIELDS.items, |item| {
            if let Some(name) = &names[item.read().index()] {
                item.replace(Item::FIELDS.name, name)?;
                assert_eq!(item.read().get_view(Item::FIELDS.name)?, name);
            }
            let count = item.read().get(Item::FIELDS.count)?;
            item.set(Item::FIELDS.count, &!count)
        })?;
        for (item, name) in order.items.iter_mut().zip(names) {
            item.count = !item.count;
            item.name = name.unwrap_or(item.name.clone());
        }
        assert_eq!(bytes, bytes_of(&order));
    }
}

#[test]
fn every_enclosing_length_grows_and_shrinks_across_each_boundary() {
    let path = Order::FIELDS.items.at(1).then(Item::FIELDS.note).then(Note::FIELDS.text);
    let mut order = sample();
    let mut bytes = bytes_of(&order);
    let lengths = (0..140).chain(16_300..16_400);
    for len in lengths.clone().chain(lengths.rev()).chain([20_000, 0]) {
        let text = "x".repeat(len);
        replace(&mut bytes, path, text.as_str()).unwrap();
        order.items[1].note.as_mut().unwrap().text = text;
        assert!(bytes == bytes_of(&order), "with a text of {len} bytes");
    }
}
