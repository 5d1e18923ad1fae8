//! Blocks of columns: when they are written, and what of them is decompressed.

use crate::disk::Simulated;
use crate::forged::rewrite_bodies;
use crate::support::*;
use packline::columns::{Batch, Goal};
use packline::logfile::__backend::Entry;
use packline::logfile::{Compression, Options, Reader, Writer};
use packline::{Columnar, Describe, Deserialize, ErrorKind, Fields, Result, Serialize};
use packline_wire::columns::Body;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar, Fields)]
#[packline(version = 1)]
struct Visit {
    at: u64,
    price: f64,
    place: Option<Place>,
    note: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Describe, Columnar, Fields)]
struct Place {
    street: String,
    floor: u16,
}

type Way<'a> = &'a dyn Fn(&Batch<'_, Visit>);

fn visits(count: u64) -> Vec<Visit> {
    let random = &mut fastrand::Rng::with_seed(count);
    let visit = |index| Visit {
        at: 3600 * (index + random.u64(..50)),
        price: f64::from(random.u16(..)) / 100.0,
        place: random.bool().then(|| Place {
            street: format!("{} Main Street", random.u16(..)),
            floor: random.u16(..9),
        }),
        note: format!("the note of visit {}", random.u32(..)),
    };
    (0..count).map(visit).collect()
}

fn written<T: Serialize + Describe + Columnar>(records: &[T], options: Options) -> Vec<u8> {
    let disk = Simulated::default();
    let mut log = Writer::on_disk(Box::new(disk.clone()), &options).unwrap().with_columns();
    records.iter().for_each(|record| _ = log.append(record).unwrap());
    drop(log);
    disk.bytes()
}

fn opened(bytes: &[u8]) -> Reader<Visit> {
    Reader::new(blocks(bytes)).unwrap()
}

#[test]
fn the_goal_and_the_length_choose_the_kind_of_a_block() {
    let (visits, options) = (visits(3000), Options::new().with_block_len(64 << 10));
    for compression in compressions() {
        let options = options.with_compression(compression);
        let [storage, size, speed] = [Goal::Storage, Goal::Size, Goal::Speed]
            .map(|goal| written(&visits, options.with_goal(goal)));
        assert_eq!([kinds(&storage), kinds(&size), kinds(&speed)], [[4; 3], [3; 3], [3; 3]]);
        assert!(storage.len() < size.len().min(speed.len()), "{compression}");
        assert!(opened(&storage).map(Result::unwrap).eq(visits.clone()));
    }
    // The first shows that the log has columns.
    assert_eq!(kinds(&written(&visits[..4], options.with_block_len(1))), [2; 4]);
    assert_eq!(kinds(&written(&[300u16; 4], options.with_block_len(3))), [3, 2, 2, 2]);
}

#[test]
fn columns_that_repeat_each_other_take_no_more_room_than_a_batch() {
    let random = &mut fastrand::Rng::with_seed(1);
    let twins = (0..20_000u64).map(|index| (index, format!("{:x}", random.u128(..))));
    let twins = Vec::from_iter(twins.map(|(index, text)| (index, text.clone(), text)));
    for compression in compressions() {
        let options = Options::new().with_compression(compression).with_block_len(100 << 10);
        let [storage, size] =
            [Goal::Storage, Goal::Size].map(|goal| written(&twins, options.with_goal(goal)));
        let lens = [storage.len(), size.len()];
        // The margin is for the directories, and for LZ4, whose matches differ from CPU to CPU.
        assert!(lens[0] <= lens[1] + lens[1] / 32, "{compression}: {lens:?}");
        assert_eq!(kinds(&storage)[..10], [4; 10]);
    }
}

#[test]
fn a_batch_of_a_log_gives_what_any_batch_does() {
    let visits = visits(1500);
    for compression in compressions() {
        let bytes = written(&visits, Options::new().with_compression(compression));
        // Each way comes first once, since what one has unpacked serves the later ones.
        let ways: [Way<'_>; 6] = [
            &|batch| assert!(batch.iter().map(Result::unwrap).eq(visits.clone())),
            &|batch| assert_eq!(batch.get(700).unwrap(), visits[700]),
            &|batch| {
                assert_eq!(
                    packline::columns::decode::<Visit>(&packline::encode(batch).unwrap()).unwrap(),
                    visits
                )
            },
            &|batch| {
                let (ats, prices) = (
                    batch.column(Visit::FIELDS.at).unwrap(),
                    batch.column(Visit::FIELDS.price).unwrap(),
                );
                assert!(
                    ats.iter()
                        .zip(prices.iter())
                        .map(|(at, price)| (at.unwrap(), price.unwrap()))
                        .eq(visits.iter().map(|it| (it.at, it.price)))
                );
                assert_eq!(
                    (prices.get(999).unwrap(), prices.chunks().next().unwrap().unwrap()[5]),
                    (visits[999].price, visits[5].price)
                );
            },
            &|batch| {
                let floors = batch.column(Visit::FIELDS.place.then(Place::FIELDS.floor)).unwrap();
                assert!(
                    floors
                        .iter()
                        .map(Result::ok)
                        .eq(visits.iter().map(|it| Some(it.place.as_ref()?.floor)))
                );
            },
            &|batch| {
                let places =
                    || batch.column(Visit::FIELDS.place).unwrap().iter().map(Result::unwrap);
                std::thread::scope(|scope| {
                    (0..2).for_each(|_| {
                        drop(scope.spawn(|| {
                            assert!(places().eq(visits.iter().map(|it| it.place.clone())))
                        }))
                    })
                });
            },
        ];
        for first in 0..ways.len() {
            let mut log = opened(&bytes);
            let mut batches = log.batches();
            let batch = batches.next().unwrap().unwrap();
            ways.iter().cycle().skip(first).take(ways.len()).for_each(|way| way(&batch));
        }
    }
}

#[test]
fn only_the_columns_that_are_asked_for_are_decompressed() {
    let visits = visits(1500);
    for compression in compressions().filter(|&it| it != Compression::None) {
        // The notes are the last part, and no longer decompress.
        let sound = written(&visits, Options::new().with_compression(compression));
        let bytes = rewrite_bodies(&sound, |body| {
            body.iter_mut().rev().take(4000).for_each(|byte| *byte = 0xff)
        });
        assert_eq!(opened(&bytes).next().unwrap().unwrap_err().kind(), ErrorKind::Invalid);

        let mut log = opened(&bytes);
        let mut batches = log.batches();
        let batch = batches.next().unwrap().unwrap();
        let street = batch.column(Visit::FIELDS.place.then(Place::FIELDS.street)).unwrap();
        assert!(
            street
                .iter()
                .map(Result::ok)
                .eq(visits.iter().map(|it| Some(it.place.clone()?.street)))
        );
        assert_eq!(batch.column(Visit::FIELDS.at).unwrap().get(1499).unwrap(), visits[1499].at);
        let errors = [
            batch.column(Visit::FIELDS.note).err(),
            batch.get(0).err(),
            batch.iter().next().unwrap().err(),
        ];
        assert!(
            errors.iter().all(|it| it.as_ref().unwrap().to_string().contains("records 0..1500"))
        );

        let mut log = blocks(&bytes);
        let Some(Entry::Block(mut block)) = log.read().unwrap() else { panic!() };
        let selected = block.select(|layout, selection| {
            let Body::Columns(group) = &layout.body else { panic!() };
            let packline_wire::columns::ColumnKind::Versioned(_, fields) = &group.columns[0].kind
            else {
                panic!()
            };
            selection.add(&fields.columns[1]);
        });
        let batch = Batch::<Visit>::open(selected.unwrap().unwrap()).unwrap();
        assert!(
            batch
                .column(Visit::FIELDS.price)
                .unwrap()
                .iter()
                .map(Result::unwrap)
                .eq(visits.iter().map(|it| it.price))
        );
        assert!(block.batch().is_err());
    }
}

#[test]
fn the_sizes_of_the_fields_add_up_to_their_block() {
    for (compression, goal) in compressions().flat_map(|it| [(it, Goal::Storage), (it, Goal::Size)])
    {
        let mut log = blocks(&written(
            &visits(1500),
            Options::new().with_compression(compression).with_goal(goal),
        ));
        let Some(Entry::Block(mut block)) = log.read().unwrap() else { panic!() };
        let sizes = block.columns().unwrap();
        assert_eq!(sizes.iter().map(|it| it.stored_len).sum::<u64>(), block.stored_len());
        let of = |path| sizes.iter().find(|it| it.path == path).unwrap();
        assert_eq!(of("price").encodings, [if goal == Goal::Size { "planes" } else { "decimal" }]);
        assert!(goal == Goal::Size || (3000..3100).contains(&of("price").stored_len));
        assert_eq!(
            of("note").stored_len < of("note").plain_len * 3 / 4,
            compression != Compression::None
        );
    }
}
