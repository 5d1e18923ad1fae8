//! Structs, tuples, options and enums.

use super::members::{all_by_name, by_name, list, missing};
use super::number::to_u32;
use super::scalars::hex_of;
use super::tree::{Json, Value};
use super::writer::Writer;
use crate::plan::{Enum, Field, Id, Kind, Record, Style, Variant};
use crate::text::quoted;
use crate::walk::Step;
use packline_codec::Result;

impl<'p> Writer<'p> {
    pub fn option(&mut self, inner: Id, value: Value<'_>) -> Result<()> {
        if let Json::Null = value.get() {
            return self.put(&false);
        }
        self.put(&true)?;
        if self.plan[inner].holds_json {
            return self.value(inner, value.without_dollar());
        }
        if !self.plan[inner].needs_brackets() {
            return self.value(inner, value);
        }
        let held = value.exactly(1).ok().and_then(|mut only| only.next());
        let held = held.ok_or_else(|| {
            value.mismatch("null, or the value in an array of one, since it can be null itself")
        })?;
        self.value(inner, held)
    }

    pub fn result(&mut self, [ok, err]: [Id; 2], value: Value<'_>) -> Result<()> {
        let (name, side, held) = match value.only_member().map(|(key, held)| (key.as_str(), held)) {
            Some((Some("Ok"), held)) => ("Ok", ok, held),
            Some((Some("Err"), held)) => ("Err", err, held),
            _ => return Err(value.mismatch(r#"{"Ok": value} or {"Err": value}"#)),
        };
        self.put(&(name == "Err"))?;
        self.at(Step::Field(name), |writer| writer.value(side, held))
    }

    pub fn record(&mut self, record: &'p Record, value: Value<'_>) -> Result<()> {
        let Record { style, fields } = record;
        let given = match style {
            Style::Newtype => vec![Some(value)],
            Style::Tuple | Style::Numbered => {
                value.exactly(fields.len() as u64)?.map(Some).collect()
            }
            Style::Named => by_name(value, fields.iter().map(|field| &*field.name))?,
        };
        for (field, given) in fields.iter().zip(given) {
            let step = Step::Field(&field.name);
            match given {
                Some(given) => self.at(step, |writer| writer.value(field.node, given))?,
                None if self.is_option(field) => self.put(&false)?,
                None => return Err(missing(&field.name, value)),
            }
        }
        Ok(())
    }

    /// Whether the field is `None` if it is left out.
    pub fn is_option(&self, field: &Field) -> bool {
        matches!(self.plan.inside_newtypes(field.node), Kind::Option(_))
    }

    pub fn variant(&mut self, choice: &'p Enum, value: Value<'_>) -> Result<()> {
        if let Json::Object(mut members) = value.get()
            && members.any(|(key, _)| key.as_str() == Some("$tag"))
        {
            return self.unknown_variant(choice, value);
        }
        let (variant, fields) = known_variant(choice, value)?;
        self.put(&variant.tag)?;
        let write = |writer: &mut Self| match fields {
            Some(fields) => {
                writer.at(Step::Field(&variant.name), |it| it.record(&variant.record, fields))
            }
            None => Ok(()),
        };
        if choice.is_open { self.body(write) } else { write(self) }
    }

    fn unknown_variant(&mut self, choice: &Enum, value: Value<'_>) -> Result<()> {
        let [tag, body] = all_by_name(value, ["$tag", "$unknown"])?;
        let (place, tag) = (tag.place(), self.at(Step::Field("$tag"), |_| to_u32(tag))?);
        if let Some(Variant { name, .. }) = choice.variant(tag) {
            let name = quoted(name);
            return Err(refuse!(Invalid at place, "tag {tag} is that of the known variant {name}";
                "write it by its name, or use the schema that printed this JSON"));
        }
        if !choice.keeps_unknown {
            return Err(refuse!(Invalid at place,
                "tag {tag} is unknown, and this enum takes no unknown variants"));
        }
        let body = self.at(Step::Field("$unknown"), |_| hex_of(body))?;
        self.put(&(tag, body))
    }
}

/// The variant that `value` names, and its fields if it has any.
fn known_variant<'p, 't>(
    choice: &'p Enum,
    value: Value<'t>,
) -> Result<(&'p Variant, Option<Value<'t>>)> {
    let (name, fields) = value.only_member().map_or((value, None), |(key, it)| (key, Some(it)));
    let Some(text) = name.as_str() else {
        return Err(value.mismatch("a variant's name, or an object whose only key is that name"));
    };
    let Some(variant) = choice.variants.iter().find(|variant| variant.name == text) else {
        let known = list(choice.variants.iter().map(|variant| &*variant.name));
        return Err(refuse!(Invalid at name.place(), "unknown variant {name} (known: {known})"));
    };
    match (variant.record.fields.is_empty(), fields) {
        (true, Some(_)) => {
            Err(value.mismatch(format_args!("{name} alone, since it has no fields")))
        }
        (false, None) => Err(value.mismatch(format_args!("{{{name}: fields}}"))),
        _ => Ok((variant, fields)),
    }
}
