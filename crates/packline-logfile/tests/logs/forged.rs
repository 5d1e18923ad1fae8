//! Blocks of columns whose checksums match, and whose bodies no writer made.

use crate::counting::measure;
use crate::support::*;
use packline::logfile::__backend::{BlockReader, Entry};
use packline::logfile::Reader;
use packline::{Config, ErrorKind};
use packline_wire::columns::take_varint;
use packline_wire::crc;
use std::io::Cursor;

/// Has `edit` change the body of each block of records, and mends the CRC of its frame.
pub fn rewrite_bodies(sound: &[u8], mut edit: impl FnMut(&mut [u8])) -> Vec<u8> {
    let (mut bytes, mut log) = (sound.to_vec(), blocks(sound));
    while let Some(Entry::Block(block)) = log.read().unwrap() {
        let frame = &mut bytes[block.range().start as usize..block.range().end as usize];
        let (end, length_len) =
            (frame.len() - 4, frame.iter().position(|&it| it < 0x80).unwrap() + 1);
        edit(&mut frame[end - 20 - block.stored_len() as usize..end - 20]);
        let sum = crc::update(crc::update(0, &frame[..length_len]), &frame[length_len + 4..end]);
        frame[end..].copy_from_slice(&sum.to_le_bytes());
    }
    bytes
}

fn mend_directory(body: &mut [u8]) {
    let mut rest = &*body;
    let end = take_varint(&mut rest, 16).map(|len| body.len() - rest.len() + len as usize);
    if let Some(end) = end.filter(|end| end + 4 <= body.len()) {
        let sum = crc::update(0, &body[..end]);
        body[end..end + 4].copy_from_slice(&sum.to_le_bytes());
    }
}

#[test]
fn any_changed_byte_gives_records_or_errors_within_the_limits() {
    let (config, mut refused) =
        (Config::new().with_max_frame_len(1 << 16).with_max_alloc(1 << 16), 0);
    for compression in compressions() {
        let sound = log_of(40, &SMALL.with_block_len(1000).with_compression(compression), true);
        assert_eq!(kinds(&sound), [4]);
        let mut len = 0;
        rewrite_bodies(&sound, |body| len = body.len());
        for (at, flip) in (0..len.min(150)).flat_map(|at| [(at, 1), (at, 0x40), (at, 0x80)]) {
            let bytes = rewrite_bodies(&sound, |body| {
                body[at] ^= flip;
                mend_directory(body);
            });
            let blocks = || BlockReader::new(Cursor::new(bytes.clone()), &config).unwrap();
            let open = || Reader::<Event>::new(blocks()).unwrap();
            let ((), usage) = measure(|| {
                refused += usize::from(open().any(|it| it.is_err()));
                assert!(
                    open()
                        .within(Event::FIELDS.id, 5..9)
                        .flatten()
                        .all(|it| (5..9).contains(&it.id))
                );
                if let Ok(batch) = open().batches().next().unwrap() {
                    assert_eq!(batch.len(), 40);
                    batch
                        .column(Event::FIELDS.data)
                        .into_iter()
                        .flat_map(|it| it.iter())
                        .for_each(drop);
                }
                let mut log = blocks();
                let Some(Entry::Block(mut block)) = log.read().unwrap() else { panic!() };
                let _ = (block.check_bounds(), block.columns());
            });
            assert!(usage.peak < 1 << 20, "{usage:?}");
        }
    }
    assert!(refused > 100);
}

#[test]
fn bounds_have_a_checksum_of_their_own_and_can_be_verified() {
    let sound = log_of(40, &SMALL.with_block_len(1000), true);
    // One bound, of column 0, from 0 to 39.
    let narrow = |body: &mut [u8]| assert_eq!(std::mem::replace(&mut body[4], 3), 39);
    let bytes = rewrite_bodies(&sound, narrow);
    let mut log = reader(&bytes);
    let mut found = log.within(Event::FIELDS.id, 20..);
    assert_eq!(
        (found.next().unwrap().unwrap_err().kind(), found.lost()),
        (ErrorKind::Invalid, 0..40)
    );

    let mut log = blocks(&rewrite_bodies(&bytes, mend_directory));
    let Some(Entry::Block(mut block)) = log.read().unwrap() else { panic!() };
    assert!(block.check_bounds().unwrap_err().to_string().contains("outside its bounds"));
}
