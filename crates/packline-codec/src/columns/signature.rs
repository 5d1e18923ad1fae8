//! Telling whether the values of one type can stand for those of another in a batch.

use super::Columnar;
use crate::keys::Keys;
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

    /// Adds a type's own parts.
    pub fn part<T: Columnar + ?Sized>(&mut self, fixed: bool) -> &mut Self {
        T::sign(self.word(T::PLAN.splits), fixed);
        self.word("end")
    }

    /// Adds a map or a set.
    pub(crate) fn entries<K: Columnar, V: Columnar>(&mut self, keys: Keys) -> &mut Self {
        self.word("entries").word(keys.sorted).word(keys.distinct).part::<K>(false).part::<V>(false)
    }

    /// Adds a type whose parts are not known, or that accepts only some of their values. Only the same
    /// type, with any lifetimes, can stand for it.
    pub fn opaque<T: ?Sized>(&mut self, fixed: bool) -> &mut Self {
        self.word(core::any::type_name::<T>()).word(fixed)
    }
}
