//! `cargo xtask semver` on a facade that re-exports an inner crate, before and after each kind of edit.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use xtask::semver::{self, Listing, Releases};
use xtask::shell;

/// A module's name, and its source before and after.
type Edit = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const BREAKING: &[Edit] = &[
    ("removed", "pub fn f() {}", ""),
    ("hidden", "pub fn f() {}", "#[doc(hidden)] pub fn f() {}"),
    ("argument", "pub fn f(_: u8) {}", "pub fn f(_: u16) {}"),
    ("result", "pub fn f() -> Option<u8> { None }", "pub fn f() -> Option<i8> { None }"),
    ("bound", "pub fn f<T>(_: T) {}", "pub fn f<T: Copy>(_: T) {}"),
    ("sized", "pub fn f<T: ?Sized>(_: &T) {}", "pub fn f<T>(_: &T) {}"),
    ("lifetime", "pub fn f(_: &str) {}", "pub fn f(_: &'static str) {}"),
    ("not_const", "pub const fn f() {}", "pub fn f() {}"),
    ("now_unsafe", "pub fn f() {}", "pub unsafe fn f() {}"),
    ("constant", "pub const C: u8 = 0;", "pub const C: u16 = 0;"),
    ("alias", "pub type A = u8;", "pub type A = u16;"),
    ("receiver", "pub struct S; impl S { pub fn f(&self) {} }", "pub struct S; impl S { pub fn f(&mut self) {} }"),
    ("impl_bound", "pub struct S<T>(T); impl<T> S<T> { pub fn f() {} }", "pub struct S<T>(T); impl<T: Eq> S<T> { pub fn f() {} }"),
    ("derived", "#[derive(Clone)] pub struct S;", "pub struct S;"),
    ("not_send", "pub struct S(u8);", "pub struct S(*const u8);"),
    ("foreign_type", "pub trait T {} impl T for u8 {}", "pub trait T {}"),
    ("associated", "pub trait T { type A; } impl T for u8 { type A = u8; }", "pub trait T { type A; } impl T for u8 { type A = i8; }"),
    ("field_type", "pub struct S { pub a: u8 }", "pub struct S { pub a: i8 }"),
    ("public_field", "pub struct S { pub a: u8 }", "pub struct S { pub a: u8, pub b: u8 }"),
    ("private_field", "pub struct S(pub u8);", "pub struct S(pub u8, u8);"),
    ("variant", "pub enum E { A }", "pub enum E { A, B }"),
    ("hidden_variant", "pub enum E { A }", "pub enum E { A, #[doc(hidden)] B }"),
    ("variant_field", "pub enum E { A { a: u8 } }", "pub enum E { A { a: u8, b: u8 } }"),
    ("variant_order", "pub enum E { A, B }", "pub enum E { B, A }"),
    ("non_exhaustive", "pub enum E { A }", "#[non_exhaustive] pub enum E { A }"),
    ("repr", "#[repr(C)] pub struct S(pub u8);", "pub struct S(pub u8);"),
    ("required", "pub trait T {}", "pub trait T { fn f(&self); }"),
    ("hidden_required", "pub trait T {}", "pub trait T { #[doc(hidden)] fn f(&self); }"),
    ("lost_default", "pub trait T { fn f(&self) {} }", "pub trait T { fn f(&self); }"),
    ("supertrait", "pub trait T {}", "pub trait T: Send {}"),
    ("not_dyn", "pub trait T {}", "pub trait T { fn f() {} }"),
];

#[rustfmt::skip]
const COMPATIBLE: &[Edit] = &[
    ("added", "", "pub fn f() {}"),
    ("moved", "pub struct S; pub fn f(_: S) {}", "mod m { pub struct R; } pub use m::R as S; pub fn f(_: S) {}"),
    ("glob", "pub fn f() {}", "mod m { pub fn f() {} } pub use m::*;"),
    ("respelled", "pub fn f<T: Eq + Copy>(_a: T) {}", "pub fn f<T: Copy>(_b: T) where T: Eq {}"),
    ("now_const", "pub fn f() {}", "pub const fn f() {}"),
    ("now_send", "pub struct S(*const u8);", "pub struct S(u8);"),
    ("was_hidden", "#[doc(hidden)] pub fn f() {}", ""),
    ("open_enum", "#[non_exhaustive] pub enum E { A }", "#[non_exhaustive] pub enum E { A, B }"),
    ("closed_struct", "pub struct S { a: u8 }", "pub struct S { a: u8, pub b: u8 }"),
    ("provided", "pub trait T {}", "pub trait T { fn f(&self) {} }"),
    ("sealed", "mod m { pub trait S {} } pub trait T: m::S {}", "mod m { pub trait S {} } pub trait T: m::S { fn f(&self); }"),
];

