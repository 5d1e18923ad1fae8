//! Python's own words, its literals, and the files of the runtime.

use crate::runtime::Runtime;

macro_rules! files {
    ($($name:literal)*) => {
        [$(include_str!(concat!("../../runtime/python/", $name, ".py"))),*]
    };
}

/// Each file needs only those before it when it is loaded.
const FILES: &[&str] = &files!(
    "errors" "limits" "payloads" "integers" "floats" "text" "lists" "maps" "choices" "evolution"
    "times" "meanings" "runs" "columns" "batches" "packing" "builders" "frames" "log_blocks"
    "log_bodies" "compare" "logs"
);

/// What every module has, whatever its schema.
pub const ALWAYS_EXPORTED: &[&str] = &["FrameReader", "LogReader", "encode_frame"];

pub const KEYWORDS: &str = "\
    False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while \
    with yield";

/// The modules of the standard library that the runtime may import.
pub const MODULES: &str = "\
    array collections contextlib dataclasses datetime decimal functools importlib io itertools \
    json math os re struct sys types typing uuid zlib";

/// The builtins that a module may use, and names that mean something to mypy.
pub const BUILTINS: &str = "\
    ArithmeticError AttributeError BaseException Exception ImportError IndexError LookupError \
    MemoryError OverflowError RecursionError StopIteration TypeError UnicodeDecodeError \
    UnicodeEncodeError ValueError abs all annotations any bool bytearray bytes chr dict divmod \
    enumerate float format getattr hasattr id int isinstance iter len list map max memoryview min \
    next object ord property range repr reveal_locals reveal_type reversed set slice sorted \
    staticmethod str sum super tuple type zip";

/// The runtime, cut into its top-level definitions.
pub fn runtime() -> Runtime {
    // A decorator counts as a comment, so that the line after it names the definition.
    Runtime::new(FILES, &["#", "@"], |line| {
        if let Some(rest) = line.strip_prefix("def ").or(line.strip_prefix("class ")) {
            return words(rest).next();
        }
        let name = words(line).next()?;
        let rest = line.strip_prefix(name)?;
        (rest.starts_with(" = ") || rest.starts_with(": typing.TypeAlias = ")).then_some(name)
    })
}

/// A line for each module that `code` takes something from.
pub fn imports(code: &str) -> String {
    let is_used = |module: &&str| {
        let prefix = format!("{module}.");
        code.match_indices(&prefix).any(|(at, _)| !code[..at].ends_with(is_in_word))
    };
    let line = |module| match module {
        "collections" => "import collections.abc\n".into(),
        _ => format!("import {module}\n"),
    };
    MODULES.split(' ').filter(is_used).map(line).collect()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The identifiers in `code`.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty())
}

pub fn bytes_literal(bytes: &[u8]) -> String {
    let escaped: Vec<_> = bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect();
    format!("b\"{}\"", escaped.concat())
}

pub fn bool_literal(value: bool) -> &'static str {
    if value { "True" } else { "False" }
}

/// The bytes of `number` as a varint.
pub fn varint(mut number: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number > 127 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}
