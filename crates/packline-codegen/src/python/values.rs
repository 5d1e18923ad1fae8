//! How Python holds the values of a type: as bytes, as keys that it can hash, or as `None`.

use crate::model::{Model, parts};
use packline_reflect::__plan::{Id, Keys, Kind, Scalar, Style};

/// For each type, what Python's hashing makes of its values.
pub struct Hashing {
    /// Whether values can be hashed, and are equal exactly if their bytes are.
    is_key: Vec<bool>,
    is_in_key: Vec<bool>,
}

impl Hashing {
    /// Without classes, a struct with named fields and a variant with any are dicts.
    pub fn new(model: &Model, has_classes: bool) -> Self {
        let held: Vec<_> = model.ids().map(|id| parts(&model[id].kind)).collect();
        let mut holders = vec![Vec::new(); held.len()];
        for id in model.ids() {
            held[id.0].iter().for_each(|part| holders[part.0].push(id));
        }
        let is_no_key = |&id: &Id| match model[id].kind {
            Kind::Scalar(Scalar::F32 | Scalar::F64 | Scalar::Decimal | Scalar::Json) => true,
            Kind::List { .. } | Kind::Array { .. } => !is_bytes(model, id),
            Kind::Map { .. } | Kind::Batch(_) => true,
            Kind::Record(ref it) if it.style == Style::Named => !has_classes,
            Kind::Versioned(_) => !has_classes,
            Kind::Enum(_) => !has_classes && !held[id.0].is_empty(),
            _ => model.pointee(id).is_some(),
        };
        let is_key = reach(model.ids().filter(is_no_key), &holders).iter().map(|it| !it).collect();
        let mut hashing = Self { is_key, is_in_key: Vec::new() };
        let keys = model.ids().filter(|&id| hashing.is_hashed(&model[id].kind));
        hashing.is_in_key = reach(keys.map(|id| held[id.0][0]), &held);
        hashing
    }

    /// Whether `kind` is a `dict` or a `set` in Python. Other maps and sets are lists.
    pub fn is_hashed(&self, kind: &Kind) -> bool {
        match *kind {
            Kind::Map { key, .. } | Kind::List { element: key, keys: Some(Keys::Sorted), .. } => {
                self.is_key[key.0]
            }
            _ => false,
        }
    }

    /// Whether `id` is a part of the key of a `dict` or a `set`, and so must be frozen.
    pub fn is_in_key(&self, id: Id) -> bool {
        self.is_in_key[id.0]
    }
}

/// Whether `id` is a sequence or an array of `u8`, which Python holds as `bytes`.
pub fn is_bytes(model: &Model, id: Id) -> bool {
    match model[id].kind {
        Kind::List { element, keys: None, .. } | Kind::Array { element, .. } => {
            model[element].is_byte()
        }
        _ => false,
    }
}

/// Whether a value of `id` may be `None`, so that an option around it needs `Some`.
pub fn may_be_none(model: &Model, id: Id) -> bool {
    matches!(model[id].kind, Kind::Option(_) | Kind::Scalar(Scalar::Json))
}

/// Which types the `edges` lead to from `starts`. It does not recurse, since chains may be long.
fn reach(starts: impl Iterator<Item = Id>, edges: &[Vec<Id>]) -> Vec<bool> {
    let (mut is_reached, mut waiting) = (vec![false; edges.len()], Vec::from_iter(starts));
    while let Some(id) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[id.0], true) {
            waiting.extend(&edges[id.0]);
        }
    }
    is_reached
}
