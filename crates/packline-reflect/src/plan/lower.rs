//! From the shapes of a schema to its plan.

use super::node::{Enum, Field, Id, Kind, Node, Plan, Record, Style, Variant, Versioned};
use packline_codec::__backend::{self as model, Definition, Integer, Scalar, Shape};
use std::collections::BTreeMap;

/// The plan of `root`. `definitions` must have every name that a shape refers to.
pub fn lower(root: &Shape, definitions: &BTreeMap<String, Definition>) -> Plan {
    // The named types keep their places while their parts are added, and `u8` comes after them.
    let byte = Id(definitions.len());
    let mut lowering = Lowering {
        ids: definitions.keys().map(String::as_str).zip((0..).map(Id)).collect(),
        kinds: vec![Kind::Integer(Integer::BYTE); byte.0 + 1],
    };
    for (index, definition) in definitions.values().enumerate() {
        lowering.kinds[index] = lowering.definition(definition);
    }
    let root = lowering.shape(root);
    let mut names = definitions.keys().cloned();
    let node = |kind| Node {
        name: names.next(),
        kind,
        has_bytes: true,
        is_nullable: false,
        holds_json: false,
    };
    let nodes = lowering.kinds.into_iter().map(node).collect();
    let mut plan = Plan { nodes, named_count: definitions.len(), root, byte };

    let is_empty = plan.solve(|kind| match kind {
        Kind::Record(record) => Some(record.fields.iter().map(|field| field.node).collect()),
        Kind::Array { len: 0, .. } => Some(vec![]),
        Kind::Array { element, .. } => Some(vec![*element]),
        _ => None,
    });
    let is_nullable = plan.solve(|kind| match kind {
        Kind::Record(Record { style: Style::Newtype, fields }) => Some(vec![fields[0].node]),
        Kind::Option(_) | Kind::Scalar(Scalar::Json) => Some(vec![]),
        _ => None,
    });
    let holds_json = plan.solve(|kind| match kind {
        Kind::Record(Record { style: Style::Newtype, fields }) => Some(vec![fields[0].node]),
        Kind::Option(inner) => Some(vec![*inner]),
        Kind::Scalar(Scalar::Json) => Some(vec![]),
        _ => None,
    });
    for (index, node) in plan.nodes.iter_mut().enumerate() {
        node.holds_json = holds_json[index];
        (node.has_bytes, node.is_nullable) = (!is_empty[index], is_nullable[index]);
    }
    plan
}

struct Lowering<'a> {
    ids: BTreeMap<&'a str, Id>,
    kinds: Vec<Kind>,
}

