//! A sample type with three levels of versioned structs, and so three enclosing lengths.

use packline::{Deserialize, Fields, Serialize};
use proptest::{collection::vec, option, prelude::*};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Fields)]
#[packline(version = 1)]
pub struct Order {
    pub id: u64,
    pub buyer: String,
    pub items: Vec<Item>,
    #[packline(fixed)]
    pub totals: Vec<u32>,
    pub paid: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Fields)]
#[packline(version = 1)]
pub struct Item {
    pub name: String,
    pub note: Option<Box<Note>>,
    #[packline(fixed)]
    pub count: u32,
    pub price: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Fields)]
#[packline(version = 1)]
pub struct Note {
    pub text: String,
    pub image: Vec<u8>,
}

pub fn sample() -> Order {
    let note = Some(Box::new(Note { text: "gift".into(), image: vec![1, 2] }));
    let items = vec![
        Item { name: "tea".into(), note: None, count: 1, price: 300 },
        Item { name: "mug".into(), note, count: 2, price: -5 },
    ];
    Order { id: 300, buyer: "Ada".into(), items, totals: vec![7, 70_000], paid: true }
}

pub use crate::common::model::any_width as number;

/// Lengths lie on both sides of 128, where a length takes a second byte.
pub fn text() -> impl Strategy<Value = String> {
    (0..70usize, prop_oneof![Just("a"), Just("é")]).prop_map(|(len, letter)| letter.repeat(len))
}

pub fn item() -> impl Strategy<Value = Item> {
    let note = (text(), vec(any::<u8>(), 0..20)).prop_map(|(text, image)| Note { text, image });
    (text(), option::of(note.prop_map(Box::new)), any::<u32>(), number())
        .prop_map(|(name, note, count, price)| Item { name, note, count, price: price as i64 })
}

pub fn order() -> impl Strategy<Value = Order> {
    (number(), text(), vec(item(), 0..4), vec(any::<u32>(), 0..4), any::<bool>())
        .prop_map(|(id, buyer, items, totals, paid)| Order { id, buyer, items, totals, paid })
}
