//! A schema from JSON.

use super::check::{check_definitions, check_plan};
use super::{FORMAT_KEY, NEWEST_FORMAT, SchemaError};
use crate::schema::Schema;
use crate::text::{from_hex, needs_escape, quoted};
use packline_codec::__backend::{Definition, Field, Integer, Keys, Scalar, Shape, Variant};
use serde_json::Value;
use std::borrow::Cow;

type Result<T> = std::result::Result<T, SchemaError>;

impl Schema {
    /// Reads the contents of a schema file: UTF-8, or UTF-16 with a byte order mark.
    pub fn from_json(contents: impl AsRef<[u8]>) -> Result<Self> {
        let text = text(contents.as_ref())?;
        let value = serde_json::from_str(&text);
        let value = value.map_err(|error| SchemaError::new("", format!("not JSON: {error}")))?;
        super::keys::none_repeats(&text)?;
        let mut file = Object::new(value, "")?;
        let format = format(file.optional(FORMAT_KEY, |value, _| Ok(value))?)?;
        let root = file.required("root", shape)?;
        let types =
            file.optional("types", Object::new)?.map(|types| types.members).unwrap_or_default();
        file.finish()?;
        let each = |(key, value)| {
            let key = name(Value::String(key), "types")?;
            definition(value, &key).map(|definition| (key, definition))
        };
        let definitions = types.into_iter().map(each).collect::<Result<_>>()?;
        check_definitions(&root, &definitions)?;
        let schema = Self::new(root, definitions);
        check_plan(&schema.plan, format)?;
        Ok(schema)
    }
}

fn format(value: Option<Value>) -> Result<u64> {
    let cause = match value.as_ref().map(|value| (value, value.as_u64())) {
        Some((_, Some(format @ 1..=NEWEST_FORMAT))) => return Ok(format),
        Some((value, _)) => {
            let format = value.to_string().replace(needs_escape, "?");
            format!("the file has format {format}, and this release reads 1 to {NEWEST_FORMAT}")
        }
        None => format!("`{FORMAT_KEY}` is missing, so this is not a schema file"),
    };
    Err(SchemaError::new("", cause))
}

fn text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
        (pairs, []) => char::decode_utf16(pairs.iter().copied().map(unit))
            .map(|letter| letter.ok())
            .collect::<Option<String>>()
            .map(Cow::Owned),
        _ => None,
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => std::str::from_utf8(rest).ok().map(Cow::Borrowed),
    };
    text.ok_or_else(|| SchemaError::new("", "the file is not UTF-8 text"))
}

/// A JSON object whose members are taken out as they are read, so that a misspelt key is left over.
struct Object {
    members: serde_json::Map<String, Value>,
    place: String,
}

impl Object {
    fn new(value: Value, place: &str) -> Result<Self> {
        match value {
            Value::Object(members) => Ok(Self { members, place: place.into() }),
            _ => Err(SchemaError::new(place, "expected an object")),
        }
    }

    fn optional<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Value, &str) -> Result<T>,
    ) -> Result<Option<T>> {
        let place =
            if self.place.is_empty() { key.into() } else { format!("{}.{key}", self.place) };
        self.members.remove(key).map(|value| read(value, &place)).transpose()
    }

    fn required<T>(&mut self, key: &str, read: impl FnOnce(Value, &str) -> Result<T>) -> Result<T> {
        self.optional(key, read)?
            .ok_or_else(|| SchemaError::new(&self.place, format!("`{key}` is missing")))
    }

    fn finish(self) -> Result<()> {
        match self.members.keys().next() {
            Some(key) => {
                Err(SchemaError::new(&self.place, format!("unexpected key {}", quoted(key))))
            }
            None => Ok(()),
        }
    }
}

fn list<T>(value: Value, place: &str, read: fn(Value, &str) -> Result<T>) -> Result<Vec<T>> {
    let Value::Array(items) = value else {
        return Err(SchemaError::new(place, "expected an array"));
    };
    items
        .into_iter()
        .enumerate()
        .map(|(index, item)| read(item, &format!("{place}[{index}]")))
        .collect()
}

fn number<T: TryFrom<u64>>(value: Value, place: &str) -> Result<T> {
    let number = value.as_u64().and_then(|number| number.try_into().ok());
    number.ok_or_else(|| {
        SchemaError::new(place, format!("expected an unsigned {}-bit integer", 8 * size_of::<T>()))
    })
}

fn bytes(value: Value, place: &str) -> Result<Vec<u8>> {
    let bytes = value.as_str().and_then(from_hex);
    bytes.ok_or_else(|| SchemaError::new(place, "expected hex, two digits for each byte"))
}

fn flag(value: Value, place: &str) -> Result<bool> {
    value.as_bool().ok_or_else(|| SchemaError::new(place, "expected true or false"))
}

/// Names are printed as they are, so none may hold what a terminal would act on.
fn name(value: Value, place: &str) -> Result<String> {
    match value {
        // Each path and message repeats names.
        Value::String(name) if name.len() > 4096 => {
            Err(SchemaError::new(place, "a name is longer than 4096 bytes"))
        }
        Value::String(name) if !name.is_empty() && !name.contains(needs_escape) => Ok(name),
        _ => Err(SchemaError::new(
            place,
            "expected a name: a string that is not empty and has no control characters",
        )),
    }
}

