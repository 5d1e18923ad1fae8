//! Seeded properties over every writer, proxy and reader of a type with five versions.

use packline::{Config, ErrorKind, decode, encode};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::common::{CANONICAL, failure, seeded, skip};
use crate::history::{DEFAULT_PRIORITY, Facts, Order, Status, V1, V2, V3, V4, V5};

/// A program built with one version of the type.
struct Program {
    version: u32,
    write: fn(&Facts) -> Vec<u8>,
    forward: fn(&[u8]) -> Vec<u8>,
    /// The second payload is what a reused value held before.
    read: fn(&[u8], &[u8]) -> packline::Result<Facts>,
}

const fn program<T: Order>(version: u32) -> Program {
    Program {
        version,
        write: |facts| encode(&T::new(facts)).unwrap(),
        forward: |bytes| {
            let mut order = decode::<T>(bytes).unwrap();
            order.hop();
            encode(&order).unwrap()
        },
        read: read_every_way::<T>,
    }
}

const PROGRAMS: [Program; 5] =
    [program::<V1>(1), program::<V2>(2), program::<V3>(3), program::<V4>(4), program::<V5>(5)];

fn read_every_way<T: Order>(bytes: &[u8], before: &[u8]) -> packline::Result<Facts> {
    let fresh = decode::<T>(bytes);
    let mut reused = decode::<T>(before).unwrap();
    let in_place = packline::decode_in_place(&mut reused, bytes).map(|()| reused);
    assert_eq!(
        in_place.as_ref().map_err(ToString::to_string),
        fresh.as_ref().map_err(ToString::to_string)
    );
    assert_eq!(skip::<T>(&Config::new(), bytes).is_ok(), fresh.is_ok());
    if let Ok(value) = CANONICAL.decode::<T>(bytes) {
        assert_eq!(encode(&value).unwrap(), bytes);
    }
    fresh.map(|order| order.facts())
}

/// What `reader` should see of a value from `writer` that was last written at version `payload`.
fn expected(facts: &Facts, writer: u32, payload: u32, reader: u32) -> Facts {
    fn keep<T: Clone + Default>(kept: bool, value: &T) -> T {
        if kept { value.clone() } else { T::default() }
    }

    let shared = writer.min(reader);
    Facts {
        hops: facts.hops,
        note: keep(payload < 3, &facts.note),
        items: facts.items.iter().map(|(id, name)| (*id, keep(shared >= 4, name))).collect(),
        status: match &facts.status {
            Status::Held(_) if writer < 3 => Status::Open,
            Status::Held(_) if reader < 3 => Status::Unknown(2),
            status => status.clone(),
        },
        priority: if shared >= 2 && payload < 5 { facts.priority } else { DEFAULT_PRIORITY },
        tags: keep(shared >= 3, &facts.tags),
        eta: keep(shared >= 4, &facts.eta),
        coupon: keep(shared >= 5, &facts.coupon),
    }
}

fn text() -> impl Strategy<Value = String> {
    let len = prop_oneof![8 => 0..9usize, 2 => 60..66usize, 1 => 500..600usize];
    (len, any::<char>()).prop_map(|(len, letter)| letter.to_string().repeat(len))
}

prop_compose! {
    fn facts()(
        hops in prop_oneof![Just(127), 0..100_000u32],
        note in text(),
        items in vec((any::<u32>(), text()), 0..4),
        status in prop_oneof![
            Just(Status::Open),
            any::<u32>().prop_map(Status::Shipped),
            text().prop_map(Status::Held),
        ],
        priority in any::<u8>(),
        tags in vec(text(), 0..3),
        eta in any::<Option<i64>>(),
        coupon in text(),
    ) -> Facts {
        Facts { hops, note, items, status, priority, tags, eta, coupon }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_reader_gets_what_it_shares_with_the_writer(facts in facts(), other in facts()) {
        let before = (PROGRAMS[4].write)(&other);
        let edited = Facts { hops: facts.hops + 1, ..facts.clone() };
        for Program { version: writer, write, .. } in PROGRAMS {
            let sent = write(&facts);
            let assert_arrives = |bytes: &[u8], facts: &Facts, payload| {
                assert_eq!(packline::peek_version(bytes).unwrap(), payload);
                for Program { version: reader, read, .. } in PROGRAMS {
                    let expected = expected(facts, writer, payload, reader);
                    assert_eq!(read(bytes, &before).unwrap(), expected, "{writer} to {reader}");
                }
            };
            assert_arrives(&sent, &facts, writer);
            for Program { version: proxy, forward, .. } in PROGRAMS {
                let forwarded = forward(&sent);
                assert_arrives(&forwarded, &edited, writer.max(proxy));
                if proxy <= writer {
                    prop_assert_eq!(forwarded, write(&edited), "{} through {}", writer, proxy);
                }
            }
        }
    }

    #[test]
    fn a_cut_is_a_cut_to_every_reader(facts in facts(), cut: Index) {
        for writer in &PROGRAMS {
            let bytes = (writer.write)(&facts);
            for reader in &PROGRAMS {
                let error = failure((reader.read)(&bytes[..cut.index(bytes.len())], &bytes));
                prop_assert_eq!(error.kind(), ErrorKind::Truncated);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_way_to_read_agrees_on_damaged_bytes(
        facts in facts(),
        writer in 0..5usize,
        damage in vec((any::<Index>(), prop_oneof![0..8u8, any::<u8>()]), 1..3),
    ) {
        let intact = (PROGRAMS[writer].write)(&facts);
        let mut bytes = intact.clone();
        for (at, byte) in damage {
            // The headers are near the start.
            bytes[at.index(intact.len().min(40))] = byte;
        }
        for reader in &PROGRAMS {
            if let Err(error) = (reader.read)(&bytes, &intact) {
                prop_assert!(error.offset().is_some_and(|offset| offset <= bytes.len()), "{}", error);
            }
        }
    }
}
