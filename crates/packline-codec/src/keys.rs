//! What differs between maps, sets and heaps.

use crate::Error;

/// The rules for a collection's keys.
#[derive(Clone, Copy)]
pub struct Keys {
    /// They are written in the order of their bytes.
    pub(crate) sorted: bool,
    /// No two may have the same bytes.
    pub(crate) distinct: bool,
    pub(crate) have_values: bool,
    /// The stack that building the collection needs, as a size to pass to `check_stack`.
    pub(crate) build_size: usize,
}

impl Keys {
    pub(crate) const SET: Self =
        Self { sorted: true, distinct: true, have_values: false, build_size: 0 };
    pub(crate) const MAP: Self = Self { have_values: true, ..Self::SET };
    /// A heap's own order depends on its history, so it is sorted to give one value one encoding.
    pub(crate) const HEAP: Self = Self { distinct: false, ..Self::SET };

    /// For a B-tree, whose entries the standard library copies twice as often as others.
    pub(crate) const fn in_tree<K, V>(self) -> Self {
        Self { build_size: size_of::<K>() + size_of::<(K, V)>() * 7 / 4, ..self }
    }

    /// Adds the step from an entry to its key to the path of `error`.
    pub(crate) fn in_key(self, error: Error) -> Error {
        if self.have_values { error.in_field("key") } else { error }
    }
}

/// The heap of a hash table of `count` entries of `slot` bytes.
/// It has a power of two of slots, an eighth of them free, each with a control byte.
pub(crate) fn hash_table_size(count: usize, slot: usize) -> Option<usize> {
    if count == 0 {
        return Some(0);
    }
    let slots =
        (count.checked_mul(8)? / 7 + usize::from(count < 8)).max(4).checked_next_power_of_two()?;
    slots.checked_mul(slot + 1)?.checked_add(16)
}

#[cold]
pub(crate) fn same_keys() -> Error {
    fault!(Unsupported, "two keys have the same encoding, so a reader would lose one")
}
