//! A schema's plan, with what every back end needs to know beyond it.

use crate::code::literal;
use crate::error::{Cause, GenerateError};
use packline_reflect::__plan::{Field, Id, Kind, Node, Plan, Record, Style, Versioned, plan_of};
use packline_reflect::Schema;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

/// What one value is charged to `max_alloc`, apart from its text or bytes.
const VALUE_SIZE: u64 = 16;

/// The types to print. Unlike a schema's own plan, it has no opaque type, has each unnamed type
/// once, and has [pointers](Self::pointee).
pub struct Model {
    /// The named types come first. Each other type comes after the unnamed types that it holds.
    pub plan: Plan,
    memory: Vec<u64>,
}

impl Model {
    /// Refuses a schema that has an opaque field.
    pub fn new(schema: &Schema) -> Result<Self, GenerateError> {
        let source = plan_of(schema);
        refuse_opaque(source)?;
        if let Some(name) = source.endless_struct() {
            return Err(Cause::Endless(name.into()).into());
        }
        let (inner_first, cycles) = search(source);
        let nodes = source.nodes[..source.named_count].to_vec();
        let mut copy = Copier { source, cycles, nodes, known: BTreeMap::new() };
        for id in (0..source.named_count).map(Id) {
            copy.nodes[id.0].kind = copy.kind(id, Some(id));
        }
        let (root, byte) = (copy.part(source.root, None), copy.part(source.byte, None));
        let plan = Plan { nodes: copy.nodes, named_count: source.named_count, root, byte };

        let mut model = Self { memory: vec![0; plan.nodes.len()], plan };
        for id in inner_first.into_iter().chain(model.ids()) {
            model.measure(id);
        }
        Ok(model)
    }

    /// Every type.
    pub fn ids(&self) -> impl Iterator<Item = Id> + use<> {
        (0..self.plan.nodes.len()).map(Id)
    }

    /// The structs and enums, in the order of their names.
    pub fn named(&self) -> impl Iterator<Item = (Id, &str)> {
        self.ids().map_while(|id| Some((id, self[id].name.as_deref()?)))
    }

    /// The target, if `id` is a pointer: a newtype without a name.
    ///
    /// A schema shows no `Box`, but a type that holds itself outside a collection must have one.
    /// It counts as a level of `max_depth`, is charged its target's memory, and adds nothing to a path.
    pub fn pointee(&self, id: Id) -> Option<Id> {
        self[id].name.is_none().then(|| self.newtype_of(id)).flatten()
    }

    /// The type inside any newtypes and pointers.
    pub fn unwrapped(&self, mut id: Id) -> Id {
        while let Some(inner) = self.newtype_of(id) {
            id = inner;
        }
        id
    }

    /// What a value is charged to `max_alloc` by the collection or the pointer that holds it, or as
    /// the outermost value. That leaves out what it holds in strings, arrays, collections and pointers.
    pub fn memory(&self, id: Id) -> u64 {
        self.memory[id.0]
    }

    fn newtype_of(&self, id: Id) -> Option<Id> {
        match &self[id].kind {
            Kind::Record(Record { style: Style::Newtype, fields }) => Some(fields[0].node),
            _ => None,
        }
    }

    /// It recurses only through unnamed types, if inner named types are measured first.
    fn measure(&mut self, id: Id) -> u64 {
        if self.memory[id.0] == 0 {
            let groups = match &self[id].kind {
                _ if self.pointee(id).is_some() => vec![],
                Kind::Enum(it) => it.variants.iter().map(|it| types(&it.record.fields)).collect(),
                Kind::Result([ok, err]) => vec![vec![*ok], vec![*err]],
                kind @ (Kind::Option(_) | Kind::Record(_) | Kind::Versioned(_)) => {
                    vec![parts(kind)]
                }
                _ => vec![],
            };
            let sum = |group: Vec<Id>| group.iter().map(|&part| self.measure(part)).sum::<u64>();
            let inside = groups.into_iter().map(sum).max().unwrap_or(0);
            // The cap is far above any memory, and exact in a double.
            self.memory[id.0] = (VALUE_SIZE + inside).min(1 << 40);
        }
        self.memory[id.0]
    }
}

