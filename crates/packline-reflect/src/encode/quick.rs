//! Reading valid JSON that lies on one line. It declines all else, and `parse` then reads that or
//! says what is wrong.

use super::tree::{Content, Place, Tree};
use packline_codec::__backend::number_text::is_json_number;
use std::ops::Range;

/// This bounds the recursion.
const MAX_DEPTH: usize = 32;

/// Reads the value at the start of `text`, which lies at `place`, into the empty `tree`. Gives its
/// length, and the place after it.
pub fn read(text: &str, place: Place, tree: &mut Tree, max_size: usize) -> Option<(usize, Place)> {
    let text = &text[..text.floor_char_boundary(max_size / Tree::MOST_PER_BYTE)];
    let mut scanner = Scanner { text, at: 0, kept: 0, start: place, continuations: 0, tree };
    scanner.value(0)?;
    scanner.keep_text(scanner.at)?;
    Some((scanner.at, scanner.place()))
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// The tree has the text before this. It gets the rest in one copy, unless a string has escapes.
    kept: usize,
    start: Place,
    /// The bytes so far that start no character.
    continuations: usize,
    tree: &'a mut Tree,
}

impl Scanner<'_> {
    fn value(&mut self, depth: usize) -> Option<()> {
        let (first, place) = (self.peek()?, self.place());
        let content = match first {
            b'"' => self.string()?,
            b'[' | b'{' if depth < MAX_DEPTH => return self.group(first == b'{', depth + 1),
            b'n' => self.word("null", Content::Null)?,
            b't' => self.word("true", Content::Bool(true))?,
            b'f' => self.word("false", Content::Bool(false))?,
            _ => self.number()?,
        };
        self.tree.push(content, place).ok()
    }

    fn group(&mut self, is_object: bool, depth: usize) -> Option<()> {
        let index = self.tree.open(is_object, self.place()).ok()?;
        let end = if is_object { b'}' } else { b']' };
        self.at += 1;
        if self.peek()? != end {
            loop {
                if is_object {
                    self.expect(b'"')?;
                    let (place, key) = (self.place(), self.string()?);
                    self.tree.push(key, place).ok()?;
                    self.expect(b':')?;
                    self.at += 1;
                }
                self.value(depth)?;
                if self.expect(b',').is_none() {
                    break;
                }
                self.at += 1;
            }
        }
        self.expect(end)?;
        self.at += 1;
        self.tree.close(index);
        Some(())
    }

    #[inline(always)]
    fn string(&mut self) -> Option<Content> {
        let (bytes, quote, mut has_escapes) = (self.text.as_bytes(), self.at, false);
        let mut at = quote + 1;
        loop {
            at += plain_len(bytes.get(at..)?);
            match *bytes.get(at)? {
                b'"' => break,
                b'\\' => (has_escapes, at) = (true, at + 1),
                0x80..0xc0 => self.continuations += 1,
                ..0x20 => return None,
                _ => {}
            }
            at += 1;
        }
        self.at = at + 1;
        let Range { start, end } =
            if has_escapes { self.unescape(quote)? } else { self.in_tree(quote + 1..at) };
        Some(Content::String { start, end })
    }

    /// Gives the tree the string that began at `quote`.
    fn unescape(&mut self, quote: usize) -> Option<Range<usize>> {
        let text: String = serde_json::from_str(self.text.get(quote..self.at)?).ok()?;
        self.keep_text(quote)?;
        self.kept = self.at;
        self.tree.keep(&text).ok().map(|(start, end)| start..end)
    }

    fn number(&mut self) -> Option<Content> {
        let rest = &self.text.as_bytes()[self.at..];
        let mut len = rest.iter().position(|byte| !byte.is_ascii_digit())?;
        let is_in_number =
            |byte: &u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        if len == 0 || (len > 1 && rest[0] == b'0') || is_in_number(&rest[len]) {
            len = rest.iter().position(|byte| !is_in_number(byte))?;
            is_json_number(&self.text[self.at..][..len]).then_some(())?;
        }
        self.at += len;
        let Range { start, end } = self.in_tree(self.at - len..self.at);
        Some(Content::Number { start, end })
    }

    #[inline]
    fn word(&mut self, word: &str, content: Content) -> Option<Content> {
        let is_next = self.text.as_bytes()[self.at..].starts_with(word.as_bytes());
        self.at += word.len();
        is_next.then_some(content)
    }

    /// Passes spaces, and gives the next byte.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                b' ' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    fn expect(&mut self, byte: u8) -> Option<()> {
        (self.peek()? == byte).then_some(())
    }

    #[inline]
    fn place(&self) -> Place {
        Place { column: self.start.column + (self.at - self.continuations) as u64, ..self.start }
    }

    /// Where the tree will have this part of the text.
    #[inline]
    fn in_tree(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let base = self.tree.text_len();
        base + (start - self.kept)..base + (end - self.kept)
    }

    fn keep_text(&mut self, end: usize) -> Option<()> {
        self.tree.keep(&self.text[self.kept..end]).ok().map(drop)
    }
}

/// How many bytes at the start are printable ASCII but for `"` and `\`. It may count too few near the end.
#[inline(always)]
fn plain_len(bytes: &[u8]) -> usize {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let mut len = 0;
    while let Some(chunk) = bytes[len..].first_chunk() {
        // A borrow sets the top bit of the first such byte, and of none before it.
        let word = u64::from_le_bytes(*chunk);
        let equal = |byte| (word ^ each(byte)).wrapping_sub(each(1));
        let others =
            (word | word.wrapping_sub(each(b' ')) | equal(b'"') | equal(b'\\')) & each(0x80);
        if others != 0 {
            return len + others.trailing_zeros() as usize / 8;
        }
        len += 8;
    }
    len
}
