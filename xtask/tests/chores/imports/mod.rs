//! No crate has an import cycle between its modules.

mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use self::tree::{Crate, ModulePath};

/// The imports of a codec trait that may close a cycle.
const ALLOWED: [(&str, &str); 4] = [
    // Each trait's methods take the type that calls them.
    ("encode::serialize", "encode::encoder"),
    ("decode::deserialize", "decode::decoder"),
    // Only that trait knows how long its input lives, so it gives the reader of a type's columns.
    ("decode::deserialize", "columns::reader"),
    ("decode::deserialize", "columns::read::parts"),
];

/// Each import that is part of a cycle. A module includes its submodules: it may import them and
/// be imported by them, and their imports from outside count as its own.
fn imports_in_cycles(source: &Crate) -> Vec<String> {
    let mut imports = source.imports();
    imports.retain(|(from, to)| !from.starts_with(to) && !to.starts_with(from));
    imports.retain(|(from, to)| !ALLOWED.contains(&(&from.join("::"), &to.join("::"))));

    // The two modules of one parent that an import runs between.
    let siblings = |(from, to): &(ModulePath, ModulePath)| {
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        [from, to].map(|path| path[..=shared].to_vec())
    };
    let mut edges: BTreeMap<ModulePath, BTreeSet<ModulePath>> = BTreeMap::new();
    for [from, to] in imports.iter().map(siblings) {
        edges.entry(from).or_default().insert(to);
    }
    let leads_back = |[from, to]: [ModulePath; 2]| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![&to]);
        while let Some(node) = open.pop() {
            open.extend(edges.get(node).into_iter().flatten().filter(|&next| seen.insert(next)));
        }
        seen.contains(&from)
    };
    let name = |path: &ModulePath| path.iter().fold("crate".to_owned(), |all, it| all + "::" + it);
    let cyclic = imports.iter().filter(|import| leads_back(siblings(import)));
    cyclic.map(|(from, to)| format!("{} -> {}", name(from), name(to))).collect()
}

#[test]
fn no_crate_has_an_import_cycle() {
    let root = xtask::shell::root();
    let crates = fs::read_dir(root.join("crates")).unwrap().map(|entry| entry.unwrap().path());
    let mut found = Vec::new();
    for dir in crates.chain(["bench-suite", "xtask"].map(|it| root.join(it))) {
        let name = dir.file_name().unwrap().display();
        let cyclic = imports_in_cycles(&Crate::read(&dir.join("src")));
        found.extend(cyclic.iter().map(|import| format!("{name}: {import}")));
    }
    assert!(found.is_empty(), "these imports are part of cycles:\n{}", found.join("\n"));
}

#[test]
fn cycles_are_found_through_reexports_paths_and_folders() {
    let check = |b: &str| {
        let a = "pub use a::A; mod a { use crate::{b::{self, inner::B}}; pub struct A(B); }";
        imports_in_cycles(&Crate::parse(&format!("{a} mod b {{ {b} }}")))
    };
    assert!(check("mod inner { pub struct B; } // use crate::A;\n").is_empty());
    assert!(check("#[cfg(test)] mod tests { use crate::A; }").is_empty());
    assert!(check("pub struct C; macro_rules! m { () => { use crate::b::C; } }").is_empty());
    for b in [
        "use crate::A;",
        "use super::a::*;",
        "fn f(_: crate::A) {}",
        "mod other { use crate::A as Renamed; }",
    ] {
        assert!(check(b).iter().any(|import| import.ends_with("-> crate::a")), "{b}");
    }
    let inside = check("mod inner { use super::other::C; } mod other { use super::inner::B; }");
    assert_eq!(inside.len(), 2, "{inside:?}");
}
