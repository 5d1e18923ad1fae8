//! Hex and varints.

pub fn hex(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

pub fn from_hex(text: &str) -> Vec<u8> {
    let digits = text.replace(' ', "");
    let byte = |at: usize| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

pub fn varint(number: u128) -> Vec<u8> {
    packline::encode(&number).unwrap()
}

/// `bytes` after their length.
pub fn counted(bytes: &[u8]) -> Vec<u8> {
    packline::encode(bytes).unwrap()
}
