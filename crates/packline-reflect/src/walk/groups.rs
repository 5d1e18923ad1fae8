//! The walk itself, and the values that have parts.

use super::event::{Event, Group, Step, Value, Visitor};
use super::scalars::check_len;
use super::walker::{Input, Walker};
use crate::plan::{Enum, Field, Id, Kind, Plan, Record, Style, Versioned};
use crate::text::quoted;
use packline_codec::__backend::{Body, Scalar, unknown_tag};
use packline_codec::{Config, Decoder, Error, Result, Source, fault};
use packline_schema::__backend::{Versioned as Header, close_variant};
use std::io::BufRead;

/// Reads the one value of type `root` that `reader` holds, in constant memory but for its longest
/// string. If it passed over an opaque field, it gives the error that names the first.
pub fn walk(
    plan: &Plan,
    root: Id,
    reader: &mut dyn BufRead,
    config: &Config,
    visitor: impl Visitor,
) -> Result<Option<Error>> {
    let mut walker = Walker::new(plan, config, visitor);
    let config = walker.config;
    let outcome = config.read_stream(reader, |input| {
        walker.node(input, root)?;
        if !input.source.window().rest().is_empty() || input.source.refill(1)? {
            let error = fault!(TrailingBytes, "trailing bytes after the value");
            return Err(error.at(input.position()));
        }
        Ok(())
    });
    outcome.map_err(|error| walker.locate(error)).map(|()| walker.opaque)
}

impl<'p, V: Visitor> Walker<'p, V> {
    /// Reads one value of the type `id`.
    pub fn node<S: Input>(&mut self, input: &mut Decoder<S>, id: Id) -> Result<()> {
        input.check_stack(0)?;
        let (start, node) = (input.position(), &self.plan[id]);
        self.enter(id, start)?;
        match node.kind {
            Kind::Integer(integer) => self.integer(input, integer),
            Kind::Scalar(Scalar::Json) => self.json(input),
            Kind::Scalar(scalar) => self.scalar(input, scalar),
            Kind::Text { max } => self.text(input, max),
            Kind::List { element, max, .. } if self.plan[element].is_byte() => {
                self.byte_list(input, max)
            }
            Kind::List { element, max, .. } => {
                self.list(input, start, max, |walker, input| walker.node(input, element))
            }
            Kind::Map { key, value, is_object, .. } => self.map(
                input,
                start,
                is_object,
                |walker, input| walker.node(input, key),
                |walker, input| walker.node(input, value),
            ),
            Kind::Array { element, len } => self.array(input, element, len),
            Kind::Batch(row) => self.batch(input, |walker, input| walker.node(input, row)),
            Kind::Option(inner) => self.option(input, inner),
            Kind::Result(both) => self.result(input, both),
            Kind::Record(ref record) => self.record(input, record, None),
            Kind::Versioned(ref versioned) => self.versioned(input, versioned),
            Kind::Enum(ref choice) => self.variant(input, choice, &node.name),
            Kind::Opaque(ref name) => Err(opaque(name, start)),
        }?;
        self.leave(id);
        if node.has_bytes { Ok(()) } else { self.count_empty_part(start) }
    }

