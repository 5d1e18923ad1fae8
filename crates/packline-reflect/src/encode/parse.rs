//! Reading JSON values from a stream. No token spans two lines, so it is read a line at a time.

use super::quick;
use super::tree::{Content, Place, Tree, Value};
use crate::text::quoted;
use json_event_parser::{JsonEvent, JsonSyntaxError, LowLevelJsonParser, LowLevelJsonParserResult};
use packline_codec::{Error, Result};
use std::io::{BufRead, Read};

const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];
/// Files that were joined may each start with one.
const BYTE_ORDER_MARK: char = '\u{feff}';
/// Not JSON, but Python writes them.
const NOT_FINITE: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

#[derive(Default)]
pub struct Parser {
    /// It ends with a line feed, unless it is empty.
    line: String,
    /// How many bytes of it are parsed.
    parsed: usize,
    /// The place of the next byte.
    place: Place,
    first_line: u64,
    /// Whether an outermost array stands for its elements.
    splits_arrays: bool,
    /// The line on which such an array started, until it ends.
    array_line: Option<u64>,
}

impl Parser {
    pub fn new(splits_arrays: bool) -> Self {
        Self { splits_arrays, ..Self::default() }
    }

    /// The line on which the last value started.
    pub fn first_line(&self) -> u64 {
        self.first_line
    }

