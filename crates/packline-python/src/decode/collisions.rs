//! Refusing keys that make a `dict` or a `set` take quadratic time.
//!
//! The hash of an `int`, and so of a tuple or a UUID, has no secret key. A payload can give many keys
//! one hash, or give them different hashes that lead through the same slots. So this follows each key
//! through a table that probes and grows as CPython's do, and counts the slots that it finds taken.

use crate::failure::{Failure, Result};
use packline_codec::ErrorKind;

/// The probes that each key may take on average. Ordinary keys take fewer than 20.
const PROBES_PER_KEY: usize = 256;
/// How many further slots a `set` tries before it jumps.
const SET_RUN: usize = 9;

pub struct Collisions {
    is_set: bool,
    hashes: Vec<usize>,
    is_taken: Vec<bool>,
    probes_left: usize,
}

impl Collisions {
    /// `None` if `count` keys cannot exceed their probes.
    pub fn new(count: usize, is_set: bool) -> Option<Self> {
        let new = || Self { is_set, hashes: Vec::new(), is_taken: vec![false; 8], probes_left: 0 };
        (count > 2 * PROBES_PER_KEY).then(new)
    }

    /// Counts a key that was just inserted, and left the collection with `len` entries.
    pub fn note(&mut self, hash: isize, len: usize) -> Result<()> {
        self.probes_left = self.probes_left.saturating_add(PROBES_PER_KEY);
        if len == self.hashes.len() {
            return self.free_slot(hash.cast_unsigned()).map(drop);
        }
        let (slots, used) = (self.is_taken.len(), self.hashes.len());
        if self.is_set && used * 5 >= (slots - 1) * 3 {
            self.grow(used * if used > 50_000 { 2 } else { 4 } + 1)?;
        } else if !self.is_set && used >= slots * 2 / 3 {
            self.grow(used * 3)?;
        }
        self.hashes.try_reserve(1).map_err(|_| Failure::out_of_memory())?;
        self.hashes.push(hash.cast_unsigned());
        self.insert(hash.cast_unsigned())
    }

    fn grow(&mut self, slots: usize) -> Result<()> {
        self.is_taken.clear();
        self.is_taken
            .try_reserve(slots.next_power_of_two())
            .map_err(|_| Failure::out_of_memory())?;
        self.is_taken.resize(slots.next_power_of_two(), false);
        // Moving a key compares it with no other, so it gets its probes anew.
        self.probes_left = self.probes_left.saturating_add(self.hashes.len() * PROBES_PER_KEY);
        (0..self.hashes.len()).try_for_each(|index| self.insert(self.hashes[index]))
    }

    fn insert(&mut self, hash: usize) -> Result<()> {
        self.free_slot(hash).map(|slot| self.is_taken[slot] = true)
    }

    fn free_slot(&mut self, hash: usize) -> Result<usize> {
        let mask = self.is_taken.len() - 1;
        let (mut slot, mut perturbation) = (hash & mask, hash);
        loop {
            let run = if self.is_set && slot + SET_RUN <= mask { SET_RUN } else { 0 };
            for slot in slot..=slot + run {
                if !self.is_taken[slot] {
                    return Ok(slot);
                }
                self.probes_left = self.probes_left.checked_sub(1).ok_or_else(colliding)?;
            }
            perturbation >>= 5;
            slot = slot.wrapping_mul(5).wrapping_add(perturbation).wrapping_add(1) & mask;
        }
    }
}

#[cold]
fn colliding() -> Failure {
    let reason = "the hashes of the keys collide so often that Python would take quadratic time";
    Failure::new(ErrorKind::LimitExceeded, reason)
}
