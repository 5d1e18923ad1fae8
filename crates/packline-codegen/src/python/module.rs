//! The names in one module, and the annotation of each type.

use super::source::{BUILTINS, KEYWORDS, MODULES};
use super::values::{Hashing, is_bytes, may_be_none};
use crate::model::{Model, is_required};
use crate::names::Scope;
use packline_reflect::__plan::{Field, Id, Kind, Record, Scalar, Style, Versioned};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

/// What a module declares itself.
const OWN_NAMES: &str = "Root root encode decode _SCHEMA _TYPES _Types _bind _error";

/// What every module takes from the package.
const ALWAYS_IMPORTED: [&str; 7] =
    ["Codec", "FrameReader", "Framing", "Limits", "LogReader", "PacklineError", "encode_frame"];

/// A field named `mro` would get `type.mro` as its default. The others are in use where the class
/// or its `__init__` is defined.
const NOT_FOR_FIELDS: &str = "mro self dataclasses BUILTINS _HAS_DEFAULT_FACTORY";

/// The dataclass of a struct or a variant.
#[derive(Default)]
pub struct Class {
    pub name: String,
    /// One for each field of the schema, and then one for a tail if the struct keeps it.
    pub fields: Vec<String>,
}

pub struct Module<'m> {
    pub model: &'m Model,
    pub hashing: Hashing,
    /// For each named type. That of an enum has only its name.
    classes: Vec<Class>,
    /// By their enum and their tag.
    variants: BTreeMap<(Id, u32), Class>,
    codecs: Vec<String>,
    /// The package's names that the module exports. A type may keep any other, such as `Date`.
    pub imported: Vec<&'static str>,
    scope: RefCell<Scope>,
}

impl<'m> Module<'m> {
    pub fn new(model: &'m Model) -> Self {
        let reserved: Vec<_> = KEYWORDS.split(' ').chain(NOT_FOR_FIELDS.split(' ')).collect();
        let needed = model.ids().flat_map(|id| needs(model, id));
        let mut imported: BTreeSet<_> = needed.chain(ALWAYS_IMPORTED).collect();
        let words = [KEYWORDS, BUILTINS, MODULES, OWN_NAMES].into_iter();
        let mut scope =
            Scope::new(words.flat_map(|it| it.split(' ')).chain(imported.iter().copied()));
        let names = scope.claim_all(model.named().map(|(_, name)| name));
        let (mut classes, mut variants) = (Vec::new(), BTreeMap::new());
        for ((id, _), name) in model.named().zip(names) {
            let fields = match &model[id].kind {
                Kind::Record(record) => record_fields(record, &reserved),
                Kind::Versioned(versioned) => versioned_fields(versioned, &reserved),
                Kind::Enum(choice) => {
                    let wishes = choice.variants.iter().map(|it| format!("{name}_{}", it.name));
                    let wishes: Vec<_> = wishes.collect();
                    let names = scope.claim_all(wishes.iter().map(String::as_str));
                    for (variant, name) in choice.variants.iter().zip(names) {
                        let fields = record_fields(&variant.record, &reserved);
                        variants.insert((id, variant.tag), Class { name, fields });
                    }
                    Vec::new()
                }
                _ => Vec::new(),
            };
            classes.push(Class { name, fields });
        }
        let codecs = classes.iter().map(|it| scope.claim(&format!("{}_codec", it.name))).collect();
        // A type of this name keeps it, since programs name that. The package has the writer too.
        imported.extend(Some("LogWriter").filter(|&name| scope.claim(name) == name));
        let (hashing, imported) = (Hashing::new(model, true), imported.into_iter().collect());
        Self { model, hashing, classes, variants, codecs, imported, scope: scope.into() }
    }

    pub fn class(&self, id: Id) -> &Class {
        &self.classes[id.0]
    }

    pub fn variant(&self, id: Id, tag: u32) -> &Class {
        &self.variants[&(id, tag)]
    }

    pub fn codec_name(&self, id: Id) -> &str {
        &self.codecs[id.0]
    }

    /// The public names that come from the schema.
    pub fn exported(&self) -> impl Iterator<Item = &str> {
        let classes = self.classes.iter().chain(self.variants.values());
        classes.map(|class| &class.name).chain(&self.codecs).map(String::as_str)
    }

    /// A name like `wish` that nothing else has.
    pub fn fresh(&self, wish: &str) -> String {
        self.scope.borrow_mut().claim(wish)
    }

