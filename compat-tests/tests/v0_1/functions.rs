//! The functions at the root, `Config` and `Error`.

use crate::{Order, order, order_bytes};
use packline::{Config, Error, ErrorKind, ErrorPath, Fixed, Result};
use std::io;

const CONFIG: Config = Config::new();

#[test]
fn encoding() -> Result<()> {
    let (value, bytes) = (order(), order_bytes());
    let encode: fn(&Order) -> Result<Vec<u8>> = packline::encode::<Order>;
    assert_eq!(encode(&value)?, Config::encode::<Order>(&CONFIG, &value)?);
    assert_eq!(packline::encode::<str>("hi")?, b"\x02hi");

    let mut output: Vec<u8> = Vec::new();
    let () = packline::encode_append::<Order>(&value, &mut output)?;
    let () = Config::encode_append::<Order>(&CONFIG, &value, &mut output)?;
    assert_eq!(output, bytes.repeat(2));

    let lengths: [usize; 4] = [
        packline::encode_slice::<Order>(&value, &mut output[..])?,
        Config::encode_slice::<Order>(&CONFIG, &value, &mut output[..])?,
        packline::encoded_len::<Order>(&value)?,
        Config::encoded_len::<Order>(&CONFIG, &value)?,
    ];
    assert_eq!(lengths, [bytes.len(); 4]);
    assert_eq!(output[..bytes.len()], bytes);
    let error = packline::encode_slice(&value, &mut [0; 3]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BufferTooSmall);

    const SIZES: [Option<usize>; 2] =
        [packline::max_size::<(u8, u32)>(), packline::max_size::<str>()];
    assert_eq!(SIZES, [Some(6), None]);
    Ok(())
}

#[test]
fn decoding() -> Result<()> {
    let bytes = order_bytes();
    assert_eq!(packline::decode::<Order>(&bytes)?, order());
    assert_eq!(Config::decode::<Order>(&CONFIG, &bytes)?, order());
    assert_eq!(packline::decode_view::<&str>(b"\x02hi")?, "hi");
    assert_eq!(Config::decode_view::<&[u8]>(&CONFIG, b"\x02hi")?, b"hi");

    let expected: (u64, &[u8]) = (300, &bytes[2..]);
    assert_eq!(packline::decode_prefix::<u64>(&bytes)?, expected);
    assert_eq!(Config::decode_prefix::<u64>(&CONFIG, &bytes)?, expected);

    let (mut first, mut second) = (Order::default(), Order::default());
    let () = packline::decode_in_place::<Order>(&mut first, &bytes)?;
    let () = Config::decode_in_place::<Order>(&CONFIG, &mut second, &bytes)?;
    assert_eq!([first, second], [order(), order()]);
    Ok(())
}

#[test]
fn limits() {
    const TIGHT: Config = Config::new()
        .with_max_alloc(10usize)
        .with_max_depth(2usize)
        .with_max_empty_elements(3usize)
        .with_max_frame_len(4usize)
        .with_canonical(true);
    const LIMITS: [usize; 4] =
        [TIGHT.max_alloc(), TIGHT.max_depth(), TIGHT.max_empty_elements(), TIGHT.max_frame_len()];
    const CANONICAL: [bool; 2] = [TIGHT.is_canonical(), CONFIG.is_canonical()];
    assert_eq!((LIMITS, CANONICAL), ([10, 2, 3, 4], [true, false]));
    assert_eq!(Config::default(), CONFIG);

    let long = packline::encode(&"x".repeat(100)).unwrap();
    for error in [
        TIGHT.decode::<String>(&long).unwrap_err(),
        TIGHT.decode::<Vec<()>>(&[4]).unwrap_err(),
        TIGHT.decode::<Box<Box<Box<Box<u8>>>>>(&[1]).unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    }
    let unsorted =
        TIGHT.with_max_alloc(1 << 20).decode::<std::collections::BTreeSet<u8>>(&[2, 2, 1]);
    assert_eq!(unsorted.unwrap_err().kind(), ErrorKind::NonCanonical);
}

#[test]
fn errors() {
    let error: Error = packline::decode::<Order>(b"\x01\x00\x01\x01\xff\x01\x00").unwrap_err();
    let (kind, offset, path): (ErrorKind, Option<usize>, ErrorPath<'_>) =
        (error.kind(), error.offset(), error.path());
    assert_eq!((kind, offset), (ErrorKind::Invalid, Some(3)));
    assert!(path == "items[0].name" && path == *"items[0].name" && !path.is_empty());
    assert_eq!(path.to_string(), "items[0].name");

    assert_eq!(packline::decode::<u8>(&[]).unwrap_err().kind(), ErrorKind::Truncated);
    assert_eq!(packline::decode::<u8>(&[1, 2]).unwrap_err().kind(), ErrorKind::TrailingBytes);
    let custom = Error::custom(format_args!("{} apples", 3));
    assert_eq!(custom.kind(), ErrorKind::Custom);
    assert!(custom.to_string().contains("3 apples"));

    let wrapped = Error::from(io::Error::from(io::ErrorKind::TimedOut));
    assert_eq!(wrapped.kind(), ErrorKind::Io);
    assert_eq!(io::Error::from(wrapped).kind(), io::ErrorKind::TimedOut);
    let other: Result<u8, &str> = Err("a second parameter");
    assert!(other.is_err());
}

#[test]
fn kinds_of_error() {
    use ErrorKind::*;
    let kinds = std::collections::HashSet::from([
        Truncated,
        Invalid,
        TrailingBytes,
        NonCanonical,
        LimitExceeded,
        BufferTooSmall,
        Unsupported,
        Absent,
        LengthMismatch,
        Checksum,
        Poisoned,
        OutOfMemory,
        Io,
        Custom,
    ]);
    assert_eq!(kinds.len(), 14);
}

#[test]
fn fixed_width() -> Result<()> {
    fn encode_fixed<T: packline::FixedWidth + packline::Serialize>(value: T) -> Result<Vec<u8>> {
        packline::encode(&Fixed::from(value))
    }
    assert_eq!(encode_fixed(vec![[1u16]])?, [1, 1, 0]);
    let mut number: Fixed<u32> = packline::decode(&[1, 0, 0, 0])?;
    *number += 1;
    let Fixed(inner) = number;
    assert_eq!((inner, *number), (2, 2));
    Ok(())
}
