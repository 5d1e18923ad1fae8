//! The bytes of numbers, text, options, tuples and arrays.

use std::num::{NonZeroI16, NonZeroU8, NonZeroU32};

use packline::ErrorKind::Invalid;
use packline::{Fixed, decode, decode_prefix, encode};

use crate::common::{assert_encodes, assert_refused, assert_wire, failure, hex, varint};

#[test]
fn unsigned_integers() {
    assert_wire(200u8, "c8");
    assert_wire(0u16, "00");
    assert_wire(300u16, "ac 02");
    assert_wire(u16::MAX, "ff ff 03");
    assert_wire(u32::MAX, "ff*4 0f");
    assert_wire(u64::MAX, "ff*9 01");
    assert_wire(u128::MAX, "ff*18 03");
    assert_wire(128usize, "80 01");
}

#[test]
fn signed_integers() {
    assert_wire(-2i8, "fe");
    assert_wire(-1i16, "01");
    assert_wire(i16::MIN, "ff ff 03");
    assert_wire(64i32, "80 01");
    assert_wire(i32::MAX, "fe ff*3 0f");
    assert_wire(i64::MIN, "ff*9 01");
    assert_wire(i128::MAX, "fe ff*17 03");
    assert_wire(-65isize, "81 01");
}

#[test]
fn every_varint_length_fits_exactly_the_types_that_hold_it() {
    macro_rules! check {
        ($value:ident: $($type:ty),*) => {$(
            let bytes = varint($value);
            for spare in [0, 32] {
                let input = [bytes.clone(), vec![0xff; spare]].concat();
                let read = decode_prefix::<$type>(&input);
                match <$type>::try_from($value) {
                    Ok(value) => {
                        assert_eq!(encode(&value).unwrap(), bytes);
                        assert_eq!(read.unwrap(), (value, &input[bytes.len()..]));
                    }
                    Err(_) => assert_eq!(failure(read).kind(), Invalid),
                }
            }
        )*};
    }
    for value in (0..128).flat_map(|bit| [(1u128 << bit) - 1, 1 << bit]) {
        check!(value: u16, u32, u64, u128, usize);
    }
}

#[test]
fn overflowing_and_overlong_varints_are_refused() {
    assert!(assert_refused::<u64>("ff*9 02", Invalid).to_string().contains("overflow"));
    assert!(assert_refused::<u16>("80 80 04", Invalid).to_string().contains("overflow"));
    assert_refused::<i32>("ff*4 10", Invalid);
    assert_refused::<u128>("ff*18 04", Invalid);
    assert_refused::<u16>("80*3 00", Invalid);
    assert_refused::<u32>("80*5 00", Invalid);
    assert_refused::<u64>("80*10 00", Invalid);
    assert_refused::<Vec<u16>>("02 01 80 80 04", Invalid);
}

#[test]
fn fixed_integers_take_their_full_width() {
    assert_wire(Fixed(0x0102u16), "02 01");
    assert_wire(Fixed(-2i32), "fe ff ff ff");
    assert_wire(Fixed(1u128), "01 00*15");
    assert_wire(Fixed(1usize), "01 00*7");
    assert_wire(Fixed(-1isize), "ff*8");
}

#[test]
fn floats_keep_their_bits() {
    assert_wire(1.5f32, "00 00 c0 3f");
    assert_wire(-0.0f64, "00*7 80");
    let nan = f32::from_bits(0xffa0_0001);
    assert_encodes(&nan, "01 00 a0 ff");
    assert_eq!(decode::<f32>(&hex("01 00 a0 ff")).unwrap().to_bits(), nan.to_bits());
}

#[test]
fn bool_option_and_result() {
    assert_wire(false, "00");
    assert_wire(true, "01");
    assert_wire(None::<Option<u16>>, "00");
    assert_wire(Some(None::<u16>), "01 00");
    assert_wire(Some(Some(300u16)), "01 01 ac 02");
    assert_wire(Ok::<u8, bool>(7), "00 07");
    assert_wire(Err::<u8, bool>(true), "01 01");
    assert_refused::<bool>("02", Invalid);
    assert_refused::<Option<u8>>("02 00", Invalid);
    assert_refused::<Result<u8, bool>>("02 00", Invalid);
}

#[test]
fn a_char_is_its_scalar_value() {
    assert_wire('a', "61");
    assert_wire('é', "e9 01");
    assert_wire(char::MAX, "ff ff 43");
    assert_refused::<char>("80 b0 03", Invalid);
    assert_refused::<char>("80 80 44", Invalid);
}

#[test]
fn strings() {
    assert_wire(String::new(), "00");
    assert_wire(String::from("hé"), "03 68 c3 a9");
    assert_wire("a".repeat(128), "80 01 61*128");
    assert_encodes(&"hé", "03 68 c3 a9");
    // A stray continuation, an overlong form, a surrogate, and a character that the length cuts.
    for bad in ["01 80", "02 c0 80", "03 ed a0 80", "01 c3 a9"] {
        assert_refused::<String>(bad, Invalid);
    }
}

#[test]
fn one_bad_byte_is_found_anywhere_in_text_and_in_bools() {
    for len in 1..=100 {
        for spare in [0, 80] {
            let good = [vec![len], vec![1; len.into()], vec![0xff; spare]].concat();
            assert_eq!(decode_prefix::<&str>(&good).unwrap().0, "\x01".repeat(len.into()));
            assert_eq!(decode_prefix::<Vec<bool>>(&good).unwrap().0, vec![true; len.into()]);
            for at in 1..=usize::from(len) {
                let mut bad = good.clone();
                bad[at] = 0x80;
                assert_eq!(failure(decode_prefix::<&str>(&bad)).kind(), Invalid);
                bad[at] = 2;
                assert_eq!(failure(decode_prefix::<Vec<bool>>(&bad)).offset(), Some(at));
            }
        }
    }
}

#[test]
fn non_zero_integers_refuse_zero() {
    assert_wire(NonZeroU32::new(300).unwrap(), "ac 02");
    assert_wire(NonZeroI16::new(-1).unwrap(), "01");
    assert_refused::<NonZeroU32>("00", Invalid);
    assert_refused::<Vec<NonZeroU8>>("02 01 00", Invalid);
}

#[test]
fn tuples_and_arrays_are_their_members() {
    assert_wire((), "");
    assert_wire((1u8,), "01");
    assert_wire((1u8, 300u16, true), "01 ac 02 01");
    assert_wire([0u32; 0], "");
    assert_wire([5u8; 4], "05*4");
    assert_wire([1u16; 100], "01*100");
    assert_wire([[1.5f32; 1]; 2], "00 00 c0 3f 00 00 c0 3f");
    assert_wire([String::from("a"), String::new()], "01 61 00");
    assert_refused::<[bool; 3]>("00 01 02", Invalid);
}

#[test]
fn tuples_go_up_to_sixteen() {
    type Sixteen = (u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u16);
    let bytes: Vec<u8> = (0..16).collect();
    let tuple: Sixteen = decode(&bytes).unwrap();
    assert_eq!((tuple.0, tuple.12, tuple.15), (0, 12, 15));
    assert_eq!(encode(&tuple).unwrap(), bytes);
}
