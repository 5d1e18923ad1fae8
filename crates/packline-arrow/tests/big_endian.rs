//! On a big-endian CPU, where `cargo xtask cross` runs this, Arrow is refused.

#![cfg(target_endian = "big")]

use packline::arrow::schema::{DataType, Field, Schema};
use packline::arrow::{Scan, ScanOptions, Writer};

#[test]
fn reading_and_writing_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.plog");
    packline::logfile::Writer::open(&path).unwrap().append(&7u32).unwrap();
    let before = std::fs::read(&path).unwrap();
    let schema = Schema::new(vec![Field::new("value", DataType::UInt32, false)]);
    for error in [
        Scan::open([&path], &ScanOptions::new()).err(),
        Writer::create(&path, &schema, &Writer::OPTIONS).err(),
        Writer::append(&path, &schema, &Writer::OPTIONS).err(),
    ] {
        assert!(error.unwrap().to_string().contains("needs a little-endian CPU"));
    }
    assert_eq!(std::fs::read(&path).unwrap(), before);
}
