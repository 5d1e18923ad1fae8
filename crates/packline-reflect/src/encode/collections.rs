//! The choice of a step for each kind of type, and the steps for collections.

use super::columns::write_batch;
use super::number::json_number;
use super::scalars::{check_len, hex_of};
use super::tree::{Elements, Json, Value};
use super::writer::Writer;
use crate::plan::{Id, Kind};
use crate::text::quoted;
use crate::walk::Step;
use packline_codec::__backend::{Keys, Scalar, number_text::is_json_number};
use packline_codec::Result;
use std::ops::Range;

/// An entry of a map or a set, after it is written.
struct Entry<'t> {
    key: Value<'t>,
    /// Where the key's bytes lie in the output, and where the value's end.
    key_bytes: Range<usize>,
    end: usize,
}

impl Writer<'_> {
    pub fn value(&mut self, id: Id, value: Value<'_>) -> Result<()> {
        let plan = self.plan;
        self.inside(id, value, |writer| match plan[id].kind {
            Kind::Integer(integer) => writer.integer(integer, value),
            Kind::Scalar(Scalar::Json) => writer.json(id, value),
            Kind::Scalar(scalar) => writer.scalar(scalar, value),
            Kind::Text { max } => writer.text(max, value),
            Kind::List { element, max, keys } => {
                writer.deeper(1, value, |writer| writer.list(element, max, keys, value))
            }
            Kind::Map { key, value: held, keys, is_object } => {
                writer.deeper(1, value, |writer| writer.map([key, held], keys, is_object, value))
            }
            Kind::Array { element, len } => writer.array(element, len, value),
            Kind::Batch(row) => writer.deeper(1, value, |writer| writer.batch(row, value)),
            Kind::Option(inner) => writer.option(inner, value),
            Kind::Result(both) => writer.result(both, value),
            Kind::Record(ref record) => writer.record(record, value),
            Kind::Versioned(ref versioned) => writer.versioned(id, versioned, value),
            Kind::Enum(ref choice) => writer.variant(choice, value),
            Kind::Opaque(ref name) => {
                let name = quoted(name);
                Err(refuse!(Unsupported at value.place(),
                    "only its own code can write the opaque field {name}";
                    "name a type with the same bytes in #[packline(describe = \"...\")]"))
            }
        })
    }

    fn elements(&mut self, element: Id, elements: Elements<'_>) -> Result<()> {
        elements.zip(0..).try_for_each(|(value, index)| {
            self.at(Step::Index(index), |writer| writer.value(element, value))
        })
    }

    /// The bytes that `value` has in hex, if `element` is `u8` and they are not given as an array.
    fn bytes_of(&self, element: Id, value: Value<'_>) -> Result<Option<Vec<u8>>> {
        let is_hex = self.plan[element].is_byte() && !matches!(value.get(), Json::Array(_));
        is_hex.then(|| hex_of(value)).transpose()
    }

    fn list(
        &mut self,
        element: Id,
        max: Option<u64>,
        keys: Option<Keys>,
        value: Value<'_>,
    ) -> Result<()> {
        if let Some(bytes) = self.bytes_of(element, value)? {
            check_len(bytes.len(), max, "byte(s)", value)?;
            return self.put(&with_rule_of_keys(bytes, keys, value)?);
        }
        let elements = value.elements()?;
        let count = elements.clone().count();
        check_len(count, max, "element(s)", value)?;
        self.put(&count)?;
        let Some(keys) = keys else { return self.elements(element, elements) };
        let mut entries = Vec::new();
        for (key, index) in elements.zip(0..) {
            let start = self.output.len();
            self.at(Step::Index(index), |writer| writer.value(element, key))?;
            entries.push(Entry {
                key,
                key_bytes: start..self.output.len(),
                end: self.output.len(),
            });
        }
        self.arrange(entries, keys)
    }

    fn array(&mut self, element: Id, len: u64, value: Value<'_>) -> Result<()> {
        match self.bytes_of(element, value)? {
            Some(bytes) if bytes.len() as u64 == len => self.put_bytes(&bytes),
            Some(_) => Err(value.mismatch(format_args!("the hex of {len} byte(s)"))),
            None => self.elements(element, value.exactly(len)?),
        }
    }

    /// Any map may be an array of pairs. It may be an object if its keys can be written as strings.
    fn map(&mut self, types: [Id; 2], keys: Keys, is_object: bool, map: Value<'_>) -> Result<()> {
        let pairs: Result<Vec<_>> = match map.get() {
            Json::Object(members) => Ok(members.collect()),
            Json::Array(pairs) => {
                let each = |(pair, index)| self.at(Step::Index(index), |_| key_and_value(pair));
                pairs.zip(0..).map(each).collect()
            }
            _ if is_object => Err(map.mismatch("an object")),
            _ => Err(map.mismatch("an array of [key, value]")),
        };
        self.entries(pairs?, keys, |writer, key| writer.value(types[0], key), types[1])
    }

    fn entries(
        &mut self,
        pairs: Vec<(Value<'_>, Value<'_>)>,
        keys: Keys,
        write_key: impl Fn(&mut Self, Value<'_>) -> Result<()>,
        held: Id,
    ) -> Result<()> {
        self.put(&pairs.len())?;
        let mut entries = Vec::new();
        for ((key, value), index) in pairs.into_iter().zip(0..) {
            self.at(Step::Index(index), |writer| {
                let start = writer.output.len();
                writer.at(Step::Field("key"), |writer| write_key(writer, key))?;
                let key_bytes = start..writer.output.len();
                writer.at(Step::Field("value"), |writer| writer.value(held, value))?;
                entries.push(Entry { key, key_bytes, end: writer.output.len() });
                Ok(())
            })?;
        }
        self.arrange(entries, keys)
    }

    /// Sorts the entries that were just written, and refuses a repeated key, as far as `keys` asks.
    fn arrange(&mut self, mut entries: Vec<Entry<'_>>, keys: Keys) -> Result<()> {
        let [Entry { key_bytes: Range { start, .. }, .. }, _, ..] = entries[..] else {
            return Ok(());
        };
        let key = |entry: &Entry<'_>| &self.output[entry.key_bytes.clone()];
        entries.sort_by_key(key);
        let repeat = entries.array_windows().find(|[first, second]| key(first) == key(second));
        if let Some([first, second]) = repeat.filter(|_| keys != Keys::Repeated) {
            let (first, second) = (first.key.place(), second.key);
            return Err(refuse!(Invalid at second.place(),
                "a key is there twice: {second} is also at {first}"));
        }
        if keys != Keys::Ordered {
            let unsorted = self.output.split_off(start);
            for Entry { key_bytes, end, .. } in entries {
                self.output.extend_from_slice(&unsorted[key_bytes.start - start..end - start]);
            }
        }
        Ok(())
    }

    fn batch(&mut self, row: Id, value: Value<'_>) -> Result<()> {
        let (start, elements) = (self.output.len(), value.elements()?);
        let count = elements.clone().count();
        self.elements(row, elements)?;
        let rows = self.output.split_off(start);
        write_batch(
            self.plan,
            row,
            &rows,
            count,
            (&self.config, packline_columns::Goal::Size),
            self.output,
        )
        .map_err(
            |error| refuse!(LimitExceeded at value.place(), "the rows do not fit a batch: {error}"),
        )
    }

    /// A value of the type `json`, which is `id`.
    fn json(&mut self, id: Id, value: Value<'_>) -> Result<()> {
        match value.get() {
            Json::Null => self.put(&0u8),
            Json::Bool(flag) => self.put(&(1u8, flag)),
            Json::Number(text) if is_json_number(text) => json_number(text, self.output),
            Json::Number(_) => Err(value.mismatch("a finite number, as a JSON value has no other")),
            Json::String(text) => self.put(&(5u8, text)),
            Json::Array(_) => self.deeper(1, value, |writer| {
                writer.put(&6u8)?;
                writer.list(id, None, None, value)
            }),
            Json::Object(members) => self.deeper(1, value, |writer| {
                writer.put(&7u8)?;
                writer.entries(members.collect(), Keys::Sorted, |it, key| it.text(None, key), id)
            }),
        }
    }
}

fn key_and_value(pair: Value<'_>) -> Result<(Value<'_>, Value<'_>)> {
    let parts = pair.exactly(2).ok().and_then(|mut parts| parts.next().zip(parts.next()));
    parts.ok_or_else(|| pair.mismatch("[key, value]"))
}

/// Does what `arrange` does, for a set of `u8` in hex.
fn with_rule_of_keys(bytes: Vec<u8>, keys: Option<Keys>, value: Value<'_>) -> Result<Vec<u8>> {
    let Some(keys) = keys else { return Ok(bytes) };
    let mut sorted = bytes.clone();
    sorted.sort_unstable();
    match sorted.array_windows().find(|[first, second]| first == second) {
        Some([twice, _]) if keys != Keys::Repeated => {
            Err(refuse!(Invalid at value.place(), "a key is there twice: the byte {twice:02x}"))
        }
        _ => Ok(if keys == Keys::Ordered { bytes } else { sorted }),
    }
}
