//! The types of number columns.

/// How a number is written in a row. Plus the logarithm of its width, this is its column's kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// At its full width.
    Fixed = 0x10,
    /// As a varint.
    Unsigned = 0x20,
    /// As a zigzag varint.
    Signed = 0x30,
}

/// The type of a number column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    /// How a row has it.
    pub form: Form,
    /// Its bytes in memory.
    pub width: u8,
    /// Which packings suit it.
    pub class: Class,
}

/// What the numbers of a column are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Class {
    /// `u8`, which stays raw in a sequence or an array so that it can be borrowed.
    Byte,
    Bool,
    Unsigned,
    Signed,
    Float,
    /// An integer under `fixed`.
    Fixed,
}

impl Number {
    /// The same number in a field that is `fixed`, or not.
    #[inline]
    pub const fn at(self, fixed: bool) -> Self {
        if fixed && !matches!(self.form, Form::Fixed) {
            Self { form: Form::Fixed, class: Class::Fixed, ..self }
        } else {
            self
        }
    }

    /// The first byte of its column.
    pub const fn kind(self) -> u8 {
        self.form as u8 + self.width.ilog2() as u8
    }
}
