//! Rustdoc's JSON of several crates, joined: rustdoc does not follow a re-export out of its crate.

use std::collections::HashMap;
use std::path::Path;

use rustdoc_types::{Attribute, Crate, FORMAT_VERSION, Id, Item, ItemEnum, ItemKind};

use super::manifests::Manifests;
use crate::{Result, shell};

/// An item in the JSON of one crate, by that crate's index. Each crate has its own ids.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place(pub usize, pub Id);

pub struct Docs {
    /// The facade is first.
    pub crates: Vec<Crate>,
    definitions: HashMap<(Vec<String>, ItemKind), Place>,
}

impl Docs {
    pub fn build(workspace: &Path, manifests: &Manifests, target_dir: &Path) -> Result<Self> {
        let mut cargo = shell::cargo();
        cargo.current_dir(workspace).args(["doc", "--locked", "--lib", "--no-deps"]);
        cargo.args(manifests.names().map(|name| format!("--package={name}")));
        let facade = manifests.names().next().unwrap_or_default();
        cargo.args(manifests.features().map(|feature| format!("--features={facade}/{feature}")));
        // A hidden item is no promise, but it can stop users from implementing a trait.
        cargo
            .env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json --document-hidden-items");
        // Cargo cannot tell whether JSON is up to date.
        shell::empty_dir(&target_dir.join("doc"))?;
        shell::output(cargo.env("RUSTC_BOOTSTRAP", "1").arg("--target-dir").arg(target_dir))?;

        let (mut crates, mut definitions) = (Vec::new(), HashMap::new());
        for (index, name) in manifests.names().enumerate() {
            let json =
                shell::read(&target_dir.join(format!("doc/{}.json", name.replace('-', "_"))))?;
            if !json.contains(&format!("\"format_version\":{FORMAT_VERSION}}}")) {
                return Err("xtask's `rustdoc-types` does not fit this toolchain's JSON".into());
            }
            let docs: Crate = serde_json::from_str(&json)?;
            for (id, summary) in docs.paths.iter().filter(|(_, it)| it.crate_id == 0) {
                definitions.insert((summary.path.clone(), summary.kind), Place(index, *id));
            }
            // The paths of procedural macros have ids that lead to no item.
            for item in docs.index.values().filter(|it| matches!(it.inner, ItemEnum::ProcMacro(_)))
            {
                let path = [&docs.index[&docs.root].name, &item.name]
                    .into_iter()
                    .flatten()
                    .cloned()
                    .collect();
                definitions.insert((path, item.inner.item_kind()), Place(index, item.id));
            }
            crates.push(docs);
        }
        Ok(Self { crates, definitions })
    }

    /// Gives `None` for a private item, and for one of another crate.
    pub fn item(&self, Place(index, id): Place) -> Option<&Item> {
        self.crates[index].index.get(&id).filter(|item| item.crate_id == 0)
    }

    /// The same item in the crate that defines it, if that is one of these.
    pub fn definition(&self, place: Place) -> Place {
        let summary = self.crates[place.0].paths.get(&place.1).filter(|it| it.crate_id != 0);
        *summary.and_then(|it| self.definitions.get(&(it.path.clone(), it.kind))).unwrap_or(&place)
    }

    /// The path of an item from outside the workspace. Private modules are left out, as they may move.
    pub fn foreign_path(&self, Place(index, id): Place) -> Option<String> {
        let path = &self.crates[index].paths.get(&id)?.path;
        if self.crates.iter().any(|it| it.index[&it.root].name.as_ref() == path.first()) {
            return None;
        }
        Some(match &path.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["core" | "alloc" | "std", module, .., name] => format!("std::{module}::{name}"),
            ["serde_core", .., name] => format!("serde::{name}"),
            [first, .., name] => format!("{first}::{name}"),
            whole => whole.concat(),
        })
    }

    /// Each path by which users can name an item, without the facade's own name.
    pub fn exports(&self) -> Result<Vec<(String, Place)>> {
        let mut found = Vec::new();
        self.export_members("", Place(0, self.crates[0].root), &mut found)?;
        Ok(found)
    }

    fn export_members(
        &self,
        prefix: &str,
        module: Place,
        found: &mut Vec<(String, Place)>,
    ) -> Result {
        let Some(ItemEnum::Module(members)) = self.item(module).map(|it| &it.inner) else {
            return Err(format!("`{prefix}*` re-exports from no module of the workspace").into());
        };
        for member in members.items.iter().map(|id| Place(module.0, *id)) {
            let Some(item) = self.item(member).filter(|it| !is_hidden(it)) else { continue };
            let (name, place) = match (&item.inner, &item.name) {
                (ItemEnum::Use(import), _) => {
                    let id = import.id.ok_or(format!("cannot follow `{}`", import.source))?;
                    let place = self.definition(Place(module.0, id));
                    if import.is_glob {
                        self.export_members(prefix, place, found)?;
                        continue;
                    }
                    (&import.name, place)
                }
                (_, Some(name)) => (name, member),
                (_, None) => continue,
            };
            match self.item(place) {
                Some(item) if is_hidden(item) => continue,
                Some(Item { inner: ItemEnum::Module(_), .. }) => {
                    self.export_members(&format!("{prefix}{name}::"), place, found)?;
                }
                _ => {}
            }
            found.push((format!("{prefix}{name}"), place));
        }
        Ok(())
    }
}

pub fn is_hidden(item: &Item) -> bool {
    item.attrs.iter().any(|it| matches!(it, Attribute::Other(text) if text == "#[doc(hidden)]"))
}
