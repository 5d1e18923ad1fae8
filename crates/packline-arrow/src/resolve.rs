//! The one schema that the records of many are read by.

use crate::error::{at, refuse};
use packline_codec::{ErrorKind, Result};
use packline_logfile::check_reads_all;
use packline_reflect::__plan::{Kind, plan_of};
use packline_reflect::Schema;
use serde_json::Value;
use std::cmp::Reverse;
use std::sync::Arc;

/// The schema that has the highest version of each struct, and every variant that an enum ever had. It
/// does not depend on the order of `schemas`.
pub fn highest(mut schemas: Vec<Arc<Schema>>, accepts_rename: bool) -> Result<Arc<Schema>> {
    schemas.sort_by_cached_key(|schema| (Reverse(rank(schema)), schema.to_json()));
    let mut refusal = None;
    for (place, base) in schemas.iter().enumerate() {
        // Unless it is the highest, a schema by itself would leave out the fields of another.
        let alone = (place == 0).then(|| base.clone());
        for schema in completed(base, &schemas).into_iter().chain(alone) {
            match check_reads_all(&schema, &schemas, accepts_rename) {
                Ok(()) => return Ok(schema),
                Err(error) => _ = refusal.get_or_insert(error),
            }
        }
    }
    Err(match refusal {
        Some(error) => at("no type of these logs reads all of them", &error),
        None => refuse(ErrorKind::Absent, "there is no log that has a schema"),
    })
}

/// Its versions, its members, and how much it says of upgrades and defaults.
fn rank(schema: &Schema) -> [u64; 3] {
    let each = plan_of(schema).nodes.iter().map(|node| match &node.kind {
        Kind::Versioned(it) => {
            let defaults = it.fields.iter().filter(|field| field.default.is_some()).count();
            let said = it.has_upgrade.map_or(0, |has| 1 + u64::from(has)) + defaults as u64;
            [it.version.into(), it.fields.len() as u64, said]
        }
        Kind::Enum(it) => [0, it.variants.len() as u64, 0],
        _ => [0; 3],
    });
    each.fold([0; 3], |sum, one| [0, 1, 2].map(|index| sum[index] + one[index]))
}

/// `base`, with what the `others` add to its types of the same name.
fn completed(base: &Arc<Schema>, others: &[Arc<Schema>]) -> Option<Arc<Schema>> {
    let parse = |schema: &Schema| serde_json::from_str::<Value>(&schema.to_json()).ok();
    let (mut file, mut has_changed) = (parse(base)?, false);
    for other in others.iter().filter(|other| !Arc::ptr_eq(other, base)) {
        for (name, theirs) in parse(other)?["types"].as_object().into_iter().flatten() {
            let ours = &mut file["types"][name];
            if ours.is_null() {
                *ours = theirs.clone();
            } else if ours["version"]
                .as_u64()
                .is_some_and(|it| Some(it) < theirs["version"].as_u64())
            {
                (*ours, has_changed) = (theirs.clone(), true);
            } else if let Some(Value::Array(variants)) = ours.get_mut("enum") {
                for variant in theirs["enum"].as_array().into_iter().flatten() {
                    if variants.iter().all(|it| it["tag"] != variant["tag"]) {
                        let mut variant = variant.clone();
                        if variants.iter().any(|it| it["name"] == variant["name"]) {
                            variant["name"] =
                                format!("{}#{}", variant["name"].as_str()?, variant["tag"]).into();
                        }
                        variants.push(variant);
                        has_changed = true;
                    }
                }
            }
        }
    }
    if !has_changed {
        return Some(base.clone());
    }
    file["packline_schema"] = 2.into();
    Schema::from_json(file.to_string()).ok().map(Arc::new)
}
