//! One JSON value in memory. Unlike `serde_json::Value`, it keeps the text of each number, repeated
//! keys, and the place of each part.

use crate::text::{dollars_before_null, quoted};
use packline_codec::{Error, Result};
use std::fmt::{self, Display};

/// The parts of a value in the order of its text. An object's parts are its keys and values in turn.
#[derive(Default)]
pub struct Tree {
    parts: Vec<Part>,
    /// That of all strings and numbers.
    text: String,
}

struct Part {
    content: Content,
    place: Place,
}

/// A string or a number has a range of the tree's text.
pub enum Content {
    Null,
    Bool(bool),
    Number {
        start: usize,
        end: usize,
    },
    String {
        start: usize,
        end: usize,
    },
    /// `end` is the index after its last part.
    Array {
        end: usize,
    },
    Object {
        end: usize,
    },
}

/// Where a part starts. Both count from 1, and the column counts characters.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub line: u64,
    pub column: u64,
}

/// A part of a tree. Its `Display` is the short form that messages use.
#[derive(Clone, Copy)]
pub struct Value<'t> {
    tree: &'t Tree,
    index: usize,
    dropped_dollars: usize,
}

/// What a [`Value`] is.
pub enum Json<'t> {
    Null,
    Bool(bool),
    Number(&'t str),
    String(&'t str),
    Array(Elements<'t>),
    Object(Members<'t>),
}

/// Iterates over an array.
#[derive(Clone)]
pub struct Elements<'t> {
    next: Value<'t>,
    end: usize,
}

/// Iterates over the keys and values of an object.
#[derive(Clone)]
pub struct Members<'t>(Elements<'t>);

impl Tree {
    /// The most memory that a byte of JSON can take.
    pub const MOST_PER_BYTE: usize = size_of::<Part>() + 1;

    pub fn clear(&mut self) {
        self.parts.clear();
        self.text.clear();
    }

    /// The memory that it uses.
    pub fn size(&self) -> usize {
        size_of_val(&self.parts[..]) + self.text.len()
    }

    pub fn text_len(&self) -> usize {
        self.text.len()
    }

    pub fn root(&self) -> Value<'_> {
        Value { tree: self, index: 0, dropped_dollars: 0 }
    }

    pub fn push_number(&mut self, text: &str, place: Place) -> Result<()> {
        let (start, end) = self.keep(text)?;
        self.push(Content::Number { start, end }, place)
    }

    pub fn push_string(&mut self, text: &str, place: Place) -> Result<()> {
        let (start, end) = self.keep(text)?;
        self.push(Content::String { start, end }, place)
    }

    /// Starts an array or an object, and gives what `close` needs.
    pub fn open(&mut self, is_object: bool, place: Place) -> Result<usize> {
        let content =
            if is_object { Content::Object { end: 0 } } else { Content::Array { end: 0 } };
        self.push(content, place).map(|()| self.parts.len() - 1)
    }

    pub fn close(&mut self, index: usize) {
        let len = self.parts.len();
        if let Content::Array { end } | Content::Object { end } = &mut self.parts[index].content {
            *end = len;
        }
    }

    #[inline]
    pub fn push(&mut self, content: Content, place: Place) -> Result<()> {
        self.parts.try_reserve(1).map_err(|_| Error::out_of_memory())?;
        self.parts.push(Part { content, place });
        Ok(())
    }

    /// Adds to the text, and gives the range.
    pub fn keep(&mut self, text: &str) -> Result<(usize, usize)> {
        self.text.try_reserve(text.len()).map_err(|_| Error::out_of_memory())?;
        self.text.push_str(text);
        Ok((self.text.len() - text.len(), self.text.len()))
    }
}

impl<'t> Value<'t> {
    /// What an option around `json` holds: the string `"$null"` is `null`, and `"$$null"` is `"$null"`.
    pub fn without_dollar(self) -> Self {
        let has_dollar = self.as_str().and_then(dollars_before_null).is_some();
        Self { dropped_dollars: self.dropped_dollars + usize::from(has_dollar), ..self }
    }

    #[inline(always)]
    pub fn get(self) -> Json<'t> {
        let inside = |end| Elements { next: Self { index: self.index + 1, ..self }, end };
        match self.tree.parts[self.index].content {
            Content::Null => Json::Null,
            Content::Bool(flag) => Json::Bool(flag),
            Content::Number { start, end } => Json::Number(&self.tree.text[start..end]),
            Content::String { start, end } => {
                match &self.tree.text[start + self.dropped_dollars..end] {
                    "null" if self.dropped_dollars > 0 => Json::Null,
                    text => Json::String(text),
                }
            }
            Content::Array { end } => Json::Array(inside(end)),
            Content::Object { end } => Json::Object(Members(inside(end))),
        }
    }

    pub fn place(self) -> Place {
        self.tree.parts[self.index].place
    }

    #[inline]
    pub fn as_str(self) -> Option<&'t str> {
        if let Json::String(text) = self.get() { Some(text) } else { None }
    }

    /// The error for a value that is not what its type needs.
    #[cold]
    pub fn mismatch(self, wanted: impl Display) -> Error {
        refuse!(Invalid at self.place(), "expected {wanted}, found {self}")
    }

    /// Its elements, if it is an array.
    pub fn elements(self) -> Result<Elements<'t>> {
        match self.get() {
            Json::Array(elements) => Ok(elements),
            _ => Err(self.mismatch("an array")),
        }
    }

    /// Its elements, if it is an array of `len`.
    pub fn exactly(self, len: u64) -> Result<Elements<'t>> {
        match self.get() {
            Json::Array(elements) if elements.clone().count() as u64 == len => Ok(elements),
            _ => Err(self.mismatch(format_args!("an array of {len}"))),
        }
    }

    /// Its key and value, if it is an object that has one of each.
    pub fn only_member(self) -> Option<(Self, Self)> {
        let Json::Object(mut members) = self.get() else { return None };
        members.next().filter(|_| members.next().is_none())
    }
}

impl<'t> Iterator for Elements<'t> {
    type Item = Value<'t>;

    #[inline]
    fn next(&mut self) -> Option<Value<'t>> {
        let value = Some(self.next).filter(|value| value.index < self.end)?;
        self.next.index = match value.tree.parts[value.index].content {
            Content::Array { end } | Content::Object { end } => end,
            _ => value.index + 1,
        };
        Some(value)
    }
}

impl<'t> Iterator for Members<'t> {
    type Item = (Value<'t>, Value<'t>);

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().zip(self.0.next())
    }
}

impl Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}

impl Display for Value<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn start_of(text: &str) -> (&str, &str) {
            text.char_indices().nth(60).map_or((text, ""), |(end, _)| (&text[..end], "..."))
        }
        match self.get() {
            Json::Null => formatter.write_str("null"),
            Json::Bool(flag) => flag.fmt(formatter),
            Json::Number(text) => write!(formatter, "{}{}", start_of(text).0, start_of(text).1),
            Json::String(text) => {
                write!(formatter, "{}{}", quoted(start_of(text).0), start_of(text).1)
            }
            Json::Array(elements) => write!(formatter, "an array of {}", elements.count()),
            Json::Object(_) => formatter.write_str("an object"),
        }
    }
}
