//! Telling whether the values of one type can stand for those of another in a batch.

use alloc::string::String;
use core::fmt::Write;

/// Spells out a type's bytes, its columns and the names of its fields, but not who owns its data.
#[derive(Default, PartialEq, Eq)]
pub struct Signature(String);

impl Signature {
    /// Adds a word that is the same for all types of one kind.
    pub fn word(&mut self, word: impl core::fmt::Display) -> &mut Self {
        // A `String` takes any text.
        let _ = write!(self.0, "{word};");
        self
    }

    /// Adds a type whose parts are not known, or that accepts only some of their values. Only the same
    /// type, with any lifetimes, can stand for it.
    pub fn opaque<T: ?Sized>(&mut self, fixed: bool) -> &mut Self {
        self.word(core::any::type_name::<T>()).word(fixed)
    }
}
