//! The names in one module, and the annotation of each type.

use super::source::{BUILTINS, KEYWORDS, MODULES};
use super::values::{Hashing, is_bytes, may_be_none};
use crate::model::Model;
use crate::names::Scope;
use packline_reflect::__plan::{Field, Id, Kind, Record, Scalar, Style, Versioned};
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

/// What the printed code declares itself, at the top level or in its functions.
const OWN_NAMES: &str = "\
    Root root encode decode _SCHEMA at data end error field first flag high item members out size \
    start state step stop tail value version";

/// A field named `mro` would get `type.mro` as its default. The others are in use where the class
/// or its `__init__` is defined.
const NOT_FOR_FIELDS: &str = "mro self dataclasses BUILTINS _HAS_DEFAULT_FACTORY";

/// What a printed function does for its type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    Read,
    Write,
    Columns,
}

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
    private: RefCell<Private>,
}

/// The names that are handed out while the code is printed.
struct Private {
    scope: Scope,
    /// What each wish for a name was granted.
    names: BTreeMap<String, String>,
    functions: BTreeMap<(Job, Id), String>,
    unprinted: VecDeque<(Job, Id)>,
}

impl<'m> Module<'m> {
    /// No type gets one of the names in `runtime`, and no field one of `not_for_fields`.
    pub fn new(model: &'m Model, runtime: &[&str], not_for_fields: &[&str]) -> Self {
        let words = KEYWORDS.split(' ').chain(NOT_FOR_FIELDS.split(' '));
        let reserved: Vec<_> = words.chain(not_for_fields.iter().copied()).collect();
        let words = [KEYWORDS, BUILTINS, MODULES, OWN_NAMES].into_iter();
        let mut scope =
            Scope::new(words.flat_map(|it| it.split(' ')).chain(runtime.iter().copied()));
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
        let (names, functions, unprinted) = Default::default();
        let private = RefCell::new(Private { scope, names, functions, unprinted });
        Self { model, hashing: Hashing::new(model), classes, variants, codecs, private }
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

    /// A name like `wish` that hides no other. The same wish always gives the same name.
    pub fn private(&self, wish: String) -> String {
        let Private { scope, names, .. } = &mut *self.private.borrow_mut();
        names.entry(wish).or_insert_with_key(|wish| scope.claim(wish)).clone()
    }

    /// A name like `wish` that nothing else has.
    pub fn fresh(&self, wish: &str) -> String {
        self.private.borrow_mut().scope.claim(wish)
    }

    /// The name of the function that does `job` for `id`. Asking for it has it printed.
    pub fn function(&self, job: Job, id: Id) -> String {
        let Private { scope, functions, unprinted, .. } = &mut *self.private.borrow_mut();
        let name = functions.entry((job, id)).or_insert_with(|| {
            unprinted.push_back((job, id));
            let verb = ["read", "write", "columns"][job as usize];
            let subject: String = match self.classes.get(id.0) {
                Some(class) => class.name.clone(),
                None => self.model.plan.get(id).to_string().chars().take(48).collect(),
            };
            scope.claim(&format!("_{verb}_{subject}"))
        });
        name.clone()
    }

    pub fn reader(&self, id: Id) -> String {
        self.function(Job::Read, id)
    }

    pub fn writer(&self, id: Id) -> String {
        self.function(Job::Write, id)
    }

    /// The reader or the writer of one variant.
    pub fn variant_function(&self, verb: &str, id: Id, tag: u32) -> String {
        self.private(format!("_{verb}_{}", self.variant(id, tag).name))
    }

    /// A function that was asked for and is not yet printed.
    pub fn next_function(&self) -> Option<(Job, Id)> {
        self.private.borrow_mut().unprinted.pop_front()
    }

    /// The line that defines the codec `name`. `in_schema` is how a log's reader finds its type.
    pub fn codec(&self, id: Id, name: &str, in_schema: &str) -> String {
        let (read, write, memory) = (self.reader(id), self.writer(id), self.model.memory(id));
        let annotation = self.annotation(id);
        format!("{name}: Codec[{annotation}] = Codec({in_schema}, {read}, {write}, {memory})")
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
