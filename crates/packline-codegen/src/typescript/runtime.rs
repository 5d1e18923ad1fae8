//! The files of `runtime/typescript`, and what of them a module gets.

use crate::runtime::Runtime;

const FILES: &[&str] = &[
    include_str!("../../runtime/typescript/error.ts"),
    include_str!("../../runtime/typescript/cursor.ts"),
    include_str!("../../runtime/typescript/codec.ts"),
    include_str!("../../runtime/typescript/frames.ts"),
    include_str!("../../runtime/typescript/integers.ts"),
    include_str!("../../runtime/typescript/scalars.ts"),
    include_str!("../../runtime/typescript/text.ts"),
    include_str!("../../runtime/typescript/collections.ts"),
    include_str!("../../runtime/typescript/evolution.ts"),
    include_str!("../../runtime/typescript/meanings.ts"),
    include_str!("../../runtime/typescript/zones.ts"),
    include_str!("../../runtime/typescript/json.ts"),
    include_str!("../../runtime/typescript/numbers.ts"),
    include_str!("../../runtime/typescript/layout.ts"),
    include_str!("../../runtime/typescript/packing.ts"),
    include_str!("../../runtime/typescript/columns.ts"),
    include_str!("../../runtime/typescript/batch.ts"),
];

const COMMENT_STARTS: &[&str] = &["//", "/*", "* ", "*/"];

/// The pieces that a module exports, if it has them.
pub const PUBLIC: &[&str] = &[
    "FrameReader",
    "JsonNumber",
    "JsonValue",
    "PacklineCodec",
    "PacklineError",
    "PacklineInput",
    "PacklineLimits",
    "encodeFrame",
];

pub fn load() -> Runtime {
    Runtime::new(FILES, COMMENT_STARTS, |line| {
        let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let keyword = words.find(|word| !matches!(*word, "export" | "declare"))?;
        let declares = ["class", "const", "function", "interface", "let", "type"];
        declares.contains(&keyword).then(|| words.next())?
    })
}

/// The pieces that `code` and frames need.
pub fn print(runtime: &Runtime, code: &str) -> String {
    let mut text = String::new();
    for (name, piece) in runtime.used_by(&format!("{code}\nFrameReader encodeFrame")) {
        if PUBLIC.contains(&name) {
            text.extend([piece, "\n"]);
        } else {
            for line in runtime.code_lines(piece) {
                text.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
            }
        }
        text.push('\n');
    }
    text
}