fn member_name(value: Value, place: &str) -> Result<String> {
    match name(value, place)? {
        name if name.starts_with('$') => {
            Err(SchemaError::new(place, "a name that starts with `$` is reserved"))
        }
        name => Ok(name),
    }
}

fn definition(value: Value, place: &str) -> Result<Definition> {
    let mut object = Object::new(value, place)?;
    let keeps_unknown = object.optional("keeps_unknown", flag)?.unwrap_or(false);
    let definition = if let Some(fields) = object.optional("struct", fields)? {
        let (version, has_upgrade) =
            (object.optional("version", number)?, object.optional("upgrade", flag)?);
        Definition::Struct { version, keeps_unknown, has_upgrade, fields }
    } else if let Some(variants) =
        object.optional("enum", |value, place| list(value, place, variant))?
    {
        Definition::Enum {
            open: object.optional("open", flag)?.unwrap_or(false),
            keeps_unknown,
            variants,
        }
    } else {
        return Err(SchemaError::new(place, "expected the key `struct` or `enum`"));
    };
    object.finish().map(|()| definition)
}

fn variant(value: Value, place: &str) -> Result<Variant> {
    let mut object = Object::new(value, place)?;
    let variant = Variant {
        tag: object.required("tag", number)?,
        name: object.required("name", member_name)?,
        fields: object.optional("fields", fields)?.unwrap_or_default(),
    };
    object.finish().map(|()| variant)
}

fn fields(value: Value, place: &str) -> Result<Vec<Field>> {
    list(value, place, |value, place| {
        let mut object = Object::new(value, place)?;
        let field = Field {
            name: object.required("name", member_name)?,
            shape: object.required("type", shape)?,
            since: object.optional("since", number)?.unwrap_or(1),
            retired: object.optional("retired", number)?,
            removed: object.optional("removed", number)?,
            default: object.optional("default", bytes)?,
        };
        object.finish().map(|()| field)
    })
}

fn pair(value: Value, place: &str) -> Result<[Shape; 2]> {
    list(value, place, shape)?.try_into().map_err(|_| SchemaError::new(place, "expected two types"))
}

/// serde_json's own limit on nesting bounds this recursion.
fn shape(value: Value, place: &str) -> Result<Shape> {
    if let Value::String(word) = &value {
        return primitive(word)
            .ok_or_else(|| SchemaError::new(place, format!("unknown type {}", quoted(word))));
    }
    let mut object = Object::new(value, place)?;
    let kind = object
        .members
        .keys()
        .find(|key| !matches!(key.as_str(), "len" | "max"))
        .cloned()
        .unwrap_or_default();
    let inner = |object: &mut Object| object.required(&kind, shape).map(Box::new);
    let shape = match (kind.as_str(), Keys::NAMES.iter().find(|it| it.2 == kind)) {
        (_, Some(&(keys, true, _))) => {
            let [key, value] = object.required(&kind, pair)?;
            Shape::Keyed(keys, key.into(), Some(value.into()))
        }
        (_, Some(&(keys, false, _))) => Shape::Keyed(keys, inner(&mut object)?, None),
        ("seq", _) => Shape::Seq(inner(&mut object)?),
        ("batch", _) => Shape::Batch(inner(&mut object)?),
        ("option", _) => Shape::Option(inner(&mut object)?),
        ("array", _) => Shape::Array(inner(&mut object)?, object.required("len", number)?),
        ("bounded", _) => match inner(&mut object)? {
            inner if matches!(*inner, Shape::Seq(_) | Shape::Scalar(Scalar::String)) => {
                Shape::Bounded(inner, object.required("max", number)?)
            }
            _ => return Err(SchemaError::new(place, "only a string or a seq can be bounded")),
        },
        ("tuple", _) => {
            Shape::Tuple(object.required(&kind, |value, place| list(value, place, shape))?)
        }
        ("result", _) => Shape::Result(object.required(&kind, pair)?.into()),
        ("ref", _) => Shape::Named(object.required(&kind, name)?),
        ("opaque", _) => Shape::Opaque(object.required(&kind, name)?),
        _ => {
            return Err(SchemaError::new(place, format!("unknown kind of type {}", quoted(&kind))));
        }
    };
    object.finish().map(|()| shape)
}

fn primitive(word: &str) -> Option<Shape> {
    if let Some((scalar, _)) = Scalar::NAMES.iter().find(|it| it.1 == word) {
        return Some(Shape::Scalar(*scalar));
    }
    let (fixed, rest) = word.strip_prefix("fixed_").map_or((false, word), |rest| (true, rest));
    let (nonzero, rest) = rest.strip_prefix("nonzero_").map_or((false, rest), |rest| (true, rest));
    let (sign @ ("u" | "i"), bits @ ("8" | "16" | "32" | "64" | "128")) =
        rest.split_at_checked(1)?
    else {
        return None;
    };
    Some(Shape::Integer(Integer {
        bits: bits.parse().ok()?,
        signed: sign == "i",
        fixed: fixed && bits != "8",
        nonzero,
    }))
}
