//! What each function promises beyond the bytes.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::Duration;

use packline::{
    Config, Deserialize, ErrorKind, Fixed, Serialize, decode, decode_prefix, encode, encode_append,
    encode_slice, encoded_len, max_size,
};

use crate::common::model::{List, Message, Pixel, Rest, Shape};
use crate::common::{assert_limit, failure, hex};

fn sample() -> Message {
    Message {
        id: u64::MAX,
        name: "a name of more than sixteen bytes".into(),
        body: vec![7; 70],
        tags: vec!["a".into(), "four".into()],
        rest: Rest {
            numbers: vec![1, 1 << 20, 1 << 60],
            pixels: vec![Pixel::default(); 2],
            shapes: vec![Shape::Group(vec![Shape::Empty])],
            counts: [(129, "x".into()), (256, "y".into())].into(),
            elapsed: Some(Duration::new(300, 300)),
            ..Rest::default()
        },
    }
}

#[test]
fn encode_slice_at_every_buffer_size() {
    let message = sample();
    let bytes = encode(&message).unwrap();
    for size in 0..bytes.len() + 80 {
        let mut memory = vec![0xaa; size + 80];
        let result = encode_slice(&message, &mut memory[..size]);
        if size < bytes.len() {
            assert_eq!(failure(result).kind(), ErrorKind::BufferTooSmall, "size {size}");
        } else {
            let (written, rest) = memory.split_at(result.unwrap());
            assert_eq!(written, bytes, "size {size}");
            assert!(rest.iter().all(|&byte| byte == 0xaa), "wrote past the value, in {size}");
        }
        assert_eq!(memory[size..], [0xaa; 80], "wrote past a buffer of {size}");
    }
}

#[test]
fn writing_to_a_slice_leaves_the_bytes_after_the_value() {
    #[track_caller]
    fn check<T: Serialize + ?Sized>(value: &T) {
        type Write<'a> = &'a dyn Fn(&mut [u8]) -> usize;
        let writes: [Write<'_>; 3] = [
            &|page| encode_slice(value, page).unwrap(),
            &|page| packline::serial::encode(value, page).unwrap(),
            &|page| {
                let mut writer = packline::frame::SliceWriter::checked(page);
                writer.write(value).unwrap();
                writer.written().len()
            },
        ];
        for write in writes {
            let mut page = [0xaa; 4096];
            let len = write(&mut page);
            assert!(page[len..].iter().all(|&byte| byte == 0xaa), "{:02x?}", &page[..len + 12]);
        }
    }
    for bits in 0..64 {
        check(&(1u64 << bits));
        check(&((1u64 << bits) as u32));
        check(&((1u64 << bits) as u16));
        check(&[1u64 << bits; 20]);
        check(&vec![(true, 1u64 << bits); 20]);
        check(&BTreeMap::from([(1u64 << bits, 1u8), (0, 2)]));
        check(&"x".repeat(bits * bits / 2));
        check(&("x".repeat(300), vec![0u8; 40 * bits]));
    }
}

#[test]
fn encode_append_at_every_capacity() {
    let message = sample();
    let expected = [vec![1, 2, 3], encode(&message).unwrap()].concat();
    for capacity in 0..expected.len() + 16 {
        let mut buffer = Vec::with_capacity(capacity);
        buffer.extend([1, 2, 3]);
        encode_append(&message, &mut buffer).unwrap();
        assert_eq!(buffer, expected);
    }
}

#[test]
fn a_failed_append_leaves_the_vec_as_it_was() {
    let value = (vec![7u8; 5000], RefCell::new(1u8));
    let _writer = value.1.borrow_mut();
    let mut buffer = vec![1, 2, 3];
    assert_eq!(failure(encode_append(&value, &mut buffer)).kind(), ErrorKind::Unsupported);
    assert_eq!(buffer, [1, 2, 3]);
    assert_eq!(failure(encoded_len(&value)).kind(), ErrorKind::Unsupported);
}

#[test]
fn unsized_values_encode() {
    assert_eq!(encode("a").unwrap(), hex("01 61"));
    assert_eq!(encode(&[300u16][..]).unwrap(), hex("01 ac 02"));
}

#[test]
fn decode_prefix_hands_back_the_rest() {
    let bytes = hex("ac 02 01 61 ff");
    let (number, rest) = decode_prefix::<u16>(&bytes).unwrap();
    assert_eq!(number, 300);
    assert_eq!(decode_prefix::<&str>(rest).unwrap(), ("a", &[0xff][..]));
}

#[test]
fn leftover_bytes_are_an_error() {
    for error in [
        failure(decode::<u8>(&[1, 2])),
        failure(packline::decode_view::<&str>(&[0, 2])),
        failure(packline::decode_in_place(&mut 0u8, &[1, 2])),
    ] {
        assert_eq!((error.kind(), error.offset()), (ErrorKind::TrailingBytes, Some(1)));
    }
}

#[test]
fn every_method_of_config_uses_its_limits() {
    const SHALLOW: Config = Config::new().with_max_depth(2);
    let (list, bytes) = (List::of(3), List::bytes(3));
    for error in [
        failure(SHALLOW.encode(&list)),
        failure(SHALLOW.encode_append(&list, &mut Vec::new())),
        failure(SHALLOW.encode_slice(&list, &mut [0; 16])),
        failure(SHALLOW.encoded_len(&list)),
        failure(SHALLOW.decode::<List>(&bytes)),
        failure(SHALLOW.decode_view::<List>(&bytes)),
        failure(SHALLOW.decode_prefix::<List>(&bytes)),
        failure(SHALLOW.decode_in_place(&mut List::of(3), &bytes)),
    ] {
        assert_limit(error, "max_depth");
    }
}

#[test]
fn max_size_of_standard_types() {
    assert_eq!(max_size::<()>(), Some(0));
    assert_eq!(max_size::<u16>(), Some(3));
    assert_eq!(max_size::<i32>(), Some(5));
    assert_eq!(max_size::<u64>(), Some(10));
    assert_eq!(max_size::<u128>(), Some(19));
    assert_eq!(max_size::<char>(), Some(3));
    assert_eq!(max_size::<Fixed<u64>>(), Some(8));
    assert_eq!(max_size::<Option<[f32; 3]>>(), Some(13));
    assert_eq!(max_size::<Result<u8, (bool, u32)>>(), Some(7));
    assert_eq!(max_size::<Duration>(), Some(15));
    assert_eq!(max_size::<String>(), None);
    assert_eq!(max_size::<(u8, Vec<u8>)>(), None);
    assert_eq!(max_size::<Box<u8>>(), None);
    assert_eq!(max_size::<BTreeMap<u8, u8>>(), None);
    assert_eq!(max_size::<List>(), None);
}

#[test]
fn max_size_sizes_an_array_that_the_largest_value_fills() {
    #[derive(Serialize, Deserialize)]
    enum Command {
        Stop,
        Move(u32, #[packline(fixed)] u32, #[packline(skip)] String),
    }

    let mut buffer = [0; max_size::<Command>().unwrap()];
    let largest = Command::Move(u32::MAX, 0, String::new());
    assert_eq!(encode_slice(&largest, &mut buffer).unwrap(), buffer.len());
}
