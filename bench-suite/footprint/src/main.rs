//! Encodes an order and decodes it, with the library that a feature selects or with none.

use std::error::Error;
use std::hint::black_box;

#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "packline", derive(packline::Serialize, packline::Deserialize))]
#[cfg_attr(feature = "postcard", derive(serde::Serialize, serde::Deserialize))]
struct Order {
    id: u64,
    customer: String,
    items: Vec<(String, u32, f64)>,
    note: Option<String>,
    paid: bool,
}

fn round_trip(order: &Order) -> Result<Order, Box<dyn Error>> {
    #[cfg(feature = "packline")]
    let copy = packline::decode(black_box(&packline::encode(order)?))?;
    #[cfg(feature = "postcard")]
    let copy = postcard::from_bytes(black_box(&postcard::to_allocvec(order)?))?;
    #[cfg(not(any(feature = "packline", feature = "postcard")))]
    let copy = order.clone();
    Ok(copy)
}

fn main() -> Result<(), Box<dyn Error>> {
    let items = vec![("rope".into(), 2, 4.5)];
    let order = Order { id: 300, customer: "north".into(), items, note: None, paid: true };
    assert!(round_trip(black_box(&order))? == order);
    Ok(())
}
