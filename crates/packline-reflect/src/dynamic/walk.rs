//! Following a schema through a payload.

use super::scalars::check_len;
use super::text::Quoted;
use super::{Observer, Step, Steps};
use crate::schema::Schema;
use packline_codec::__backend::{Body, ChunkSource, too_deep};
use packline_codec::__backend::{Definition, Field, Integer, Scalar, Shape, Variant};
use packline_codec::{Config, Decoder, Error, Result, Source, fault};
use packline_schema::__backend::{Versioned, close_variant};
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::BufRead;

pub(super) type Input<'s> = Decoder<ChunkSource<'s>>;

pub(super) struct Walk<'s, 'o> {
    schema: &'s Schema,
    pub(super) observer: &'o mut dyn Observer,
    /// An error leaves it where that arose.
    pub(super) path: Vec<Step<'s>>,
    /// How often each named type is open. A schema shows no pointers, but each repeat has one.
    open_types: BTreeMap<&'s str, usize>,
    max_depth: usize,
    /// How many parts took no bytes, and how many may beyond those that the input pays for.
    empty_parts: u64,
    free_empty_parts: u64,
    /// The buffer for strings.
    pub(super) text: String,
}

/// Reads the one value that `reader` holds, in constant memory but for its longest string.
pub(super) fn walk(
    schema: &Schema,
    reader: impl BufRead,
    config: &Config,
    observer: &mut dyn Observer,
) -> Result<()> {
    let (path, open_types, text) = Default::default();
    let free_empty_parts = (config.max_empty_elements() as u64).max(1024).saturating_mul(8);
    let max_depth = config.max_depth();
    let mut walk = Walk {
        schema,
        observer,
        path,
        open_types,
        max_depth,
        empty_parts: 0,
        free_empty_parts,
        text,
    };
    let outcome = config.with_canonical(false).read_stream(reader, |input| {
        walk.shape(input, &schema.root)?;
        if !input.source.window().rest().is_empty() || input.source.refill(1)? {
            return Err(
                fault!(TrailingBytes, "trailing bytes after the value").at(input.position())
            );
        }
        Ok(())
    });
    outcome.map_err(|error| error.with_path_text(Steps(&walk.path).to_string()))
}

