//! Objects straight from the columns of a batch, a chunk of one column at a time.
//!
//! It is a shortcut. Where the columns are not those of the type, or anything is wrong, it fails, and
//! the rows are rebuilt and decoded one by one. That is what a batch means, and makes the errors.

mod load;
mod open;

use super::Decoder;
use crate::failure::Result;
use crate::object::{Class, Object};
use crate::types::{Enum, Node, Record, Type};
use packline_wire::columns::{
    BLOCK, ColumnKind, Counts, Dictionary, Group, Number, NumberChunk, Offsets, Ranks, Run, Variant,
};
use std::collections::VecDeque;

impl Decoder<'_, '_> {
    /// Piles up the rows in `group`.
    pub(super) fn columns(&mut self, group: &Group<'_>, row: Type) -> Result<()> {
        let mut reader = self.open_elements(group, row)?;
        for start in (0..group.count).step_by(BLOCK) {
            self.load(&mut reader, start..group.count.min(start + BLOCK))?;
            reader.values.drain(..).try_for_each(|row| self.pile.push(row))?;
        }
        Ok(())
    }
}

/// Makes the values of one type. The batch and the table live for `'a`.
struct Reader<'a, 'py> {
    source: Source<'a, 'py>,
    /// Those that were loaded, until the reader above takes them.
    values: VecDeque<Object<'py>>,
}

type Inner<'a, 'py> = Box<Reader<'a, 'py>>;

enum Source<'a, 'py> {
    /// A group that has no values, and so no columns.
    Empty,
    /// The `unknown` of a struct that has no tail.
    None,
    Numbers {
        column: &'a ColumnKind<'a>,
        number: Number,
        node: &'a Node,
        chunk: NumberChunk<'a>,
    },
    /// Bytes that `counts` cut into a piece for each value.
    Pieces {
        counts: &'a Counts<'a>,
        bytes: &'a [u8],
        piece: Piece,
        offsets: Offsets,
    },
    /// `words` has one object for each word, and its length. `expanded` sums those of the codes so far.
    Words {
        dictionary: &'a Dictionary<'a>,
        piece: Piece,
        words: Vec<(Object<'py>, u32)>,
        expanded: u64,
    },
    /// Arrays of bytes of this length.
    ByteArrays(&'a [u8], usize),
    /// The length of each, and the bytes of all.
    Uuids(&'a Class, &'a Object<'py>, Inner<'a, 'py>, &'a [u8]),
    Decimals(&'a Object<'py>, [Inner<'a, 'py>; 2]),
    Lists {
        counts: &'a Counts<'a>,
        max: u64,
        element: Type,
        elements: Inner<'a, 'py>,
        offsets: Offsets,
    },
    Arrays {
        len: usize,
        element: Type,
        elements: Inner<'a, 'py>,
    },
    Records(&'a Record, Vec<Reader<'a, 'py>>),
    /// An option, unless it has `choice`. There is a reader for each of the `stored` variants.
    Choices {
        choice: Option<&'a Enum>,
        tags: &'a Run<'a>,
        stored: &'a [Variant<'a>],
        readers: Vec<Reader<'a, 'py>>,
        ranks: Ranks,
    },
}

/// What a piece of bytes is.
#[derive(Clone, Copy)]
enum Piece {
    Text {
        max: u64,
    },
    Bytes {
        max: u64,
    },
    /// The encoding of a value.
    Row(Type),
}
