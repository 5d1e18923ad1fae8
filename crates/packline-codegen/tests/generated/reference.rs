//! What a reader that has only a schema must make of valid bytes: the value, and the bytes that it
//! writes back. `typed` checks this against derived code.

use crate::bytes::{counted, hex, varint};
use crate::shown::Shown;
use packline::{Config, Decoder, DeserializeOwned, Serialize};
use packline_codec::__backend::columns::CopiedSource;
use packline_codec::Source;
use packline_columns::__backend::{Opened, take};
use packline_reflect::__plan::{Id, Integer, Keys, Kind, Plan, Record, Scalar, Style, Versioned};

pub struct Reference<'p> {
    plan: &'p Plan,
    /// Whether it met a default or an `upgrade` that the schema lacks.
    pub is_unsupported: bool,
    /// A language may change the bits of these.
    pub has_nan: bool,
    /// Whether a batch is written as a sequence, which unlike a batch has one spelling.
    flattens: bool,
}

/// A value, and its bytes.
type Read = (Shown, Vec<u8>);

/// The bytes that a writer gives the value in `bytes`, which has the type `id`.
pub fn rewrite_part(plan: &Plan, id: Id, mut bytes: &[u8]) -> Vec<u8> {
    Reference { flattens: false, ..Reference::new(plan) }.read(&mut bytes, id).1
}

fn next<T: DeserializeOwned>(input: &mut &[u8]) -> T {
    let value;
    (value, *input) = packline::decode_prefix(input).unwrap();
    value
}

fn leaf<T: DeserializeOwned + Serialize>(input: &mut &[u8], show: impl FnOnce(T) -> Shown) -> Read {
    let value: T = next(input);
    let bytes = packline::encode(&value).unwrap();
    (show(value), bytes)
}

fn in_hex(bytes: &[u8]) -> Shown {
    Shown::Exactly(hex(bytes).into())
}

fn joined(parts: impl IntoIterator<Item = Read>, show: impl FnOnce(Vec<Shown>) -> Shown) -> Read {
    let (shown, bytes): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    (show(shown), bytes.concat())
}

fn after(head: Vec<u8>, (shown, bytes): Read) -> Read {
    (shown, [head, bytes].concat())
}

