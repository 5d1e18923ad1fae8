//! Finding a key that one object has twice, as after a bad merge. serde_json would keep the last.

use super::SchemaError;
use crate::text::quoted;
use std::collections::BTreeSet;

/// `json` is known to be well formed.
pub(super) fn none_repeats(json: &str) -> Result<(), SchemaError> {
    let (mut objects, mut last_string) = (Vec::new(), String::new());
    let mut rest = json;
    while let Some(at) = rest.find(['{', '}', ':', '"']) {
        let mut end = at + 1;
        match rest.as_bytes()[at] {
            b'{' => objects.push(BTreeSet::new()),
            b'}' => drop(objects.pop()),
            b'"' => {
                let mut strings = serde_json::Deserializer::from_str(&rest[at..]).into_iter();
                last_string = strings.next().and_then(Result::ok).unwrap_or_default();
                end = end.max(at + strings.byte_offset());
            }
            _ if objects.last_mut().is_none_or(|keys| keys.insert(last_string.clone())) => {}
            _ => {
                let line = json[..json.len() - rest.len()].matches('\n').count() + 1;
                let cause = format!("the key {} is there twice", quoted(&last_string));
                return Err(SchemaError::new(&format!("line {line}"), cause));
            }
        }
        rest = &rest[end..];
    }
    Ok(())
}
