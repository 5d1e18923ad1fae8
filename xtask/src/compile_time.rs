//! How long programs with wide types take to compile, beside serde with postcard.

use std::fs;

use crate::{Result, shell};

const FIELD_TYPES: [&str; 8] =
    ["u64", "String", "Option<u32>", "Vec<u8>", "i32", "f64", "Vec<String>", "bool"];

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

/// The type of the `nth` field. Neighbouring variants differ, so that their code cannot be merged.
fn field_type(nth: usize) -> &'static str {
    FIELD_TYPES[(nth + nth / 8 + nth * nth / 64) % FIELD_TYPES.len()]
}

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

/// The sum of the user and system time on the last line of `times`, such as `0m1.25s 0m0.10s`.
fn children_seconds(times: &str) -> Option<f64> {
    let seconds = |time: &str| {
        let (minutes, seconds) = time.strip_suffix('s')?.split_once('m')?;
        Some(60.0 * minutes.parse::<f64>().ok()? + seconds.parse::<f64>().ok()?)
    };
    times.lines().last()?.split_whitespace().map(seconds).sum()
}

/// Builds each program in the release profile, prints the times and sizes, and fails above the limit.
pub fn run() -> Result {
    let package = shell::target_dir().join("compile-time");
    fs::create_dir_all(package.join("src"))?;
    let manifest = format!(
        "[package]\nname = 'wide'\nedition = '2024'\n[workspace]\n[profile.release]\nstrip = true\n\
         [dependencies]\npackline.path = {:?}\nserde = {{ version = '1', features = ['derive'] }}\n\
         postcard = {{ version = '1', default-features = false, features = ['use-std'] }}\n",
        shell::root().join("crates/packline"),
    );
    shell::write(&package.join("Cargo.toml"), &manifest)?;
    // The same versions as the benchmarks.
    fs::copy(shell::root().join("Cargo.lock"), package.join("Cargo.lock"))?;
    let build = |source: &str| -> Result<(f64, u64)> {
        shell::write(&package.join("src/main.rs"), source)?;
        // The shell's `times` gives CPU time, which other work disturbs little. An empty wrapper turns
        // off any compiler cache.
        let mut sh = shell::command("sh");
        sh.args(["-c", "\"$0\" build --release --target-dir target && times"]);
        sh.arg(shell::cargo().get_program()).current_dir(&package).env("RUSTC_WRAPPER", "");
        let seconds = children_seconds(&shell::output(&mut sh)?).ok_or("cannot read `times`")?;
        let program = shell::program(&package.join("target/release"), "wide");
        Ok((seconds, fs::metadata(program)?.len() / 1000))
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
