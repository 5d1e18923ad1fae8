//! The row mechanism, and every row's own check of its answer.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

use bench_suite::formats::{Decode, Encode, Format, Packline};
use bench_suite::measure::{self, Timing};
use bench_suite::row::{Against, Contestant, Data, Prepared, Role, Row};
use bench_suite::scale::Scale;
use bench_suite::workloads::log;
use bench_suite::{catalog, growth, operations, table};
use xtask::gate::baseline::Baseline;

#[test]
fn every_contestant_gives_the_right_answer() {
    let mut names = HashSet::new();
    for row in catalog::rows(Scale::SAMPLE) {
        let count = |wanted: &dyn Fn(&Contestant) -> bool| {
            row.contestants.iter().filter(|it| wanted(it)).count()
        };
        assert_eq!(count(&|it| it.role == Role::Ours), 1, "{}", row.name);
        let has_floor = count(&|it| it.role == Role::Floor) > 0;
        assert_eq!(has_floor, !row.name.starts_with("batch-"), "{}", row.name);
        let has_rival = count(&|it| row.against.includes(it.name, it.role)) > 0;
        let is_ours_alone = row.workload().ends_with("-checked")
            || row.name.ends_with("/get-open")
            || ["seq-", "json/", "logfile-", "batch-10k/", "batch-1m/"]
                .iter()
                .any(|it| row.name.starts_with(it));
        assert_eq!(has_rival, !is_ours_alone, "{}", row.name);
        for contestant in &row.contestants {
            assert!(names.insert(format!("{}/{}", row.name, contestant.name)));
            let size = contestant.prepare().size;
            assert_eq!(size.is_none(), contestant.role == Role::Floor);
        }
    }
}

#[test]
fn the_gate_keeps_every_row_of_its_baseline() {
    let baseline = Baseline::parse(include_str!("../../baseline.txt")).unwrap();
    let rows = catalog::ours(Scale::SAMPLE);
    for name in baseline.figures.keys() {
        assert_eq!(rows.iter().filter(|row| row.name == *name).count(), 1, "{name}");
    }
    for row in &rows {
        assert!(matches!(&row.contestants[..], [it] if it.role == Role::Ours), "{}", row.name);
    }
}

/// The public table says of an absent contestant that it has no way to do the operation.
#[test]
fn the_public_rows_lack_only_those_that_cannot_compete() {
    const BATCHES: [&str; 2] = ["batch-for-size", "batch-for-speed"];
    const DECODING: [&str; 9] = [
        "bincode1",
        "bincode2",
        "bitcode",
        "pack-io",
        "postcard",
        "savefile",
        "serde-zap",
        "speedy",
        "wincode",
    ];
    let rows = catalog::select(catalog::rows(Scale::SAMPLE), &[xtask::report::public::TITLE]);
    let rows = rows.unwrap();
    assert_eq!(rows.len(), 4 * 8 - 1);
    for row in rows {
        let all = DECODING.into_iter().chain(BATCHES).chain(["packline", "rkyv"]);
        let absent: Vec<_> =
            all.filter(|name| row.contestants.iter().all(|it| it.name != *name)).collect();
        // wincode, the last, borrows `mesh` as a slice.
        let decoding = &DECODING[..if row.workload() == "mesh" { 8 } else { 9 }];
        let expected = match (row.workload(), row.operation()) {
            (_, "access" | "read") => decoding.to_vec(),
            (_, "update") => [decoding, &BATCHES].concat(),
            // bitcode cannot borrow bytes, and savefile nothing at all.
            ("game", "view") => vec!["bitcode", "savefile"],
            (_, "view") => vec!["savefile"],
            _ => Vec::new(),
        };
        assert_eq!(absent, expected, "{}", row.name);
    }
}

/// The public table sets these calls against rkyv's validated access.
#[test]
fn access_read_and_update_validate_the_fields_that_they_pass() {
    let mut log = log::generate(Scale::SAMPLE);
    log.lines.last_mut().unwrap().request = "~~~~".into();
    let mut bytes = Packline::encode(&log);
    let last = bytes.windows(4).rposition(|it| it == b"~~~~").unwrap();
    for (byte, is_valid) in [(b'!', true), (0xff, false)] {
        bytes[last] = byte;
        let lines = packline::field::whole::<Vec<log::Line>>();
        assert_eq!(packline::get_seq(&bytes, lines).is_ok(), is_valid);
        assert_eq!(packline::for_each(&bytes, lines, |_| Ok(())).is_ok(), is_valid);
        assert_eq!(packline::update_each(&mut bytes[..], lines, |_| Ok(())).is_ok(), is_valid);
    }
}

