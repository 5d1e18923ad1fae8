//! What the manifests promise: features, and the versions of the crates that the API names.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::Listing;
use crate::{Result, shell};

/// The facade and the workspace's packages below it, as `cargo metadata` gives them. The facade is first.
pub struct Manifests(Vec<Value>);

impl Manifests {
    pub fn read(workspace: &Path, facade: &str) -> Result<Self> {
        let mut cargo = shell::cargo();
        cargo.current_dir(workspace).args(["metadata", "--no-deps", "--format-version=1"]);
        let metadata: Value = serde_json::from_str(&shell::output(&mut cargo)?)?;
        let find = |name: &str| array(&metadata["packages"]).find(|it| it["name"] == name);
        let mut open = vec![find(facade).ok_or(format!("the workspace has no `{facade}`"))?];
        let mut packages = Vec::new();
        while let Some(package) = open.pop() {
            if !packages.contains(package) {
                open.extend(dependencies(package).filter_map(|it| find(text(&it["name"]))));
                packages.push(package.clone());
            }
        }
        Ok(Self(packages))
    }

    /// The packages' names, the facade's first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|package| text(&package["name"]))
    }

    /// The facade's features.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        self.0[0]["features"].as_object().into_iter().flatten().map(|(name, _)| name.as_str())
    }

    /// The lines of the features, and of the dependencies that `items` name.
    pub fn promises(&self, items: &Listing) -> Listing {
        let mut lines = Listing::new();
        let features = &self.0[0]["features"];
        for feature in self.features() {
            lines.insert(format!("feature {feature}: exists"));
            let (mut seen, mut open) = (BTreeSet::new(), vec![feature]);
            while let Some(next) = open.pop() {
                let own = array(&features[next]).map(text).filter(|it| !features[it].is_null());
                open.extend(own.filter(|it| seen.insert(*it)));
            }
            lines.extend(seen.iter().map(|it| format!("feature {feature}: enables {it}")));
        }

        let words = items.iter().flat_map(|line| line.split(|it| " <>()[]&,;".contains(it)));
        let named: BTreeSet<_> = words.filter_map(|it| Some(it.split_once("::")?.0)).collect();
        for dependency in self.0.iter().flat_map(dependencies) {
            let name = text(&dependency["name"]);
            if dependency["path"].is_null() && named.contains(&*name.replace('-', "_")) {
                // The numbers up to the first that is not zero name a range of compatible versions.
                let numbers: Vec<_> = text(&dependency["req"]).split('.').collect();
                let zeros = numbers.iter().take_while(|it| it.trim_matches('^') == "0").count();
                let range = numbers[..numbers.len().min(zeros + 1)].join(".");
                lines.insert(format!("dependency {name}: {range}"));
            }
        }
        lines
    }
}

/// Leaves out those of tests and build scripts.
fn dependencies(package: &Value) -> impl Iterator<Item = &Value> {
    array(&package["dependencies"]).filter(|it| it["kind"].is_null())
}

fn array(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
