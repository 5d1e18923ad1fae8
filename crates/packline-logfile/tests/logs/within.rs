//! `within` against a filter over all records.

use crate::disk::Simulated;
use crate::support::*;
use packline::columns::Goal;
use packline::logfile::__backend::BlockReader;
use packline::logfile::{Options, Reader, Writer};
use packline::{Columnar, Config, Describe, Deserialize, Fields, Result, Serialize};
use packline_logfile::__backend::Disk;
use std::cmp::Reverse;
use std::ops::{Bound, RangeBounds};
use std::time::{Duration, SystemTime};

#[derive(Clone, Debug, Serialize, Deserialize, Describe, Columnar, Fields)]
struct Mixed {
    small: i8,
    signed: i64,
    #[packline(fixed)]
    fixed: i32,
    float: f64,
    short: f32,
    maybe: Option<u16>,
    inner: Option<Inner>,
    time: SystemTime,
    reversed: Reverse<u32>,
    name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, Describe, Columnar, Fields)]
#[packline(version = 1)]
struct Inner {
    level: u32,
}

/// Its fields lie near `near`, which may be negative.
fn mixed(near: i64, random: &mut fastrand::Rng) -> Mixed {
    let mut number = || near + random.i64(-6..6);
    let odd = [f64::NAN, -f64::NAN, -0.0, f64::INFINITY, f64::NEG_INFINITY];
    let float = |number: i64| {
        if number % 11 == 0 { odd[number.rem_euclid(5) as usize] } else { number as f64 / 4.0 }
    };
    Mixed {
        small: number() as i8,
        signed: number(),
        fixed: number() as i32,
        float: float(number()),
        short: float(number()) as f32,
        maybe: u16::try_from(number()).ok(),
        inner: u32::try_from(-number()).ok().map(|level| Inner { level }),
        time: SystemTime::UNIX_EPOCH - Duration::from_secs(15)
            + Duration::from_millis(300 * (number() + 70) as u64),
        reversed: Reverse(number().unsigned_abs() as u32),
        name: number().to_string(),
    }
}

fn writer<T: Serialize + Describe + Columnar>(disk: &Simulated, options: Options) -> Writer<T> {
    Writer::on_disk(Box::new(disk.clone()), &options).unwrap().with_columns()
}

fn bound<V>(value: Option<V>, random: &mut fastrand::Rng) -> Bound<V> {
    match (value, random.u8(..5)) {
        (None, _) | (_, 0) => Bound::Unbounded,
        (Some(value), 1 | 2) => Bound::Included(value),
        (Some(value), _) => Bound::Excluded(value),
    }
}

#[test]
fn it_gives_what_a_filter_does_for_any_field_range_and_block() {
    let (disk, random, mut all) =
        (Simulated::default(), &mut fastrand::Rng::with_seed(1), Vec::new());
    let cut = SMALL.with_block_len(400);
    for options in [
        cut,
        Options::new().with_block_len(400).with_goal(Goal::Size),
        WHOLE.with_block_len(1),
        cut,
    ] {
        let mut log = writer(&disk, options);
        for _ in 0..8 {
            let near = random.i64(-60..60);
            all.extend(
                (0..14).map(|_| mixed(near, random)).inspect(|it| _ = log.append(it).unwrap()),
            );
        }
    }
    let bytes = disk.bytes();
    assert!([2, 3, 4].iter().all(|kind| kinds(&bytes).contains(kind)));
    let mut log = Reader::<Mixed>::new(blocks(&bytes)).unwrap();
    macro_rules! check {
        ($($path:expr, $field:expr;)*) => {$(
            let field: fn(&Mixed) -> Option<_> = $field;
            for _ in 0..12 {
                let [start, end] = [(); 2].map(|()| bound(field(&all[random.usize(..all.len())]), random));
                let (range, first) = ((start, end), random.usize(..40));
                let wanted = (first..all.len()).filter(|&it| field(&all[it]).is_some_and(|it| range.contains(&it)));
                // It may start in the middle of a block.
                log.seek(first as u64 / 2).unwrap();
                log.by_ref().take(first - first / 2).for_each(drop);
                let mut found = log.within($path, range.clone());
                for number in wanted {
                    let record = packline::encode(&found.next().unwrap().unwrap()).unwrap();
                    assert_eq!((found.next_number() - 1, record), (number as u64, packline::encode(&all[number]).unwrap()), "{range:?}");
                }
                assert!(found.next().is_none(), "{range:?}");
                assert_eq!(log.next_number(), log.len());
            }
        )*};
    }
    check! {
        Mixed::FIELDS.small, |it| Some(it.small);
        Mixed::FIELDS.signed, |it| Some(it.signed);
        Mixed::FIELDS.fixed, |it| Some(it.fixed);
        Mixed::FIELDS.float, |it| Some(it.float);
        Mixed::FIELDS.short, |it| Some(it.short);
        Mixed::FIELDS.maybe, |it| Some(it.maybe);
        Mixed::FIELDS.maybe.some(), |it| it.maybe;
        Mixed::FIELDS.inner.then(Inner::FIELDS.level), |it| Some(it.inner.as_ref()?.level);
        Mixed::FIELDS.time, |it| Some(it.time);
        Mixed::FIELDS.reversed, |it| Some(it.reversed);
        Mixed::FIELDS.name, |it| Some(it.name.clone());
    }
}

