//! Versioned structs: keeping their version, or raising it with the recorded defaults.

use super::members::{by_name, missing};
use super::number::to_u32;
use super::scalars::hex_of;
use super::tree::Value;
use super::writer::Writer;
use crate::plan::{Field, Id, Kind, Versioned};
use crate::text::quoted;
use crate::walk::Step;
use packline_codec::{Error, Result};

/// A versioned struct in JSON.
#[derive(Clone, Copy)]
struct Object<'t> {
    id: Id,
    value: Value<'t>,
    /// Its `$version`, or else the schema's.
    given: u32,
    has_version: bool,
    /// The version of the payload, which is above `given` if that is raised.
    written: u32,
}

impl<'p> Writer<'p> {
    pub fn versioned(&mut self, id: Id, versioned: &'p Versioned, value: Value<'_>) -> Result<()> {
        let names = versioned.fields.iter().map(|field| &*field.name);
        let members = by_name(value, ["$version"].into_iter().chain(names).chain(["$unknown"]))?;
        let (version, unknown) = (members[0], members[members.len() - 1]);
        let given = match version {
            Some(version) => self.at(Step::Field("$version"), |_| to_version(version))?,
            None => versioned.version,
        };
        let written = if self.upgrades { given.max(versioned.version) } else { given };
        let object = Object { id, value, given, has_version: version.is_some(), written };
        if written > given {
            self.note_upgrade(id);
        }
        self.put(&written)?;
        self.body(|writer| {
            let mut fields = versioned.fields.iter().zip(members[1..].iter().copied());
            while let Some((field, value)) = fields.next() {
                if field.has_slot(given) && matches!(writer.plan[field.node].kind, Kind::Opaque(_))
                {
                    let named = value.or_else(|| fields.find_map(|(_, value)| value));
                    return writer.opaque_rest(object, field, named, unknown);
                }
                writer.slot(object, field, value)?;
            }
            match unknown {
                Some(tail) if given > versioned.version => writer.unknown(tail),
                Some(tail) => Err(tail_of_known_version(tail, versioned.version)),
                None => Ok(()),
            }
        })
    }

    /// Writes the slot of `field`, if the payload has one.
    fn slot(
        &mut self,
        object: Object<'_>,
        field: &'p Field,
        value: Option<Value<'_>>,
    ) -> Result<()> {
        let Object { given, written, has_version, .. } = object;
        let is_retired = |version| field.retired.is_some_and(|retired| retired <= version);
        let Some(value) = value else {
            let is_new = if has_version { field.since > given } else { field.since > 1 };
            return match () {
                () if !field.has_slot(written) => Ok(()),
                () if is_retired(written) => self.default(object, field),
                () if is_new && self.upgrades => {
                    self.note_upgrade(object.id);
                    self.default(object, field)
                }
                () if self.is_option(field) && !(is_new && self.has_own_default(object, field)) => {
                    self.put(&false)
                }
                () if is_new => Err(missing_new_field(object, field)),
                () => Err(missing(&field.name, object.value)),
            };
        };
        if !field.has_slot(given) && !field.has_slot(written) {
            return Err(no_slot(value, field, given));
        }
        let start = self.output.len();
        self.at(Step::Field(&field.name), |writer| writer.value(field.node, value))?;
        if !field.has_slot(written) || is_retired(written) && !is_retired(given) {
            // Raising the version drops the value, as a Rust reader does.
            self.output.truncate(start);
            return self.slot(object, field, None);
        }
        // With a `$version`, the JSON may be that of a payload, whose slot is kept as it was.
        let differs = field.default.as_ref().is_some_and(|it| *it != self.output[start..]);
        if is_retired(given) && !has_version && differs {
            return Err(retired(value, field));
        }
        Ok(())
    }

    /// Whether an option's default may be other than `None`, so that leaving it out could mean either.
    fn has_own_default(&self, object: Object<'_>, field: &Field) -> bool {
        match (&field.default, &self.plan[object.id].kind) {
            (Some(default), _) => *default != [0],
            (None, kind) => matches!(kind, Kind::Versioned(Versioned { has_upgrade: Some(_), .. })),
        }
    }

    fn default(&mut self, object: Object<'_>, field: &Field) -> Result<()> {
        let Some(default) = &field.default else {
            let name = quoted(&field.name);
            return Err(refuse!(Invalid at object.value.place(),
                "the field {name} needs its default, which the schema does not record";
                "add #[packline(describe_defaults)] to the struct and record its schema again"));
        };
        // Short JSON can stand for many long defaults.
        if self.output.len() + default.len() > self.config.max_alloc() {
            return Err(refuse!(LimitExceeded at object.value.place(),
                "the payload exceeds max_alloc"; "see Config::with_max_alloc"));
        }
        self.put_bytes(default)
    }

    /// Writes an opaque `field` and all after it, whose bytes only `$unknown` has. `named` is a value
    /// that is given for one of them.
    fn opaque_rest(
        &mut self,
        object: Object<'_>,
        field: &Field,
        named: Option<Value<'_>>,
        unknown: Option<Value<'_>>,
    ) -> Result<()> {
        let (name, place) = (quoted(&field.name), named.unwrap_or(object.value).place());
        match unknown {
            _ if object.written > object.given => Err(refuse!(Unsupported at place,
                "the version cannot be raised, since the field {name} is opaque")),
            Some(rest) if named.is_none() => self.unknown(rest),
            _ => Err(refuse!(Unsupported at place,
                "only its own code can write the opaque field {name}";
                "give its bytes and those of all later fields as the hex of \"$unknown\"")),
        }
    }

    fn unknown(&mut self, hex: Value<'_>) -> Result<()> {
        let bytes = self.at(Step::Field("$unknown"), |_| hex_of(hex))?;
        self.put_bytes(&bytes)
    }

    fn note_upgrade(&mut self, id: Id) {
        // Where the schema does not say, the type may have one.
        if !matches!(
            self.plan[id].kind,
            Kind::Versioned(Versioned { has_upgrade: Some(false), .. })
        ) {
            self.skipped_upgrades.insert(id);
        }
    }
}

fn to_version(value: Value<'_>) -> Result<u32> {
    to_u32(value).and_then(|it| if it > 0 { Ok(it) } else { Err(value.mismatch("1 or more")) })
}

#[cold]
fn missing_new_field(object: Object<'_>, field: &Field) -> Error {
    let (name, since) = (quoted(&field.name), field.since);
    refuse!(Invalid at object.value.place(), "the field {name}, of version {since} on, is missing";
        "give it, give an older \"$version\", or see JsonEncoder::with_upgrade_with_defaults")
}

#[cold]
fn no_slot(value: Value<'_>, field: &Field, version: u32) -> Error {
    let (name, since) = (quoted(&field.name), field.since);
    match field.removed.filter(|&removed| removed <= version) {
        Some(removed) => refuse!(Invalid at value.place(),
            "version {version} has no field {name}, which version {removed} removed"),
        None => refuse!(Invalid at value.place(),
            "version {version} has no field {name}, which came with version {since}";
            "to raise the version, see JsonEncoder::with_upgrade_with_defaults"),
    }
}

#[cold]
fn retired(value: Value<'_>, field: &Field) -> Error {
    let name = quoted(&field.name);
    refuse!(Invalid at value.place(), "the field {name} is retired, so readers would ignore it";
        "leave it out, or give the \"$version\" that this JSON has")
}

#[cold]
fn tail_of_known_version(tail: Value<'_>, own: u32) -> Error {
    refuse!(Invalid at tail.place(), "\"$unknown\" needs a \"$version\" above the schema's, {own}";
        "use the schema that printed this JSON")
}