    /// The Python type of a value of `id`.
    pub fn annotation(&self, id: Id) -> String {
        let (model, of) = (self.model, |id| self.annotation(id));
        if let Some(class) = self.classes.get(id.0) {
            return class.name.clone();
        }
        if let Some(target) = model.pointee(id) {
            return of(target);
        }
        let is_hashed = self.hashing.is_hashed(&model[id].kind);
        match model[id].kind {
            _ if is_bytes(model, id) => "bytes".into(),
            Kind::Integer(_) => "int".into(),
            Kind::Scalar(scalar) => scalar_annotation(scalar).into(),
            Kind::Text { .. } => "str".into(),
            Kind::List { element, .. } if is_hashed => format!("set[{}]", of(element)),
            Kind::List { element, .. } | Kind::Array { element, .. } | Kind::Batch(element) => {
                format!("list[{}]", of(element))
            }
            Kind::Map { key, value, .. } if is_hashed => {
                format!("dict[{}, {}]", of(key), of(value))
            }
            Kind::Map { key, value, .. } => format!("list[tuple[{}, {}]]", of(key), of(value)),
            Kind::Option(inner) => self.optional(inner),
            Kind::Result([ok, err]) => format!("Ok[{}] | Err[{}]", of(ok), of(err)),
            Kind::Record(ref tuple) if tuple.fields.is_empty() => "tuple[()]".into(),
            Kind::Record(ref tuple) => {
                let members: Vec<_> = tuple.fields.iter().map(|it| of(it.node)).collect();
                format!("tuple[{}]", members.join(", "))
            }
            Kind::Versioned(_) | Kind::Enum(_) | Kind::Opaque(_) => {
                unreachable!("these have a name, or are in no model")
            }
        }
    }

    /// The Python type of a value of `id` that may be missing.
    pub fn optional(&self, id: Id) -> String {
        match may_be_none(self.model, id) {
            true => format!("Some[{}] | None", self.annotation(id)),
            false => format!("{} | None", self.annotation(id)),
        }
    }
}

/// The package's classes that a value of `id` may be or hold directly.
fn needs(model: &Model, id: Id) -> Vec<&'static str> {
    match &model[id].kind {
        Kind::Scalar(Scalar::Json) => vec!["Json", "JsonNumber"],
        Kind::Scalar(scalar) => {
            let annotation = scalar_annotation(*scalar);
            Vec::from_iter(annotation.starts_with(char::is_uppercase).then_some(annotation))
        }
        Kind::Option(inner) if may_be_none(model, *inner) => vec!["Some"],
        Kind::Result(_) => vec!["Ok", "Err"],
        Kind::Enum(choice) if choice.keeps_unknown => vec!["UnknownVariant"],
        Kind::Versioned(owner) => {
            let is_wrapped = |it: &Field| !is_required(owner, it) && may_be_none(model, it.node);
            let some = owner.fields.iter().any(is_wrapped).then_some("Some");
            some.into_iter().chain(owner.keeps_unknown.then_some("Unknown")).collect()
        }
        _ => vec![],
    }
}

fn scalar_annotation(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::F32 | Scalar::F64 => "float",
        Scalar::Char | Scalar::String => "str",
        Scalar::CString => "bytes",
        Scalar::Duration => "Duration",
        Scalar::SystemTime => "SystemTime",
        Scalar::Uuid => "uuid.UUID",
        Scalar::OffsetTime => "OffsetTime",
        Scalar::ZonedTime => "ZonedTime",
        Scalar::Date => "Date",
        Scalar::TimeOfDay => "TimeOfDay",
        Scalar::DateTime => "DateTime",
        Scalar::SignedDuration => "SignedDuration",
        Scalar::Decimal => "decimal.Decimal",
        Scalar::Json => "Json",
    }
}

fn names_of(fields: &[Field]) -> impl Iterator<Item = &str> {
    fields.iter().map(|field| field.name.as_str())
}

fn record_fields(record: &Record, reserved: &[&str]) -> Vec<String> {
    match record.style {
        Style::Newtype => vec!["value".into()],
        _ => Scope::new(reserved.iter().copied()).claim_all(names_of(&record.fields)),
    }
}

fn versioned_fields(versioned: &Versioned, reserved: &[&str]) -> Vec<String> {
    // Before Python 3.12, that is where `__init__` keeps the default of a field.
    let hidden: Vec<_> = names_of(&versioned.fields).map(|it| format!("_dflt_{it}")).collect();
    let mut scope = Scope::new(hidden.iter().map(String::as_str).chain(reserved.iter().copied()));
    let mut names = scope.claim_all(names_of(&versioned.fields));
    names.extend(versioned.keeps_unknown.then(|| scope.claim("unknown")));
    names
}