    /// Reads the next value into `tree`. A line and the tree may each take `max_size` bytes.
    pub fn parse<'t>(
        &mut self,
        input: &mut dyn BufRead,
        tree: &'t mut Tree,
        max_size: usize,
    ) -> Result<Option<Value<'t>>> {
        let outcome = self.find_value(input, max_size).and_then(|is_found| {
            if is_found {
                self.first_line = self.place.line;
                self.value(input, tree, max_size)?;
                self.array_line.map_or_else(|| self.expect_line_end(), |_| Ok(()))?;
            }
            Ok(is_found)
        });
        // What follows an error on its line cannot be told from a new value.
        let is_found =
            outcome.inspect_err(|_| (self.parsed, self.array_line) = (self.line.len(), None))?;
        Ok(is_found.then(|| tree.root()))
    }

    /// Goes to the start of the next value, past the brackets and commas of an array that is split.
    /// Gives `false` at the end of the input.
    fn find_value(&mut self, input: &mut dyn BufRead, max_size: usize) -> Result<bool> {
        let mut follows_element = self.array_line.is_some();
        let mut follows_comma = false;
        loop {
            self.skip(|letter| BLANKS.contains(&letter) || letter == BYTE_ORDER_MARK);
            match (self.rest().bytes().next(), self.array_line) {
                (None, _) if self.read_line(input, max_size)? => {}
                (None, None) => return Ok(false),
                (None, Some(first_line)) => return Err(self.cut(first_line)),
                (Some(b'['), None) if self.splits_arrays => {
                    self.advance(1);
                    (self.array_line, follows_element) = (Some(self.place.line), false);
                }
                (Some(b']'), Some(_)) if !follows_comma => {
                    self.advance(1);
                    (self.array_line, follows_element) = (None, false);
                    self.expect_line_end()?;
                }
                (Some(b']'), Some(_)) => {
                    return Err(
                        refuse!(Invalid at self.place, "not JSON: a comma comes before \"]\""),
                    );
                }
                (Some(b','), Some(_)) if follows_element => {
                    self.advance(1);
                    (follows_element, follows_comma) = (false, true);
                }
                _ if follows_element => {
                    let found = first_word(self.rest());
                    return Err(refuse!(Invalid at self.place,
                        "not JSON, at {found}: a comma or \"]\" must follow an element"));
                }
                _ => return Ok(true),
            }
        }
    }

    fn value(&mut self, input: &mut dyn BufRead, tree: &mut Tree, max_size: usize) -> Result<()> {
        tree.clear();
        let Some((len, place)) = quick::read(self.rest(), self.place, tree, max_size) else {
            return self.value_slowly(input, tree, max_size);
        };
        (self.parsed, self.place) = (self.parsed + len, place);
        Ok(())
    }

    fn value_slowly(
        &mut self,
        input: &mut dyn BufRead,
        tree: &mut Tree,
        max_size: usize,
    ) -> Result<()> {
        tree.clear();
        let mut events = LowLevelJsonParser::new().with_max_stack_size(usize::MAX);
        let (mut open, mut consumed) = (Vec::new(), 0);
        loop {
            let rest = &self.line[self.parsed..];
            let gap = rest.bytes().take_while(|byte| b" \t\r\n,:".contains(byte)).count();
            // The parser checks where such a word stands, and sees a `0` of the same length.
            let word = NOT_FINITE.into_iter().find(|word| rest[gap..].starts_with(word));
            let stand_in = word.map(|word| format!("{}{:>2$} ", &rest[..gap], 0, word.len()));
            let LowLevelJsonParserResult { event, consumed_bytes } =
                events.parse_next(stand_in.as_deref().unwrap_or(rest).as_bytes(), false);
            let Some(event) = event else {
                self.advance(consumed_bytes);
                consumed += consumed_bytes as u64;
                self.continue_on_next_line(input, max_size)?;
                continue;
            };
            let event = event.map_err(|error| self.syntax_error(&error, consumed))?;
            let place = Place { column: self.place.column + gap as u64, ..self.place };
            match event {
                JsonEvent::Null => tree.push(Content::Null, place)?,
                JsonEvent::Boolean(flag) => tree.push(Content::Bool(flag), place)?,
                JsonEvent::Number(text) => tree.push_number(word.unwrap_or(&text), place)?,
                JsonEvent::String(text) | JsonEvent::ObjectKey(text) => {
                    tree.push_string(&text, place)?
                }
                JsonEvent::StartArray => open.push(tree.open(false, place)?),
                JsonEvent::StartObject => open.push(tree.open(true, place)?),
                JsonEvent::EndArray | JsonEvent::EndObject => {
                    open.pop().into_iter().for_each(|index| tree.close(index))
                }
            }
            self.advance(consumed_bytes);
            consumed += consumed_bytes as u64;
            if tree.size() > max_size {
                return Err(too_large(place));
            }
            if open.is_empty() {
                return Ok(());
            }
        }
    }

    fn continue_on_next_line(&mut self, input: &mut dyn BufRead, max_size: usize) -> Result<()> {
        let place = self.place;
        if !self.rest().is_empty() {
            Err(refuse!(Invalid at place, "not JSON: a string has no closing quote on its line";
                "write a line break in a string as \\n"))
        } else if self.read_line(input, max_size)? {
            Ok(())
        } else {
            Err(self.cut(self.first_line))
        }
    }

    #[cold]
    fn cut(&self, first_line: u64) -> Error {
        let place = format_args!("line {}", self.place.line);
        refuse!(Truncated at place, "the input ends inside the value that starts on line {first_line}")
    }

    /// Otherwise `007` or `1 000` would be read as several values.
    fn expect_line_end(&mut self) -> Result<()> {
        self.skip(|letter| letter == ' ' || letter == '\t');
        if self.rest().starts_with(['\r', '\n']) {
            return Ok(());
        }
        let found = first_word(self.rest());
        Err(refuse!(Invalid at self.place, "not JSON: {found} follows a whole value";
            "start each value on a new line, with no comma between them"))
    }

    /// Gives `false` at the end of the input.
    fn read_line(&mut self, input: &mut dyn BufRead, max_size: usize) -> Result<bool> {
        let mut line = std::mem::take(&mut self.line).into_bytes();
        line.clear();
        self.parsed = 0;
        if input.take((max_size as u64).saturating_add(1)).read_until(b'\n', &mut line)? == 0 {
            return Ok(false);
        }
        self.place = Place { line: self.place.line + 1, column: 1 };
        if line.len() > max_size {
            return Err(too_large(self.place));
        }
        if line.last() != Some(&b'\n') {
            line.push(b'\n');
        }
        // UTF-16 without a byte order mark can be valid UTF-8, but has zeros.
        let has_zero = line.iter().fold(false, |any, &byte| any | (byte == 0));
        let text = packline_wire::heap::into_string(line).ok().filter(|_| !has_zero);
        self.line = text.ok_or_else(|| {
            let place = format_args!("line {}", self.place.line);
            refuse!(Invalid at place, "not UTF-8 text"; "save the JSON as UTF-8")
        })?;
        Ok(true)
    }

    fn rest(&self) -> &str {
        &self.line[self.parsed..]
    }

    fn skip(&mut self, is_skipped: impl Fn(char) -> bool) {
        self.advance(self.rest().len() - self.rest().trim_start_matches(is_skipped).len());
    }

    fn advance(&mut self, len: usize) {
        self.place.column += columns(&self.rest()[..len]);
        self.parsed += len;
    }

    /// `consumed` is the offset that the JSON parser gives to the first byte that is not yet parsed.
    #[cold]
    fn syntax_error(&self, error: &JsonSyntaxError, consumed: u64) -> Error {
        let offset = error.location().start.offset.saturating_sub(consumed) as usize;
        let (before, rest) = self.rest().split_at(self.rest().floor_char_boundary(offset));
        let place = Place { column: self.place.column + columns(before), ..self.place };
        let (found, first_line) = (first_word(rest), self.first_line);
        let cause = match rest.chars().next() {
            Some('/' | '#') => "JSON has no comments".into(),
            Some('\'' | '\u{2018}' | '\u{201c}') => "strings need straight double quotes".into(),
            Some('`') => "remove the code fence".into(),
            // The parser's message would quote one byte of it.
            Some(letter) if letter.is_control() || !letter.is_ascii() => {
                format!("U+{:04X} cannot stand here", u32::from(letter))
            }
            _ => error.message().replace(crate::text::needs_escape, "?"),
        };
        match place.line == first_line {
            true => refuse!(Invalid at place, "not JSON, at {found}: {cause}"),
            false => refuse!(Invalid at place,
                "not JSON, at {found}: {cause}, in the value that starts on line {first_line}"),
        }
    }
}

