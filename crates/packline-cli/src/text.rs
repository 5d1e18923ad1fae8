//! Bytes as hex or base64.

use crate::args::Text;
use crate::failure::{Failure, Status};
use crate::input::Input;
use data_encoding::{BASE64, DecodeKind, Encoding, HEXLOWER_PERMISSIVE};
use std::fmt::Display;
use std::io::{Cursor, Read};

pub struct Alphabet {
    name: &'static str,
    encoding: Encoding,
}

impl Alphabet {
    /// The one that the flags choose, if any.
    pub fn of(text: &Text) -> Option<Self> {
        if text.hex {
            return Some(Self { name: "hex", encoding: HEXLOWER_PERMISSIVE });
        }
        text.base64.then(|| {
            let mut either = BASE64.specification();
            // It also reads the alphabet of URLs.
            (either.translate.from, either.translate.to) = ("-_".into(), "+/".into());
            Self { name: "base64", encoding: either.encoding().expect("the alphabet is valid") }
        })
    }

    pub fn missing() -> Failure {
        Failure::trouble("--frames lines needs --hex or --base64".into())
    }

    pub fn encode(&self, bytes: &[u8]) -> String {
        self.encoding.encode(bytes)
    }

    /// White space, a byte order mark and the padding at the end are optional.
    pub fn decode(&self, text: &[u8]) -> Result<Vec<u8>, String> {
        let name = self.name;
        let text = str::from_utf8(text).map_err(|_| format!("not {name}: it is not UTF-8 text"))?;
        let mut symbols = text.replace(|it: char| it.is_whitespace() || it == '\u{feff}', "");
        if self.encoding.bit_width() == 6 {
            symbols += &"==="[..symbols.len().wrapping_neg() % 4];
        }
        self.encoding.decode(symbols.as_bytes()).map_err(|error| {
            let (before, rest) = symbols.split_at(symbols.floor_char_boundary(error.position));
            match (error.kind, rest.chars().next()) {
                (DecodeKind::Symbol, Some(symbol)) => {
                    format!("not {name}: {symbol:?} after {} digit(s)", before.len())
                }
                _ => format!("not {name}: the digits do not end with a whole byte"),
            }
        })
    }

    pub fn too_long(place: impl Display) -> Failure {
        let message = format!("{place}: the text exceeds max_alloc; see --max-alloc");
        Failure { status: Status::Undecided, message: Some(message) }
    }

    /// The bytes that all of `input` spells, if that is at most `longest` bytes of text.
    pub fn decode_all(&self, mut input: Input, longest: u64) -> Result<Input, Failure> {
        let mut text = Vec::new();
        let read = input.by_ref().take(longest.saturating_add(1)).read_to_end(&mut text);
        let name = input.name;
        if read.map_err(|error| Failure::at(&name, &error.into()))? as u64 > longest {
            return Err(Self::too_long(name));
        }
        let bytes = self.decode(&text).map_err(|cause| Failure::bad(format!("{name}: {cause}")))?;
        Ok(Input::new(name, Cursor::new(bytes), None))
    }
}
