//! From the model that the generator printed a module by, to a table.

use super::node::{Enum, Field, Form, Int, Keyed, Leaf, Node, Record, Type, Variant, Versioned};
use super::{Classes, Table, meanings};
use crate::failure::{Failure, Result};
use crate::object::{Class, Object};
use crate::package;
use packline_codec::ErrorKind;
use packline_codegen::__python::{Hashing, Model, is_bytes, is_required, may_be_none};
use packline_reflect::__plan::{self as plan, Id, Integer, Keys, Kind, Scalar, Style};
use packline_reflect::Schema;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

/// About the smallest `dict`. A log's own schema can put a hundred of them around each byte.
const DICT_SIZE: usize = 192;

pub fn lower(py: Python<'_>, schema: &Schema, classes: Option<&Object<'_>>) -> Result<Table> {
    let model = Model::new(schema).map_err(|error| Failure::new(ErrorKind::Unsupported, error))?;
    let hashing = Hashing::new(&model, classes.is_some());
    let mut lowering = Lowering { py, model: &model, hashing, classes, extra: Vec::new() };
    let types = model.ids().map(|id| lowering.type_of(id)).collect();
    let mut nodes = model.ids().map(|id| lowering.node(id)).collect::<PyResult<Vec<_>>>()?;
    nodes.append(&mut lowering.extra);

    let class = |name| package::item(py, name).map(Bound::unbind);
    let classes = Classes {
        some: class("Some")?,
        results: [class("Ok")?, class("Err")?],
        unknown: class("Unknown")?,
        unknown_variant: class("UnknownVariant")?,
        json_number: class("JsonNumber")?,
    };
    Ok(Table { schema: schema.clone(), model, nodes, types, classes })
}

struct Lowering<'a, 'py> {
    py: Python<'py>,
    model: &'a Model,
    hashing: Hashing,
    classes: Option<&'a Object<'py>>,
    /// The nodes that follow those of the model.
    extra: Vec<Node>,
}

