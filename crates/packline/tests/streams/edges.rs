//! Cases in which data could be lost without a word.

use packline::buf::bytes::BufMut;
use packline::frame::{FrameWriter, Tail, recover};
use packline::{ErrorKind, IoEncoder};

fn frame(payload: &[u8]) -> Vec<u8> {
    let mut writer = FrameWriter::checked(Vec::new());
    writer.write_payload(payload).unwrap();
    writer.into_inner()
}

#[test]
fn a_frame_that_completes_a_torn_crc_by_chance_is_still_found() {
    let mut torn = (0u8..=255).map(|byte| frame(&[byte])).find(|it| it[9] < 0x80).unwrap();
    let appended = frame(&vec![7; torn.pop().unwrap().into()]);
    let found = recover(&[torn, appended].concat()[..]).unwrap();
    assert_eq!((found.frames, found.tail), (1, Tail::Corrupt { next_header: 9 }));
}

#[test]
fn append_leaves_a_tiny_file_of_another_kind_alone() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("tiny-foreign-file");
    std::fs::write(&path, "123\n").unwrap();
    assert_eq!(FrameWriter::append(&path).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(std::fs::read(&path).unwrap(), b"123\n");
}

#[test]
fn a_slice_chained_to_a_vector_keeps_what_follows_the_value() {
    let mut head = [0xaa; 32];
    packline::buf::encode(&300u64, &mut (&mut head[..]).chain_mut(Vec::new())).unwrap();
    assert_eq!(head[..], [&[0xac, 0x02][..], &[0xaa; 30]].concat());
}

#[test]
fn a_stream_refuses_a_value_that_no_reader_could_count() {
    let mut encoder = IoEncoder::new(Vec::new());
    assert_eq!(encoder.write(&()).unwrap_err().kind(), ErrorKind::Unsupported);
    encoder.write(&1u8).unwrap();
    assert_eq!(encoder.into_inner(), [1]);
}
