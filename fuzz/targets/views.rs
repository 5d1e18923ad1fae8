//! Owned, borrowed and in-place decoding agree.

#![no_main]

use packline::{Deserialize, Seq};
use packline_fuzz::value::{self, Pixel, Value};
use packline_fuzz::{LIMITS, exact};

/// The first variants of `Value`, and a `Seq`, which skips over all the others to check them.
#[derive(Deserialize)]
enum View<'a> {
    List(Seq<'a, Value>),
    Text(&'a str),
    Blob(&'a [u8]),
    Words(Seq<'a, &'a str>),
    Longs(Seq<'a, u64>),
    Pixels(Seq<'a, Pixel>),
}

const VIEW_TAGS: u8 = 6;

impl View<'_> {
    fn to_value(&self) -> Value {
        match self {
            View::List(items) => Value::List(items.iter().map(Result::unwrap).collect()),
            View::Text(text) => Value::Text(text.to_string()),
            View::Blob(bytes) => Value::Blob(bytes.to_vec()),
            View::Words(words) => Value::Words(words.iter().map(|it| it.unwrap().into()).collect()),
            View::Longs(longs) => Value::Longs(longs.iter().map(Result::unwrap).collect()),
            View::Pixels(all) => {
                Value::Pixels((0..all.len()).map(|index| all.get(index).unwrap()).collect())
            }
        }
    }
}

fn check(input: &[u8], place: &mut Value) {
    let owned = LIMITS.decode::<Value>(input).map_err(|error| error.to_string());
    let in_place = LIMITS.decode_in_place(place, input).map_err(|error| error.to_string());
    assert_eq!(owned.as_ref(), in_place.as_ref().map(|()| &*place));
    if input.first().is_some_and(|&tag| tag < VIEW_TAGS) {
        let view = LIMITS.decode_view::<View>(input);
        assert_eq!(owned.ok(), view.ok().map(|view| view.to_value()));
    }
}

// Each value is decoded over the one before it, and the bytes that are no value come in between.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut place, mut rest) = (Value::Empty, input);
    let mut values = Vec::new();
    while let Some((_, bytes)) = value::leading(rest).filter(|_| values.len() < 3) {
        values.push(exact(bytes));
        rest = &rest[bytes.len()..];
    }
    values.push(exact(rest));
    values.iter().chain(values.first()).for_each(|bytes| check(bytes, &mut place));
});
