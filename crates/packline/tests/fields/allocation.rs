//! Only resizing allocates.

use packline::{Result, Seq, decode_view, for_each, get, get_seq, get_view, set, update_each};

use crate::bytes_of;
use crate::counting::measure;
use crate::order::{Item, Order, sample};

#[test]
fn reading_and_overwriting_allocate_nothing() -> Result<()> {
    let (mut bytes, fields) = (bytes_of(&sample()), Order::FIELDS);
    let (outcome, usage) = measure(|| {
        set(&mut bytes, fields.buyer, "Eve")?;
        set(&mut bytes, fields.paid, &false)?;
        set(&mut bytes, fields.items.at(1).then(Item::FIELDS.price), &6)?;
        update_each(&mut bytes, fields.items, |item| item.set(Item::FIELDS.count, &20))?;
        let mut sum = 0;
        for_each(&bytes, fields.items, |item| item.get(Item::FIELDS.count).map(|n| sum += n))?;
        assert_eq!((sum, get(&bytes, fields.paid)?), (40, false));
        assert_eq!(get_view(&bytes, fields.buyer)?, "Eve");
        assert_eq!(get_seq(&bytes, fields.items)?.len(), 2);
        get_seq(&bytes, fields.totals)?.get(1)
    });
    assert_eq!((outcome?, usage.calls), (70_000, 0));
    Ok(())
}

#[test]
fn a_seq_allocates_nothing() -> Result<()> {
    let bytes = bytes_of(&vec!["ab"; 1000]);
    let (letters, usage) = measure(|| {
        decode_view::<Seq<&str>>(&bytes)?.iter().map(|word| Ok(word?.len())).sum::<Result<usize>>()
    });
    assert_eq!((letters?, usage.calls), (2000, 0));
    Ok(())
}

#[test]
fn resizing_many_elements_takes_memory_in_proportion() -> Result<()> {
    let path = packline::field::whole::<Vec<u32>>();
    let mut bytes = bytes_of(&vec![1u32; 10_000]);
    let (outcome, usage) = measure(|| update_each(&mut bytes, path, |n| n.replace_value(&300)));
    outcome?;
    assert_eq!(bytes, bytes_of(&vec![300u32; 10_000]));
    assert!(usage.peak < 8 * bytes.len() as isize, "{usage:?}");
    Ok(())
}
