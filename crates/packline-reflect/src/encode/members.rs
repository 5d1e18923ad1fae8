//! Matching the keys of an object to the names of fields.

use super::tree::{Json, Value};
use crate::text::quoted;
use packline_codec::{Error, Result};

/// The value that `object` has for each of `names`. Any other key is an error, and so is a repeat.
pub fn by_name<'n, 't>(
    object: Value<'t>,
    names: impl Iterator<Item = &'n str> + Clone,
) -> Result<Vec<Option<Value<'t>>>> {
    let Json::Object(members) = object.get() else { return Err(object.mismatch("an object")) };
    let mut values = vec![None::<Value<'t>>; names.clone().count()];
    // Keys mostly come in the order of the fields, so each search goes on from the last match.
    let mut candidates = names.clone().enumerate().cycle();
    for (key, value) in members {
        let text = key.as_str();
        let found = candidates.by_ref().take(values.len()).find(|it| Some(it.1) == text);
        let Some((index, _)) = found else {
            let known = list(names.filter(|name| !name.starts_with('$')));
            return Err(refuse!(Invalid at key.place(), "unknown field {key} (known: {known})"));
        };
        if let Some(first) = values[index].replace(value).map(Value::place) {
            return Err(refuse!(Invalid at key.place(),
                "a key is there twice: {key} also has a value at {first}"));
        }
    }
    Ok(values)
}

/// As [`by_name`], where none may be missing.
pub fn all_by_name<'t, const N: usize>(
    object: Value<'t>,
    names: [&str; N],
) -> Result<[Value<'t>; N]> {
    let mut values = [object; N];
    for (index, given) in by_name(object, names.into_iter())?.into_iter().enumerate() {
        values[index] = given.ok_or_else(|| missing(names[index], object))?;
    }
    Ok(values)
}

#[cold]
pub fn missing(name: &str, object: Value<'_>) -> Error {
    let name = quoted(name);
    refuse!(Invalid at object.place(), "the field {name} is missing")
}

/// The first of `names`, for a message.
pub fn list<'n>(mut names: impl Iterator<Item = &'n str>) -> String {
    let mut shown: Vec<_> = names.by_ref().take(12).collect();
    shown.extend(names.next().map(|_| "..."));
    if shown.is_empty() { "none".into() } else { shown.join(", ") }
}
