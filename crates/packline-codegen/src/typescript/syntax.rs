//! Small pieces of TypeScript.

use crate::code::{Code, literal};
use crate::names::is_identifier;
use std::fmt::Display;

/// Prints `head {`, the body and `}`.
pub fn block(code: &mut Code, head: impl Display, body: impl FnOnce(&mut Code)) {
    code.indented(format_args!("{head} {{"), body);
    code.line("}");
}

/// Prints a function and an empty line.
pub fn function(code: &mut Code, signature: impl Display, body: impl FnOnce(&mut Code)) {
    block(code, format_args!("function {signature}"), body);
    code.line("");
}

/// Prints `body` so that its errors are thrown as `rethrown`, an expression of `error`.
pub fn guarded(code: &mut Code, rethrown: &str, body: impl FnOnce(&mut Code)) {
    code.indented("try {", body);
    code.line(format!("}} catch (error) {{\n  throw {rethrown};\n}}"));
}

/// The property `name` of `object`.
pub fn property(object: &str, name: &str) -> String {
    if is_identifier(name) {
        format!("{object}.{name}")
    } else {
        format!("{object}[{}]", literal(name))
    }
}

/// The last argument of a function that takes an optional bound.
pub fn bound(max: Option<u64>) -> String {
    max.map_or(String::new(), |max| format!(", {max}"))
}

/// `bytes` as an expression.
pub fn bytes(bytes: &[u8]) -> String {
    format!("new Uint8Array({bytes:?})")
}
