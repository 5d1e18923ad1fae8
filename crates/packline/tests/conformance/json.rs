//! JSON with exact floats.

use serde_json::Value;

/// What a finite float's string starts with.
pub const FLOAT: &str = "float ";

/// Parses `text`, with each float as a string: `serde_json` may round its last bit wrongly.
pub fn parse(text: &str) -> Value {
    let (mut exact, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|it: char| it == '"' || it == '-' || it.is_ascii_digit()) {
        exact += &rest[..start];
        let token = first_token(&rest[start..]);
        rest = &rest[start + token.len()..];
        match token.parse::<f64>() {
            Ok(float) if token.contains(['.', 'e', 'E']) => {
                exact += &format!("\"{FLOAT}{float:?}\"")
            }
            _ => exact += token,
        }
    }
    serde_json::from_str(&(exact + rest)).unwrap()
}

/// The string or number that `text` starts with.
fn first_token(text: &str) -> &str {
    let bytes = text.as_bytes();
    if bytes[0] != b'"' {
        return &text[..bytes.iter().take_while(|it| b"+-.eE0123456789".contains(it)).count()];
    }
    let mut end = 1;
    while bytes[end] != b'"' {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    &text[..=end]
}

pub fn from_hex(json: &Value) -> Vec<u8> {
    let digits = json.as_str().unwrap().replace(' ', "");
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

pub fn to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ")
}
