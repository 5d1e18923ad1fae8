//! The names in a module, and the functions that it still needs.

use super::runtime::PUBLIC;
use crate::code::literal;
use crate::model::Model;
use crate::names::{Scope, is_identifier};
use crate::runtime::Runtime;
use packline_reflect::__plan::{Id, Integer, Kind, Scalar};
use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};

/// What cannot name both a constant and a type, and the names that every module exports.
const RESERVED: &str = "\
    abstract any arguments as asserts async await bigint boolean break case catch class const \
    continue debugger declare default delete do else enum eval export extends false finally for \
    function globalThis if implements import in infer instanceof interface intrinsic is keyof let \
    module namespace never new null number object of out package private protected public readonly \
    return satisfies static string super switch symbol this throw true try type typeof undefined \
    unique unknown using var void while with yield \
    decode encode root";

/// The globals that generated functions or tsc's own output use, besides those of the runtime.
const GLOBALS: [&str; 8] =
    ["Array", "Map", "Object", "Promise", "Record", "Set", "exports", "require"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Read,
    Write,
}

pub struct Context<'a> {
    pub model: &'a Model,
    /// For a named type its exported name, and for any other the end of its functions' names.
    names: Vec<String>,
    /// What the module's own code means by these words must not be hidden.
    in_use: BTreeSet<&'static str>,
    pieces: BTreeSet<&'static str>,
    functions: RefCell<Functions>,
}

/// The generated functions that some code calls.
#[derive(Default)]
struct Functions {
    named: BTreeSet<(Direction, Id)>,
    unprinted: VecDeque<(Direction, Id)>,
}

impl<'a> Context<'a> {
    pub fn new(model: &'a Model, runtime: &Runtime) -> Self {
        let root = (model[model.plan.root].name.as_deref() != Some("Root")).then_some("Root");
        let mut scope = Scope::new(RESERVED.split(' ').chain(PUBLIC.iter().copied()).chain(root));
        let mut names = scope.claim_all(model.named().map(|(_, name)| name));
        for id in model.ids().skip(names.len()) {
            let description = match model.pointee(id) {
                Some(target) => format!("box {}", names[target.0]),
                None => model.plan.get(id).to_string().chars().take(48).collect(),
            };
            names.push(scope.claim(&description));
        }
        let in_use = runtime.words().into_iter().chain(GLOBALS).collect();
        Self { model, names, in_use, pieces: runtime.names(), functions: RefCell::default() }
    }

    pub fn exported_name(&self, id: Id) -> &str {
        &self.names[id.0]
    }

    /// The name of a struct or an enum inside the module. A type called `Map` is exported as that,
    /// and declared as `Map$`. No name from a schema becomes one with `$`.
    pub fn type_name(&self, id: Id) -> String {
        let name = self.exported_name(id);
        if self.in_use.contains(name) { format!("{name}$") } else { name.into() }
    }

    /// `name` as a key in a type. One that is a piece of the runtime is quoted, or it would count as
    /// a use of that.
    pub fn key(&self, name: &str) -> String {
        if is_identifier(name) && !self.pieces.contains(name) { name.into() } else { literal(name) }
    }

    /// The name of a function `(r: Cursor) => T`.
    pub fn reader(&self, id: Id) -> String {
        self.function(Direction::Read, id)
    }

    /// The name of a function `(w: Cursor, value: T) => void`.
    pub fn writer(&self, id: Id) -> String {
        self.function(Direction::Write, id)
    }

    /// A function that has been named and is still to be printed.
    pub fn next_function(&self) -> Option<(Direction, Id)> {
        self.functions.borrow_mut().unprinted.pop_front()
    }

    fn function(&self, direction: Direction, id: Id) -> String {
        let verb = if direction == Direction::Read { "read" } else { "write" };
        if let Some(suffix) = self.in_runtime(id) {
            return format!("{verb}{suffix}");
        }
        let Functions { named, unprinted } = &mut *self.functions.borrow_mut();
        if named.insert((direction, id)) {
            unprinted.push_back((direction, id));
        }
        format!("{verb}${}", self.names[id.0])
    }

    /// What follows `read` and `write` in the runtime's functions for the type, if it has them.
    fn in_runtime(&self, id: Id) -> Option<String> {
        let suffix = match self.model[id].kind {
            Kind::Integer(integer @ Integer { fixed: false, nonzero: false, .. }) => {
                return Some(integer.to_string().to_uppercase());
            }
            Kind::List { element, max: None, keys: None } if self.model[element].is_byte() => {
                "Bytes"
            }
            Kind::Text { max: None } | Kind::Scalar(Scalar::String) => "Text",
            Kind::Scalar(Scalar::Bool) => "Bool",
            Kind::Scalar(Scalar::F32) => "F32",
            Kind::Scalar(Scalar::F64) => "F64",
            Kind::Scalar(Scalar::Char) => "Char",
            Kind::Scalar(Scalar::CString) => "CString",
            Kind::Scalar(Scalar::Duration) => "Duration",
            Kind::Scalar(Scalar::SystemTime) => "SystemTime",
            Kind::Scalar(Scalar::Uuid) => "Uuid",
            Kind::Scalar(Scalar::OffsetTime) => "OffsetTime",
            Kind::Scalar(Scalar::ZonedTime) => "ZonedTime",
            Kind::Scalar(Scalar::Date) => "Date",
            Kind::Scalar(Scalar::TimeOfDay) => "TimeOfDay",
            Kind::Scalar(Scalar::DateTime) => "DateTime",
            Kind::Scalar(Scalar::SignedDuration) => "SignedDuration",
            Kind::Scalar(Scalar::Decimal) => "Decimal",
            Kind::Scalar(Scalar::Json) => "Json",
            _ => return None,
        };
        Some(suffix.into())
    }
}