impl Lowering<'_> {
    fn shape(&mut self, shape: &Shape) -> Id {
        let kind = match shape {
            Shape::Named(name) => return self.ids[name.as_str()],
            Shape::Bounded(inner, limit) => {
                let id = self.shape(inner);
                if let Kind::Text { max } | Kind::List { max, .. } = &mut self.kinds[id.0] {
                    *max = Some(*limit);
                }
                return id;
            }
            Shape::Integer(integer) => Kind::Integer(*integer),
            Shape::Scalar(Scalar::String) => Kind::Text { max: None },
            Shape::Scalar(scalar) => Kind::Scalar(*scalar),
            Shape::Seq(element) => {
                Kind::List { element: self.shape(element), max: None, keys: None }
            }
            Shape::Keyed(keys, key, None) => {
                Kind::List { element: self.shape(key), max: None, keys: Some(*keys) }
            }
            Shape::Keyed(keys, key, Some(value)) => Kind::Map {
                is_object: **key == Shape::Scalar(Scalar::String),
                key: self.shape(key),
                value: self.shape(value),
                keys: *keys,
            },
            Shape::Array(element, len) => Kind::Array { element: self.shape(element), len: *len },
            Shape::Tuple(members) => {
                let field = |(index, member): (usize, _)| Field {
                    name: index.to_string(),
                    node: self.shape(member),
                    since: 1,
                    retired: None,
                    removed: None,
                    default: None,
                };
                let fields = members.iter().enumerate().map(field).collect();
                Kind::Record(Record { style: Style::Tuple, fields })
            }
            Shape::Batch(row) => Kind::Batch(self.shape(row)),
            Shape::Option(inner) => Kind::Option(self.shape(inner)),
            Shape::Result(both) => Kind::Result(both.each_ref().map(|side| self.shape(side))),
            Shape::Opaque(name) => Kind::Opaque(name.clone()),
        };
        self.kinds.push(kind);
        Id(self.kinds.len() - 1)
    }

    fn definition(&mut self, definition: &Definition) -> Kind {
        match *definition {
            Definition::Struct { version: None, ref fields, .. } => {
                Kind::Record(self.record(fields))
            }
            Definition::Struct {
                version: Some(version),
                keeps_unknown,
                has_upgrade,
                ref fields,
            } => {
                let fields = self.record(fields).fields;
                Kind::Versioned(Versioned { version, keeps_unknown, has_upgrade, fields })
            }
            Definition::Enum { open, keeps_unknown, ref variants } => {
                let variant = |model::Variant { tag, name, fields }: &_| Variant {
                    tag: *tag,
                    name: name.clone(),
                    record: self.record(fields),
                };
                let mut variants: Vec<_> = variants.iter().map(variant).collect();
                variants.sort_by_key(|variant| variant.tag);
                Kind::Enum(Enum { is_open: open, keeps_unknown: open && keeps_unknown, variants })
            }
        }
    }

    fn record(&mut self, fields: &[model::Field]) -> Record {
        let field = |field: &model::Field| Field {
            name: field.name.clone(),
            node: self.shape(&field.shape),
            since: field.since,
            retired: field.retired,
            removed: field.removed,
            default: field.default.clone(),
        };
        let fields: Vec<_> = fields.iter().map(field).collect();
        let style = match &fields[..] {
            [only] if only.is_numbered() => Style::Newtype,
            [first, ..] if first.is_numbered() => Style::Numbered,
            _ => Style::Named,
        };
        Record { style, fields }
    }
}

impl Plan {
    /// A struct that always holds itself, so that no value of it ends.
    pub fn endless_struct(&self) -> Option<&str> {
        let always_held = |kind: &Kind| match kind {
            Kind::Record(Record { fields, .. }) | Kind::Versioned(Versioned { fields, .. }) => {
                let always = fields.iter().filter(|it| it.since == 1 && it.removed.is_none());
                always.map(|field| field.node).collect()
            }
            Kind::Array { element, len: 1.. } => vec![*element],
            _ => vec![],
        };
        let ends = self.solve(|kind| Some(always_held(kind)));
        // Each endless type holds another, so following them comes round to a cycle.
        let mut id = Id(ends.iter().position(|ends| !ends)?);
        let mut is_seen = vec![false; self.nodes.len()];
        while !std::mem::replace(&mut is_seen[id.0], true) {
            id = always_held(&self[id].kind).into_iter().find(|part| !ends[part.0])?;
        }
        self[id].name.as_deref()
    }

    /// Which nodes have a property. `needs` gives the parts that must have it for a node to have it,
    /// or `None` if that node cannot. Nodes that need each other do not have it.
    ///
    /// It takes linear time and does not recurse, since a file may chain very many types.
    fn solve(&self, needs: impl Fn(&Kind) -> Option<Vec<Id>>) -> Vec<bool> {
        let mut needed_by = vec![Vec::new(); self.nodes.len()];
        let mut unmet = vec![usize::MAX; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(parts) = needs(&node.kind) {
                unmet[index] = parts.len();
                parts.iter().for_each(|part| needed_by[part.0].push(index));
            }
        }
        let mut proven: Vec<_> = (0..unmet.len()).filter(|&index| unmet[index] == 0).collect();
        while let Some(part) = proven.pop() {
            for &index in &needed_by[part] {
                unmet[index] -= 1;
                if unmet[index] == 0 {
                    proven.push(index);
                }
            }
        }
        unmet.into_iter().map(|count| count == 0).collect()
    }
}
