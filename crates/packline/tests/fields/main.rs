//! Field access, in-place updates and `Seq`, through the facade.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/counting.rs"]
mod counting;

mod allocation;
mod bad_input;
mod each;
mod limits;
mod order;
mod properties;
mod seq;
mod shapes;
mod versions;

use common::assert_fails;
use packline::Serialize;

fn bytes_of<T: Serialize>(value: &T) -> Vec<u8> {
    packline::encode(value).unwrap()
}