    fn elements<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        count: u64,
        read: impl Fn(&mut Self, &mut Decoder<S>) -> Result<()>,
    ) -> Result<()> {
        (0..count).try_for_each(|index| {
            let start = input.position();
            self.at(Step::Index(index), |walker| read(walker, input))?;
            input.count_if_empty(start)
        })
    }

    fn list<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        start: usize,
        max: Option<u64>,
        element: impl Fn(&mut Self, &mut Decoder<S>) -> Result<()>,
    ) -> Result<()> {
        let count = check_len(input.read_len()?, max, start)?;
        self.group(input, start, Group::List { count: Some(count) }, |walker, input| {
            input.nested(start, |input| walker.elements(input, count, element))
        })
    }

    fn byte_list<S: Input>(&mut self, input: &mut Decoder<S>, max: Option<u64>) -> Result<()> {
        let start = input.position();
        let count = check_len(input.read_len()?, max, start)?;
        self.group(input, start, Group::Bytes { count: Some(count) }, |walker, input| {
            input.nested(start, |input| walker.bytes(input, count, start))
        })
    }

    fn array<S: Input>(&mut self, input: &mut Decoder<S>, element: Id, len: u64) -> Result<()> {
        let start = input.position();
        if self.plan[element].is_byte() {
            let group = Group::Bytes { count: None };
            return self
                .group(input, start, group, |walker, input| walker.bytes(input, len, start));
        }
        self.group(input, start, Group::List { count: None }, |walker, input| {
            walker.elements(input, len, |walker, input| walker.node(input, element))
        })
    }

    fn map<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        start: usize,
        is_object: bool,
        key: impl Fn(&mut Self, &mut Decoder<S>) -> Result<()>,
        value: impl Fn(&mut Self, &mut Decoder<S>) -> Result<()>,
    ) -> Result<()> {
        let entry = |walker: &mut Self, input: &mut Decoder<S>| {
            walker.group(input, input.position(), Group::Entry { is_object }, |walker, input| {
                walker.at(Step::Field("key"), |walker| key(walker, input))?;
                walker.mark(input, Event::EntryValue { is_object })?;
                walker.at(Step::Field("value"), |walker| value(walker, input))
            })
        };
        let count = input.read_len()? as u64;
        self.group(input, start, Group::Map { count, is_object }, |walker, input| {
            input.nested(start, |input| walker.elements(input, count, entry))
        })
    }

    fn option<S: Input>(&mut self, input: &mut Decoder<S>, inner: Id) -> Result<()> {
        let start = input.position();
        if !input.read_flag(&"Option tag")? {
            return self.emit(input, start, Event::None);
        }
        let held = &self.plan[inner];
        let group =
            Group::Some { needs_brackets: held.needs_brackets(), holds_json: held.holds_json };
        self.group(input, start, group, |walker, input| walker.node(input, inner))
    }

    fn result<S: Input>(&mut self, input: &mut Decoder<S>, [ok, err]: [Id; 2]) -> Result<()> {
        let (start, is_err) = (input.position(), input.read_flag(&"Result tag")?);
        let (name, inner) = if is_err { ("Err", err) } else { ("Ok", ok) };
        self.group(input, start, Group::Result(name), |walker, input| {
            walker.at(Step::Field(name), |walker| walker.node(input, inner))
        })
    }

    fn record<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        record: &'p Record,
        body: Option<Body>,
    ) -> Result<()> {
        self.group(input, input.position(), Group::Record(record.style), |walker, input| {
            for field in &record.fields {
                if record.style == Style::Named {
                    walker.mark(input, Event::Field(&field.name))?;
                }
                walker.at(Step::Field(&field.name), |walker| walker.field(input, field, body))?;
            }
            Ok(())
        })
    }

    fn field<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        field: &Field,
        body: Option<Body>,
    ) -> Result<()> {
        match body {
            Some(body) => body.field("", input.position(), self.node(input, field.node), input),
            None => self.node(input, field.node),
        }
    }

    fn versioned<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        versioned: &'p Versioned,
    ) -> Result<()> {
        let (start, header) = (input.position(), Header::open(input, "", versioned.version)?);
        let Header { version, body, .. } = header;
        let group = Group::Versioned { version, body_len: body.end - body.start };
        self.group(input, start, group, |walker, input| {
            let mut has_tail = header.is_newer();
            for field in versioned.slots(version) {
                let step = Step::Field(&field.name);
                // Where such a field ends is unknown, but where the body ends is not.
                if let Kind::Opaque(name) = &walker.plan[field.node].kind {
                    walker.at(step, |walker| walker.note_opaque(name, input.position()))?;
                    has_tail = true;
                    break;
                }
                walker.mark(input, Event::Field(&field.name))?;
                walker.at(step, |walker| walker.field(input, field, Some(body)))?;
            }
            if has_tail && body.left(input) > 0 {
                walker.unknown(input, body)?;
            }
            header.close(input)
        })
    }

    fn note_opaque(&mut self, name: &str, position: usize) -> Result<()> {
        if self.opaque.is_none() {
            let position = self.batch.as_ref().map_or(position, |batch| batch.start);
            self.opaque = Some(self.locate(opaque(name, position)));
        }
        Ok(())
    }

    /// Emits the rest of `body` as bytes.
    fn unknown<S: Input>(&mut self, input: &mut Decoder<S>, body: Body) -> Result<()> {
        self.mark(input, Event::Field("$unknown"))?;
        self.at(Step::Field("$unknown"), |walker| {
            walker.group(input, input.position(), Group::Bytes { count: None }, |walker, input| {
                walker.bytes(input, body.left(input) as u64, body.header)
            })
        })
    }

    fn variant<S: Input>(
        &mut self,
        input: &mut Decoder<S>,
        choice: &'p Enum,
        name: &Option<String>,
    ) -> Result<()> {
        let (start, tag) = (input.position(), input.read_tag()?);
        let Some(variant) = choice.variant(tag) else {
            if !choice.keeps_unknown {
                return Err(unknown_tag(tag, name.as_deref().unwrap_or_default(), start));
            }
            let (body, group) = (Body::open(input, "")?, Group::UnknownVariant { tag });
            self.group(input, start, group, |walker, input| walker.unknown(input, body))?;
            return body.close(input);
        };
        let body = choice.is_open.then(|| Body::open(input, "")).transpose()?;
        self.group(input, start, Group::Variant(variant), |walker, input| {
            if variant.record.fields.is_empty() {
                return Ok(());
            }
            walker.at(Step::Field(&variant.name), |it| it.record(input, &variant.record, body))
        })?;
        body.map_or(Ok(()), |body| close_variant(input, body, ""))
    }

    /// A JSON value, whose events are those of the JSON that it holds.
    fn json<S: Input>(&mut self, input: &mut Decoder<S>) -> Result<()> {
        input.check_stack(0)?;
        let start = input.position();
        let value = match input.read_tag()? {
            0 => Value::Null,
            1 => Value::Bool(input.read()?),
            2 => Value::Unsigned(input.read()?),
            3 => match input.read()? {
                negative @ ..0 => Value::Signed(negative),
                _ => {
                    return Err(
                        fault!(Invalid, "a JSON integer marked negative is 0 or more").at(start)
                    );
                }
            },
            4 => match input.read::<f64>()? {
                finite if finite.is_finite() => Value::F64(finite.to_bits()),
                _ => return Err(fault!(Invalid, "a JSON number is not finite").at(start)),
            },
            5 => return self.string(input, start, |text| Ok(Value::Text(text))),
            6 => return self.list(input, start, None, Self::json),
            7 => return self.map(input, start, true, |it, input| it.text(input, None), Self::json),
            8 => return self.json_number(input, start),
            tag => return Err(unknown_tag(tag, "json", start)),
        };
        self.emit(input, start, Event::Value(value))
    }
}

#[cold]
fn opaque(name: &str, start: usize) -> Error {
    fault!(
        Unsupported,
        "only its own code can read the opaque field ";
        "the schema does not say where it ends"
    )
    .with_text(&quoted(name))
    .at(start)
}
