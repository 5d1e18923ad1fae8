//! A few bytes can stand for many rows, but not for more than the limits allow.

use crate::common::{CANONICAL, assert_fails, assert_limit, failure, hex, on_stack, skip, varint};
use crate::counting::measure;
use packline::columns::{self, Batch, Builder, Columns};
use packline::{Columnar, Config, Deserialize, ErrorKind, Serialize};

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&varint(bytes.len() as u128), bytes].concat()
}

/// A batch of `rows` with one column.
fn batch(rows: u128, kind: u8, body: &[u8]) -> Vec<u8> {
    sized(&[varint(2 * rows + 1), vec![kind], sized(body)].concat())
}

/// Counts for one value.
fn one_count(count: u128) -> Vec<u8> {
    [vec![0], varint(count)].concat().repeat(2)
}

#[test]
fn a_short_batch_cannot_stand_for_much() {
    const MANY: u128 = 1 << 30;
    fn assert_refused<T: Columnar + packline::DeserializeOwned>(bytes: &[u8]) {
        assert!(bytes.len() < 100);
        let ((), usage) = measure(|| {
            assert_limit(failure(columns::decode::<T>(bytes)), "max_empty_elements");
            assert_limit(failure(Batch::<T>::open(bytes)), "max_empty_elements");
            assert_limit(failure(skip::<Columns<T>>(&Config::new(), bytes)), "max_empty_elements");
        });
        assert!(usage.peak < 4096, "{usage:?}");
    }

    assert_refused::<u8>(&batch(MANY, 0x10, &[0, 7]));
    assert_refused::<()>(&sized(&varint(2 * MANY + 1)));
    assert_refused::<Vec<()>>(&batch(1, 2, &one_count(MANY)));
    assert_refused::<Vec<u8>>(&batch(1, 2, &[one_count(MANY), hex("10 02 00 07")].concat()));
    assert_refused::<[(); 2]>(&batch(1, 4, &varint(MANY)));
    let words = [vec![1], varint(MANY), vec![0, 0], one_count(50), vec![b'x'; 50]].concat();
    assert_refused::<String>(&batch(100_000, 3, &words));
}

#[test]
fn a_dictionary_cannot_expand_beyond_what_it_declares() {
    let words =
        |declared| [vec![1], varint(declared), vec![0, 0], one_count(50), vec![b'x'; 50]].concat();
    assert_eq!(columns::decode::<String>(&batch(1000, 3, &words(50_000))).unwrap().len(), 1000);
    let (outcome, usage) = measure(|| columns::decode::<String>(&batch(1000, 3, &words(100))));
    assert_fails(outcome, ErrorKind::Invalid, "longer than it declares");
    assert!(usage.peak < 40_000, "{usage:?}");
}

#[test]
fn every_reader_refuses_such_a_dictionary() {
    #[derive(Debug, Deserialize, Columnar, packline::Fields)]
    struct Word<'a>(&'a str);

    // One word of 50 bytes; or that and an empty one, so that the headers alone show nothing.
    let one = [vec![0, 0], one_count(50)].concat();
    let two = [vec![0, 0], hex("01 00 08 32 00 00 32")].concat();
    for (count, words) in [(1, one), (2, two)] {
        for declared in [100, 100_000, 149_999, 150_000] {
            let body = [vec![count], varint(declared), words.clone(), vec![b'x'; 50]].concat();
            let bytes = batch(3000, 3, &body);
            let batch = Batch::<Word>::open(&bytes).unwrap();
            let column = batch.column(Word::FIELDS.0).unwrap();
            let mut chunks = column.chunks();
            let mut errors = vec![
                columns::decode::<Word>(&bytes).err(),
                batch.iter().find_map(Result::err),
                column.iter().find_map(Result::err),
                std::iter::from_fn(|| chunks.next().map(Result::err)).flatten().next(),
            ];
            if count == 1 {
                errors.extend([batch.get(7).err(), column.get(7).err()]);
            }
            for error in errors {
                let message = error.map(|error| error.to_string());
                let is_refused = message.as_ref().map(|it| it.contains("longer than it declares"));
                assert_eq!(is_refused, (declared < 150_000).then_some(true), "{message:?}");
            }
        }
    }
}

#[test]
fn the_excess_is_summed_over_the_payload() {
    let one = batch(600_000, 0x10, &[0, 7]);
    assert_eq!(Batch::<u8>::open(&one).unwrap().get(599_999).unwrap(), 7);
    assert_limit(failure(packline::decode::<[Batch<u8>; 2]>(&one.repeat(2))), "max_empty_elements");
}

