//! Round trips, seeking and batches.

use crate::counting::measure;
use crate::disk::Simulated;
use crate::support::*;
use packline::logfile::__backend::{BlockReader, Entry};
use packline::logfile::{Compression, Options, Reader, Writer};
use packline::{Config, ErrorKind};
use packline_logfile::__backend::Disk;

fn reader_on(disk: &Simulated) -> Reader<Event> {
    Reader::new(BlockReader::new(disk.input().unwrap(), &Config::new()).unwrap()).unwrap()
}

#[test]
fn either_reader_reads_rows_and_batches_in_any_compression() {
    let (disk, mut len) = (Simulated::default(), 0);
    let mut expected = Vec::new();
    for (compression, has_columns) in compressions().flat_map(|it| [(it, false), (it, true)]) {
        let log = disk.writer(&Options::new().with_compression(compression)).unwrap();
        append(&mut if has_columns { log.with_columns() } else { log }, len..len + 700);
        len += 700;
        expected.push((Some(compression), has_columns, compression != Compression::None));
    }
    assert_eq!(read_all(&disk.bytes()), events(0..len));
    assert_eq!(losses(Reader::new(blocks(&disk.bytes())).unwrap()), []);

    let (mut log, mut found) = (blocks(&disk.bytes()), Vec::new());
    while let Some(Entry::Block(block)) = log.read().unwrap() {
        found.push((block.compression(), block.is_batch(), block.stored_len() < block.plain_len()));
    }
    assert_eq!(found, expected);
}

#[test]
fn every_number_can_be_sought() {
    for has_columns in [false, true] {
        let mut log = reader(&log_of(200, &SMALL, has_columns));
        for number in (0..200).map(|index| index * 77 % 200) {
            log.seek(number).unwrap();
            let found: Vec<_> = log.by_ref().take(2).map(Result::unwrap).collect();
            assert_eq!(found, events(number..200.min(number + 2)));
        }
        log.seek(7).unwrap();
        for past in [201, u64::MAX] {
            assert_eq!(log.seek(past).unwrap_err().kind(), ErrorKind::Absent);
        }
        assert_eq!(log.next().unwrap().unwrap(), event(7));
        log.seek(200).unwrap();
        assert!(log.next().is_none());
    }
}

#[test]
fn a_seek_to_the_end_gives_what_is_added_next() {
    let disk = Simulated::default();
    for first in [0, 5] {
        let mut writer = disk.writer(&SMALL).unwrap();
        let mut log = reader_on(&disk);
        log.seek(log.len()).unwrap();
        assert!(log.next().is_none());
        append(&mut writer, first..first + 5);
        drop(writer);
        log.refresh().unwrap();
        assert_eq!(log.map(Result::unwrap).collect::<Vec<_>>(), events(first..first + 5));
    }
}

#[test]
fn batches_start_at_the_reader_and_cover_blocks_of_rows_too() {
    let disk = Simulated::default();
    append(&mut disk.writer(&SMALL).unwrap().with_columns(), 0..40);
    append(&mut disk.writer(&SMALL).unwrap(), 40..80);
    append(&mut disk.writer(&SMALL).unwrap().with_columns(), 80..81);
    for first in [0, 3, 45] {
        let mut log = reader(&disk.bytes());
        assert_eq!(log.by_ref().take(first as usize).count() as u64, first);
        let (mut batches, mut ids, mut rows) = (log.batches(), Vec::new(), Vec::new());
        while let Some(batch) = batches.next() {
            let batch = batch.unwrap();
            ids.extend(batch.column(Event::FIELDS.id).unwrap().iter().map(Result::unwrap));
            rows.extend(batch.iter().map(Result::unwrap));
            assert_eq!(batches.next_number(), first + ids.len() as u64);
        }
        assert_eq!((ids, rows), ((first..81).collect(), events(first..81)));
        assert!(log.next().is_none());
    }
}

#[test]
fn records_may_have_no_bytes() {
    for has_columns in [false, true] {
        let disk = Simulated::default();
        let log = Writer::<()>::on_disk(Box::new(disk.clone()), &SMALL).unwrap();
        let mut log = if has_columns { log.with_columns() } else { log };
        (0..1000).for_each(|number| assert_eq!(log.append(&()).unwrap(), number));
        drop(log);
        let mut log = Reader::<()>::new(blocks(&disk.bytes())).unwrap();
        log.seek(333).unwrap();
        assert_eq!(log.map(Result::unwrap).count(), 667);
    }
}

#[test]
fn an_io_error_ends_the_iterator_until_a_refresh() {
    let disk = Simulated::holding(&log_of(5000, &SMALL, false));
    let mut log = reader_on(&disk);
    disk.state().fails_reads = true;
    let mut records: Vec<_> = log.by_ref().collect();
    assert_eq!(records.pop().unwrap().unwrap_err().kind(), ErrorKind::Io);
    assert!(log.lost().is_empty() && log.refresh().is_err());
    disk.state().fails_reads = false;
    log.refresh().unwrap();
    assert_eq!(
        records.into_iter().chain(log).map(Result::unwrap).collect::<Vec<_>>(),
        events(0..5000)
    );
}

#[test]
fn ten_times_the_records_take_little_more_to_seek_open_and_hold() {
    let options = Options::new().with_block_len(32 << 10).with_sync_interval(512 << 10);
    let [small, large] = [1_000, 10_000].map(|count| {
        let disk = Simulated::default();
        let mut log = disk.writer(&options).unwrap();
        (0..count).for_each(|id| _ = log.append(&Event { id, data: vec![7; 1000] }).unwrap());
        log.flush().unwrap();
        let never_synced = Simulated::holding(&disk.bytes());
        drop(log);

        let bytes_read = |disk: &Simulated| std::mem::take(&mut disk.state().bytes_read);
        let mut log = reader_on(&disk);
        let to_read = bytes_read(&disk);
        for number in (0..10).map(|tenth| count / 10 * tenth + 7) {
            log.seek(number).unwrap();
            assert_eq!(log.next().unwrap().unwrap().id, number);
        }
        let to_seek = bytes_read(&disk);
        assert_eq!(disk.writer(&options).unwrap().len(), count);
        let to_append = bytes_read(&disk);
        assert_eq!(never_synced.writer(&options).unwrap().len(), count);
        assert!(bytes_read(&never_synced) < 1 << 20);
        let (read, usage) = measure(|| reader_on(&disk).map(Result::unwrap).count());
        assert_eq!(read as u64, count);
        [to_read, to_seek, to_append, usage.peak as usize]
    });
    assert!(
        large.iter().zip(small).all(|(&large, small)| large < 2 * small),
        "{small:?} {large:?}"
    );
}

#[test]
fn readers_and_writers_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync>(_: &T) {}
    is_shareable(&(reader(&[]), Simulated::default().writer(&SMALL).unwrap()));
}
