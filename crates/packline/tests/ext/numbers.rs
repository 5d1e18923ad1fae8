//! Decimals, ordered floats and flags.

use ordered_float::{NotNan, OrderedFloat};
use packline::ErrorKind::Invalid;
use packline::schema::Schema;
use packline::{Fixed, encode, max_size};
use rust_decimal::Decimal;

use crate::common::{assert_fails, assert_refused, assert_wire};
use crate::{assert_survive, read_as};

#[test]
fn a_decimal_keeps_its_scale() {
    assert_wire(Decimal::new(150, 2), "02 ac 02");
    assert_wire(Decimal::NEGATIVE_ONE, "00 01");
    for text in
        ["1.50", "0.000", "-0.0000000000000000000000000001", "7.9228162514264337593543950335"]
    {
        let decimal: Decimal = text.parse().unwrap();
        assert_eq!(read_as::<Decimal>(&decimal).unwrap().to_string(), text);
    }
    assert_survive([
        Decimal::MIN,
        Decimal::MAX,
        Decimal::new(1, Decimal::MAX_SCALE),
        -Decimal::ZERO,
    ]);
}

#[test]
fn a_decimal_has_96_bits_and_28_places() {
    assert_refused::<Decimal>("1d 02", Invalid);
    for mantissa in [1i128 << 96, -(1 << 96), i128::MIN] {
        assert_fails(read_as::<Decimal>(&(0u8, mantissa)), Invalid, "more than 96 bits");
    }
}

#[test]
fn ordered_floats_are_floats() {
    assert_wire(OrderedFloat(1.5f32), "00 00 c0 3f");
    assert_wire(NotNan::new(-0.0f64).unwrap(), "00*7 80");
    assert_survive([f64::MIN, f64::INFINITY, f64::NAN, -0.0, 5e-324].map(OrderedFloat));
    assert_survive([f32::MAX, f32::NEG_INFINITY].map(|float| NotNan::new(float).unwrap()));
    let odd_nan = f32::from_bits(0xffc0_1234);
    assert_eq!(encode(&OrderedFloat(odd_nan)).unwrap(), encode(&odd_nan).unwrap());
    assert_refused::<NotNan<f32>>("00 00 c0 7f", Invalid);
    assert_refused::<NotNan<f64>>("00*6 f8 ff", Invalid);
    assert_eq!(Schema::of::<(NotNan<f32>, OrderedFloat<f64>)>(), Schema::of::<(f32, f64)>());
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Access: u16 {
        const READ = 1;
        const ADMIN = 1 << 8;
    }
}
packline::ext::impl_bitflags!(Access);

#[test]
fn flags_are_their_integer_with_every_bit_kept() {
    assert_wire(Access::READ | Access::ADMIN, "81 02");
    assert_wire(Fixed(Access::READ), "01 00");
    assert_wire(Access::from_bits_retain(u16::MAX), "ff ff 03");
    assert_refused::<Access>("80 80 04", Invalid);
    assert_eq!((max_size::<Access>(), max_size::<Fixed<Access>>()), (Some(3), Some(2)));
    assert_eq!(Schema::of::<(Access, Fixed<Access>)>(), Schema::of::<(u16, Fixed<u16>)>());
}