impl Index<Id> for Model {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.plan[id]
    }
}

/// What a payload of some version has for a field of a versioned struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// No bytes.
    Absent,
    /// The field's value. So has a retired slot whose default is not recorded: it is passed on.
    Value,
    /// The recorded default when it is written, and a value to check and drop when it is read.
    Retired,
}

impl Slot {
    /// The slot of `field` at `version`.
    pub fn of(field: &Field, version: u32) -> Self {
        let is_retired = field.retired.is_some_and(|retired| retired <= version);
        match field.has_slot(version) {
            false => Self::Absent,
            true if is_retired && field.default.is_some() => Self::Retired,
            true => Self::Value,
        }
    }
}

/// Whether every value of `owner` has `field`. Any other field is there only if its payload had it.
pub fn is_required(owner: &Versioned, field: &Field) -> bool {
    field.has_slot(owner.version) && field.retired.is_none_or(|retired| retired > owner.version)
}

/// The oldest version that can be read. Generated code cannot run an `upgrade`, and only a schema
/// that records defaults says that there is none.
pub fn oldest_version(versioned: &Versioned) -> u32 {
    if versioned.has_upgrade == Some(false) { 1 } else { versioned.version }
}

/// The types that a type holds directly.
pub fn parts(kind: &Kind) -> Vec<Id> {
    match kind {
        Kind::Integer(_) | Kind::Scalar(_) | Kind::Text { .. } | Kind::Opaque(_) => vec![],
        Kind::List { element: inner, .. }
        | Kind::Array { element: inner, .. }
        | Kind::Batch(inner)
        | Kind::Option(inner) => vec![*inner],
        Kind::Map { key, value, .. } => vec![*key, *value],
        Kind::Result(both) => both.to_vec(),
        Kind::Record(Record { fields, .. }) | Kind::Versioned(Versioned { fields, .. }) => {
            types(fields)
        }
        Kind::Enum(it) => it.variants.iter().flat_map(|it| types(&it.record.fields)).collect(),
    }
}

fn types(fields: &[Field]) -> Vec<Id> {
    fields.iter().map(|field| field.node).collect()
}

fn is_collection(kind: &Kind) -> bool {
    matches!(kind, Kind::List { .. } | Kind::Map { .. } | Kind::Batch(_))
}

/// `id` and the types inside it, as far as the first named ones, without entering what `stops`.
fn spelled_in(plan: &Plan, id: Id, stops: fn(&Kind) -> bool) -> Vec<Id> {
    let Node { name, kind, .. } = &plan[id];
    let inside = if name.is_some() || stops(kind) { vec![] } else { parts(kind) };
    let inside = inside.into_iter().flat_map(|part| spelled_in(plan, part, stops));
    [id].into_iter().chain(inside).collect()
}

fn refuse_opaque(plan: &Plan) -> Result<(), Cause> {
    let check = |id: Id, place: &dyn Fn() -> String| {
        spelled_in(plan, id, |_| false).into_iter().try_for_each(|id| match &plan[id].kind {
            Kind::Opaque(name) => Err(Cause::Opaque { place: place(), name: literal(name) }),
            _ => Ok(()),
        })
    };
    let check_fields = |owner: &str, fields: &[Field]| {
        fields.iter().try_for_each(|it| check(it.node, &|| format!("`{owner}.{}`", it.name)))
    };
    check(plan.root, &|| "the root type".into())?;
    plan.nodes.iter().try_for_each(|node| match (&node.name, &node.kind) {
        (Some(name), Kind::Record(Record { fields, .. }))
        | (Some(name), Kind::Versioned(Versioned { fields, .. })) => check_fields(name, fields),
        (Some(name), Kind::Enum(choice)) => (choice.variants.iter())
            .try_for_each(|it| check_fields(&format!("{name}.{}", it.name), &it.record.fields)),
        _ => Ok(()),
    })
}

