//! `SliceWriter` and `SliceReader`.

use packline::frame::{SliceReader, SliceWriter};
use packline::{Config, ErrorKind};

use crate::common::{assert_limit, failure};
use crate::{assert_error, checked_frame, kind_of, pattern, plain_frame};

#[test]
fn an_exact_fit_is_enough_and_less_tells_the_need() {
    for (checked, len) in [0, 126, 127, 16_382].into_iter().flat_map(|it| [(false, it), (true, it)])
    {
        let (value, enclose) = (pattern(len), if checked { checked_frame } else { plain_frame });
        let (first, second) = (enclose(&[]), enclose(&plain_frame(&value)));
        let open = if checked { SliceWriter::checked } else { SliceWriter::new };
        let mut memory = vec![0; first.len() + second.len()];
        let mut writer = open(&mut memory);
        writer.write(&()).and_then(|()| writer.write(&value)).unwrap();
        assert!(writer.written() == [&first[..], &second].concat());

        for room in [0, 1, second.len() / 2, second.len().saturating_sub(5), second.len() - 1] {
            let open = if checked { SliceWriter::checked } else { SliceWriter::new };
            let mut writer = open(&mut memory[..first.len() + room]);
            writer.write_payload(&[]).unwrap();
            for outcome in [writer.write(&value), writer.write_payload(&plain_frame(&value))] {
                let needs = format!("room for {room} bytes and the value needs {}", second.len());
                assert!(failure(outcome).to_string().ends_with(&needs));
            }
            assert_eq!(writer.written(), first);
        }
    }
}

#[test]
fn values_borrow_and_a_bad_payload_costs_only_its_frame() {
    let bytes = [&b"\x02hi"[..], b"\x05a", b"\x02ho"].map(checked_frame).concat();
    let mut reader = SliceReader::checked(&bytes[..34]);
    let first: &str = reader.read().unwrap().unwrap();
    assert_error(reader.read::<&str>(), ErrorKind::Invalid, 17);
    for _ in 0..2 {
        assert_error(reader.read::<&str>(), ErrorKind::Truncated, 23);
    }
    assert_eq!((first.as_ptr(), reader.position()), (bytes[6..].as_ptr(), 23));

    let mut reader = SliceReader::new(b"\x01\x07");
    assert_eq!([(); 2].map(|()| reader.read::<u8>().unwrap()), [Some(7), None]);
    assert_eq!(kind_of(SliceReader::checked(&bytes[1..]).read_payload()), ErrorKind::Checksum);
}

#[test]
fn the_limit_holds_in_both_directions() {
    let (config, mut memory) = (Config::new().with_max_frame_len(2), [0; 9]);
    assert_limit(
        failure(SliceWriter::new(&mut memory).with_config(config).write("hi")),
        "max_frame_len",
    );
    let mut reader = SliceReader::new(b"\x03\x02hi").with_config(config);
    assert_limit(failure(reader.read_payload()), "max_frame_len");
}