#[derive(Serialize, Deserialize, Describe, Columnar, Fields)]
struct Rising {
    at: SystemTime,
    float: f64,
    maybe: Option<i32>,
    noise: [u8; 200],
}

type Query<'a> = &'a dyn Fn(&mut Reader<Rising>) -> usize;

#[test]
fn it_reads_little_of_the_blocks_that_it_rules_out() {
    let (disk, random) = (Simulated::default(), &mut fastrand::Rng::with_seed(2));
    let time = |index: i32| SystemTime::UNIX_EPOCH + Duration::from_millis(700 * index as u64);
    let mut log = writer(&disk, Options::new());
    for index in 0..50_000 {
        let float = if index % 9 == 0 { f64::NAN } else { f64::from(index - 20_000) };
        let mut noise = [0; 200];
        random.fill(&mut noise);
        log.append(&Rising {
            at: time(index),
            float,
            maybe: (index > 9000).then_some(-index),
            noise,
        })
        .unwrap();
    }
    drop(log);
    let ways: [Query<'_>; 3] = [
        &|log| {
            log.within(Rising::FIELDS.at, time(30_000)..time(30_008)).map(Result::unwrap).count()
        },
        &|log| log.within(Rising::FIELDS.float, -9.0..0.0).map(Result::unwrap).count(),
        &|log| {
            log.within(Rising::FIELDS.maybe.some(), -40_007..=-40_000).map(Result::unwrap).count()
        },
    ];
    for way in ways {
        let mut log =
            Reader::new(BlockReader::new(disk.input().unwrap(), &Config::new()).unwrap()).unwrap();
        disk.state().bytes_read = 0;
        assert_eq!(way(&mut log), 8);
        let read = disk.state().bytes_read;
        assert!(read < log.len() as usize * 200 / 6, "{read}");
    }
}

#[derive(Serialize, Describe, Columnar)]
#[packline(version = 1)]
struct OldTick {
    id: u32,
    at: u64,
}

#[derive(Debug, Serialize, Deserialize, Describe, Columnar, Fields)]
#[packline(version = 2, upgrade = "to_milliseconds")]
struct Tick {
    #[packline(untouched)]
    id: u64,
    at: u64,
    #[packline(since = 2)]
    zone: u8,
}

fn to_milliseconds(tick: &mut Tick, _: u32) {
    tick.at *= 1000;
}

#[test]
fn older_versions_count_as_they_are_after_their_upgrade() {
    let disk = Simulated::default();
    let mut old = writer(&disk, SMALL);
    (0..200).for_each(|id| _ = old.append(&OldTick { id, at: id.into() }).unwrap());
    drop(old);
    let mut new = writer(&disk, SMALL);
    (200..400).for_each(|id| _ = new.append(&Tick { id, at: 1000 * id, zone: 1 }).unwrap());
    drop(new);
    let open = || Reader::<Tick>::new(blocks(&disk.bytes())).unwrap();
    let ids = |ticks: &mut dyn Iterator<Item = Result<Tick>>| {
        Vec::from_iter(ticks.map(|it| it.unwrap().id))
    };
    assert_eq!(
        ids(&mut open().within(Tick::FIELDS.at, 150_000..250_000)),
        Vec::from_iter(150..250)
    );
    assert_eq!(ids(&mut open().within(Tick::FIELDS.id, 150..250)), Vec::from_iter(150..250));
    assert_eq!(ids(&mut open().within(Tick::FIELDS.zone, ..1)), Vec::from_iter(0..200));
}

#[test]
fn damage_anywhere_loses_no_record_in_silence_and_no_more_than_a_scan_does() {
    let sound = log_of(70, &SMALL, true);
    let edits: [fn(&mut Vec<u8>, usize); 3] = [
        |bytes, at| bytes[at] ^= 4,
        |bytes, at| drop(bytes.drain(at..bytes.len().min(at + 90))),
        |bytes, at| bytes.insert(at, 0),
    ];
    for (edit, at) in edits
        .iter()
        .flat_map(|edit| (map(&sound)[0].0.start..sound.len()).step_by(7).map(move |at| (edit, at)))
    {
        let mut bytes = sound.clone();
        edit(&mut bytes, at);
        let (scanned, mut log) = (losses(reader(&bytes)), reader(&bytes));
        let is_in = |lost: &[(u64, u64)], number| {
            lost.iter().any(|&(first, end)| (first..end).contains(&number))
        };
        let (len, mut found, mut ids, mut lost) =
            (log.len(), log.within(Event::FIELDS.id, 32..40), Vec::new(), Vec::new());
        while let Some(record) = found.next() {
            match record {
                Ok(record) => ids.push(record.id),
                Err(_) => lost.push((found.lost().start, found.lost().end)),
            }
        }
        assert_eq!(
            ids,
            Vec::from_iter((32..len.min(40)).filter(|&it| !is_in(&scanned, it))),
            "{at}"
        );
        assert!((0..len).all(|it| is_in(&lost, it) <= is_in(&scanned, it)), "{at}");
        assert!((32..len.min(40)).all(|it| ids.contains(&it) || is_in(&lost, it)), "{at}");
    }
}