fn columns(text: &str) -> u64 {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).chars().count() as u64
}

/// The start of `text`, to show in a message.
fn first_word(text: &str) -> String {
    let word = text.chars().take_while(|letter| !BLANKS.contains(letter)).take(20);
    quoted(&word.collect::<String>())
}

#[cold]
fn too_large(place: Place) -> Error {
    refuse!(LimitExceeded at place, "the JSON of one value exceeds max_alloc";
        "see Config::with_max_alloc")
}

#[cfg(test)]
mod tests {
    use super::super::tree::Json;
    use super::*;

    /// All that a tree says of a value.
    fn shown(value: Value<'_>) -> String {
        let content = match value.get() {
            Json::String(text) => format!("{text:?}"),
            Json::Number(text) => text.into(),
            Json::Array(elements) => format!("{:?}", Vec::from_iter(elements.map(shown))),
            Json::Object(members) => {
                format!("{{{:?}}}", Vec::from_iter(members.map(|it| [it.0, it.1].map(shown))))
            }
            Json::Null | Json::Bool(_) => value.to_string(),
        };
        format!("{content} at {}", value.place())
    }

    /// Whether `quick` takes the start of `line`. If so, the full parser must read the same.
    fn is_read_quickly(line: &str, max_size: usize) -> bool {
        let (line, place) = (format!("{line}\n"), Place { line: 3, column: 5 });
        let (mut tree, mut expected) = (Tree::default(), Tree::default());
        let Some((len, end)) = quick::read(&line, place, &mut tree, max_size) else { return false };
        let mut parser = Parser { line: line.clone(), place, ..Parser::default() };
        parser.value_slowly(&mut &[][..], &mut expected, max_size).expect(&line);
        assert_eq!(shown(tree.root()), shown(expected.root()), "{line}");
        assert_eq!((len, end.column), (parser.parsed, parser.place.column), "{line}");
        assert!(tree.size() <= max_size, "{line}");
        true
    }

    #[test]
    fn the_quick_reader_agrees_with_the_parser_after_any_edit() {
        let lines = [
            r#"{"é": [0, -1.5e+3,120], "a long key \"x\"":{},"":"東京 \u00e9\ud83e\udd80\\", "n":null}"#,
            r#"[[],true ,false,"sixteen bytes ..","🦀",{"a":{"b":-0}},10E2]"#,
            r#""text""#,
            "105",
            "true",
        ];
        for line in lines {
            assert!(is_read_quickly(line, usize::MAX), "{line}");
            for (at, old) in line.char_indices() {
                let (before, after) = (&line[..at], &line[at + old.len_utf8()..]);
                is_read_quickly(before, usize::MAX);
                is_read_quickly(line, at * Tree::MOST_PER_BYTE);
                is_read_quickly(&format!("{before}{after}"), usize::MAX);
                for new in "\"\\/,:[]{} \t\r\u{1f}\u{7f}01-+.eEunNx!#é\u{feff}🦀".chars() {
                    is_read_quickly(&format!("{before}{new}{after}"), usize::MAX);
                    is_read_quickly(&format!("{before}{new}{old}{after}"), usize::MAX);
                }
            }
        }
        assert!(!is_read_quickly(&"[".repeat(100_000), usize::MAX));
    }
}
