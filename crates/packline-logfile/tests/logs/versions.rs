//! Logs that several versions of a type have written.

use crate::disk::Simulated;
use crate::support::*;
use packline::logfile::{Reader, Writer};
use packline::schema::Schema;
use packline::{Columnar, Describe, Deserialize, ErrorKind, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
#[packline(version = 1)]
struct Old {
    id: u32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
#[packline(version = 2)]
struct New {
    id: u32,
    #[packline(since = 2)]
    note: String,
}

/// Reads what `Old` wrote, and gives `New`'s slot another type.
#[derive(Serialize, Deserialize, Describe)]
#[packline(version = 2)]
struct Rival {
    id: u32,
    #[packline(since = 2)]
    note: f32,
}

fn open<T: Describe + Serialize>(disk: &Simulated) -> packline::Result<Writer<T>> {
    Writer::on_disk(Box::new(disk.clone()), &SMALL)
}

/// Ids 0..100, 100..200 and 200..300 by versions 1, 2 and 1.
fn one_two_one(has_columns: bool) -> Simulated {
    fn write<T: Describe + Serialize + Columnar>(
        (disk, has_columns): (&Simulated, bool),
        records: impl Iterator<Item = T>,
    ) {
        let log = open(disk).unwrap();
        let mut log = if has_columns { log.with_columns() } else { log };
        records.for_each(|record| _ = log.append(&record).unwrap());
    }
    let disk = Simulated::default();
    write((&disk, has_columns), (0..100).map(|id| Old { id }));
    write((&disk, has_columns), (100..200).map(|id| New { id, note: "new".into() }));
    write((&disk, has_columns), (200..300).map(|id| Old { id }));
    disk
}

#[test]
fn versions_one_two_and_one_read_whole_with_either() {
    for has_columns in [false, true] {
        let bytes = one_two_one(has_columns).bytes();
        let log = Reader::<Old>::new(blocks(&bytes));
        assert!(log.unwrap().map(Result::unwrap).eq((0..300).map(|id| Old { id })));
        let new = |id| New { id, note: if id / 100 == 1 { "new" } else { "" }.into() };
        let log = Reader::<New>::new(blocks(&bytes));
        let mut log = log.unwrap();
        assert!(log.by_ref().map(Result::unwrap).eq((0..300).map(new)));
        for id in [150, 50, 250, 199] {
            log.seek(id.into()).unwrap();
            assert_eq!(log.next().unwrap().unwrap(), new(id));
        }
        let schemas = blocks(&bytes).schemas().unwrap();
        assert_eq!(schemas, [Schema::of::<Old>().into(), Schema::of::<New>().into()]);
    }
}

#[test]
fn a_writer_that_cannot_read_an_earlier_schema_is_refused_and_cuts_nothing() {
    let mut bytes = one_two_one(false).bytes();
    bytes.extend(b"a tail");
    let disk = Simulated::holding(&bytes);
    let error = open::<Rival>(&disk).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
    assert!(error.to_string().contains("BREAK: Rival.note"), "{error}");
    assert_eq!(disk.bytes(), bytes);
}

#[test]
fn a_reader_refuses_the_blocks_that_it_would_misread() {
    let sound = one_two_one(true).bytes();
    let error = Reader::<Event>::new(blocks(&sound)).unwrap_err();
    assert!(error.to_string().contains("BREAK"), "{error}");

    let mut log = Reader::<Rival>::new(blocks(&sound)).unwrap();
    let ids: Vec<_> = log.by_ref().flatten().map(|record| record.id).collect();
    assert_eq!(ids, (0..100).chain(200..300).collect::<Vec<_>>());

    // The schema is found after a seek, even if earlier damage has moved it either way.
    let at = map(&sound)[0].0.start + 50;
    let longer = [&sound[..at], &[7; 900], &sound[at..]].concat();
    for bytes in [[&sound[..at], &sound[at + 150..]].concat(), longer, sound] {
        let mut log = Reader::<Rival>::new(blocks(&bytes)).unwrap();
        log.seek(190).unwrap();
        assert_eq!(log.next().unwrap().err().map(|it| it.kind()), Some(ErrorKind::Invalid));
        assert_eq!(log.lost().start, 190);
    }
}

#[test]
fn a_type_may_grow_wider_and_not_narrower() {
    let disk = Simulated::default();
    open::<u32>(&disk).unwrap().append(&7).unwrap();
    open::<u64>(&disk).unwrap().append(&u64::MAX).unwrap();
    assert!(open::<u32>(&disk).is_err());
    let log = Reader::<u64>::new(blocks(&disk.bytes())).unwrap();
    assert_eq!(log.map(Result::unwrap).collect::<Vec<_>>(), [7, u64::MAX]);
}

#[test]
fn a_writer_stores_its_schema_again_if_both_copies_are_lost() {
    let mut bytes = log_of(20, &SMALL, false);
    let first_block = map(&bytes)[0].0.start;
    bytes[..first_block].fill(0);
    assert!(blocks(&bytes).schemas().unwrap().is_empty());
    let disk = Simulated::holding(&bytes);
    append(&mut disk.writer(&SMALL).unwrap(), 20..25);
    assert_eq!(read_all(&disk.bytes()), events(0..25));
    assert_eq!(blocks(&disk.bytes()).schemas().unwrap(), [Schema::of::<Event>().into()]);
}

#[test]
fn a_log_whose_schema_records_no_defaults_is_added_to() {
    let rich = Schema::of::<New>().to_json();
    let poor = rich.replace(r#", "default": "00""#, "").replace(r#""upgrade": false,"#, "");
    assert_ne!(poor, rich);
    let (disk, record) = (Simulated::default(), |id| New { id, note: "new".into() });
    // The first and the last writer are of release 0.2.
    for (id, schema) in (0..).zip([&poor, &rich, &poor]) {
        let mut log = crate::tools::block_writer(&disk);
        log.set_schema(&Schema::from_json(schema).unwrap()).unwrap();
        log.append(&packline::encode(&record(id)).unwrap()).unwrap();
    }
    open::<New>(&disk).unwrap().append(&record(3)).unwrap();
    let read = Reader::<New>::new(blocks(&disk.bytes())).unwrap().map(Result::unwrap);
    assert_eq!(Vec::from_iter(read), Vec::from_iter((0..4).map(record)));
}
