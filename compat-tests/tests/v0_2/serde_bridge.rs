//! bincode's settings, and seeds.

use packline::serde::bincode1::{self, DefaultOptions, Options};
use packline::serde::bincode2::{self, config};
use packline::serde::{check, from_slice_seed, from_slice_seed_with};
use packline::{Config, ErrorKind};
use std::marker::PhantomData;

const SEED: PhantomData<u16> = PhantomData;

#[test]
fn native_seeds() {
    assert_eq!(from_slice_seed(SEED, &[0xac, 0x02]).unwrap(), 300);
    assert_eq!(from_slice_seed_with(SEED, &[0xac, 0x02], &Config::new()).unwrap(), 300);
    assert!(check::<Vec<(u8, String)>>().is_ok());
    assert!(check::<serde_json::Value>().is_err());
}

#[test]
fn the_options_of_bincode_1() {
    fn round_trip(options: impl Options + Copy, bytes: &[u8]) {
        let mut written = Vec::new();
        options.serialize_into(&mut written, &300u16).unwrap();
        assert_eq!([&written, &options.serialize(&300u16).unwrap()], [bytes, bytes]);
        assert_eq!(options.serialized_size(&300u16).unwrap(), bytes.len() as u64);
        assert_eq!(options.deserialize::<u16>(bytes).unwrap(), 300);
        assert_eq!(options.deserialize_seed(SEED, bytes).unwrap(), 300);
        assert_eq!(options.deserialize_from::<_, u16>(bytes).unwrap(), 300);
        assert_eq!(options.deserialize_from_seed(SEED, bytes).unwrap(), 300);
    }

    let options = DefaultOptions::new();
    round_trip(options.with_little_endian().with_varint_encoding().with_no_limit(), &[251, 44, 1]);
    round_trip(bincode1::options().with_big_endian().with_fixint_encoding(), &[1, 44]);
    round_trip(options.with_native_endian().with_fixint_encoding(), &300u16.to_ne_bytes());
    let error = options.with_limit(2).serialize(&300u16).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    assert_eq!(options.allow_trailing_bytes().deserialize::<u8>(&[1, 2]).unwrap(), 1);
    assert!(options.reject_trailing_bytes().deserialize::<u8>(&[1, 2]).is_err());
}

#[test]
fn the_configurations_of_bincode_2() {
    fn round_trip(config: impl config::Config, bytes: &[u8]) {
        let (len, mut slice, mut written) = (bytes.len(), [0; 8], Vec::new());
        assert_eq!(bincode2::encode_into_slice(300u16, &mut slice, config).unwrap(), len);
        assert_eq!(bincode2::encode_into_std_write(300u16, &mut written, config).unwrap(), len);
        let vector = bincode2::encode_to_vec(300u16, config).unwrap();
        assert_eq!([&slice[..len], &written, &vector], [bytes; 3]);
        assert_eq!(bincode2::decode_from_slice(bytes, config).unwrap(), (300u16, len));
        assert_eq!(bincode2::borrow_decode_from_slice(bytes, config).unwrap(), (300u16, len));
        assert_eq!(bincode2::seed_decode_from_slice(SEED, bytes, config).unwrap(), (300, len));
        let read: u16 = bincode2::decode_from_std_read(&mut &*bytes, config).unwrap();
        assert_eq!(read, 300);
    }

    let standard: config::Configuration = config::standard();
    round_trip(standard.with_limit::<64>().with_config(Config::new()), &[251, 44, 1]);
    round_trip(standard.with_big_endian().with_fixed_int_encoding().with_no_limit(), &[1, 44]);
    round_trip(config::legacy(), &[44, 1]);
    round_trip(config::legacy().with_little_endian().with_variable_int_encoding(), &[251, 44, 1]);
}
