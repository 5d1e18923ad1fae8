//! Finding the distinct values of a column.

use super::sample::stretches;
use crate::columns::transform::MOST_ENTRIES;
use alloc::{vec, vec::Vec};

/// The probes that a value may take on average. Values made to collide use them up, and get no
/// dictionary, so the time stays linear.
const PROBES_EACH: usize = 2;
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

pub(super) struct Distinct {
    /// In rising order.
    pub keys: Vec<u64>,
    /// For each value, the place of its key.
    pub codes: Vec<[u8; 2]>,
}

impl Distinct {
    /// `None` if there are more than `most` keys. No key is above `largest`.
    pub(super) fn of<T: Copy>(
        values: &[T],
        key: impl Fn(T) -> u64,
        largest: u64,
        most: usize,
    ) -> Option<Self> {
        let most = most.min(MOST_ENTRIES - 1);
        // Among `n` draws from `k` values, about `n² / 2k` are repeats.
        let mut table = Table::new(super::sample::LONGEST, values.len());
        let mut drawn = 0;
        for &value in stretches(values).flatten() {
            table.code(key(value))?;
            drawn += 1;
        }
        if (drawn - table.keys.len()) * 4 * most < drawn * table.keys.len()
            || table.keys.len() > most
        {
            return None;
        }
        match usize::try_from(largest) {
            Ok(largest) if largest / 4 < values.len() => Self::dense(values, key, largest, most),
            _ => Self::sparse(values, key, most),
        }
    }

    fn dense<T: Copy>(
        values: &[T],
        key: impl Fn(T) -> u64,
        largest: usize,
        most: usize,
    ) -> Option<Self> {
        let mut places = vec![0u16; largest + 1];
        values.iter().for_each(|&value| places[key(value) as usize] = 1);
        let mut keys = Vec::new();
        for (key, place) in (0..).zip(&mut places).filter(|(_, place)| **place > 0) {
            *place = (keys.len() < most).then_some(keys.len() as u16)?;
            keys.push(key);
        }
        let codes = values.iter().map(|&value| places[key(value) as usize].to_le_bytes()).collect();
        Some(Self { keys, codes })
    }

    fn sparse<T: Copy>(values: &[T], key: impl Fn(T) -> u64, most: usize) -> Option<Self> {
        let (mut table, mut codes) = (Table::new(most, values.len()), vec![[0; 2]; values.len()]);
        for (code, &value) in codes.iter_mut().zip(values) {
            *code = table.code(key(value))?.to_le_bytes();
        }
        let mut sorted = Vec::from_iter(table.keys.iter().copied().zip(0usize..));
        sorted.sort_unstable_by_key(|&(key, _)| key);
        let mut places = vec![[0; 2]; sorted.len()];
        sorted
            .iter()
            .zip(0u16..)
            .for_each(|(&(_, code), place)| places[code] = place.to_le_bytes());
        codes.iter_mut().for_each(|code| *code = places[usize::from(u16::from_le_bytes(*code))]);
        Some(Self { keys: sorted.into_iter().map(|(key, _)| key).collect(), codes })
    }
}

/// Numbers keys in the order that they come in.
struct Table {
    /// For each hash, one more than a key's code, or 0.
    slots: Vec<u16>,
    keys: Vec<u64>,
    most: usize,
    probes: usize,
}

impl Table {
    fn new(most: usize, values: usize) -> Self {
        let slots = vec![0; (4 * most).next_power_of_two()];
        Self { slots, keys: Vec::new(), most, probes: PROBES_EACH * values }
    }

    #[inline]
    fn code(&mut self, key: u64) -> Option<u16> {
        let mask = self.slots.len() - 1;
        let mut slot = mix(key) as usize & mask;
        while let Some(code) = self.slots[slot].checked_sub(1) {
            if self.keys[usize::from(code)] == key {
                return Some(code);
            }
            (self.probes, slot) = (self.probes.checked_sub(1)?, (slot + 1) & mask);
        }
        (self.keys.len() < self.most).then(|| {
            self.keys.push(key);
            self.slots[slot] = self.keys.len() as u16;
            self.slots[slot] - 1
        })
    }
}

/// Floats differ in their high bits and integers in their low ones, so both reach all of the hash.
#[inline]
fn mix(key: u64) -> u64 {
    ((key ^ (key >> 32)).wrapping_mul(MIXER)).rotate_left(24)
}

pub(super) fn hash(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|&word| u64::from_le_bytes(word));
    words.chain(rest.iter().map(|&byte| byte.into())).fold(0, |hash, word| mix(hash) ^ word)
}
