//! Strings and bytes as text that is valid JSON and safe on a terminal.

use std::io::{self, Write};

/// Control characters, and the invisible ones that reorder or break lines.
pub fn needs_escape(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes `text` as a JSON string.
pub fn write_quoted(output: &mut impl Write, text: &str) -> io::Result<()> {
    output.write_all(b"\"")?;
    let mut written = 0;
    // Most text is plain ASCII. Without an early exit, this test compiles to vector instructions.
    let is_plain = |byte| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\');
    if !text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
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

/// Writes two lower-case digits for each byte.
pub fn write_hex(output: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    let digit = |nibble: u8| b"0123456789abcdef"[usize::from(nibble)];
    bytes.iter().try_for_each(|byte| output.write_all(&[digit(byte >> 4), digit(byte & 15)]))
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

/// The bytes of two digits each, in either case.
pub fn from_hex(text: &str) -> Option<Vec<u8>> {
    let digit = |digit: &u8| char::from(*digit).to_digit(16);
    let byte = |[high, low]: &[u8; 2]| Some((digit(high)? << 4 | digit(low)?) as u8);
    match text.as_bytes().as_chunks() {
        (pairs, []) => pairs.iter().map(byte).collect(),
        _ => None,
    }
}

/// The count of `$` in `"$null"`, `"$$null"` and so on. Each option around a `json` value adds one to
/// such a string, and makes `null` the first of them, which keeps `Some(null)` apart from `None`.
pub fn dollars_before_null(text: &str) -> Option<usize> {
    let dollars = text.strip_suffix("null")?;
    (!dollars.is_empty() && dollars.bytes().all(|byte| byte == b'$')).then_some(dollars.len())
}
