//! Indented lines of code, and text from a schema as a part of them.

use packline_reflect::__plan::needs_escape;
use std::fmt::{Display, Write};

/// Source code that is being printed.
pub struct Code {
    text: String,
    indent: &'static str,
    level: usize,
}

impl Code {
    /// No code yet. `indent` is one level of indentation.
    pub fn new(indent: &'static str) -> Self {
        Self { text: String::new(), indent, level: 0 }
    }

    /// Adds each line of `text` at the current level. Empty text adds an empty line.
    pub fn line(&mut self, text: impl Display) {
        for line in text.to_string().split('\n') {
            if !line.is_empty() {
                self.text.extend(std::iter::repeat_n(self.indent, self.level));
            }
            self.text.extend([line, "\n"]);
        }
    }

    /// Adds the line `head`, and what `body` adds one level deeper.
    pub fn indented(&mut self, head: impl Display, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.level += 1;
        body(self);
        self.level -= 1;
    }

    /// The code.
    pub fn finish(self) -> String {
        self.text
    }
}

/// `text` as a string literal, which is the same in both languages. It has one line, and none of the
/// invisible characters that reorder text.
pub fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => literal.extend(['\\', letter]),
            // With `<` escaped, the code can stand in a page's `<script>`.
            _ if needs_escape(letter) || matches!(letter, '<' | '\u{feff}') => {
                write!(literal, "\\u{:04x}", u32::from(letter)).expect("a String takes any text");
            }
            _ => literal.push(letter),
        }
    }
    literal + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_cannot_end_early() {
        assert_eq!(literal("a\"\\\n</é\u{2028}"), r#""a\"\\\u000a\u003c/é\u2028""#);
    }
}
