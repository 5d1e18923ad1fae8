//! The visitor that writes JSON.

mod value;

#[cfg(feature = "jiff02")]
pub use value::date;
pub use value::write_value;

use crate::plan::{Id, Plan, Style};
use crate::text::{dollars_before_null, write_hex, write_quoted};
use crate::walk::{Event, Group, Path, Value, Visitor, walk};
use packline_codec::{Config, Result};
use std::io::{self, BufWriter, Write};
use std::ops::Range;

/// Appends the JSON of the one value of the type `id` in `bytes`.
pub fn write_json(
    plan: &Plan,
    id: Id,
    mut bytes: &[u8],
    config: &Config,
    text: &mut Vec<u8>,
) -> Result<()> {
    let mut json = Json::new(text, false);
    walk(plan, id, &mut bytes as &mut dyn io::BufRead, config, &mut json)?;
    Ok(json.finish()?)
}

pub struct Json<'w> {
    /// Gathers the many small pieces, so that few calls go through the `dyn`.
    output: BufWriter<&'w mut dyn Write>,
    /// What must come before the next value.
    separator: Option<u8>,
    big_ints_as_strings: bool,
    /// The options that have begun right before a `json` value.
    options: usize,
}

impl<'w> Json<'w> {
    pub fn new(output: &'w mut dyn Write, big_ints_as_strings: bool) -> Self {
        Self {
            output: BufWriter::with_capacity(1000, output),
            separator: None,
            big_ints_as_strings,
            options: 0,
        }
    }

    /// Passes on the text that it holds, without flushing the output.
    pub fn finish(self) -> io::Result<()> {
        self.output.into_inner().map(drop).map_err(io::IntoInnerError::into_error)
    }

    /// Starts the next value or key, which `following` will separate from the one after.
    #[inline]
    fn separate(&mut self, following: Option<u8>) -> io::Result<()> {
        match std::mem::replace(&mut self.separator, following) {
            Some(separator) => self.output.write_all(&[separator]),
            None => Ok(()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin(&mut self, group: Group<'_>) -> io::Result<()> {
        self.separate(None)?;
        self.output.write_all(brackets(group)[0].as_bytes())?;
        match group {
            Group::Versioned { version, .. } => self.number_member("$version", version),
            Group::UnknownVariant { tag } => self.number_member("$tag", tag),
            Group::Variant(variant) if variant.record.fields.is_empty() => {
                write_quoted(&mut self.output, &variant.name)
            }
            Group::Variant(variant) => self.key(&variant.name),
            Group::Result(name) => self.key(name),
            _ => Ok(()),
        }
    }

    #[cold]
    fn null(&mut self, dollars: usize) -> io::Result<()> {
        self.separate(Some(b','))?;
        write!(self.output, "\"{}null\"", "$".repeat(dollars))
    }

    fn key(&mut self, name: &str) -> io::Result<()> {
        self.separate(Some(b':'))?;
        write_quoted(&mut self.output, name)
    }

    fn number_member(&mut self, name: &str, number: u32) -> io::Result<()> {
        self.key(name)?;
        self.separate(Some(b','))?;
        self.output.write_all(itoa::Buffer::new().format(number).as_bytes())
    }
}

impl Visitor for &mut Json<'_> {
    // Inlined, the match is decided where each event is made.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit(&mut self, event: Event<'_>, _: Range<usize>, _: Path<'_>) -> Result<()> {
        let options = self.options;
        self.options = match event {
            Event::Begin(Group::Some { holds_json: true, .. }) => options + 1,
            Event::Begin(Group::Record(Style::Newtype)) => options,
            _ => 0,
        };
        match event {
            Event::None | Event::Value(Value::Null) if options > 0 => self.null(options)?,
            Event::Value(Value::Text(text))
                if options > 0
                    && let Some(dollars) = dollars_before_null(text) =>
            {
                self.null(dollars + options)?
            }
            Event::Value(value) => {
                self.separate(Some(b','))?;
                match self.big_ints_as_strings {
                    true => value::write_with_big_ints_as_strings(&mut self.output, value)?,
                    false => write_value(&mut self.output, value)?,
                }
            }
            Event::None => {
                self.separate(Some(b','))?;
                self.output.write_all(b"null")?;
            }
            Event::Begin(group) => self.begin(group)?,
            Event::End(group) => {
                self.separator = Some(b',');
                self.output.write_all(brackets(group)[1].as_bytes())?;
            }
            Event::Field(name) => self.key(name)?,
            Event::EntryValue { is_object: true } => self.separator = Some(b':'),
            Event::EntryValue { is_object: false } | Event::Column { .. } => {}
            Event::Bytes(bytes) => write_hex(&mut self.output, bytes)?,
        }
        Ok(())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn brackets(group: Group<'_>) -> [&'static str; 2] {
    match group {
        Group::Bytes { .. } => ["\"", "\""],
        Group::Variant(variant) if variant.record.fields.is_empty() => ["", ""],
        Group::Record(Style::Newtype)
        | Group::Entry { is_object: true }
        | Group::Some { needs_brackets: false, .. } => ["", ""],
        Group::List { .. }
        | Group::Batch { .. }
        | Group::Record(Style::Tuple | Style::Numbered)
        | Group::Map { is_object: false, .. }
        | Group::Entry { is_object: false }
        | Group::Some { needs_brackets: true, .. } => ["[", "]"],
        Group::Record(Style::Named)
        | Group::Map { is_object: true, .. }
        | Group::Versioned { .. }
        | Group::Result(_)
        | Group::Variant(_)
        | Group::UnknownVariant { .. } => ["{", "}"],
    }
}
