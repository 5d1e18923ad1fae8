//! What a well-formed file can still get wrong.

use super::format::format_of;
use super::{FORMAT_KEY, SchemaError};
use crate::plan::{Kind, Plan, Versioned};
use crate::walk::walk;
use packline_codec::__backend::{Definition, Field, Shape};
use packline_codec::{Config, ErrorKind};
use std::collections::{BTreeMap, BTreeSet};

type Result = std::result::Result<(), SchemaError>;

type Definitions = BTreeMap<String, Definition>;

pub(super) fn check_definitions(root: &Shape, definitions: &Definitions) -> Result {
    references_exist(definitions, root, "root")?;
    for (name, definition) in definitions {
        let records_defaults =
            matches!(definition, Definition::Struct { has_upgrade: Some(_), .. });
        for field in definition.fields() {
            if field.default.is_some() && !records_defaults {
                return Err(SchemaError::new(name, "`default` needs a struct with `upgrade`"));
            }
            references_exist(definitions, &field.shape, &format!("{name}.{}", field.name))?;
        }
        match definition {
            Definition::Struct { version: Some(0), .. } => {
                return Err(SchemaError::new(name, "versions start at 1"));
            }
            Definition::Struct { version: None, has_upgrade: Some(_), .. } => {
                return Err(SchemaError::new(name, "`upgrade` needs a struct with a `version`"));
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
    Ok(())
}

fn references_exist(definitions: &Definitions, shape: &Shape, place: &str) -> Result {
    match shape {
        Shape::Named(name) if !definitions.contains_key(name) => Err(SchemaError::new(
            place,
            format!("dangling reference: `{name}` is not among the types"),
        )),
        _ => shape
            .parts()
            .into_iter()
            .try_for_each(|part| references_exist(definitions, part, place)),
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

/// The checks that need the references resolved. `format` is the one that the file declares.
pub(super) fn check_plan(plan: &Plan, format: u64) -> Result {
    if let Some(name) = plan.endless_struct() {
        let cause = "cyclic definition: the struct always contains itself, so no value of it ends";
        return Err(SchemaError::new(name, cause));
    }
    let needed = format_of(plan);
    if format < needed {
        let cause = format!(
            "the file has format {format}, but its contents are those of format {needed}; \
             set `{FORMAT_KEY}` to {needed}"
        );
        return Err(SchemaError::new("", cause));
    }
    plan.nodes.iter().try_for_each(|node| match (&node.name, &node.kind) {
        (Some(name), Kind::Versioned(versioned)) => check_defaults(plan, versioned, name),
        _ => Ok(()),
    })
}

/// Each default must be one value of its field's type, as far as that can be read.
fn check_defaults(plan: &Plan, versioned: &Versioned, name: &str) -> Result {
    // A file may have very many defaults, so each gets little work.
    let config = Config::new().with_max_empty_elements(0);
    for field in &versioned.fields {
        let Some(mut bytes) = field.default.as_deref() else { continue };
        if let Err(error) = walk(plan, field.node, &mut bytes, &config, ())
            && !matches!(error.kind(), ErrorKind::LimitExceeded | ErrorKind::Unsupported)
        {
            let cause = format!("the default is not a value of the field's type: {error}");
            return Err(SchemaError::new(&format!("{name}.{}", field.name), cause));
        }
    }
    Ok(())
}
