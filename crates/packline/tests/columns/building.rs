//! The builder, and the sizes that it reaches.

use crate::common::{assert_fails, hex};
use crate::counting::measure;
use crate::sample::{Random, encode_for, spelt};
use crate::types::Nested;
use packline::columns::{self, Builder, Goal};
use packline::{Columnar, ErrorKind, Serialize};
use std::net::SocketAddrV6;

#[test]
fn the_examples_of_the_spec() {
    assert_eq!(columns::encode::<u8>(&[]).unwrap(), hex("01 00"));
    assert_eq!(columns::encode(&[(7u8, true)]).unwrap(), hex("03 02 07 01"));
    assert_eq!(columns::encode(&[300u16, 301, 303]).unwrap(), hex("08 07 21 05 01 ac 02 02 34"));
    assert_eq!(
        columns::encode(&["ab", "c"]).unwrap(),
        hex("0f 05 02 0c 01 01 01 01 00 03 10 04 10 61 62 63")
    );
    let options = hex("0f 05 06 0c 01 00 01 01 01 00 01 04 10 02 00 05");
    assert_eq!(columns::encode(&[Some(5u8), None]).unwrap(), options);
}

#[test]
fn one_row_costs_two_or_three_bytes() {
    for seed in 0..20 {
        let row = Random::new(seed).rows::<Nested>(1);
        assert!(
            columns::encode(&row).unwrap().len() <= packline::encode(&row[0]).unwrap().len() + 3
        );
    }
}

#[test]
fn the_bytes_do_not_depend_on_how_rows_arrive_or_on_earlier_batches() {
    let mut builder = Builder::<Nested>::new();
    for (seed, count) in [(0, 300), (3, 2), (1, 0), (2, 70)] {
        let (rows, mut bytes) = (Random::new(seed).rows::<Nested>(count), vec![9]);
        let (singly, together) = rows.split_at(count / 2);
        singly.iter().for_each(|row| builder.push(row).unwrap());
        builder.extend(together).unwrap();
        assert_eq!(builder.len(), count);
        builder.finish(&mut bytes).unwrap();
        assert!(builder.is_empty());
        assert_eq!(bytes[1..], columns::encode(&rows).unwrap());
    }
}

#[test]
fn a_builder_reuses_its_memory() {
    let rows = Random::new(0).rows::<(u32, String, Vec<Option<f32>>)>(2000);
    let (mut builder, mut bytes) = (Builder::new(), Vec::new());
    let mut encode = || {
        bytes.clear();
        builder.extend(&rows).and_then(|()| builder.finish(&mut bytes)).unwrap();
    };
    encode();
    let ((), usage) = measure(encode);
    assert!(usage.peak < 8 << 10, "{usage:?}");
}

#[test]
fn a_row_that_fails_is_located_and_leaves_the_others() {
    #[derive(Serialize, Columnar)]
    struct Peer {
        names: Vec<Option<String>>,
        address: SocketAddrV6,
    }

    let peer = |scope| Peer {
        names: vec![Some("a".into()), None],
        address: SocketAddrV6::new(1.into(), 80, 0, scope),
    };
    let (mut builder, mut bytes) = (Builder::new(), Vec::new());
    builder.push(&peer(0)).unwrap();
    let error = assert_fails(builder.extend(&[peer(0), peer(3)]), ErrorKind::Unsupported, "scope");
    assert_eq!(error.path(), "[1].address");
    builder.push(&peer(0)).unwrap();
    builder.finish(&mut bytes).unwrap();
    assert_eq!(bytes, columns::encode(&[peer(0), peer(0)]).unwrap());
}

#[test]
fn keys_with_the_same_bytes_are_refused_as_in_rows() {
    #[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Columnar)]
    struct Key(u8, #[packline(skip)] u8);

    let set = std::collections::BTreeSet::from([Key(1, 1), Key(1, 2)]);
    assert_fails(columns::encode(&[set]), ErrorKind::Unsupported, "two keys");
}

#[test]
fn size_finds_what_speed_does_not_look_for() {
    fn sizes<T: Columnar + Serialize + packline::DeserializeOwned>(rows: &[T]) -> [usize; 2] {
        [Goal::Size, Goal::Speed].map(|goal| {
            let bytes = encode_for(goal, rows);
            assert!(spelt(columns::decode::<T>(&bytes).unwrap()) == spelt(rows));
            bytes.len()
        })
    }

    let random = &mut Random::new(0);
    let mut time = 1_700_000_000_000u64;
    let times: Vec<_> = (0..4000).map(|_| (time += random.below(16), time).1).collect();
    assert!(matches!(sizes(&times), [..2100, 7000..100_000]), "{:?}", sizes(&times));
    let users: Vec<_> =
        (0..8000).map(|_| format!("user-{}@example.org", random.below(1000))).collect();
    assert!(matches!(sizes(&users), [..32_000, 150_000..200_000]), "{:?}", sizes(&users));
    let unique: Vec<_> = (0..4000).map(|index| format!("package-{index}")).collect();
    assert_eq!(sizes(&unique)[0], sizes(&unique)[1]);
}
