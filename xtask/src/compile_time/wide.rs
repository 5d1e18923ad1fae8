//! How long programs with wide types take to compile, beside serde with postcard.

use super::program::{self, Program, SERDE, field_type};
use crate::{Result, shell};

/// The most that packline may take, in times of the other's.
const LIMIT: f64 = 2.0;

/// Each library, and a `main` that uses it. Only packline decodes in place as well.
const LIBRARIES: [(&str, &str); 2] = [
    (
        "packline",
        "let mut value: Wide = packline::decode(input).unwrap();
        packline::decode_in_place(&mut value, input).unwrap();
        black_box(packline::encode(&value).unwrap());",
    ),
    (
        "serde",
        "let value: Wide = postcard::from_bytes(input).unwrap();
        black_box(postcard::to_stdvec(&value).unwrap());",
    ),
];

fn wide_enum(variants: usize) -> String {
    let variant = |index: usize| {
        let fields = (0..4).map(|field| field_type(4 * index + field));
        format!("V{index}({}),", fields.collect::<Vec<_>>().join(", "))
    };
    format!("enum Wide {{ {} }}", (0..variants).map(variant).collect::<String>())
}

fn wide_struct(fields: usize) -> String {
    let field = |index| format!("f{index}: {},", field_type(index));
    format!("struct Wide {{ {} }}", (0..fields).map(field).collect::<String>())
}

/// Builds each program in the release profile, prints the times and sizes, and fails above the limit.
pub fn run() -> Result {
    let program = Program::new("wide", &(program::packline(&shell::root()) + SERDE))?;
    let build = |source: &str| -> Result<(f64, u64)> {
        Ok((program.build("release", source)?, program.bytes()? / 1000))
    };
    build("fn main() {}")?;

    println!(
        "{:<24}{:>18}{:>22}{:>8}",
        "CPU time to compile", "packline", "serde and postcard", "ratio"
    );
    let mut worst = 0f64;
    for (name, definition) in [
        ("enum of 20 variants", wide_enum(20)),
        ("enum of 100 variants", wide_enum(100)),
        ("struct of 200 fields", wide_struct(200)),
    ] {
        let [ours, theirs] = LIBRARIES.map(|(library, main)| {
            let source = format!(
                "use std::hint::black_box;
                #[derive({library}::Serialize, {library}::Deserialize)] {definition}
                fn main() {{ let input = black_box(&[0u8][..]); {main} }}"
            );
            build(&source)
        });
        let (ours, theirs) = (ours?, theirs?);
        let cell = |(seconds, kilobytes)| format!("{seconds:.1} s, {kilobytes} kB");
        let ratio = ours.0 / theirs.0;
        println!("{name:<24}{:>18}{:>22}{ratio:>8.2}", cell(ours), cell(theirs));
        worst = worst.max(ratio);
    }
    if worst > LIMIT {
        return Err(format!("packline takes over {LIMIT} times as long to compile").into());
    }
    Ok(())
}
