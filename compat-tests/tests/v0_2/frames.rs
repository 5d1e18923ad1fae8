//! The readers and writers of frames that release 0.1 lacked, on the frames that it wrote.

use packline::frame::{Damage, Frame, FrameReader, Scanned, Scanner, SliceReader, SliceWriter};
use packline::{Config, ErrorKind};

const PLAIN: &[u8] = include_bytes!("../../data/0.1/plain.frames");
const CHECKED: &[u8] = include_bytes!("../../data/0.1/checked.frames");

type Item<'a> = (&'a str, u8);
type Order<'a> = (u64, &'a str, Vec<Item<'a>>, Option<Item<'a>>);

#[test]
fn frames_in_slices() {
    let (mut plain, mut checked) = (vec![0; PLAIN.len()], vec![0; CHECKED.len()]);
    for (bytes, reader, writer) in [
        (PLAIN, SliceReader::new(PLAIN), SliceWriter::new(&mut plain)),
        (CHECKED, SliceReader::checked(CHECKED), SliceWriter::checked(&mut checked)),
    ] {
        let mut reader = reader.with_config(Config::new());
        let mut writer = writer.with_config(Config::new());
        writer.write_payload(reader.read_payload().unwrap().unwrap()).unwrap();
        while let Some(order) = reader.read::<Order>().unwrap() {
            writer.write(&order).unwrap();
        }
        assert_eq!((reader.position(), writer.written()), (bytes.len(), bytes));
    }
}

#[test]
fn a_scanner_passes_damage() {
    let mut reader = FrameReader::checked(CHECKED);
    let Frame { range: first, payload, payload_start, .. } = reader.read_frame().unwrap().unwrap();
    assert!(CHECKED[payload_start as usize..].starts_with(payload));

    let mut damaged = CHECKED.to_vec();
    damaged[payload_start as usize] ^= 1;
    let mut scanner = Scanner::new(&damaged[..]).with_config(Config::new());
    let mut buyers = Vec::new();
    while let Some(found) = scanner.read().unwrap() {
        match found {
            Scanned::Frame(frame) => {
                buyers.push((frame.decode::<Order>().unwrap().1.len(), frame.may_be_embedded));
            }
            Scanned::Damage(Damage { range, cause, next_header, .. }) => {
                assert_eq!((&range, cause.kind()), (&first, ErrorKind::Checksum));
                assert_eq!(next_header, Some(first.end));
            }
        }
    }
    assert_eq!(buyers, [(200, false), (17_000, false)]);
}
