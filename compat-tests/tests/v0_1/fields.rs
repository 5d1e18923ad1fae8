//! Reading and changing fields in encoded bytes.

use crate::{Item, Order, order, order_bytes};
use packline::field::{
    self, At, Container, Each, Editable, Element, ElementMut, Field, FieldPath, InSome, Locate,
    Sequence, StandsFor, Then, Viewable, Whole,
};
use packline::{Config, ErrorKind, Result, Seq, SeqIter};

const CONFIG: Config = Config::new();
const ITEMS: Whole<Vec<Item>> = field::whole::<Vec<Item>>();

#[test]
fn reading() -> Result<()> {
    let bytes = order_bytes();
    let id: Field<Order, u64, _, _, _> = Order::FIELDS.id;
    let ids: [u64; 3] =
        [packline::get::<_>(&bytes, id)?, field::get(&bytes, id)?, CONFIG.get::<_>(&bytes, id)?];
    assert_eq!(ids, [300; 3]);

    let name: Then<At<_>, _> = Order::FIELDS.items.at(1usize).then(Item::FIELDS.name);
    let names: [&str; 3] = [
        packline::get_view::<_>(&bytes, name)?,
        field::get_view(&bytes, name)?,
        CONFIG.get_view::<_>(&bytes, name)?,
    ];
    assert_eq!(names, ["jam"; 3]);

    let gift: InSome<_> = Order::FIELDS.gift.some::<Item>();
    assert_eq!(packline::get(&bytes, gift)?.name, "cup");
    assert_eq!(packline::get(&bytes, Order::FIELDS.gift.then(Item::FIELDS.count))?, 1);
    let absent = packline::get(&bytes, Order::FIELDS.items.at(2));
    assert_eq!(absent.unwrap_err().kind(), ErrorKind::Absent);

    let lists: [Seq<'_, Item>; 3] = [
        packline::get_seq::<_>(&bytes, Order::FIELDS.items)?,
        field::get_seq(&bytes, Order::FIELDS.items)?,
        CONFIG.get_seq::<_>(&bytes, Order::FIELDS.items)?,
    ];
    for list in lists {
        assert_eq!(list.into_iter().collect::<Result<Vec<Item>>>()?, order().items);
    }
    Ok(())
}

#[test]
fn writing() -> Result<()> {
    let mut bytes = order_bytes();
    let count = |index| Order::FIELDS.items.at(index).then(Item::FIELDS.count);
    let () = packline::set::<_, u8>(&mut bytes[..], count(0), &7)?;
    let () = field::set(&mut bytes, count(1), &8)?;
    let () = CONFIG.set::<_, u64>(&mut bytes[..], Order::FIELDS.id, &301)?;
    let () = packline::replace::<_, str>(&mut bytes, Order::FIELDS.buyer, "Grace")?;
    let () = field::replace(&mut bytes, Order::FIELDS.gift, &None)?;
    let () = CONFIG.replace::<_, u8>(&mut bytes, count(1), &9)?;
    let error = packline::set(&mut bytes, Order::FIELDS.id, &1).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LengthMismatch);

    let mut expected = Order { id: 301, buyer: "Grace".into(), gift: None, ..order() };
    (expected.items[0].count, expected.items[1].count) = (7, 9);
    assert_eq!(packline::decode::<Order>(&bytes)?, expected);
    Ok(())
}

#[test]
fn visiting_each() -> Result<()> {
    let items = order().items;
    let bytes = packline::encode(&items)?;
    let mut indices: Vec<usize> = Vec::new();
    let mut visit = |element: Element<'_, Each<Whole<Vec<Item>>>>| -> Result<()> {
        let item: Item = element.value()?;
        assert_eq!(item, items[element.index()]);
        assert_eq!(element.get::<_>(Item::FIELDS.count)?, item.count);
        assert_eq!(element.get_view::<_>(Item::FIELDS.name)?, item.name);
        indices.push(element.index());
        Ok(())
    };
    let () = packline::for_each::<_>(&bytes, ITEMS, &mut visit)?;
    let () = field::for_each(&bytes, ITEMS, &mut visit)?;
    let () = CONFIG.for_each::<_>(&bytes, ITEMS, &mut visit)?;
    assert_eq!(indices, [0, 1, 0, 1, 0, 1]);
    Ok(())
}

fn add_one<B: Editable + ?Sized>(
    item: &mut ElementMut<'_, Each<Whole<Vec<Item>>>, B>,
) -> Result<()> {
    let count = item.read().get(Item::FIELDS.count)?;
    item.set::<_, u8>(Item::FIELDS.count, &(count + 1))
}

#[test]
fn updating_each() -> Result<()> {
    let mut array = *b"\x01\x01a\x00";
    let () = packline::update_each::<_, [u8; 4]>(&mut array, ITEMS, add_one)?;
    let () = field::update_each::<_, [u8]>(&mut array[..], ITEMS, add_one)?;
    assert_eq!(&array, b"\x01\x01a\x02");

    let mut bytes = array.to_vec();
    CONFIG.update_each::<_, Vec<u8>>(&mut bytes, ITEMS, |item| {
        item.set_value::<Item>(&Item { name: "b".into(), count: 3 })?;
        item.replace::<_, str>(Item::FIELDS.name, "cd")
    })?;
    assert_eq!(bytes, b"\x01\x02cd\x03");
    packline::update_each(&mut bytes, ITEMS, |item| item.replace_value::<Item>(&Item::default()))?;
    assert_eq!(bytes, [1, 0, 0]);
    Ok(())
}

#[test]
fn sequences_that_stay_in_the_input() -> Result<()> {
    let bytes = packline::encode(&vec![1.5f32, 2.5])?;
    let seq: Seq<'_, f32> = packline::decode_view(&bytes)?;
    assert_eq!((seq.len(), seq.is_empty(), seq.get(1usize)?), (2usize, false, 2.5));
    let iterators: [SeqIter<'_, f32>; 2] = [seq.iter(), IntoIterator::into_iter(&seq)];
    for iterator in iterators {
        assert_eq!(iterator.collect::<Result<Vec<f32>>>()?, [1.5, 2.5]);
    }
    assert_eq!(packline::encode(&seq)?, bytes);
    Ok(())
}

/// The traits can be named in bounds, with their associated types.
const _: () = {
    const fn path<P: FieldPath<Root = Vec<u8>, Target = u8> + for<'de> Locate<'de>>() {}
    const fn list<C: Container<Inner: Sequence<Item = u8>>>() {}
    const fn text<'de, T: Viewable<'de, View = &'de str>, V: StandsFor<T> + ?Sized>() {}
    path::<At<Whole<Vec<u8>>>>();
    list::<Option<Box<Vec<u8>>>>();
    text::<String, str>();
};
