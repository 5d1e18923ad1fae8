//! Reading and writing without a type.

use crate::disk::Simulated;
use crate::support::*;
use packline::logfile::__backend::{BlockWriter, Entry};
use packline::logfile::{Options, Writer};
use packline::schema::Schema;
use packline::{Columnar, Describe, ErrorKind, Serialize, columns};

pub fn block_writer(disk: &Simulated) -> BlockWriter {
    BlockWriter::on_disk(Box::new(disk.clone()), &SMALL, None).unwrap()
}

fn salvage(bytes: &[u8], schema: Option<&Schema>) -> Vec<u8> {
    let (mut log, disk) = (blocks(bytes), Simulated::default());
    let mut copy = block_writer(&disk);
    schema.into_iter().for_each(|schema| copy.set_schema(schema).unwrap());
    while let Some(entry) = log.read().unwrap() {
        if let Entry::Block(mut block) = entry {
            copy.copy(&mut block).unwrap();
        }
    }
    copy.skip_to(log.len()).unwrap();
    copy.sync().unwrap();
    disk.bytes()
}

#[test]
fn salvage_keeps_numbers_and_leaves_gaps_that_are_no_damage() {
    let mut bytes = log_of(100, &SMALL.with_compression(compressions().last().unwrap()), true);
    let map = map(&bytes);
    let lost = [&map[0], &map[3], map.last().unwrap()];
    lost.iter().for_each(|(place, _)| bytes[place.start + 45] ^= 1);
    let kept = (0..100).filter(|number| lost.iter().all(|(_, numbers)| !numbers.contains(number)));

    let sound = salvage(&salvage(&bytes, None), None);
    assert_eq!((read_all(&sound), damage_in(&sound)), (kept.map(event).collect(), vec![]));
    assert_eq!(blocks(&sound).schemas().unwrap(), [Schema::of::<Event>().into()]);
    assert_eq!(Simulated::holding(&sound).writer(&SMALL).unwrap().len(), 100);

    let (mut log, gap) = (reader(&sound), &lost[1].1);
    log.seek(gap.start + 1).unwrap();
    assert_eq!(log.next().unwrap().unwrap_err().kind(), ErrorKind::Absent);
    assert_eq!(log.lost(), gap.start + 1..gap.end);
    assert_eq!(log.next().unwrap().unwrap(), event(gap.end));
}

#[test]
fn salvage_keeps_each_schema_and_can_supply_a_lost_one() {
    let (disk, schemas) = (Simulated::default(), [Schema::of::<u16>(), Schema::of::<u64>()]);
    let mut log = block_writer(&disk);
    for schema in &schemas {
        log.set_schema(schema).unwrap();
        log.append(&[7]).unwrap();
    }
    assert!(log.set_schema(&schemas[0]).is_err());
    drop(log);
    let schemas_of = |bytes: &[u8]| {
        let (mut log, mut found) = (blocks(bytes), Vec::new());
        while let Some(Entry::Block(block)) = log.read().unwrap() {
            found.push(block.schema().ok().map(|schema| Schema::clone(schema)));
        }
        found
    };
    let mut bytes = disk.bytes();
    assert_eq!(schemas_of(&salvage(&bytes, None)), schemas.clone().map(Some));

    let map = map(&bytes);
    bytes[map[0].0.end..map[1].0.start].fill(0);
    assert_eq!(schemas_of(&salvage(&bytes, None)), [Some(schemas[0].clone()), None]);
    assert_eq!(schemas_of(&salvage(&bytes, Some(&schemas[1]))), schemas.map(Some));
}

#[test]
fn encoded_rows_and_batches_are_appended_in_order() {
    let disk = Simulated::default();
    let mut log = block_writer(&disk);
    assert_eq!(log.append(&[0, 0]).unwrap_err().kind(), ErrorKind::Unsupported);
    log.set_schema(&Schema::of::<Event>()).unwrap();
    assert_eq!(log.append(&packline::encode(&event(0)).unwrap()).unwrap(), 0);
    assert_eq!(log.append_batch(&columns::encode(&events(1..9)).unwrap()).unwrap(), 1..9);
    assert_eq!(log.append_batch(&[1, 0]).unwrap(), 9..9);
    assert_eq!(log.append_batch(&[3, 4, 7, 8]).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(log.skip_to(8).unwrap_err().kind(), ErrorKind::Invalid);
    // A record that is no `Event` costs only itself.
    assert_eq!(log.append(&[0x80]).unwrap(), 9);
    log.append(&packline::encode(&event(10)).unwrap()).unwrap();
    drop(log);
    assert_eq!(losses(reader(&disk.bytes())), [(9, 10)]);
    let error = reader(&disk.bytes()).find_map(Result::err).unwrap();
    assert!(error.kind() == ErrorKind::Invalid && error.path() == "[9].id", "{error}");
}

#[test]
fn the_numbers_cannot_wrap() {
    let disk = Simulated::default();
    block_writer(&disk).skip_to(u64::MAX - 1).unwrap();
    let mut log = disk.writer(&SMALL).unwrap();
    assert_eq!(log.append(&event(1)).unwrap(), u64::MAX - 1);
    assert_eq!(log.append(&event(2)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    drop(log);
    assert_eq!((read_all(&disk.bytes()), reader(&disk.bytes()).len()), (events(1..2), u64::MAX));
}

#[derive(Serialize, Describe, Columnar)]
#[packline(version = 1)]
struct Order {
    #[packline(rows)]
    place: (u8, u8),
    items: Vec<(String, u32)>,
    status: Status,
}

#[derive(Serialize, Describe, Columnar)]
enum Status {
    Open,
    Shipped { code: u64 },
}

#[test]
fn the_bytes_of_a_batch_are_counted_by_field() {
    let disk = Simulated::default();
    let mut log = Writer::on_disk(Box::new(disk.clone()), &Options::new()).unwrap().with_columns();
    // Some columns show only in later rows.
    for index in 0..100u8 {
        let items = (0..index / 50).map(|_| (format!("item number {index}"), 3)).collect();
        let status = if index < 90 { Status::Open } else { Status::Shipped { code: 1 } };
        log.append(&Order { place: (index, 0), items, status }).unwrap();
    }
    drop(log);
    let mut log = blocks(&disk.bytes());
    let Some(Entry::Block(mut block)) = log.read().unwrap() else { panic!() };
    let (paths, lens): (Vec<_>, Vec<_>) =
        block.columns().unwrap().into_iter().map(|it| (it.path, it.plain_len)).unzip();
    assert_eq!(
        paths,
        [".", "place", "items", "items[].0", "items[].1", "status", "status.Shipped.code"]
    );
    assert!((200..220).contains(&lens[1]) && (700..720).contains(&lens[3]), "{lens:?}");
    // The rest is the batch's length and its head.
    assert_eq!(block.plain_len() - lens.iter().sum::<u64>(), 4);
}
