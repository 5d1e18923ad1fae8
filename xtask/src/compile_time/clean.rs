//! The clean build of a crate of 50 types, beside the last release and serde with postcard.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::{array, thread};

use super::program::{self, Program, SERDE, field_type};
use crate::{Result, shell};

/// The last release, and its commit.
const RELEASE: (&str, &str) = ("0.1", "8bf1625");
/// The most that a build may take, in times of the last release's.
const LIMIT: f64 = 1.1;
const TYPES: usize = 50;
const PROFILES: [&str; 2] = ["dev", "release"];

/// What is built, and its CPU seconds with today's packline, the last release, and serde with postcard.
struct Row(String, [f64; 3]);

/// The figures, which print as a section of Markdown.
pub struct Builds {
    rows: Vec<Row>,
    /// Other people's crates that a default build has and the last release's had not.
    new_dependencies: Vec<String>,
}

/// A struct of 4 to 11 fields or, for every fifth, an enum. Nine of ten hold the type before them.
fn definition(index: usize) -> String {
    let field = |nth| field_type(11 * index + nth);
    let inner = match index % 10 {
        0 => "u16".to_owned(),
        1 | 5 | 8 => format!("Vec<T{}>", index - 1),
        3 | 7 => format!("Option<T{}>", index - 1),
        _ => format!("T{}", index - 1),
    };
    if index % 5 == 4 {
        let [a, b, c, d] = [0, 1, 2, 3].map(field);
        format!("enum T{index} {{ A, B({a}), C({b}, {c}), D {{ d: {d}, inner: {inner} }} }}")
    } else {
        let fields = (0..3 + index % 8).map(|nth| format!("f{nth}: {}, ", field(nth)));
        format!("struct T{index} {{ {}inner: {inner} }}", fields.collect::<String>())
    }
}

/// A program that decodes and encodes every tenth type, which holds the nine before it.
fn source(derives: &str, decode: &str, encode: &str) -> String {
    let derive = format!("#[derive({derives}::Serialize, {derives}::Deserialize)]");
    let types: String = (0..TYPES).map(|it| format!("{derive} {}\n", definition(it))).collect();
    let round_trip = |index| {
        format!("black_box({encode}(&{decode}::<T{index}>(black_box(&[0])).unwrap()).unwrap());\n")
    };
    let main: String = (9..TYPES).step_by(10).map(round_trip).collect();
    format!("use std::hint::black_box;\n{types}fn main() {{\n{main}}}\n")
}

fn unpack_release() -> Result<PathBuf> {
    let tree = shell::target_dir().join("compile-time/release-source");
    shell::empty_dir(&tree)?;
    let archive = tree.join("tree.tar");
    shell::output(shell::command("git").args(["archive", RELEASE.1, "--output"]).arg(&archive))
        .map_err(|error| format!("needs release {} in git's history: {error}", RELEASE.0))?;
    shell::output(shell::command("tar").arg("-xf").arg(&archive).arg("-C").arg(&tree))?;
    Ok(tree)
}

/// The crates from outside the repository, on any target.
fn dependencies(program: &Program) -> Result<BTreeSet<String>> {
    let tree = shell::output(program.cargo().args(["tree", "--prefix=none", "--target=all"]))?;
    let names = tree.lines().filter_map(|line| line.split(' ').next());
    Ok(names.filter(|name| !name.starts_with("packline")).map(String::from).collect())
}

/// Runs three builds at once, so that a change in the machine's speed meets them all.
fn side_by_side(build: impl Fn(usize) -> Result<f64> + Sync) -> Result<[f64; 3]> {
    let [today, released, serde] = thread::scope(|scope| {
        let build = &build;
        let threads =
            [0, 1, 2].map(|it| scope.spawn(move || build(it).map_err(|error| error.to_string())));
        threads.map(|it| it.join().expect("a build does not panic"))
    });
    Ok([today?, released?, serde?])
}

impl Builds {
    /// Builds each library, and then the types.
    pub fn measure() -> Result<Self> {
        let ours = source("packline", "packline::decode", "packline::encode");
        let theirs = source("serde", "postcard::from_bytes", "postcard::to_stdvec");
        let programs = [
            (Program::new("today", &program::packline(&shell::root()))?, &ours),
            (Program::new("release", &program::packline(&unpack_release()?))?, &ours),
            (Program::new("serde", SERDE)?, &theirs),
        ];
        let mut rows = Vec::new();
        for profile in PROFILES {
            eprintln!("Clean builds in the {profile} profile");
            programs.iter().try_for_each(|(program, _)| program.clean())?;
            let alone = side_by_side(|index| programs[index].0.build(profile, "fn main() {}"))?;
            let types = side_by_side(|index| programs[index].0.build(profile, programs[index].1))?;
            let whole = array::from_fn(|index| alone[index] + types[index]);
            rows.push(Row(format!("the library alone, {profile}"), alone));
            rows.push(Row(format!("with {TYPES} types, {profile}"), whole));
        }
        let (today, released) = (dependencies(&programs[0].0)?, dependencies(&programs[1].0)?);
        Ok(Self { rows, new_dependencies: today.difference(&released).cloned().collect() })
    }

    /// Fails on a new dependency, and on a build that takes too much longer than the last release's.
    pub fn check(&self) -> Result {
        let release = RELEASE.0;
        if !self.new_dependencies.is_empty() {
            let names = self.new_dependencies.join(", ");
            return Err(
                format!("a default build needs {names}, and that of {release} did not").into()
            );
        }
        match self.rows.iter().find(|Row(_, [today, released, _])| today / released > LIMIT) {
            Some(Row(name, _)) => {
                Err(format!("{name}: over {LIMIT} times as long as {release}").into())
            }
            None => Ok(()),
        }
    }
}

impl Display for Builds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let release = RELEASE.0;
        writeln!(
            f,
            "## A crate of {TYPES} types\n\n\
             CPU time of a clean build with default features, dependencies included. The three builds of a row run at once.\n\
             The crate derives both traits for its structs and enums, which nest ten deep, and encodes and decodes them.\n\
             `cargo xtask bench --compile-time` prints this table. It fails if a build takes over {LIMIT} times as long as\n\
             with {release}, or has a new dependency.\n\n\
             | Build | packline | packline {release} | Ratio | serde and postcard | Ratio |\n\
             | --- | ---: | ---: | ---: | ---: | ---: |"
        )?;
        for Row(name, [today, released, serde]) in &self.rows {
            let beside = |other: f64| format!("{other:.1} s | {:.2}", today / other);
            writeln!(f, "| {name} | {today:.1} s | {} | {} |", beside(*released), beside(*serde))?;
        }
        writeln!(f)
    }
}
