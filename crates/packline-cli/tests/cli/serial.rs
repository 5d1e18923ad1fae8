//! Captures of a serial link.

use crate::support::{Folder, Item, TEA_LINE};
use packline::serial::Writer;

fn capture(mut writer: Writer<Vec<u8>>) -> Vec<u8> {
    (0..3).for_each(|_| writer.write(&Item { name: "tea".into(), gift: true }).unwrap());
    writer.into_inner()
}

#[test]
fn both_kinds_of_frame_are_read() {
    let folder = Folder::new::<Item>(&capture(Writer::new(vec![0, 0])));
    assert_eq!(folder.run("json -s schema -f serial data").all(), (0, &*TEA_LINE.repeat(3), ""));
    folder.run("inspect -s schema -f serial data").says(0, "frame 2, bytes 13..24\n      14..18 ");
    folder.write("data", capture(Writer::without_crc(Vec::new())));
    let ran = folder.run("json -s schema -f serial-without-crc data");
    assert_eq!(ran.all(), (0, &*TEA_LINE.repeat(3), ""));
}

#[test]
fn a_capture_may_start_and_end_inside_a_frame() {
    let folder = Folder::new::<Item>(&capture(Writer::new(Vec::new()))[4..30]);
    let first = "packline: data: frame 1: a frame ends inside a COBS block at byte 0\n";
    assert_eq!(folder.run("json -s schema -f serial data").all(), (1, "", first));
    let both = format!("{first}packline: data: frame 3: truncated frame at byte 18\n");
    assert_eq!(folder.run("json -s schema -f serial -k data").all(), (1, TEA_LINE, &*both));
}