#[test]
#[should_panic(expected = "lossy changes the value")]
fn a_wrong_answer_is_never_timed() {
    struct Lossy([u8; 1]);
    impl Format for Lossy {
        const NAME: &'static str = "lossy";
        const ROLE: Role = Role::Peer { varint: false };
        fn with_room(_: usize) -> Self {
            Self([0])
        }
    }
    impl Encode<u16> for Lossy {
        type Bytes = Vec<u8>;
        fn encode(value: &u16) -> Vec<u8> {
            vec![*value as u8]
        }
        fn encode_reused(&mut self, value: &u16) -> &[u8] {
            self.0 = [*value as u8];
            &self.0
        }
    }
    impl Decode<'_, u16> for Lossy {
        fn decode(&mut self, bytes: &[u8]) -> u16 {
            bytes[0].into()
        }
    }
    operations::encode_reused::<Lossy, _>(&Data::new(|| 300)).prepare();
}

#[test]
fn data_is_generated_once_and_only_when_needed() {
    let calls = Rc::new(Cell::new(0));
    let counter = Rc::clone(&calls);
    let data = Data::new(move || counter.replace(counter.get() + 1) + 300u32);
    let contestants = vec![operations::decode::<Packline, _>(&data), operations::clone(&data)];
    let row = Row::new("number", "decode", contestants);
    assert_eq!(calls.get(), 0);
    let timings = measure::measure(&row, Duration::ZERO);
    assert_eq!(calls.get(), 1);
    let found: Vec<_> = timings.iter().map(|it| (it.name, it.size)).collect();
    assert_eq!(found, [("packline", Some(2)), ("clone", None)]);
}

#[test]
fn a_quiet_moment_favours_nobody() {
    let settled = |rounds: &[f64], count| {
        measure::settle(rounds, count).iter().map(|time| (time * 100.0).round()).collect::<Vec<_>>()
    };
    // The machine runs at half pace, except for one whole round and one turn of the second contestant.
    assert_eq!(settled(&[4.0, 8.0, 2.0, 4.0, 4.0, 4.0, 4.0, 8.0], 2), [200.0, 400.0]);
    assert_eq!(settled(&[5.0, 3.0, 4.0], 1), [300.0]);
}

#[test]
fn repeat_runs_the_stated_iterations() {
    let steps = Rc::new(Cell::new(0));
    let mut prepared = Prepared::new(None, Rc::clone(&steps), |steps| steps.set(steps.get() + 1));
    measure::repeat(&mut prepared, 7);
    assert_eq!(steps.get(), 7);
}

#[test]
fn the_headline_is_the_fastest_peer_that_the_row_is_against() {
    let timings = [
        ("packline", Role::Ours, 6.0),
        ("floor", Role::Floor, 1.0),
        ("trusting", Role::Unvalidated, 2.0),
        ("wide", Role::Peer { varint: false }, 4.0),
        ("narrow", Role::Peer { varint: true }, 8.0),
        ("slow", Role::Peer { varint: true }, 12.0),
    ]
    .map(|(name, role, nanoseconds)| Timing { name, role, nanoseconds, size: None });
    let summary = |against| {
        let line = table::summary(&Row::new("a", "b", Vec::new()).against(against), &timings);
        line.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(summary(Against::AllPeers), "a/b 6.0 ns wide 4.0 ns 1.50 floor 1.0 ns 6.00");
    assert_eq!(
        summary(Against::VarintPeers),
        "a/b 6.0 ns narrow 8.0 ns 0.75 floor 1.0 ns 6.00 fastest peer: wide 1.50"
    );
    assert!(summary(Against::Peer("slow")).starts_with("a/b 6.0 ns slow 12.0 ns 0.50"));
}

#[test]
fn growth_is_per_encoded_byte() {
    let timing =
        |nanoseconds, size| Timing { name: "a", role: Role::Ours, nanoseconds, size: Some(size) };
    let found = growth::compare(&(timing(4.0, 100), 50), &(timing(64.0, 800), 200));
    assert_eq!((found.time, found.memory), (2.0, Some(0.5)));
    assert_eq!(growth::compare(&(timing(4.0, 100), 0), &(timing(64.0, 800), 0)).memory, None);
}
