//! `packline compact`.

use crate::support::Folder;
use packline::logfile::__backend::{BlockReader, BlockWriter};
use packline::logfile::{Compression, Options, Reader, Writer};
use packline::schema::Schema;
use packline::{Columnar, Describe, Deserialize, Serialize};
use std::ops::Range;

#[derive(Debug, PartialEq, Serialize, Deserialize, Describe, Columnar)]
struct Sale {
    id: u64,
    price: f64,
    shop: String,
}

fn sale(id: u64) -> Sale {
    let noise = id.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
    Sale { id, price: (noise % 5000) as f64 / 100.0, shop: format!("shop {}", noise % 37) }
}

fn write<T: Serialize + Describe>(folder: &Folder, name: &str, records: &[T]) {
    let mut log = Writer::open(folder.path(name)).unwrap();
    records.iter().for_each(|record| _ = log.append(record).unwrap());
}

fn numbered(folder: &Folder, name: &str) -> Vec<(u64, u64)> {
    let mut log = Reader::<u64>::open(folder.path(name)).unwrap();
    std::iter::from_fn(|| log.next().map(|it| (log.next_number() - 1, it.unwrap()))).collect()
}

#[test]
fn a_log_flushed_after_each_record_becomes_like_one_written_in_one_go() {
    const IDS: Range<u64> = 0..3000;
    for compression in [Compression::None, Compression::Lz4, Compression::Zstd] {
        for open in [Writer::open_with, Writer::open_columns_with] {
            let folder = Folder::new::<Sale>(&[]);
            let options = Options::new().with_compression(compression).with_flush_interval(None);
            let [mut whole, mut flushed] =
                ["whole", "flushed"].map(|name| open(folder.path(name), &options).unwrap());
            for id in IDS {
                whole.append(&sale(id)).unwrap();
                flushed.append(&sale(id)).and_then(|_| flushed.flush()).unwrap();
            }
            drop((whole, flushed));
            folder.run("compact flushed new").says(0, &format!("(compression {compression})"));
            let [whole, new] = ["whole", "new"].map(|name| folder.read(name).len());
            assert!(whole.abs_diff(new) <= whole / 20, "{compression}: {whole} and {new}");
            let read = Reader::<Sale>::open(folder.path("new")).unwrap();
            assert!(read.map(Result::unwrap).eq(IDS.map(sale)));
        }
    }
}

#[test]
fn numbers_gaps_schemas_and_bad_records_stay() {
    let folder = Folder::new::<u64>(&[]);
    write(&folder, "log", &[1u32, 2]);
    let mut log = BlockWriter::open(folder.path("log"), &Options::new()).unwrap();
    log.skip_to(5).and_then(|()| log.set_schema(&Schema::of::<u64>())).unwrap();
    log.append(&[3]).and_then(|_| log.skip_to(9)).unwrap();
    drop(log);
    folder.run("compact log new --columns").says(0, "compacted: 3 record(s) as columns");
    assert_eq!(numbered(&folder, "new"), [(0, 1), (1, 2), (5, 3)]);
    let [mut old, mut new] = ["log", "new"].map(|it| BlockReader::open(folder.path(it)).unwrap());
    assert_eq!((new.len(), new.schemas().unwrap()), (9, old.schemas().unwrap()));

    let mut log = BlockWriter::open_as(folder.path("bad"), &Options::new(), &Schema::of::<u64>());
    let rows: [&[u8]; 4] = [&[1], &[2, 3], &[], &[4]];
    rows.iter().for_each(|row| _ = log.as_mut().unwrap().append(row).unwrap());
    drop(log);
    folder.run("compact bad kept --columns").says(0, "4 record(s)");
    let read = Reader::<u64>::open(folder.path("kept")).unwrap().map(Result::ok);
    assert_eq!(Vec::from_iter(read), [Some(1), None, None, Some(4)]);
}

#[test]
fn logs_are_merged_if_one_of_their_types_reads_all() {
    let folder = Folder::new::<u64>(&[]);
    write(&folder, "wide", &[u64::MAX]);
    write(&folder, "narrow", &[7u32, 8]);
    write::<u16>(&folder, "empty", &[]);
    let ran = folder.run_with_stdin("compact wide empty - new", "narrow");
    ran.says(0, "merged: standard input: records 0..2 are now 1..3");
    assert_eq!(numbered(&folder, "new"), [(0, u64::MAX), (1, 7), (2, 8)]);
    assert_eq!(BlockReader::open(folder.path("new")).unwrap().schemas().unwrap().len(), 3);

    write(&folder, "text", &["seven"]);
    folder.run("compact wide text mixed").fails(1, "no type of these logs reads all of them");
    assert!(!folder.path("mixed").exists());
}

#[test]
fn damage_and_an_existing_output_are_refused() {
    let folder = Folder::new::<u64>(&[]);
    write(&folder, "log", &[1u64; 200]);
    let (mut bytes, names) = (folder.read("log"), folder.names());
    folder.run("compact log log").fails(2, "it exists already");
    let middle = bytes.len() - 150;
    bytes[middle] ^= 1;
    folder.write("log", &bytes).run("compact log new").fails(1, "`packline salvage`");
    assert_eq!(folder.names(), names);
    bytes[middle] ^= 1;
    folder.write("log", &bytes[..bytes.len() - 1]).run("compact log new").says(0, "torn: log:");
    assert_eq!(numbered(&folder, "new").len(), 200);
}

#[cfg(unix)]
#[test]
fn the_new_log_is_no_more_open_than_any_input() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new::<u64>(&[]);
    for (name, mode) in [("open", 0o644), ("private", 0o600)] {
        write(&folder, name, &[1u64]);
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    folder.run("compact open private new").says(0, "2 record(s)");
    assert_eq!(folder.path("new").metadata().unwrap().permissions().mode() & 0o077, 0);
}
