//! The forms that values take, and the table of those that have been read back.
//!
//! A form is identified by a hash of the choice, of the type that made it, and of the field that the type
//! is in, since a field can have a reader of its own. Most of that hash is computed at compile time.

use crate::form::Form;
use alloc::collections::BTreeSet;
use core::hash::{Hash, Hasher};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Odd, with well-mixed bits.
const MIX: usize = 0x9e37_79b9_7f4a_7c15_u64 as usize;

/// A field, and the types on the way from it to a value. It holds no more of the path than that, so
/// that a recursive type has few sites, and a field's is a constant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Site(usize);

impl Site {
    #[inline]
    pub(super) fn root<T: ?Sized>() -> Self {
        Self(0).item::<T>()
    }

    /// The site of a `T` in this option, tuple or collection. Where a type holds itself through those
    /// alone, an exclusive or comes back to where it was.
    #[inline]
    pub(super) fn item<T: ?Sized>(self) -> Self {
        Self(self.0 ^ type_hash::<T>() as usize)
    }

    /// The inside of a struct or a variant of the type with this name.
    #[inline]
    pub(super) fn owner(name: &str, tag: u32) -> Self {
        // A longer loop might be left for run time.
        let ends = name.bytes().take(8).chain(name.bytes().rev().take(8)).map(usize::from);
        let mix = |hash: usize, part: usize| (hash.rotate_left(5) ^ part).wrapping_mul(MIX);
        Self(mix(ends.fold(name.len(), mix), tag as usize))
    }

    /// The site of a `T` that is a field of this owner.
    #[inline]
    pub(super) fn field<T: ?Sized>(self, index: usize) -> Self {
        Self(self.0.wrapping_add(index.wrapping_mul(MIX))).item::<T>()
    }

    #[inline]
    pub(super) fn key(self, form: Form) -> Key {
        Key(self.0.wrapping_add(form.0))
    }
}

#[inline]
fn type_hash<T: ?Sized>() -> u64 {
    /// A `TypeId` is a hash already.
    struct Keep(u64);

    impl Hasher for Keep {
        #[inline]
        fn write_u64(&mut self, bits: u64) {
            self.0 ^= bits;
        }

        fn write(&mut self, bytes: &[u8]) {
            bytes.iter().for_each(|&byte| self.0 = self.0.rotate_left(8) ^ u64::from(byte));
        }

        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut hasher = Keep(0);
    typeid::of::<T>().hash(&mut hasher);
    hasher.0
}

/// A form at a site.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(usize);

const SLOTS: usize = if cfg!(feature = "std") { 1 << 14 } else { 1 << 8 };
const PROBES: usize = 16;

/// Open addressing. A key that is lost to a race or a full table only costs another check.
static KNOWN: [AtomicUsize; SLOTS] = [const { AtomicUsize::new(0) }; _];

impl Key {
    /// The forms at one site have neighbouring slots, so later probes go far away.
    #[inline]
    fn slot(self, probe: usize) -> &'static AtomicUsize {
        &KNOWN[self.0.wrapping_add(probe.wrapping_mul(MIX)) % SLOTS]
    }

    /// The quick half of [`is_known`](Self::is_known).
    #[inline]
    pub(super) fn is_in_first_slot(self) -> bool {
        self.slot(0).load(Relaxed) == self.0
    }

    /// The slot that holds this key, or else the first empty one.
    #[inline]
    fn find(self) -> Option<&'static AtomicUsize> {
        let mut slots = (0..PROBES).map(|probe| self.slot(probe));
        slots.find(|slot| [0, self.0].contains(&slot.load(Relaxed)))
    }

    #[inline]
    pub(super) fn is_known(self) -> bool {
        self.find().is_some_and(|slot| slot.load(Relaxed) == self.0)
    }

    pub(super) fn remember(self) {
        self.find().unwrap_or(self.slot(0)).store(self.0, Relaxed);
    }
}

/// A set that is given the same few keys very often.
#[derive(Default)]
pub(super) struct KeySet {
    recent: [[Key; 32]; 4],
    all: BTreeSet<Key>,
}

impl KeySet {
    /// Says whether the key is new.
    #[inline]
    pub(super) fn insert(&mut self, key: Key) -> bool {
        let recent = &mut self.recent.as_flattened_mut()[key.0 % 128];
        core::mem::replace(recent, key) != key && self.all.insert(key)
    }

    pub(super) fn all(&self) -> &BTreeSet<Key> {
        &self.all
    }

    /// One key for the whole set and `topic`.
    pub(super) fn summary(&self, topic: usize) -> Key {
        let mix = |sum: usize, key: &Key| (sum.rotate_left(19) ^ key.0).wrapping_mul(MIX);
        Key(self.all.iter().fold(topic, mix))
    }
}