impl<'s> Walk<'s, '_> {
    fn shape(&mut self, input: &mut Input<'_>, shape: &'s Shape) -> Result<()> {
        input.check_stack(0)?;
        let start = input.position();
        match shape {
            Shape::Integer(integer) => self.integer(input, *integer),
            Shape::Scalar(scalar) => self.scalar(input, *scalar, u64::MAX),
            Shape::Bounded(inner, most) if **inner == Shape::Scalar(Scalar::String) => {
                self.scalar(input, Scalar::String, *most)
            }
            Shape::Bounded(inner, most) => self.collection(input, inner, *most),
            Shape::Seq(_) | Shape::Keyed(..) => self.collection(input, shape, u64::MAX),
            Shape::Array(element, len) => self.elements(input, element, None, *len, start),
            Shape::Tuple(members) => self.tuple(input, members),
            Shape::Option(inner) => self.option(input, inner),
            Shape::Result(both) => self.result(input, both),
            Shape::Named(name) => self.named(input, name),
            Shape::Opaque(name) => Err(opaque(name, start)),
        }?;
        if input.position() == start { self.count_empty_part(start) } else { Ok(()) }
    }

    /// A file can define a struct of 2^100 empty ones. Each byte read pays for some, so that markers
    /// in a long sequence of records never add up to a refusal.
    fn count_empty_part(&mut self, position: usize) -> Result<()> {
        self.empty_parts += 1;
        if self.empty_parts.saturating_sub(self.free_empty_parts) / 64 > position as u64 {
            return Err(fault!(
                LimitExceeded,
                "fields that take no bytes far exceed max_empty_elements";
                "see Config::with_max_empty_elements",
            )
            .at(position));
        }
        Ok(())
    }

    /// Tells of the bytes from `start` on, which hold no value but say what follows.
    fn header(&mut self, input: &Input<'_>, start: usize, meaning: &dyn Display) -> Result<()> {
        self.observer.span(start..input.position(), &self.path, meaning)
    }

    fn at(&mut self, step: Step<'s>, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.path.push(step);
        read(self)?;
        self.path.pop();
        Ok(())
    }

    fn between(
        &mut self,
        open: &dyn Display,
        close: &str,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.observer.json(open)?;
        read(self)?;
        self.observer.json(&close)
    }

    fn comma(&mut self, is_needed: bool) -> Result<()> {
        if is_needed { self.observer.json(&',') } else { Ok(()) }
    }

    fn collection(&mut self, input: &mut Input<'_>, shape: &'s Shape, most: u64) -> Result<()> {
        let (element, value) = match shape {
            Shape::Keyed(_, key, value) => (&**key, value.as_deref()),
            Shape::Seq(element) => (&**element, None),
            other => return self.shape(input, other),
        };
        let (start, count) = (input.position(), input.read_len()?);
        check_len(count, most, start)?;
        self.header(input, start, &format_args!("count {count}"))?;
        input.nested(0, start, |input| self.elements(input, element, value, count as u64, start))
    }

    /// With a `value`, these are the entries of a map.
    fn elements(
        &mut self,
        input: &mut Input<'_>,
        element: &'s Shape,
        value: Option<&'s Shape>,
        count: u64,
        start: usize,
    ) -> Result<()> {
        if value.is_none() && *element == Shape::Integer(Integer::BYTE) {
            return self.bytes(input, count, start);
        }
        let is_object = value.is_some() && *element == Shape::Scalar(Scalar::String);
        let ([open, close], [before, middle, after]) = match is_object {
            true => (["{", "}"], ["", ":", ""]),
            false => (["[", "]"], ["[", ",", "]"]),
        };
        self.observer.json(&open)?;
        for index in 0..count {
            let from = input.position();
            self.comma(index > 0)?;
            self.at(Step::Index(index), |walk| {
                let Some(value) = value else { return walk.shape(input, element) };
                walk.between(&before, middle, |walk| {
                    walk.at(Step::Field("key"), |walk| walk.shape(input, element))
                })?;
                walk.between(&"", after, |walk| {
                    walk.at(Step::Field("value"), |walk| walk.shape(input, value))
                })
            })?;
            input.count_if_empty(from)?;
        }
        self.observer.json(&close)
    }

    fn tuple(&mut self, input: &mut Input<'_>, members: &'s [Shape]) -> Result<()> {
        self.between(&'[', "]", |walk| {
            members.iter().zip(0..).try_for_each(|(member, index)| {
                walk.comma(index > 0)?;
                walk.at(Step::Index(index), |walk| walk.shape(input, member))
            })
        })
    }

    fn option(&mut self, input: &mut Input<'_>, inner: &'s Shape) -> Result<()> {
        let (start, is_some) = (input.position(), input.read_flag(&"Option tag")?);
        self.header(input, start, &if is_some { "Some" } else { "None" })?;
        match is_some {
            false => self.observer.json(&"null"),
            true if self.may_be_null(inner) => {
                self.between(&'[', "]", |walk| walk.shape(input, inner))
            }
            true => self.shape(input, inner),
        }
    }

    fn may_be_null(&self, mut shape: &'s Shape) -> bool {
        for _ in 0..=self.schema.definitions.len() {
            match (shape, self.schema.definition(shape)) {
                (_, Some(Definition::Struct { version: None, fields, .. }))
                    if is_newtype(fields) =>
                {
                    shape = &fields[0].shape
                }
                _ => break,
            }
        }
        matches!(shape, Shape::Option(_))
    }

    fn result(&mut self, input: &mut Input<'_>, both: &'s [Shape; 2]) -> Result<()> {
        let (start, index) = (input.position(), usize::from(input.read_flag(&"Result tag")?));
        let name = ["Ok", "Err"][index];
        self.header(input, start, &name)?;
        self.between(&format_args!("{{\"{name}\":"), "}", |walk| {
            walk.at(Step::Field(name), |walk| walk.shape(input, &both[index]))
        })
    }

    fn named(&mut self, input: &mut Input<'_>, name: &'s str) -> Result<()> {
        let (start, open) = (input.position(), self.open_types.entry(name).or_default());
        if *open > self.max_depth {
            return Err(too_deep().at(start));
        }
        *open += 1;
        match &self.schema.definitions[name] {
            Definition::Struct { version: None, fields, .. } => self.fields(input, fields, None)?,
            Definition::Struct { version: Some(version), fields, .. } => {
                self.versioned(input, fields, *version)?
            }
            Definition::Enum { open, keeps_unknown, variants } => {
                self.variant(input, name, variants, *open, *keeps_unknown)?
            }
        }
        self.open_types.entry(name).and_modify(|open| *open -= 1);
        Ok(())
    }

    fn fields(
        &mut self,
        input: &mut Input<'_>,
        fields: &'s [Field],
        body: Option<Body>,
    ) -> Result<()> {
        if is_newtype(fields) {
            return self.field(input, &fields[0], body);
        }
        let is_tuple = fields.first().is_some_and(Field::is_numbered);
        self.observer.json(&if is_tuple { '[' } else { '{' })?;
        for (index, field) in fields.iter().enumerate() {
            self.comma(index > 0)?;
            if !is_tuple {
                self.observer.json(&format_args!("{}:", Quoted(&field.name)))?;
            }
            self.field(input, field, body)?;
        }
        self.observer.json(&if is_tuple { ']' } else { '}' })
    }

    fn field(&mut self, input: &mut Input<'_>, field: &'s Field, body: Option<Body>) -> Result<()> {
        self.at(Step::Field(&field.name), |walk| match body {
            Some(body) => body.field(input, "", |input| walk.shape(input, &field.shape)),
            None => walk.shape(input, &field.shape),
        })
    }

    fn versioned(&mut self, input: &mut Input<'_>, fields: &'s [Field], own: u32) -> Result<()> {
        let (start, header) = (input.position(), Versioned::open(input, own)?);
        let Versioned { version, body, .. } = header;
        self.header(
            input,
            start,
            &format_args!("version {version}, {} byte(s)", body.end - body.start),
        )?;
        self.observer.json(&format_args!("{{\"$version\":{version}"))?;
        let mut has_tail = header.is_newer();
        for field in fields.iter().filter(|field| field.has_slot(version)) {
            // Where such a field ends is unknown, but where the body ends is not.
            if let Shape::Opaque(_) = field.shape {
                has_tail = true;
                break;
            }
            self.observer.json(&format_args!(",{}:", Quoted(&field.name)))?;
            self.field(input, field, Some(body))?;
        }
        if has_tail && body.left(input) > 0 {
            self.observer.json(&",\"$unknown\":")?;
            self.unknown(input, body)?;
        }
        header.close(input)?;
        self.observer.json(&'}')
    }

    fn unknown(&mut self, input: &mut Input<'_>, body: Body) -> Result<()> {
        self.at(Step::Field("$unknown"), |walk| {
            walk.bytes(input, body.left(input) as u64, body.header)
        })
    }

    fn variant(
        &mut self,
        input: &mut Input<'_>,
        name: &str,
        variants: &'s [Variant],
        is_open: bool,
        keeps_unknown: bool,
    ) -> Result<()> {
        let (start, tag) = (input.position(), input.read_tag()?);
        // A tag is nearly always its variant's position.
        let variant =
            variants.get(tag as usize).into_iter().chain(variants).find(|it| it.tag == tag);
        if variant.is_none() && !(is_open && keeps_unknown) {
            return Err(packline_codec::__backend::unknown_tag(tag, name, start));
        }
        let body = is_open.then(|| Body::open(input)).transpose()?;
        self.header(
            input,
            start,
            &format_args!("{} (tag {tag})", variant.map_or("unknown variant", |it| &it.name)),
        )?;
        match (variant, body) {
            (Some(Variant { name, fields, .. }), _) if fields.is_empty() => {
                self.observer.json(&Quoted(name))?
            }
            (Some(Variant { name, fields, .. }), _) => {
                self.between(&format_args!("{{{}:", Quoted(name)), "}", |walk| {
                    walk.at(Step::Field(name), |walk| walk.fields(input, fields, body))
                })?
            }
            (None, Some(body)) => {
                self.between(&format_args!("{{\"$tag\":{tag},\"$unknown\":"), "}", |walk| {
                    walk.unknown(input, body)
                })?
            }
            (None, None) => {}
        }
        body.map_or(Ok(()), |body| close_variant(input, body, ""))
    }
}

fn is_newtype(fields: &[Field]) -> bool {
    matches!(fields, [field] if field.is_numbered())
}

#[cold]
fn opaque(name: &str, start: usize) -> Error {
    fault!(Unsupported, "only its own code can read the opaque field "; "the schema does not say where it ends")
        .with_text(&Quoted(name))
        .at(start)
}
