//! `for_each` and `update_each`.

use packline::field::{Each, ElementMut, Whole, whole};
use packline::{
    Deserialize, Error, ErrorKind, Fields, Result, Serialize, decode, for_each, update_each,
};

use crate::common::hex;
use crate::order::{Item, Order, sample};
use crate::{assert_fails, bytes_of};

#[test]
fn slices_arrays_and_fixed_elements_are_updated() -> Result<()> {
    let mut bytes = bytes_of(&sample());
    update_each(&mut bytes[..], Order::FIELDS.totals, |total| {
        let doubled = total.read().value()? * 2;
        total.set_value(&doubled)
    })?;
    assert_eq!(bytes, bytes_of(&Order { totals: vec![14, 140_000], ..sample() }));

    let mut grid = [1, 2, 3, 4];
    update_each(&mut grid, whole::<[[u8; 2]; 2]>(), |row| row.set(whole::<[u8; 2]>().at(1), &0))?;
    assert_eq!(grid, [1, 0, 3, 0]);
    Ok(())
}

#[test]
fn whole_elements_are_replaced() -> Result<()> {
    let mut bytes = bytes_of(&(vec!["a", "bb", "c"], 7u8));
    update_each(&mut bytes, whole::<Vec<String>>(), |word| {
        let twice = word.read().value()?.repeat(2);
        word.replace_value("")?;
        word.replace_value(&twice)
    })?;
    assert_eq!(bytes, bytes_of(&(vec!["aa", "bbbb", "cc"], 7u8)));
    Ok(())
}

#[test]
fn a_fault_in_the_last_element_changes_nothing() {
    let mut bytes = hex("02  01 61  01 ff");
    let result = update_each(&mut bytes, whole::<Vec<String>>(), |word| word.set_value("z"));
    assert_fails(result, ErrorKind::Invalid, "[1]");
    assert_eq!(bytes, hex("02  01 61  01 ff"));
}

#[test]
fn an_error_of_the_closure_stops_the_pass_and_leaves_a_valid_payload() {
    let mut bytes = bytes_of(&sample());
    let result = update_each(&mut bytes, Order::FIELDS.items, |item| {
        item.set(Item::FIELDS.count, &9)?;
        item.replace(Item::FIELDS.name, "longer")?;
        item.set(Item::FIELDS.price, &400)
    });
    assert_fails(result, ErrorKind::LengthMismatch, "in items[1].price");
    let items = decode::<Order>(&bytes).unwrap().items;
    assert_eq!((items[0].count, &*items[0].name, items[1].price), (9, "tea", -5));
}

#[test]
fn an_error_of_the_closure_is_given_back_as_it_is() {
    let (bytes, items) = (bytes_of(&sample()), Order::FIELDS.items);
    let custom = for_each(&bytes, items, |_| Err(Error::custom("enough")));
    let error = assert_fails(custom, ErrorKind::Custom, "enough");
    assert_eq!((error.offset(), &*error.path().to_string()), (Some(9), "items[0]"));
    // It is about other bytes, so it does not mean that the order's body is short.
    let cut = for_each(&bytes, items, |_| decode::<u8>(&[]).map(drop));
    assert_fails(cut, ErrorKind::Truncated, "items[0]");
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Fields)]
struct Pair {
    left: String,
    right: String,
}

fn pair(left: &str, right: &str) -> Pair {
    Pair { left: left.into(), right: right.into() }
}

#[test]
fn fields_are_found_again_after_a_change_that_moves_them() -> Result<()> {
    type Change = fn(&mut ElementMut<'_, Each<Whole<Vec<Pair>>>, Vec<u8>>) -> Result<()>;
    let changes: [Change; 4] = [
        |element| element.set_value(&pair("abc", "d")),
        |element| element.set(whole::<Pair>(), &pair("abc", "d")),
        |element| element.replace_value(&pair("abc", "d")),
        |element| {
            element.replace(Pair::FIELDS.left, "abc")?;
            element.replace(Pair::FIELDS.right, "d")
        },
    ];
    for change in changes {
        let mut bytes = bytes_of(&vec![pair("a", "bcd"), pair("", "abcd")]);
        update_each(&mut bytes, whole(), |element| {
            change(element)?;
            assert_eq!(element.read().get_view(Pair::FIELDS.right)?, "d");
            element.set(Pair::FIELDS.right, "e")
        })?;
        assert_eq!(bytes, bytes_of(&vec![pair("abc", "e"), pair("abc", "e")]));
    }
    Ok(())
}

#[test]
fn every_field_of_a_wide_element_is_found() -> Result<()> {
    type Word = String;
    #[rustfmt::skip]
    #[derive(Serialize, Deserialize, Fields)]
    struct Wide(
        Word, #[packline(skip)] u8, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16,
        u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16, u16,
    );
    let element = ("word", std::array::from_fn::<u16, 32, _>(|index| 100 * index as u16));
    let (fields, mut seen) = (Wide::FIELDS, Vec::new());
    for_each(&bytes_of(&vec![element; 2]), whole::<Vec<Wide>>(), |wide| {
        seen.push([
            wide.get(fields.2)?,
            wide.get(fields.31)?,
            wide.get(fields.32)?,
            wide.get(fields.33)?,
        ]);
        Ok(())
    })?;
    assert_eq!(seen, [[0, 2900, 3000, 3100]; 2]);
    Ok(())
}