/// Searches the named types depth first, from the root and outside collections. Gives them with the
/// inner ones first, and each holder and held type that close a cycle.
///
/// It does not recurse, since a file may chain very many types.
fn search(plan: &Plan) -> (Vec<Id>, BTreeSet<(Id, Id)>) {
    let is_named = |id: &Id| id.0 < plan.named_count;
    let held_by = |id: Id| {
        let parts = parts(&plan[id].kind).into_iter().rev();
        Vec::from_iter(parts.flat_map(|it| spelled_in(plan, it, is_collection)).filter(is_named))
    };
    let (mut is_seen, mut is_open) = (vec![false; plan.named_count], vec![false; plan.named_count]);
    let (mut inner_first, mut cycles) = (Vec::new(), BTreeSet::new());
    let from_root = spelled_in(plan, plan.root, |_| false).into_iter().filter(is_named);
    for start in from_root.chain((0..plan.named_count).map(Id)) {
        let mut stack = Vec::from_iter((!is_seen[start.0]).then(|| (start, held_by(start))));
        while let Some((holder, left)) = stack.last_mut() {
            (is_seen[holder.0], is_open[holder.0]) = (true, true);
            match left.pop() {
                Some(held) if is_open[held.0] => drop(cycles.insert((*holder, held))),
                Some(held) if is_seen[held.0] => {}
                Some(held) => stack.push((held, held_by(held))),
                None => {
                    is_open[holder.0] = false;
                    inner_first.push(*holder);
                    stack.pop();
                }
            }
        }
    }
    (inner_first, cycles)
}

/// Copies a plan's unnamed types, joining equal ones and putting a pointer in each cycle.
struct Copier<'a> {
    source: &'a Plan,
    cycles: BTreeSet<(Id, Id)>,
    nodes: Vec<Node>,
    known: BTreeMap<String, Id>,
}

impl Copier<'_> {
    /// `holder` is the named type around it, unless a collection lies between them.
    fn part(&mut self, id: Id, holder: Option<Id>) -> Id {
        let Node { ref name, has_bytes, is_nullable, holds_json, .. } = self.source[id];
        let kind = match name {
            None => self.kind(id, holder),
            Some(_) if holder.is_some_and(|holder| self.cycles.contains(&(holder, id))) => {
                let (name, retired, removed, default) = ("0".into(), None, None, None);
                let target = Field { name, node: id, since: 1, retired, removed, default };
                Kind::Record(Record { style: Style::Newtype, fields: vec![target] })
            }
            Some(_) => return id,
        };
        *self.known.entry(format!("{kind:?}")).or_insert_with(|| {
            self.nodes.push(Node { name: None, kind, has_bytes, is_nullable, holds_json });
            Id(self.nodes.len() - 1)
        })
    }

    fn kind(&mut self, id: Id, holder: Option<Id>) -> Kind {
        let mut kind = self.source[id].kind.clone();
        let holder = holder.filter(|_| !is_collection(&kind));
        let mut copy = |part: &mut Id| *part = self.part(*part, holder);
        match &mut kind {
            Kind::Integer(_) | Kind::Scalar(_) | Kind::Text { .. } | Kind::Opaque(_) => {}
            Kind::List { element: inner, .. }
            | Kind::Array { element: inner, .. }
            | Kind::Batch(inner)
            | Kind::Option(inner) => copy(inner),
            Kind::Map { key, value, .. } => [key, value].into_iter().for_each(copy),
            Kind::Result(both) => both.iter_mut().for_each(copy),
            Kind::Record(Record { fields, .. }) | Kind::Versioned(Versioned { fields, .. }) => {
                fields.iter_mut().for_each(|field| copy(&mut field.node));
            }
            Kind::Enum(choice) => (choice.variants.iter_mut())
                .flat_map(|variant| &mut variant.record.fields)
                .for_each(|field| copy(&mut field.node)),
        }
        kind
    }
}