#[test]
fn rebuilt_bytes_buy_no_allowance() {
    // A thousand rows share one word, which is a batch that its padding pays for.
    let inner = [varint(2 * 10_000 + 1), hex("10 02 00 07 00 28"), vec![0; 40]].concat();
    let len = inner.len() as u128;
    let words = [vec![1], varint(1000 * len), vec![0, 0], one_count(len), inner].concat();
    assert_limit(
        failure(columns::decode::<Batch<u8>>(&batch(1000, 3, &words))),
        "max_empty_elements",
    );
}

#[test]
fn what_is_written_needs_none_of_the_limit() {
    let config = Config::new().with_max_empty_elements(0);
    let rows = Columns(vec![(7u8, "the same long text, again and again".to_owned()); 30_000]);
    let bytes = config.encode(&rows).unwrap();
    assert!(bytes.len() < 5000);
    assert!(config.decode::<Columns<(u8, String)>>(&bytes).unwrap() == rows);

    let nested = Columns(vec![Columns(vec![7u8; 3000]); 9]);
    assert!(
        config.decode::<Columns<Columns<u8>>>(&config.encode(&nested).unwrap()).unwrap() == nested
    );
}

#[test]
fn empty_elements_and_depth_count_as_in_rows() {
    let rows = vec![vec![Box::new([(); 2]); 3]; 4];
    for depth in 0..5 {
        for empty in [0, 35, 36] {
            let config = Config::new().with_max_depth(depth).with_max_empty_elements(empty);
            let (batch, fits) = (Columns(rows.clone()), depth >= 3 && empty >= 36);
            assert_eq!(config.encode(&rows).is_ok(), fits, "{config:?}");
            assert_eq!(config.encode(&batch).is_ok(), fits, "{config:?}");
            let decoded =
                config.decode::<Columns<Vec<Box<[(); 2]>>>>(&packline::encode(&batch).unwrap());
            assert_eq!(decoded.ok(), fits.then_some(batch), "{config:?}");
            let mut builder = Builder::new().with_config(config);
            assert_eq!(
                builder.extend(&rows).and_then(|()| builder.finish(&mut Vec::new())).is_ok(),
                fits
            );
        }
    }
}

#[test]
fn max_alloc_holds_as_in_rows() {
    let rows =
        vec![("a word".to_owned(), vec![1u32, 2], std::collections::BTreeSet::from([3u8])); 500];
    let (plain, batch) = (packline::encode(&rows).unwrap(), columns::encode(&rows).unwrap());
    type Row = (String, Vec<u32>, std::collections::BTreeSet<u8>);
    let limit = |bytes| Config::new().with_max_alloc(bytes);
    let needed = Vec::from_iter(0..200_000)
        .partition_point(|&bytes| limit(bytes).decode::<Vec<Row>>(&plain).is_err());
    assert!(limit(needed).decode::<Columns<Row>>(&batch).is_ok());
    assert_limit(failure(limit(needed - 1).decode::<Columns<Row>>(&batch)), "max_alloc");
}

#[test]
fn canonical_mode_refuses_batches() {
    assert_fails(CANONICAL.decode::<Columns<u8>>(&[1, 0]), ErrorKind::NonCanonical, "batch");
    assert_fails(CANONICAL.decode::<Batch<u8>>(&[1, 0]), ErrorKind::NonCanonical, "batch");
}

#[test]
fn batches_in_batches_end_at_the_depth_limit_in_linear_time() {
    #[derive(Serialize, Deserialize, Columnar)]
    struct Node(#[packline(columns)] Vec<Node>, bool);

    on_stack(2, || {
        let chain = |depth| {
            (0..depth)
                .fold(Node(vec![], true), |node, _| Node(vec![node, Node(vec![], true)], true))
        };
        let mut bytes = packline::encode(&chain(40)).unwrap();
        assert!(packline::decode::<Node>(&bytes).is_ok());
        assert_limit(failure(packline::encode(&chain(200))), "max_depth");
        // The innermost row is an empty batch and `true`.
        let flag = bytes.windows(6).position(|window| window == [1, 0, 1, 0, 0x10, 2]).unwrap() + 7;
        bytes[flag] = 2;
        assert_fails(packline::decode::<Node>(&bytes), ErrorKind::Invalid, "bool");
    });
}

#[test]
fn columns_that_nest_without_end_are_refused() {
    let deep = (0..200)
        .fold(Vec::new(), |inner, _| [vec![5], sized(&[&[1], &inner[..]].concat())].concat());
    assert_fails(
        Batch::<u8>::open(&sized(&[&[3], &deep[..]].concat())),
        ErrorKind::Invalid,
        "128 deep",
    );
}
