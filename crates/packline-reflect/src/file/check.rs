//! What a well-formed file can still get wrong.

use super::SchemaError;
use crate::schema::Schema;
use packline_codec::__backend::{Definition, Field, Shape};
use std::collections::{BTreeMap, BTreeSet};

type Result = std::result::Result<(), SchemaError>;

pub(super) fn check(schema: &Schema) -> Result {
    references_exist(schema, &schema.root, "root")?;
    for (name, definition) in &schema.definitions {
        for field in definition.fields() {
            references_exist(schema, &field.shape, &format!("{name}.{}", field.name))?;
        }
        match definition {
            Definition::Struct { version: Some(0), .. } => {
                return Err(SchemaError::new(name, "versions start at 1"));
            }
            Definition::Struct { version, fields, .. } => check_fields(fields, *version, name)?,
            Definition::Enum { variants, .. } => {
                distinct(variants.iter().map(|variant| variant.tag), "tag", name)?;
                distinct(variants.iter().map(|variant| &variant.name), "variant", name)?;
                variants.iter().try_for_each(|variant| {
                    check_fields(&variant.fields, None, &format!("{name}.{}", variant.name))
                })?;
            }
        }
    }
    has_no_cycle(schema)
}

fn references_exist(schema: &Schema, shape: &Shape, place: &str) -> Result {
    match shape {
        Shape::Named(name) if !schema.definitions.contains_key(name) => Err(SchemaError::new(
            place,
            format!("dangling reference: `{name}` is not among the types"),
        )),
        _ => shape.parts().into_iter().try_for_each(|part| references_exist(schema, part, place)),
    }
}

fn distinct<T: Ord + Copy + std::fmt::Display>(
    mut items: impl Iterator<Item = T>,
    what: &str,
    place: &str,
) -> Result {
    let mut seen = BTreeSet::new();
    match items.find(|item| !seen.insert(*item)) {
        Some(twice) => Err(SchemaError::new(place, format!("the {what} `{twice}` is there twice"))),
        None => Ok(()),
    }
}

fn check_fields(fields: &[Field], version: Option<u32>, place: &str) -> Result {
    distinct(fields.iter().map(|field| &field.name), "field", place)?;
    for field in fields {
        let steps: Vec<_> = [Some(0), Some(field.since), field.retired, field.removed]
            .into_iter()
            .flatten()
            .collect();
        let cause = match version {
            None if steps != [0, 1] => {
                "`since`, `retired` and `removed` need a struct with a `version`"
            }
            Some(_) if !steps.is_sorted_by(|earlier, later| earlier < later) => {
                "`since`, `retired` and `removed` must rise from 1"
            }
            Some(version) if steps.iter().any(|&step| step > version.saturating_add(1)) => {
                "the field's versions are ahead of its struct's"
            }
            _ => continue,
        };
        return Err(SchemaError::new(&format!("{place}.{}", field.name), cause));
    }
    Ok(())
}

/// A struct may hold itself only behind a choice or a count, or no value of it would end. This peels
/// off structs that hold no others, without recursion, since a file may have very many.
fn has_no_cycle(schema: &Schema) -> Result {
    let mut holds: BTreeMap<&String, BTreeSet<&String>> = BTreeMap::new();
    let mut held_by: BTreeMap<&String, Vec<&String>> = BTreeMap::new();
    for (name, definition) in &schema.definitions {
        let mut inner = BTreeSet::new();
        if let Definition::Struct { fields, .. } = definition {
            let always = fields.iter().filter(|field| field.since == 1 && field.removed.is_none());
            always.for_each(|field| unconditional(&field.shape, &mut inner));
        }
        inner.iter().for_each(|inner| held_by.entry(inner).or_default().push(name));
        holds.insert(name, inner);
    }
    let mut finite: Vec<_> =
        holds.iter().filter(|(_, inner)| inner.is_empty()).map(|(name, _)| *name).collect();
    while let Some(name) = finite.pop() {
        holds.remove(name);
        for outer in held_by.remove(name).unwrap_or_default() {
            if holds.get_mut(outer).is_some_and(|inner| inner.remove(name) && inner.is_empty()) {
                finite.push(outer);
            }
        }
    }
    // Each that is left holds another that is left, so following them comes round.
    let (mut seen, mut next) = (BTreeSet::new(), holds.keys().next().copied());
    while let Some(name) = next {
        if !seen.insert(name) {
            return Err(SchemaError::new(
                name,
                "cyclic definition: the struct always contains itself, so no value of it ends",
            ));
        }
        next = holds.get(name).and_then(|inner| inner.first().copied());
    }
    Ok(())
}

fn unconditional<'a>(shape: &'a Shape, names: &mut BTreeSet<&'a String>) {
    let mut shapes = vec![shape];
    while let Some(shape) = shapes.pop() {
        match shape {
            Shape::Named(name) => names.extend([name]),
            Shape::Tuple(_) | Shape::Array(_, 1..) => shapes.extend(shape.parts()),
            _ => {}
        }
    }
}
