//! A schema as JSON, with a line for each field so that an edit is a small diff.

use super::FORMAT_KEY;
use super::format::format_of;
use crate::schema::Schema;
use crate::text::{hex, quoted};
use packline_codec::__backend::{Definition, Field, Shape, Variant};

impl Schema {
    /// The text of a schema file. The same schema always gives the same text.
    pub fn to_json(&self) -> String {
        let types = self
            .definitions
            .iter()
            .map(|(name, it)| format!("{}: {}", quoted(name), definition(it)));
        let members = [
            format!("\"{FORMAT_KEY}\": {}", format_of(&self.plan)),
            format!("\"root\": {}", shape(&self.root)),
            format!("\"types\": {}", block("{}", types)),
        ];
        block("{}", members) + "\n"
    }
}

/// One item a line, between the two `brackets`.
fn block(brackets: &str, items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<_> = items.into_iter().collect();
    if items.is_empty() {
        return brackets.into();
    }
    let (open, close) = brackets.split_at(1);
    format!("{open}\n  {}\n{close}", items.join(",\n").replace('\n', "\n  "))
}

fn definition(definition: &Definition) -> String {
    let (header, keeps_unknown, body) = match definition {
        Definition::Struct { version, keeps_unknown, has_upgrade, fields } => (
            [
                version.map(|version| format!("\"version\": {version}")),
                has_upgrade.map(|has_upgrade| format!("\"upgrade\": {has_upgrade}")),
            ],
            keeps_unknown,
            format!("\"struct\": {}", block("[]", fields.iter().map(field))),
        ),
        Definition::Enum { open, keeps_unknown, variants } => (
            [open.then(|| "\"open\": true".to_string()), None],
            keeps_unknown,
            format!("\"enum\": {}", block("[]", variants.iter().map(variant))),
        ),
    };
    let keeps_unknown = keeps_unknown.then(|| "\"keeps_unknown\": true".to_string());
    block("{}", header.into_iter().chain([keeps_unknown, Some(body)]).flatten())
}

fn variant(Variant { tag, name, fields }: &Variant) -> String {
    let fields = (!fields.is_empty())
        .then(|| format!(", \"fields\": {}", block("[]", fields.iter().map(field))));
    format!("{{ \"tag\": {tag}, \"name\": {}{} }}", quoted(name), fields.unwrap_or_default())
}

fn field(field: &Field) -> String {
    let history = [
        ("since", Some(field.since).filter(|&since| since > 1)),
        ("retired", field.retired),
        ("removed", field.removed),
    ];
    let mut history: String = history
        .iter()
        .filter_map(|(key, version)| Some(format!(", \"{key}\": {}", (*version)?)))
        .collect();
    history.extend(field.default.iter().map(|bytes| format!(", \"default\": \"{}\"", hex(bytes))));
    format!("{{ \"name\": {}, \"type\": {}{history} }}", quoted(&field.name), shape(&field.shape))
}

fn shape(of: &Shape) -> String {
    let list = || format!("[{}]", of.parts().into_iter().map(shape).collect::<Vec<_>>().join(", "));
    let (key, value) = match of {
        Shape::Scalar(scalar) => return quoted(scalar.name()),
        Shape::Integer(integer) => return quoted(&integer.to_string()),
        Shape::Seq(inner) => ("seq", shape(inner)),
        Shape::Batch(row) => ("batch", shape(row)),
        Shape::Option(inner) => ("option", shape(inner)),
        Shape::Array(inner, len) => ("array", format!("{}, \"len\": {len}", shape(inner))),
        Shape::Bounded(inner, max) => ("bounded", format!("{}, \"max\": {max}", shape(inner))),
        Shape::Tuple(_) => ("tuple", list()),
        Shape::Result(_) => ("result", list()),
        Shape::Keyed(keys, _, Some(_)) => (keys.name(true), list()),
        Shape::Keyed(keys, key, None) => (keys.name(false), shape(key)),
        Shape::Named(name) => ("ref", quoted(name)),
        Shape::Opaque(name) => ("opaque", quoted(name)),
    };
    format!("{{ \"{key}\": {value} }}")
}
