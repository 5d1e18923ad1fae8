//! Canonical mode accepts what the encoder writes, and nothing else.

#![no_main]

use packline_fuzz::LIMITS;
use packline_fuzz::value::{self, Event, Value};

/// Canonical mode refuses versions and variants that it does not know.
fn keeps_unknown(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().any(keeps_unknown),
        Value::Boxed(inner) => keeps_unknown(inner),
        Value::Record(it) => !it.rest.is_empty() || it.children.iter().any(keeps_unknown),
        other => matches!(other, Value::Event(Event::Other(_))),
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let canonical = LIMITS.with_canonical(true);
    let strict = value::decode_prefix(&canonical, input).ok();
    let Some((value, bytes)) = value::leading(input) else { return assert_eq!(strict, None) };

    let (encoded, is_known) = (value::encode(&value), !keeps_unknown(&value));
    assert_eq!(strict.is_some(), is_known && *encoded == *bytes, "{value:?}");
    if let Some(strict) = strict {
        assert_eq!(strict, (value, &input[bytes.len()..]));
    }
    let again = value::decode_prefix(&LIMITS.with_max_depth(64).with_canonical(is_known), &encoded);
    assert_eq!(value::encode(&again.unwrap().0), encoded);
});
