//! Values as text that is valid JSON and safe on a terminal.

use std::fmt::{self, Display, Write};

/// Control characters, and the invisible ones that reorder or break lines.
pub(crate) fn needs_escape(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_char('"')?;
        let mut written = 0;
        for (at, letter) in
            self.0.char_indices().filter(|&(_, it)| it == '"' || it == '\\' || needs_escape(it))
        {
            formatter.write_str(&self.0[written..at])?;
            written = at + letter.len_utf8();
            match letter {
                '"' | '\\' => write!(formatter, "\\{letter}"),
                '\n' => formatter.write_str("\\n"),
                '\t' => formatter.write_str("\\t"),
                _ => write!(formatter, "\\u{:04x}", u32::from(letter)),
            }?;
        }
        write!(formatter, "{}\"", &self.0[written..])
    }
}

pub(super) struct Hex<'a>(pub(super) &'a [u8]);

impl Display for Hex<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut digits = [0; 256];
        self.0.chunks(digits.len() / 2).try_for_each(|bytes| {
            for (pair, byte) in digits.as_chunks_mut().0.iter_mut().zip(bytes) {
                *pair = [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]);
            }
            formatter
                .write_str(std::str::from_utf8(&digits[..2 * bytes.len()]).map_err(|_| fmt::Error)?)
        })
    }
}

/// A float, given by its bits so that a NaN keeps its own.
pub(super) enum Float {
    Single(u32),
    Double(u64),
}

impl Display for Float {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, bits, usual_nan) = match *self {
            Self::Single(bits) if f32::from_bits(bits).is_finite() => {
                return write!(formatter, "{:?}", f32::from_bits(bits));
            }
            Self::Single(bits) => (f32::from_bits(bits).into(), bits.into(), 0x7fc0_0000),
            Self::Double(bits) => (f64::from_bits(bits), bits, 0x7ff8 << 48),
        };
        match value {
            f64::INFINITY => formatter.write_str("\"Infinity\""),
            f64::NEG_INFINITY => formatter.write_str("\"-Infinity\""),
            _ if bits == usual_nan => formatter.write_str("\"NaN\""),
            _ if value.is_nan() => write!(formatter, "\"NaN:{bits:#x}\""),
            _ => write!(formatter, "{value:?}"),
        }
    }
}
