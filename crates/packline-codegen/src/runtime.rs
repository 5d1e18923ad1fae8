//! The parts of a runtime that some code uses.

use std::collections::{BTreeMap, BTreeSet};

/// The top-level declarations of a runtime's source files.
pub struct Runtime {
    /// The name and the text of each, in the order of the files.
    pieces: Vec<(&'static str, &'static str)>,
    comment_starts: &'static [&'static str],
}

impl Runtime {
    /// Cuts `files` into pieces, at each empty line that an unindented line follows.
    ///
    /// A piece is named by the first line that is not a comment, if `declared` gives a name for that.
    /// Other pieces are dropped, such as imports. A comment is a line that has one of
    /// `comment_starts` after its indentation.
    pub fn new(
        files: &[&'static str],
        comment_starts: &'static [&'static str],
        declared: fn(&'static str) -> Option<&'static str>,
    ) -> Self {
        let mut runtime = Self { pieces: Vec::new(), comment_starts };
        for file in files {
            let breaks = file.match_indices("\n\n").map(|(at, _)| at + 2);
            let mut start = 0;
            for end in breaks.filter(|&at| !file[at..].starts_with(' ')).chain([file.len()]) {
                let text = file[start..end].trim();
                let name = runtime.code_lines(text).next().and_then(declared);
                runtime.pieces.extend(name.map(|name| (name, text)));
                start = end;
            }
        }
        runtime
    }

    /// The names of the pieces.
    pub fn names(&self) -> BTreeSet<&'static str> {
        self.pieces.iter().map(|&(name, _)| name).collect()
    }

    /// Every word in the runtime's code. No generated name that avoids them can hide a part of the
    /// runtime, or a global that it uses.
    pub fn words(&self) -> BTreeSet<&'static str> {
        self.pieces.iter().flat_map(|&(_, text)| self.words_of(text)).collect()
    }

    /// The name and the text of each piece that `code` names, and of those that they name in turn.
    pub fn used_by(&self, code: &str) -> Vec<(&'static str, &'static str)> {
        let mut unused: BTreeMap<_, _> = self.pieces.iter().copied().collect();
        let mut unread = vec![code];
        while let Some(text) = unread.pop() {
            unread.extend(self.words_of(text).filter_map(|word| unused.remove(word)));
        }
        self.pieces.iter().copied().filter(|(name, _)| !unused.contains_key(name)).collect()
    }

    /// The lines of `text` that are not comments.
    pub fn code_lines<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
        let starts = self.comment_starts;
        text.lines().filter(move |line| !starts.iter().any(|it| line.trim_start().starts_with(it)))
    }

    fn words_of<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> + use<'t> {
        self.code_lines(text).flat_map(words)
    }
}

/// The words in a line of code, but for those in double quotes or after a single dot.
fn words(line: &str) -> Vec<&str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    let (mut words, mut rest) = (Vec::new(), line);
    while let Some(start) = rest.find(|letter| letter == '"' || is_in_word(letter)) {
        let (before, from) = rest.split_at(start);
        if let Some(quoted) = from.strip_prefix('"') {
            let mut is_escaped = false;
            let ends = |letter| {
                let ends = letter == '"' && !is_escaped;
                is_escaped = letter == '\\' && !is_escaped;
                ends
            };
            rest = quoted.split_once(ends).map_or("", |(_, after)| after);
        } else {
            let word;
            (word, rest) = from.split_at(from.find(|it| !is_in_word(it)).unwrap_or(from.len()));
            words.extend((!before.ends_with('.') || before.ends_with("..")).then_some(word));
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_pieces_that_code_names_are_used() {
        let file = "import a\n\n# d\ndef a:\n    b\n\n    x.c\n\n\ndef b:\n    \"\\\" c\"\n\ndef c:\n\ndef d:";
        let runtime =
            Runtime::new(&[file], &["#"], |line| line.strip_prefix("def ")?.strip_suffix(':'));
        let used = runtime.used_by("f(...a)");
        assert_eq!(used, [("a", "# d\ndef a:\n    b\n\n    x.c"), ("b", "def b:\n    \"\\\" c\"")]);
    }
}
