use packline::{Deserialize, Fields, Serialize};

#[derive(Serialize, Deserialize, Fields)]
struct Item {
    count: u32,
}

#[derive(Serialize, Deserialize, Fields)]
struct Order {
    id: u64,
    items: Vec<Item>,
}

fn main() {
    let _ = Order::FIELDS.items.at(0).then(Order::FIELDS.id);
    let _ = Order::FIELDS.items.then(Item::FIELDS.count);
}