fn scratch(name: &str) -> PathBuf {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("semver").join(name);
    shell::empty_dir(&dir).unwrap();
    dir
}

fn list(name: &str, features: &str, source: fn(&Edit) -> &'static str) -> Listing {
    let dir = scratch(name);
    let module = |edit: &Edit| format!("pub mod {} {{ {} }}\n", edit.0, source(edit));
    let package =
        |name| format!("[package]\nname = '{name}'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n");
    let facade =
        format!("[workspace]\n[dependencies]\ninner.path = 'inner'\n[features]\n{features}");
    fs::create_dir(dir.join("inner")).unwrap();
    for (file, text) in [
        ("Cargo.toml", package("facade") + &facade),
        ("lib.rs", "#[cfg(feature = \"all\")] pub use inner::*;".into()),
        ("inner/Cargo.toml", package("inner")),
        ("inner/lib.rs", BREAKING.iter().chain(COMPATIBLE).map(module).collect()),
    ] {
        fs::write(dir.join(file), text).unwrap();
    }
    shell::output(shell::cargo().current_dir(&dir).arg("generate-lockfile")).unwrap();
    semver::list(&dir, "facade", &dir.join("target")).unwrap()
}

#[test]
fn every_breaking_edit_fails_and_no_other() {
    let before = list("before", "all = []\ngone = []\ndefault = ['all']", |edit| edit.1);
    let after = list("after", "all = []\nnew = []\ndefault = []", |edit| edit.2);
    let dir = scratch("edits");
    Releases::read(&dir).unwrap().record("0.1", &before).unwrap();
    let releases = Releases::read(&dir).unwrap();
    releases.check(&before).unwrap();

    let faults = releases.check(&after).unwrap_err().to_string();
    let gone = faults.lines().filter_map(|line| line.strip_prefix("- "));
    let blamed: BTreeSet<_> =
        gone.map(|line| line.trim_start_matches("u8 as ").split(':').next().unwrap()).collect();
    let expected = BREAKING.iter().map(|edit| edit.0).chain(["feature default", "feature gone"]);
    assert_eq!(blamed, expected.collect(), "{faults}");
    assert!(faults.contains("- argument::f: fn(u8)\n+ argument::f: fn(u16)\n"), "{faults}");
    assert!(releases.added(&after).any(|line| line == "added::f: fn()"));
}

fn lines(text: &str) -> Listing {
    text.lines().map(String::from).collect()
}

#[test]
fn every_release_is_checked_and_none_is_recorded_twice() {
    let dir = scratch("releases");
    let read = || Releases::read(&dir).unwrap();
    assert!(read().check(&lines("a: mod")).is_err());
    read().record("0.9", &lines("a: mod")).unwrap();
    read().record("0.10", &lines("b: mod")).unwrap();
    assert!(read().record("0.9", &lines("")).is_err());
    assert!(read().record("next", &lines("")).is_err());

    let both = lines("a: mod\nb: mod");
    read().check(&both).unwrap();
    assert!(read().check(&lines("a: mod")).is_err());
    assert!(read().check(&lines("b: mod")).is_err());
    assert_eq!(read().added(&both).collect::<Vec<_>>(), ["a: mod"]);
}

#[test]
fn a_compatible_change_needs_a_reason_and_excuses_only_itself() {
    let dir = scratch("compatible");
    fs::write(dir.join("0.1.txt"), "f: fn<A>(A)\n").unwrap();
    let check = |changes: &str, today: &str| {
        fs::write(dir.join("compatible.txt"), changes).unwrap();
        Releases::read(&dir)?.check(&lines(today))
    };
    let renamed = "# Renamed.\n- <A>(A)\n+ <B>(B)\n";
    check(renamed, "f: fn<B>(B)").unwrap();
    assert!(check(renamed, "f: fn<B>(B) -> B").is_err());
    assert!(check(renamed, "").is_err());
    assert!(check(renamed, "f: fn<A>(A)").unwrap_err().to_string().contains("no need"));
    assert!(check("- <A>(A)\n+ <B>(B)\n", "f: fn<B>(B)").is_err());
    assert!(check("# Removed.\n- f: fn<A>(A)\n", "").is_err());
}
