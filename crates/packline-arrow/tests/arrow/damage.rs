//! Damage, which also shows what a scan does not read.

use crate::support::*;
use packline::ErrorKind;
use packline::arrow::Scan;
use packline_logfile::{BlockReader, Entry};
use std::fs;
use std::ops::Range;
use std::path::Path;

/// The bytes and the records of each block.
fn blocks(path: &Path) -> Vec<(Range<usize>, Range<u64>)> {
    let (mut log, mut blocks) = (BlockReader::open(path).unwrap(), Vec::new());
    while let Some(Entry::Block(block)) = log.read().unwrap() {
        blocks.push((block.range().start as usize..block.range().end as usize, block.records()));
    }
    blocks
}

fn change(path: &Path, edit: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    edit(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[test]
fn damage_names_the_file_and_each_lost_record_once() {
    let folder = Folder::new();
    for has_columns in [false, true] {
        let path = folder.log(has_columns, (0..5000).map(event));
        let (bytes, lost) = blocks(&path)[3].clone();
        change(&path, |file| file[bytes.end - 100] ^= 1);
        let error = collect(&Scan::open([&path], &ALL).unwrap()).unwrap_err();
        let text =
            format!("{}: bytes {bytes:?} are damaged: records {lost:?} are lost", path.display());
        assert!(
            error.kind() == ErrorKind::Checksum && error.to_string().starts_with(&text),
            "{error}"
        );

        for len in [1, 7000, 20_000, u64::MAX] {
            let (mut found, mut skipped) = (Vec::new(), Vec::new());
            for split in
                Scan::open([&path], &ALL.with_skip_damage(true)).unwrap().splits(len).unwrap()
            {
                let mut batches = split.batches();
                found.extend(batches.by_ref().flat_map(|batch| ids(&batch.unwrap())));
                skipped.extend(batches.skipped().iter().map(ToString::to_string));
            }
            assert_eq!(found, Vec::from_iter((0..5000).filter(|id| !lost.contains(id))));
            assert_eq!(skipped, [text.as_str()]);
        }
    }
}

#[test]
fn a_torn_tail_is_no_damage() {
    let folder = Folder::new();
    let path = folder.log(true, (0..2000).map(event));
    let (bytes, records) = blocks(&path).pop().unwrap();
    change(&path, |file| file.truncate(bytes.end - 50));
    assert_eq!(ids(&table(&path, &ALL)), Vec::from_iter(0..records.start));
}

#[test]
fn a_block_that_its_bounds_rule_out_is_not_read() {
    let folder = Folder::new();
    let path = folder.log(true, (0..5000).map(event));
    let (bytes, lost) = blocks(&path)[1].clone();
    change(&path, |file| file[bytes.end - 100] ^= 1);
    for (column, from) in [
        ("id", "4000"),
        ("at", "1970-01-01T01:40:00Z"),
        ("delta", "375"),
        ("price", "700"),
        ("ctx.level", "40"),
    ] {
        assert_eq!(
            ids(&table(&path, &ALL.with_range(column, Some(from), None))).last(),
            Some(&4999)
        );
    }
    assert_refused(
        &[&path],
        &ALL.with_range("id", Some(&(lost.end - 1).to_string()), None),
        "are lost",
    );
}

#[test]
fn a_column_that_is_not_asked_for_is_not_decompressed() {
    let folder = Folder::new();
    let path = folder.log(true, (0..5000).map(event));
    let (bytes, lost) = blocks(&path)[2].clone();
    // This spoils the zstd frame of the last column, and mends the block's CRC, which follows its payload.
    change(&path, |file| {
        let block = &mut file[bytes];
        let mut frames = packline::frame::FrameReader::checked(&block[..]);
        let mut payload = frames.read_payload().unwrap().unwrap().to_vec();
        let magic = payload.windows(4).rposition(|it| it == [0x28, 0xb5, 0x2f, 0xfd]).unwrap();
        payload[magic] = 0;
        let mut frames = packline::frame::FrameWriter::checked(Vec::new());
        frames.write_payload(&payload).unwrap();
        block.copy_from_slice(&frames.into_inner());
    });
    assert_eq!(
        ids(&table(&path, &ALL.with_columns(["id", "ctx.country"]))),
        Vec::from_iter(0..5000)
    );
    assert_refused(&[&path], &ALL.with_columns(["note"]), &format!("records {lost:?} are lost"));
}

#[test]
fn a_few_bytes_that_stand_for_a_huge_array_are_refused() {
    let folder = Folder::new();
    let path =
        folder.json(r#"{"option":{"array":"u64","len":2000000000}}"#, "", &"null ".repeat(100));
    assert_refused(&[&path], &ALL, "max_alloc");
}