impl<'p> Reference<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        Self { plan, is_unsupported: false, has_nan: false, flattens: true }
    }

    pub fn root(&mut self, mut input: &[u8]) -> Read {
        self.read(&mut input, self.plan.root)
    }

    fn read(&mut self, input: &mut &[u8], id: Id) -> Read {
        match self.plan[id].kind {
            Kind::Integer(it) => integer(input, it),
            Kind::Scalar(scalar) => self.scalar(input, scalar),
            Kind::Text { .. } => self.scalar(input, Scalar::String),
            Kind::List { element, keys: None, .. } if self.plan[element].is_byte() => {
                leaf(input, |bytes: Vec<u8>| in_hex(&bytes))
            }
            Kind::Array { element, len } if self.plan[element].is_byte() => {
                let bytes = input.split_off(..len as usize).unwrap();
                (in_hex(bytes), bytes.into())
            }
            Kind::List { element, keys, .. } => {
                self.entries(input, keys, |this, input| vec![this.read(input, element)])
            }
            Kind::Map { key, value, keys, .. } => self.entries(input, Some(keys), |this, input| {
                vec![this.read(input, key), this.read(input, value)]
            }),
            Kind::Array { element, len } => {
                joined((0..len).map(|_| self.read(input, element)), Shown::List)
            }
            Kind::Batch(row) => self.batch(input, row),
            Kind::Option(inner) => match next(input) {
                true => after(vec![1], joined([self.read(input, inner)], Shown::List)),
                false => (Shown::Exactly(().into()), vec![0]),
            },
            Kind::Result(both) => {
                let tag = usize::from(next::<u8>(input));
                let (shown, bytes) = after(vec![tag as u8], self.read(input, both[tag]));
                (Shown::member(["Ok", "Err"][tag], shown), bytes)
            }
            Kind::Record(ref record) => self.record(input, record),
            Kind::Versioned(ref versioned) => self.versioned(input, versioned),
            Kind::Enum(ref choice) => {
                let tag: u32 = next(input);
                let Some(variant) = choice.variant(tag) else {
                    let (shown, bytes) = leaf(input, |bytes: Vec<u8>| in_hex(&bytes));
                    let members =
                        vec![("$tag".into(), Shown::integer(tag)), ("$unknown".into(), shown)];
                    return after(varint(tag.into()), (Shown::Object(members), bytes));
                };
                choice.is_open.then(|| next::<u64>(input));
                let (shown, bytes) = self.record(input, &variant.record);
                let shown = match variant.record.fields.is_empty() {
                    true => Shown::Exactly(variant.name.as_str().into()),
                    false => Shown::member(&variant.name, shown),
                };
                after(
                    varint(tag.into()),
                    (shown, if choice.is_open { counted(&bytes) } else { bytes }),
                )
            }
            Kind::Opaque(_) => unreachable!("such a schema has no module"),
        }
    }

    fn record(&mut self, input: &mut &[u8], Record { style, fields }: &Record) -> Read {
        joined(fields.iter().map(|field| self.read(input, field.node)), |mut shown| match style {
            Style::Newtype => shown.remove(0),
            Style::Named => {
                Shown::Object(fields.iter().map(|it| it.name.clone()).zip(shown).collect())
            }
            _ => Shown::List(shown),
        })
    }

    /// A sequence, a set or a map. `entry` gives a key, and for a map its value.
    fn entries(
        &mut self,
        input: &mut &[u8],
        keys: Option<Keys>,
        entry: impl Fn(&mut Self, &mut &[u8]) -> Vec<Read>,
    ) -> Read {
        let mut entries: Vec<Vec<Read>> = Vec::new();
        for _ in 0..next::<u64>(input) {
            let entry = entry(self, input);
            let is_distinct = matches!(keys, Some(Keys::Sorted | Keys::Ordered));
            match is_distinct.then(|| entries.iter_mut().find(|it| it[0].1 == entry[0].1)).flatten()
            {
                Some(earlier) => *earlier = entry,
                None => entries.push(entry),
            }
        }
        let is_sorted = matches!(keys, Some(Keys::Sorted | Keys::Repeated));
        if is_sorted {
            entries.sort_by(|left, right| left[0].1.cmp(&right[0].1));
        }
        let count = varint(entries.len() as u128);
        let show = |mut parts: Vec<Shown>| {
            if parts.len() == 1 { parts.remove(0) } else { Shown::List(parts) }
        };
        let entries = entries.into_iter().map(|entry| joined(entry, show));
        after(count, joined(entries, if is_sorted { Shown::Bag } else { Shown::List }))
    }

    fn versioned(&mut self, input: &mut &[u8], versioned: &Versioned) -> Read {
        let (version, body): (u32, Vec<u8>) = next(input);
        let (own, mut body) = (versioned.version, &body[..]);
        self.is_unsupported |= version < own && versioned.has_upgrade != Some(false);
        let written = if versioned.keeps_unknown { version.max(own) } else { own };
        let (mut members, mut bytes) = (vec![("$version".into(), Shown::integer(written))], vec![]);
        for field in &versioned.fields {
            let is_retired = |version| field.retired.is_some_and(|retired| retired <= version);
            let is_required = field.has_slot(own) && !is_retired(own);
            let stored = field.has_slot(version).then(|| self.read(&mut body, field.node));
            let is_default =
                field.default.is_some() && (is_retired(version) || is_retired(written));
            if !is_required && !field.has_slot(written) {
                continue;
            }
            let mut default = || Some(self.read(&mut field.default.as_deref()?, field.node));
            let Some((shown, slot)) = stored.filter(|_| !is_default).or_else(&mut default) else {
                self.is_unsupported = true;
                continue;
            };
            members.extend(is_required.then(|| (field.name.clone(), shown)));
            bytes.extend(slot.into_iter().filter(|_| field.has_slot(written)));
        }
        if written > own && !body.is_empty() {
            members.push(("$unknown".into(), in_hex(body)));
            bytes.extend(body);
        }
        after(varint(written.into()), (Shown::Object(members), counted(&bytes)))
    }

    fn batch(&mut self, input: &mut &[u8], row: Id) -> Read {
        let mut decoder = Decoder::from_slice(input, &Config::new());
        let (bytes, base, origin) = take(&mut decoder).unwrap();
        let batch = Opened::new(&bytes, None, (base, origin), &mut decoder).unwrap();
        let (whole, mut rows) = (input.split_off(..decoder.position()).unwrap(), Vec::new());
        let outcome = decoder.with_source(CopiedSource::stored(&[]), |context| {
            batch.each_row(context, 0, |_, decoder| {
                let mut window = decoder.source.window();
                rows.push(self.read(&mut window.take(window.rest().len()).unwrap(), row));
                Ok(())
            })
        });
        outcome.unwrap();
        let (shown, flat) = after(varint(rows.len() as u128), joined(rows, Shown::List));
        (shown, if self.flattens { flat } else { whole.into() })
    }

    fn scalar(&mut self, input: &mut &[u8], scalar: Scalar) -> Read {
        let unsigned = |input: &mut &[u8]| leaf::<u128>(input, Shown::integer);
        let signed = |input: &mut &[u8]| leaf::<i128>(input, Shown::integer);
        let seconds = |input: &mut &[u8]| leaf(input, |secs: u64| Shown::integer(secs as i64));
        let text = |input: &mut &[u8]| leaf(input, |text: String| Shown::Exactly(text.into()));
        let parts = match scalar {
            Scalar::Bool => return leaf(input, |flag: bool| Shown::Exactly(flag.into())),
            Scalar::F32 | Scalar::F64 => {
                let read = if scalar == Scalar::F32 {
                    leaf(input, Shown::F32)
                } else {
                    leaf(input, Shown::F64)
                };
                self.has_nan |= read.0.matches(&"NaN".into());
                return read;
            }
            Scalar::Char => return leaf(input, |it: char| Shown::Exactly(it.to_string().into())),
            Scalar::String => return text(input),
            Scalar::CString | Scalar::Uuid => return leaf(input, |bytes: Vec<u8>| in_hex(&bytes)),
            Scalar::Date => return signed(input),
            Scalar::TimeOfDay => return unsigned(input),
            Scalar::Duration => vec![unsigned(input), unsigned(input)],
            Scalar::SystemTime => vec![seconds(input), unsigned(input)],
            Scalar::SignedDuration | Scalar::DateTime => vec![signed(input), unsigned(input)],
            Scalar::OffsetTime => vec![seconds(input), unsigned(input), signed(input)],
            Scalar::ZonedTime => vec![seconds(input), unsigned(input), signed(input), text(input)],
            Scalar::Decimal => vec![unsigned(input), signed(input)],
            Scalar::Json => {
                let tag = unsigned(input);
                let field = match tag.1[0] {
                    0 => return joined([tag], Shown::List),
                    1 => self.scalar(input, Scalar::Bool),
                    2 => unsigned(input),
                    3 => signed(input),
                    4 => self.scalar(input, Scalar::F64),
                    6 => self.entries(input, None, |this, input| vec![this.scalar(input, scalar)]),
                    7 => self.entries(input, Some(Keys::Sorted), |this, input| {
                        vec![text(input), this.scalar(input, scalar)]
                    }),
                    _ => text(input),
                };
                vec![tag, field]
            }
        };
        joined(parts, Shown::List)
    }
}

fn integer(input: &mut &[u8], Integer { bits, signed, fixed, .. }: Integer) -> Read {
    if !fixed && bits > 8 {
        return if signed {
            leaf::<i128>(input, Shown::integer)
        } else {
            leaf::<u128>(input, Shown::integer)
        };
    }
    let bytes = input.split_off(..bits as usize / 8).unwrap();
    let number = bytes.iter().rev().fold(0, |high, &byte| high << 8 | u128::from(byte));
    let wide = (number << (128 - bits)) as i128 >> (128 - bits);
    (if signed { Shown::integer(wide) } else { Shown::integer(number) }, bytes.into())
}
