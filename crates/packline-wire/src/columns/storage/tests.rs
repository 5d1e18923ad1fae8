use super::super::simd::tests::at_each_level;
use super::super::{Form, Numbers};
use super::*;
use proptest::collection::vec;
use proptest::prelude::*;

/// Checks that `numbers` come back one by one and in bulk, and names their encoding.
fn round_trip(numbers: &[u64], (width, class): (u8, Class), len: usize) -> &'static str {
    let bytes = |it: &u64| it.to_le_bytes().into_iter().take(width.into());
    let raw = Vec::from_iter(numbers.iter().flat_map(bytes));
    let Some(body) = transformed(&raw, Number { form: Form::Fixed, width, class }, len) else {
        return "none";
    };
    let mut input = &body[..];
    let read = Numbers::take(&mut input, numbers.len() as u32, width).unwrap();
    assert!(input.is_empty());
    assert!(
        (0..numbers.len()).map(|index| read.get(index)).flat_map(|it| bytes(&it)).eq(raw.clone())
    );
    for start in [0, 1, 255, 256, numbers.len() - 1].into_iter().filter(|&it| it < numbers.len()) {
        at_each_level(|| {
            let expected = &raw[start * usize::from(width)..];
            let mut unpacked = vec![0xa5; expected.len()];
            read.unpack(start, &mut unpacked);
            assert_eq!(unpacked, expected);
        });
    }
    read.encoding()
}

fn noise(index: u64) -> u64 {
    let mixed = index.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 8
}

#[test]
fn each_kind_of_column_gets_its_transform() {
    let of = |kind, len, number: fn(u64) -> u64| {
        round_trip(&Vec::from_iter((0..3200).map(number)), kind, len)
    };
    let (float, unsigned) = ((8, Class::Float), (8, Class::Unsigned));
    assert_eq!(of(float, 1, |it| ((noise(it) % 36) as f64 * 1.15078).to_bits()), "dictionary");
    assert_eq!(of(float, 1, |it| ((noise(it) % 90_000) as f64 / 100.0 - 7.0).to_bits()), "decimal");
    assert_eq!(
        of((4, Class::Float), 1, |it| ((noise(it) % 90_000) as f32 / 10.0).to_bits().into()),
        "decimal"
    );
    assert_eq!(of(float, 1, |it| (noise(it) as f64).sqrt().to_bits()), "planes");
    assert_eq!(of(unsigned, 1, |it| 1_700_000_007 + noise(it) % 9000 * 3600), "divisor");
    assert_eq!(of(unsigned, 1, |it| noise(noise(it) % 100)), "dictionary");
    assert_eq!(of(unsigned, 1, |it| it * 50 + noise(it) % 7), "deltas");
    assert_eq!(
        of((1, Class::Byte), 16, |it| noise(noise(it / 16) % 9 * 16 + it % 16)),
        "dictionary"
    );
    assert_eq!(of((1, Class::Byte), 16, noise), "none");
}

#[test]
fn every_bit_of_an_odd_float_comes_back_from_among_decimals() {
    let odd = [-0.0, 0.1 + 0.2, f64::INFINITY, f64::MIN, f64::MIN_POSITIVE, 5e-324, 1e22, f64::NAN];
    let wide = odd.map(f64::to_bits).into_iter().chain([0x7ff0_0000_0000_0001, u64::MAX]);
    let narrow = odd.map(|it| (it as f32).to_bits().into()).into_iter().chain([0x7f80_0001, 1]);
    let price = |index| (noise(index) % 90_000) as f64 / 100.0;
    let numbers = Vec::from_iter((0..2000).map(|it| price(it).to_bits()).chain(wide));
    assert_eq!(round_trip(&numbers, (8, Class::Float), 1), "decimal");
    let numbers =
        Vec::from_iter(narrow.chain((0..2000).map(|it| (price(it) as f32).to_bits().into())));
    assert_eq!(round_trip(&numbers, (4, Class::Float), 1), "decimal");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 250, ..crate::seeded() })]

    #[test]
    fn any_numbers_come_back(
        picks in vec(any::<u64>(), 4..200),
        (width, class, len) in (0u32..4, 0usize..3, 1usize..5),
        (base, factor, shifts, distinct) in (any::<u64>(), any::<u64>(), (0u32..64, 0u32..64), 1u64..300),
        (rising, exponent, outliers) in (any::<bool>(), 0usize..30, 1u64..200),
    ) {
        let (width, class) = (1 << width, [Class::Unsigned, Class::Signed, Class::Float][class]);
        let mut last = 0u64;
        let numbers = picks.iter().cycle().take(4 * len * picks.len()).map(|pick| {
            last = if rising { last } else { 0 }.wrapping_add(noise(pick % distinct) >> shifts.0);
            let decimal = (last as i64 - 500) as f64 / 10f64.powi(exponent as i32);
            match (class, width) {
                _ if pick % outliers == 1 => *pick,
                (Class::Float, 4) => (decimal as f32).to_bits().into(),
                (Class::Float, _) => decimal.to_bits(),
                _ => base.wrapping_add(last.wrapping_mul(factor >> shifts.1)),
            }
        });
        round_trip(&Vec::from_iter(numbers), (width, class), len);
    }
}
