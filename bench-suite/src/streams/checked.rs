//! Checked frames as a log file has them, one `record` each. No peer has the like.

use std::hint::black_box;

use packline::frame::{FrameReader, FrameWriter};

use super::repeating::Repeating;
use crate::formats::Packline;
use crate::operations::{contestant, decode, encode_reused, floor};
use crate::row::{Data, Prepared, Row};
use crate::workloads::record::Record;

pub fn rows(data: &Data<Record>) -> [Row; 2] {
    let row = |name, ours, on_slice| {
        let contestants = vec![contestant::<Packline, _>(data, ours), floor("slice", on_slice)];
        Row::new("record-checked", name, contestants)
    };
    [
        row("encode-reused", write, encode_reused::<Packline, _>(data)),
        row("decode", read, decode::<Packline, _>(data)),
    ]
}

/// Gives a writer that holds the frame of `record`, and a reader of that frame without end.
fn checked(record: &Record) -> (FrameWriter<Vec<u8>>, FrameReader<Repeating>) {
    let mut writer = FrameWriter::checked(Vec::new());
    writer.write(record).unwrap();
    let mut reader = FrameReader::checked(Repeating::new(writer.get_ref()));
    assert!(reader.read().unwrap().as_ref() == Some(record), "frames change the value");
    (writer, reader)
}

fn write(data: Data<Record>) -> Prepared {
    let (mut writer, _) = checked(&data);
    Prepared::new(Some(writer.get_ref().len()), data, move |record| {
        writer.get_mut().clear();
        black_box(&mut writer).write(record).unwrap();
    })
}

fn read(data: Data<Record>) -> Prepared {
    let (writer, mut reader) = checked(&data);
    Prepared::new(Some(writer.get_ref().len()), &(), move |()| reader.read::<Record>().unwrap())
}
