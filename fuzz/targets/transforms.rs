//! Any body of a number column gives the same numbers one by one and in bulk, within their bounds. What
//! `Goal::Storage` writes gives back every bit.

#![no_main]

use packline_fuzz::exact;
use packline_wire::columns::{Class, Form, Number, Numbers, ranges_of, transformed};

/// The raw numbers of a body that is all of `input`, or of a part of it.
fn read(mut input: &[u8], count: usize, width: u8) -> Option<Vec<u8>> {
    let (numbers, width) = (Numbers::take(&mut input, count as u32, width)?, usize::from(width));
    let (mut raw, ranges) = (vec![0; count * width], ranges_of(Form::Fixed, &numbers));
    let (first, rest) = raw.split_at_mut(count / 3 * width);
    numbers.unpack(0, first);
    numbers.unpack(count / 3, rest);
    for index in (0..count).step_by(1 + count / 16).chain([count - 1]) {
        let (number, bytes) = (numbers.get(index), &raw[index * width..][..width]);
        assert_eq!(&number.to_le_bytes()[..width], bytes);
        assert!(numbers.stored(index..index + 1).is_none_or(|stored| stored == bytes));
        assert!(ranges.iter().any(|&[least, greatest]| (least..=greatest).contains(&number)));
    }
    Some(raw)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let &[shape, count, scale, flip, ref input @ ..] = input else { return };
    let (width, len) = (1u8 << (shape & 3), 1 + usize::from(shape >> 2 & 3));
    let count = len * (1 + usize::from(count));
    read(&exact(input), count, width);

    // Short picks make numbers that repeat, have a divisor, or are decimals. Each 16th may be any.
    let class =
        [Class::Unsigned, Class::Signed, Class::Float, Class::Float][usize::from(shape >> 4 & 3)];
    let picks = input.as_chunks::<8>().0.iter().map(|&pick| i64::from_le_bytes(pick));
    let numbers = picks.cycle().take(count).map(|pick| {
        let short = pick >> (32 + 8 * (shape >> 6));
        let decimal = short as f64 / 10f64.powi(i32::from(scale % 24));
        match (class, width) {
            _ if pick % 16 == 1 => pick as u64,
            (Class::Float, 4) => (decimal as f32).to_bits().into(),
            (Class::Float, _) => decimal.to_bits(),
            _ => (short as u64).wrapping_mul(u64::from(scale).pow(3)).wrapping_add(flip.into()),
        }
    });
    let raw =
        Vec::from_iter(numbers.flat_map(|it| it.to_le_bytes().into_iter().take(width.into())));
    let Some(body) = transformed(&raw, Number { form: Form::Fixed, width, class }, len) else {
        return;
    };
    let mut body = exact(&body);
    assert_eq!(read(&body, count, width), Some(raw));
    body[usize::from(scale) % body.len()] ^= flip;
    read(&body, count, width);
});
