//! The packline schema of an Arrow schema.

use crate::error::unsupported;
use crate::read::{JSON, UUID};
use arrow_schema::{DataType, Field, Fields};
use packline_codec::Result;
use packline_reflect::Schema;
use serde_json::{Map, Value, json};

/// The columns of each level lie up to two deep, and a batch allows 128.
const DEEPEST: usize = 50;

/// A struct `Record`, whose nullable fields are options. With `is_for_json`, instants and JSON text get the
/// types that print best.
pub fn describe(schema: &arrow_schema::Schema, is_for_json: bool) -> Result<Schema> {
    if schema.fields().is_empty() {
        return Err(unsupported("the table has no columns"));
    }
    let mut describer = Describer { types: Map::new(), path: Vec::new(), is_for_json };
    let root = describer.record(schema.fields())?;
    let file = json!({ "packline_schema": 2, "root": root, "types": describer.types });
    Schema::from_json(file.to_string())
        .map_err(|error| unsupported(format_args!("the table has no packline form: {error}")))
}

struct Describer {
    types: Map<String, Value>,
    path: Vec<String>,
    is_for_json: bool,
}

impl Describer {
    fn record(&mut self, fields: &Fields) -> Result<Value> {
        let mut members = Vec::new();
        for field in fields {
            self.path.push(field.name().clone());
            // A schema keeps `$` for the members of its JSON, and a scan for `$unknown` and `$kind`.
            let name =
                if self.is_for_json { field.name().trim_start_matches('$') } else { field.name() };
            if name.is_empty() || name.starts_with('$') {
                return Err(self.refuse("a name that is empty or starts with `$`"));
            }
            members.push(json!({ "name": name, "type": self.field(field)? }));
            self.path.pop();
        }
        // A struct of the one field `0` is a newtype, which a scan looks through.
        if members.is_empty() || members.len() == 1 && members[0]["name"] == "0" {
            return Ok(json!({ "tuple": Vec::from_iter(members.iter().map(|it| &it["type"])) }));
        }
        let words = self
            .path
            .last()
            .map_or("record", String::as_str)
            .split(|it: char| !it.is_alphanumeric());
        let capitalized = |word: &str| -> String {
            let mut letters = word.chars().take(100);
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        };
        let base =
            Some(String::from_iter(words.take(8).map(capitalized))).filter(|it| !it.is_empty());
        let base = base.unwrap_or("Struct".into());
        let is_free = |name: &String| {
            !self.types.contains_key(name) && (self.path.is_empty() || name != "Record")
        };
        let name = [base.clone()]
            .into_iter()
            .chain((2..).map(|it| format!("{base}#{it}")))
            .find(is_free)
            .unwrap_or(base);
        self.types.insert(name.clone(), json!({ "struct": members }));
        Ok(json!({ "ref": name }))
    }

    fn field(&mut self, field: &Field) -> Result<Value> {
        let ty = match (field.extension_type_name(), field.data_type()) {
            (_, DataType::Null) => return Ok(json!({ "tuple": [] })),
            (Some(UUID), DataType::FixedSizeBinary(16)) => "uuid".into(),
            (Some(JSON), DataType::Utf8) if self.is_for_json => "json".into(),
            (_, ty) => self.data_type(ty)?,
        };
        Ok(if field.is_nullable() { json!({ "option": ty }) } else { ty })
    }

    /// The type of an element, which counts as a level.
    fn element(&mut self, field: &Field) -> Result<Value> {
        let last = self.path.last().cloned().unwrap_or_default();
        self.path.push(last);
        self.field(field).inspect(|_| _ = self.path.pop())
    }

    fn data_type(&mut self, ty: &DataType) -> Result<Value> {
        use DataType::*;
        if self.path.len() > DEEPEST {
            return Err(self.refuse(format_args!("nesting more than {DEEPEST} deep")));
        }
        let name = match ty {
            Boolean => "bool",
            Int8 => "i8",
            Int16 => "i16",
            Int32 => "i32",
            Int64 => "i64",
            UInt8 => "u8",
            UInt16 => "u16",
            UInt32 => "u32",
            UInt64 => "u64",
            Float16 | Float32 => "f32",
            Float64 => "f64",
            Utf8 | LargeUtf8 | Utf8View => "string",
            Timestamp(_, Some(_)) if self.is_for_json => "offset_time",
            Timestamp(_, Some(_)) => "system_time",
            Timestamp(_, None) => "date_time",
            Date32 | Date64 => "date",
            Time32(_) | Time64(_) => "time_of_day",
            Duration(_) => "signed_duration",
            Decimal32(..) | Decimal64(..) | Decimal128(..) | Decimal256(..) => "decimal",
            Binary | LargeBinary | BinaryView => return Ok(json!({ "seq": "u8" })),
            FixedSizeBinary(len) => return Ok(json!({ "array": "u8", "len": len })),
            FixedSizeList(element, len) => {
                return Ok(json!({ "array": self.element(element)?, "len": len }));
            }
            List(element) | LargeList(element) | ListView(element) | LargeListView(element) => {
                return Ok(json!({ "seq": self.element(element)? }));
            }
            Map(entry, _)
                if let Struct(both) = entry.data_type()
                    && both.len() == 2 =>
            {
                return Ok(
                    json!({ "ordered_map": [self.element(&both[0])?, self.element(&both[1])?] }),
                );
            }
            Struct(fields) => return self.record(fields),
            Dictionary(_, values) => return self.data_type(values),
            _ => return Err(self.refuse(format_args!("the type {ty}"))),
        };
        Ok(name.into())
    }

    fn refuse(&mut self, what: impl std::fmt::Display) -> packline_codec::Error {
        self.path.dedup();
        unsupported(format_args!("column {:?}: {what} has no packline form", self.path.join(".")))
    }
}
