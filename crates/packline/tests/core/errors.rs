//! An error's kind, offset, path and message.

use std::collections::BTreeMap;

use packline::ErrorKind::{self, Invalid, Truncated};
use packline::{Deserialize, Error, Serialize, decode, decode_in_place, encode};

use crate::common::{assert_refused, failure, hex};

#[derive(Serialize, Deserialize, Default)]
struct Shop {
    orders: Vec<Order>,
}

#[derive(Serialize, Deserialize)]
struct Order {
    items: Vec<Item>,
    status: Status,
}

#[derive(Serialize, Deserialize)]
struct Item {
    name: String,
    gift: bool,
}

#[derive(Serialize, Deserialize)]
enum Status {
    Open,
    Shipped { eta: u16 },
    Held(u8, bool),
}

#[track_caller]
fn assert_at(error: Error, offset: usize, path: &str) {
    assert_eq!((error.offset(), error.path().to_string().as_str()), (Some(offset), path));
}

#[test]
fn the_message_says_what_and_where() {
    let input = "02 00 00 02 00 01 01 61 07 00";
    let message = "invalid bool 0x07 at byte 8, in orders[1].items[1].gift";
    let error = assert_refused::<Shop>(input, Invalid);
    assert_eq!(error.to_string(), message);
    assert!(error.path() == "orders[1].items[1].gift");
    assert!(error.path() != "orders[1].items[1]");
    assert!(format!("{error:?}").contains("orders[1].items[1].gift"), "unwrap shows {error:?}");

    let mut shop: Shop = decode(&hex("02 00 00 01 00 01 00")).unwrap();
    assert_eq!(failure(decode_in_place(&mut shop, &hex(input))).to_string(), message);
}

#[test]
fn an_error_at_the_top_has_no_path() {
    assert_eq!(failure(decode::<bool>(&[7])).to_string(), "invalid bool 0x07 at byte 0");
}

#[test]
fn paths_name_variants() {
    assert_at(assert_refused::<Order>("00 01 80 80 04", Invalid), 2, "status.Shipped.eta");
    assert_at(assert_refused::<Order>("00 02 00 02", Invalid), 3, "status.Held.1");
    let unknown = assert_refused::<Order>("00 09", Invalid);
    let message = unknown.to_string();
    assert!(message.contains('9') && message.contains("Status"), "{message}");
    assert_at(unknown, 1, "status");
}

#[test]
fn paths_go_through_maps_tuples_and_arrays() {
    #[derive(Serialize, Deserialize)]
    struct Mixed {
        m: BTreeMap<char, bool>,
        r#type: [(u8, Option<Box<bool>>); 2],
    }

    assert_at(assert_refused::<Mixed>("02 61 00 80 b0 03 00", Invalid), 3, "m[1].key");
    assert_at(assert_refused::<Mixed>("02 61 00 62 05", Invalid), 4, "m[1].value");
    assert_at(assert_refused::<Mixed>("00 00 00 00 01 05", Invalid), 5, "type[1].1");
}

#[test]
fn the_offset_is_where_the_bad_item_starts() {
    assert_at(assert_refused::<(u8, u32)>("00 80 80", Truncated), 1, "1");
    assert_at(assert_refused::<(u8, f64)>("00 01 02 03", Truncated), 1, "1");
    assert_at(assert_refused::<Vec<u16>>("03 01 ac 02 80 80 04", Invalid), 4, "[2]");
    assert_at(assert_refused::<Vec<bool>>("03 01 00 02", Invalid), 3, "[2]");
}

#[test]
fn an_encoding_error_has_a_path() {
    #[derive(Serialize)]
    struct Cells {
        cells: Vec<std::cell::RefCell<u8>>,
    }

    let value = Cells { cells: vec![1.into(), 2.into()] };
    let _writer = value.cells[1].borrow_mut();
    assert_eq!(failure(encode(&value)).path().to_string(), "cells[1]");
}

#[test]
fn a_custom_error_is_its_message() {
    let error = Error::custom(format_args!("{} is odd", 3));
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Custom, None));
    assert_eq!(error.to_string(), "3 is odd");
}

#[test]
fn an_error_is_one_pointer_and_crosses_threads() {
    assert_eq!(size_of::<packline::Result<()>>(), size_of::<usize>());
    let boxed: Box<dyn std::error::Error + Send + Sync> = failure(decode::<u8>(&[])).into();
    assert!(boxed.source().is_none());
}

#[test]
fn errors_convert_to_io_errors() {
    let truncated = std::io::Error::from(failure(decode::<u8>(&[])));
    assert_eq!(truncated.kind(), std::io::ErrorKind::UnexpectedEof);
    let invalid = std::io::Error::from(failure(decode::<bool>(&[7])));
    assert_eq!(invalid.kind(), std::io::ErrorKind::InvalidData);
    assert_eq!(invalid.downcast::<Error>().unwrap().offset(), Some(0));
}
