//! Varints a byte at a time, sharing no code with the library.

/// Appends the shortest form of `value`.
pub fn write_varint(mut value: u128, output: &mut Vec<u8>) {
    while value >= 0x80 {
        output.push(value as u8 | 0x80);
        value >>= 7;
    }
    output.push(value as u8);
}

/// Takes a varint of a type that is `bits` wide, padded or not.
pub fn read_varint(input: &mut &[u8], bits: u32) -> Option<u128> {
    let mut value = 0;
    for shift in (0..bits).step_by(7) {
        let byte = *input.split_off_first()?;
        let group = u128::from(byte & 0x7f);
        if bits - shift < 7 && group >> (bits - shift) != 0 {
            return None;
        }
        value |= group << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

/// Maps 0, -1, 1, -2 to 0, 1, 2, 3.
pub fn zigzag(value: i128) -> u128 {
    if value < 0 { !(value as u128) * 2 + 1 } else { value as u128 * 2 }
}

/// The inverse of [`zigzag`].
pub fn unzigzag(value: u128) -> i128 {
    let half = (value / 2) as i128;
    if value.is_multiple_of(2) { half } else { !half }
}
