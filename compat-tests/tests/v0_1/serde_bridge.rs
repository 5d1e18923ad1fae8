//! serde types, in packline's format and in bincode's.

use crate::{Order, order, order_bytes, unchanged};
use packline::serde::{self as native, Serde, bincode1, bincode2};
use packline::{Config, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const CONFIG: Config = Config::new();

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Model {
    Unit,
    Integers(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128),
    Others { float: f32, double: f64, flag: bool, letter: char, nothing: () },
    Bytes(#[serde(with = "packline::serde::bytes")] Vec<u8>),
    Map(BTreeMap<u16, Option<Order>>),
}

fn model() -> Vec<Model> {
    vec![
        Model::Unit,
        Model::Integers(255, 251, 70_000, u64::MAX, u128::MAX, -1, -300, 5, i64::MIN, i128::MIN),
        Model::Others { float: 0.5, double: -2.25, flag: true, letter: '€', nothing: () },
        Model::Bytes(vec![9; 300]),
        Model::Map(BTreeMap::from([(129, Some(order())), (256, None)])),
    ]
}

type All = Vec<Model>;

#[test]
fn native_dialect() -> Result<()> {
    let bytes = unchanged("serde.bin", &native::to_vec::<All>(&model())?);
    assert_eq!(native::to_vec_with::<All>(&model(), &CONFIG)?, bytes);
    assert_eq!(native::from_slice::<All>(&bytes)?, model());
    assert_eq!(native::from_slice_with::<All>(&bytes, &CONFIG)?, model());
    let expected: (&str, &[u8]) = ("a", b"b");
    assert_eq!(native::from_slice_prefix::<&str>(b"\x01ab")?, expected);
    assert_eq!(native::from_slice_prefix_with::<&str>(b"\x01ab", &CONFIG)?, expected);

    let mut wrapped: Serde<Order> = packline::decode(&order_bytes())?;
    assert_eq!(packline::encode(&wrapped)?, order_bytes());
    wrapped.id += 1;
    assert_eq!(wrapped, Serde(Order { id: 301, ..order() }));
    assert_eq!(Serde::from(1u8).0, 1);
    Ok(())
}

macro_rules! dialect {
    ($test:ident, $module:ident, $file:literal) => {
        #[test]
        fn $test() -> $module::Result<()> {
            use $module::*;
            let value = model();
            let bytes = unchanged($file, &serialize::<All>(&value)?);
            let mut output: Vec<u8> = serialize_with::<All>(&value, &CONFIG)?;
            let () = serialize_append::<All>(&value, &mut output)?;
            let () = serialize_append_with::<All>(&value, &mut output, &CONFIG)?;
            let () = serialize_into::<_, All>(&mut output, &value)?;
            let () = serialize_into_with::<_, All>(&mut output, &value, &CONFIG)?;
            assert_eq!(output, bytes.repeat(5));
            assert_eq!(serialized_size::<All>(&value)?, bytes.len() as u64);
            assert_eq!(serialized_size_with::<All>(&value, &CONFIG)?, bytes.len() as u64);

            assert_eq!(deserialize::<All>(&output)?, value);
            assert_eq!(deserialize_with::<All>(&bytes, &CONFIG)?, value);
            let (first, rest): (All, &[u8]) = deserialize_prefix::<All>(&output)?;
            let (second, mut rest) = deserialize_prefix_with::<All>(rest, &CONFIG)?;
            let third = deserialize_from::<_, All>(&mut rest)?;
            let fourth = deserialize_from_with::<_, All>(&mut rest, &CONFIG)?;
            assert!([first, second, third, fourth].iter().all(|read| *read == value));
            assert_eq!(rest, bytes);

            let error: Error = deserialize_from::<_, u8>(std::io::empty()).unwrap_err();
            assert_eq!((error.kind(), error.offset()), (ErrorKind::Truncated, Some(0)));
            Ok(())
        }
    };
}

dialect!(bincode_1, bincode1, "bincode1.bin");
dialect!(bincode_2, bincode2, "bincode2.bin");

#[test]
fn numbers_in_bulk() -> Result<()> {
    let numbers = [1u32, 70_000];
    let bytes = unchanged("pod.bin", &bincode1::serialize_pod::<u32>(&numbers)?);
    let mut output = vec![9];
    let () = bincode1::serialize_pod_into::<u32>(&numbers, &mut output)?;
    assert_eq!(output, bytes);
    assert_eq!(bincode1::deserialize_pod::<u32>(&bytes)?, numbers);
    assert_eq!(bincode1::deserialize_pod_with::<u32>(&bytes, &CONFIG)?, numbers);

    let view: bincode1::PodView<'_, u32> = bincode1::deserialize_pod_view::<u32>(&bytes)?;
    assert_eq!((view.len(), view.is_empty(), view.get(1usize)), (2usize, false, Some(70_000)));
    assert_eq!((view.iter().len(), view.iter().clone().next_back()), (2, Some(70_000)));
    assert_eq!(view.as_bytes(), &bytes[8..]);
    Ok(())
}
