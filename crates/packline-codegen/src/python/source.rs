//! Python's own words.

pub const KEYWORDS: &str = "\
    False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while \
    with yield";

/// The modules of the standard library that a module may import.
pub const MODULES: &str = "dataclasses decimal typing uuid";

/// The builtins that no type may hide, and names that mean something to mypy. Programs use the names
/// that types get, such as `ValueError_`, so this list must not change.
pub const BUILTINS: &str = "\
    ArithmeticError AttributeError BaseException Exception ImportError IndexError LookupError \
    MemoryError OverflowError RecursionError StopIteration TypeError UnicodeDecodeError \
    UnicodeEncodeError ValueError abs all annotations any bool bytearray bytes chr dict divmod \
    enumerate float format getattr hasattr id int isinstance iter len list map max memoryview min \
    next object ord property range repr reveal_locals reveal_type reversed set slice sorted \
    staticmethod str sum super tuple type zip";

/// A line for each module that `code` takes something from.
pub fn imports(code: &str) -> String {
    let is_used = |module: &&str| {
        let prefix = format!("{module}.");
        code.match_indices(&prefix).any(|(at, _)| !code[..at].ends_with(is_in_word))
    };
    MODULES.split(' ').filter(is_used).map(|module| format!("import {module}\n")).collect()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The identifiers in `code`.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty())
}
