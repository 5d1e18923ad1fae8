//! The clean build of a crate of 50 types, beside serde with postcard.

use std::fmt::{self, Display};
use std::thread;

use super::program::{self, Program, SERDE, field_type};
use crate::{Result, shell};

/// The most that the types may take in a release build, in times of serde with postcard.
const LIMIT: f64 = 3.0;
const TYPES: usize = 50;
const PROFILES: [&str; 2] = ["dev", "release"];

/// What is built, and its CPU seconds with packline and with serde and postcard.
struct Row(String, [f64; 2]);

/// The figures, which print as a section of Markdown.
pub struct Builds {
    rows: Vec<Row>,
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

/// Runs both builds at once, so that a change in the machine's speed meets them alike.
fn side_by_side(build: impl Fn(usize) -> Result<f64> + Sync) -> Result<[f64; 2]> {
    let [ours, theirs] = thread::scope(|scope| {
        let build = &build;
        let threads =
            [0, 1].map(|it| scope.spawn(move || build(it).map_err(|error| error.to_string())));
        threads.map(|it| it.join().expect("a build does not panic"))
    });
    Ok([ours?, theirs?])
}

impl Builds {
    /// Builds each library, and then the types.
    pub fn measure() -> Result<Self> {
        let ours = source("packline", "packline::decode", "packline::encode");
        let theirs = source("serde", "postcard::from_bytes", "postcard::to_stdvec");
        let programs = [
            (Program::new("ours", &program::packline(&shell::root()))?, &ours),
            (Program::new("serde", SERDE)?, &theirs),
        ];
        let mut rows = Vec::new();
        for profile in PROFILES {
            eprintln!("Clean builds in the {profile} profile");
            programs.iter().try_for_each(|(program, _)| program.clean())?;
            let alone = side_by_side(|index| programs[index].0.build(profile, "fn main() {}"))?;
            let types = side_by_side(|index| programs[index].0.build(profile, programs[index].1))?;
            rows.push(Row(format!("the library, {profile}"), alone));
            rows.push(Row(format!("the {TYPES} types, {profile}"), types));
        }
        Ok(Self { rows })
    }

    /// Fails if the types take too long in the last profile.
    pub fn check(&self) -> Result {
        match self.rows.last() {
            Some(Row(name, [ours, theirs])) if ours / theirs > LIMIT => {
                Err(format!("{name}: over {LIMIT} times as long as serde with postcard").into())
            }
            _ => Ok(()),
        }
    }
}

impl Display for Builds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "## A crate of {TYPES} types\n\n\
             CPU time of a clean build with default features: first of the library with its dependencies, and then of the crate.\n\
             That derives both traits for its structs and enums, which nest ten deep, and encodes and decodes them.\n\
             `cargo xtask bench --compile-time` prints this table, and fails if its last ratio is above {LIMIT}.\n\n\
             | Build | packline | serde and postcard | Ratio |\n\
             | --- | ---: | ---: | ---: |"
        )?;
        for Row(name, [ours, theirs]) in &self.rows {
            writeln!(f, "| {name} | {ours:.1} s | {theirs:.1} s | {:.2} |", ours / theirs)?;
        }
        writeln!(f)
    }
}
