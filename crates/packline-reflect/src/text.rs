//! Strings and bytes as text that is valid JSON and safe on a terminal.

use std::io::{self, Write};

/// Control characters, and the invisible ones that reorder or break lines.
pub fn needs_escape(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether `bytes` are printable ASCII but for `"` and `\`, as most text is.
#[inline]
fn is_plain(bytes: &[u8]) -> bool {
    // Without an early exit, a test of constant length compiles to vector instructions.
    fn all<const N: usize>(bytes: &[u8]) -> Option<bool> {
        let is_plain = |byte| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\');
        let all = |chunk: &[u8; N]| chunk.iter().fold(true, |all, &byte| all & is_plain(byte));
        Some(all(bytes.last_chunk()?) && bytes.as_chunks().0.iter().all(all))
    }
    all::<8>(bytes).or_else(|| all::<4>(bytes)).or_else(|| all::<1>(bytes)).unwrap_or(true)
}

/// Writes `text` as a JSON string.
pub fn write_quoted(output: &mut impl Write, text: &str) -> io::Result<()> {
    output.write_all(b"\"")?;
    let mut written = 0;
    if !is_plain(text.as_bytes()) {
        for (at, found) in text.match_indices(|it| it == '"' || it == '\\' || needs_escape(it)) {
            output.write_all(&text.as_bytes()[written..at])?;
            written = at + found.len();
            found.chars().try_for_each(|letter| match letter {
                '"' | '\\' => write!(output, "\\{letter}"),
                '\n' => output.write_all(b"\\n"),
                '\t' => output.write_all(b"\\t"),
                _ => write!(output, "\\u{:04x}", u32::from(letter)),
            })?;
        }
    }
    output.write_all(&text.as_bytes()[written..])?;
    output.write_all(b"\"")
}

/// Where the two digits of each byte stand in a UUID with its hyphens.
pub const UUID_PLACES: [usize; 16] = [0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34];

pub fn hex_digits(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|nibble| b"0123456789abcdef"[usize::from(nibble)])
}

/// Writes two lower-case digits for each byte.
pub fn write_hex(output: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    bytes.iter().try_for_each(|&byte| output.write_all(&hex_digits(byte)))
}

/// What `write` writes, which must be UTF-8.
pub fn text_of(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("writing to a Vec cannot fail");
    String::from_utf8(bytes).expect("only text is written")
}

pub fn quoted(text: &str) -> String {
    text_of(|output| write_quoted(output, text))
}

pub fn hex(bytes: &[u8]) -> String {
    text_of(|output| write_hex(output, bytes))
}

/// The byte of two digits, in either case. A table spares the branches, which random digits defeat.
pub fn hex_byte(digits: [u8; 2]) -> Option<u8> {
    const VALUES: [u8; 256] = {
        let (mut values, mut byte) = ([u8::MAX; 256], 0);
        while byte < 256 {
            if let Some(value) = (byte as u8 as char).to_digit(16) {
                values[byte] = value as u8;
            }
            byte += 1;
        }
        values
    };
    let [high, low] = digits.map(|digit| VALUES[usize::from(digit)]);
    (high | low < 16).then_some(high << 4 | low)
}

/// The bytes of two digits each.
pub fn from_hex(text: &str) -> Option<Vec<u8>> {
    match text.as_bytes().as_chunks() {
        (pairs, []) => pairs.iter().map(|&pair| hex_byte(pair)).collect(),
        _ => None,
    }
}

/// The count of `$` in `"$null"`, `"$$null"` and so on. Each option around a `json` value adds one to
/// such a string, and makes `null` the first of them, which keeps `Some(null)` apart from `None`.
pub fn dollars_before_null(text: &str) -> Option<usize> {
    let dollars = text.strip_suffix("null")?;
    (!dollars.is_empty() && dollars.bytes().all(|byte| byte == b'$')).then_some(dollars.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_is_escaped_wherever_it_stands() {
        for (before, after) in (0..20).flat_map(|before| (0..20).map(move |after| (before, after)))
        {
            let (before, after) = ("a".repeat(before), "~".repeat(after));
            for (letter, escape) in
                [('"', "\\\""), ('\\', "\\\\"), ('\u{7f}', "\\u007f"), ('é', "é")]
            {
                let found = quoted(&format!("{before}{letter}{after}"));
                assert_eq!(found, format!("\"{before}{escape}{after}\""));
            }
        }
    }
}