impl<'py> Lowering<'_, 'py> {
    fn type_of(&self, id: Id) -> Type {
        let (node, memory) = (&self.model[id], self.model.memory(id));
        let (has_bytes, memory) = (node.has_bytes, memory.try_into().unwrap_or(usize::MAX));
        let leaf = match node.kind {
            Kind::Option(inner) if !self.needs_some(inner) => {
                return Type { is_optional: true, has_bytes, memory, ..self.type_of(inner) };
            }
            Kind::Integer(integer) => leaf_of(&Int::new(integer)),
            Kind::Scalar(Scalar::Bool) => Leaf::Bool,
            Kind::Scalar(Scalar::F32) => Leaf::F32,
            Kind::Scalar(Scalar::F64) => Leaf::F64,
            Kind::Text { max: None } => Leaf::Text,
            _ => Leaf::Other,
        };
        Type { leaf, is_optional: false, has_bytes, node: id.0 as u32, memory }
    }

    /// Without classes, a newtype is the value inside it.
    fn needs_some(&self, id: Id) -> bool {
        match self.classes {
            Some(_) => may_be_none(self.model, id),
            None => self.model[id].is_nullable,
        }
    }

    /// Adds a node that the model lacks.
    fn add(&mut self, node: Node) -> Type {
        let leaf = match &node {
            Node::Int(int) => leaf_of(int),
            Node::Text { .. } => Leaf::Text,
            _ => Leaf::Other,
        };
        let place = (self.model.plan.nodes.len() + self.extra.len()) as u32;
        self.extra.push(node);
        Type { leaf, node: place, ..self.type_of(self.model.plan.byte) }
    }

    fn node(&mut self, id: Id) -> PyResult<Node> {
        let (model, bound) = (self.model, |max: Option<u64>| max.unwrap_or(u64::MAX));
        let keyed = |key, value: Option<Id>, keys| {
            let (key, value) = (self.type_of(key), value.map(|it| self.type_of(it)));
            let is_hashed = self.hashing.is_hashed(&model[id].kind);
            Node::Keyed(Keyed { key, value, keys, is_hashed })
        };
        if let Some(target) = model.pointee(id) {
            return Ok(Node::Pointer(self.type_of(target)));
        }
        Ok(match model[id].kind {
            Kind::Integer(integer) => Node::Int(Int::new(integer)),
            Kind::Scalar(scalar) => self.scalar(id, scalar)?,
            Kind::Text { max } => Node::Text { max: bound(max) },
            Kind::List { max, .. } if is_bytes(model, id) => Node::Bytes { max: bound(max) },
            Kind::List { element, max, keys: None } => {
                Node::List { element: self.type_of(element), max: bound(max) }
            }
            Kind::List { element, keys: Some(keys), .. } => keyed(element, None, keys),
            Kind::Map { key, value, keys, .. } => keyed(key, Some(value), keys),
            Kind::Array { len, .. } if is_bytes(model, id) => Node::ByteArray(len),
            Kind::Array { element, len } => Node::Array { element: self.type_of(element), len },
            Kind::Batch(row) => Node::Batch { row: self.type_of(row), id: row },
            // The `Type` of any other option leads past this node.
            Kind::Option(inner) => Node::Some(self.type_of(inner)),
            Kind::Result(both) => Node::Result(both.map(|side| self.type_of(side))),
            Kind::Record(ref record) => {
                let class = self.class_of(id)?;
                Node::Record(self.record(record.style, &record.fields, class, "", 0)?)
            }
            Kind::Versioned(ref versioned) => Node::Versioned(self.versioned(id, versioned)?),
            Kind::Enum(ref choice) => Node::Enum(self.choice(id, choice)?),
            Kind::Opaque(_) => unreachable!("a model has none"),
        })
    }

    fn scalar(&mut self, id: Id, scalar: Scalar) -> PyResult<Node> {
        let (py, text) = (self.py, Node::Text { max: u64::MAX });
        if let Some((name, parts)) = meanings::time(scalar) {
            let class = package::item(py, name)?;
            let names = package::item(py, "field_names")?.call1((&class,))?;
            let is_zoned = scalar == Scalar::ZonedTime;
            let parts = parts.into_iter().map(Node::Int).chain(is_zoned.then_some(text));
            let fields = parts.map(|it| Field { ty: self.add(it), step: String::new() }).collect();
            let form = Form::Class(Class::new(&class, &names, true)?);
            let record = Node::Record(Record { form, fields, overhead: 0 });
            return Ok(if is_zoned { Node::Zoned(self.add(record)) } else { record });
        }
        Ok(match scalar {
            Scalar::Bool => Node::Bool,
            Scalar::F32 => Node::F32,
            Scalar::F64 => Node::F64,
            Scalar::Char => Node::Char,
            Scalar::CString => Node::CString,
            Scalar::Uuid => {
                let (uuid, names) = (py.import("uuid")?, PyTuple::new(py, ["int", "is_safe"])?);
                let is_safe = uuid.getattr("SafeUUID")?.getattr("unknown")?.unbind();
                Node::Uuid(Class::new(&uuid.getattr("UUID")?, &names, true)?, is_safe)
            }
            Scalar::Decimal => Node::Decimal {
                class: py.import("decimal")?.getattr("Decimal")?.unbind(),
                parts: meanings::decimal().map(|part| self.add(Node::Int(part))),
            },
            Scalar::Json => {
                let (json, key) = (self.type_of(id), self.add(text));
                let object = Keyed { key, value: Some(json), keys: Keys::Sorted, is_hashed: true };
                let array = self.add(Node::List { element: json, max: u64::MAX });
                Node::Json { array, object: self.add(Node::Keyed(object)) }
            }
            _ => text,
        })
    }

    /// What the module gave for the type `id`: a class, or for an enum one for each variant.
    fn class_of(&self, id: Id) -> PyResult<Option<Object<'py>>> {
        let named = self.classes.zip(self.model[id].name.as_ref());
        named.map(|(classes, name)| classes.get_item(name)).transpose()
    }

    /// `path` leads from the value to its fields, and a class has `more` fields after them.
    fn record(
        &self,
        style: Style,
        fields: &[plan::Field],
        class: Option<Object<'py>>,
        path: &str,
        more: usize,
    ) -> PyResult<Record> {
        let form = match (class, style) {
            (Some(class), _) => {
                let names = package::item(self.py, "field_names")?.call1((&class,))?;
                let bound = Class::new(&class, &names, false)?;
                if bound.field_count() != fields.len() + more {
                    return Err(PyTypeError::new_err(format!("{class} does not fit its schema")));
                }
                Form::Class(bound)
            }
            (None, Style::Newtype) => Form::Inner,
            (None, Style::Tuple | Style::Numbered) => {
                let is_leaf = |it: &plan::Field| self.type_of(it.node).leaf != Leaf::Other;
                Form::Tuple { is_acyclic: !fields.is_empty() && fields.iter().all(is_leaf) }
            }
            (None, Style::Named) => {
                let key = |field: &plan::Field| PyString::intern(self.py, &field.name).unbind();
                let (keys, template) =
                    (Vec::from_iter(fields.iter().map(key)), PyDict::new(self.py));
                keys.iter().try_for_each(|key| template.set_item(key, self.py.None()))?;
                Form::Dict(keys, template.unbind())
            }
        };
        let field = |plan::Field { name, node, .. }: &plan::Field| Field {
            ty: self.type_of(*node),
            step: format!("{path}.{name}"),
        };
        let overhead = if matches!(form, Form::Dict(..)) { DICT_SIZE } else { 0 };
        Ok(Record { form, fields: fields.iter().map(field).collect(), overhead })
    }

    fn versioned(&self, id: Id, plan: &plan::Versioned) -> PyResult<Versioned> {
        let (class, tail) = (self.class_of(id)?, usize::from(plan.keeps_unknown));
        let has_tail = class.is_some() && plan.keeps_unknown;
        Ok(Versioned {
            name: self.model.plan.get(id).to_string(),
            record: self.record(Style::Named, &plan.fields, class, "", tail)?,
            plan: plan.clone(),
            needs_some: plan.fields.iter().map(|field| self.needs_some(field.node)).collect(),
            is_simple: !has_tail && plan.fields.iter().all(|field| is_required(plan, field)),
        })
    }

    fn choice(&self, id: Id, plan: &plan::Enum) -> PyResult<Enum> {
        let (classes, mut by_class) = (self.class_of(id)?, Vec::new());
        let mut variant = |(index, plan::Variant { tag, name, record }): (usize, &_)| {
            let class = classes.as_ref().map(|it| it.get_item(index)).transpose()?;
            by_class.extend(class.as_ref().map(|class| (class.as_ptr().addr(), index)));
            let key = class.is_none().then(|| PyString::intern(self.py, name).unbind());
            let constant = match (&class, record.fields.is_empty()) {
                (Some(class), true) => Some(class.call0()?.unbind()),
                (None, true) => key.as_ref().map(|key| key.clone_ref(self.py).into_any()),
                (_, false) => None,
            };
            let mut record =
                self.record(record.style, &record.fields, class, &format!(".{name}"), 0)?;
            record.overhead += if key.is_some() { DICT_SIZE } else { 0 };
            Ok(Variant { tag: *tag, record, constant, key })
        };
        let variants =
            plan.variants.iter().enumerate().map(&mut variant).collect::<PyResult<_>>()?;
        by_class.sort_unstable();
        let (name, is_open) = (self.model.plan.get(id).to_string(), plan.is_open);
        Ok(Enum { name, is_open, keeps_unknown: plan.keeps_unknown, variants, by_class })
    }
}

fn leaf_of(int: &Int) -> Leaf {
    let Integer { bits, signed, fixed, nonzero } = int.integer;
    if fixed || nonzero || int.is_cast || int.range != Int::new(int.integer).range {
        return Leaf::Other;
    }
    match (bits, signed) {
        (8, false) => Leaf::U8,
        (16, false) => Leaf::U16,
        (32, false) => Leaf::U32,
        (64, false) => Leaf::U64,
        (8, true) => Leaf::I8,
        (16, true) => Leaf::I16,
        (32, true) => Leaf::I32,
        (64, true) => Leaf::I64,
        _ => Leaf::Other,
    }
}
