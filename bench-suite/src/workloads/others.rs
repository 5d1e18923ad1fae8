//! Integers, maps and sets by themselves.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasherDefault, DefaultHasher};

use crate::random::Random;
use crate::scale::Scale;

/// The standard hash function with fixed keys, so that every run does the same work.
pub type SeededMap<K, V> = HashMap<K, V, BuildHasherDefault<DefaultHasher>>;
/// The same for a set.
pub type SeededSet<T> = HashSet<T, BuildHasherDefault<DefaultHasher>>;

owned_types! {
    pub struct Counters {
        pub id: u64,
        pub hits: u32,
        pub misses: u32,
        pub retries: u16,
        pub change: i32,
        pub drift: i64,
    }

    pub struct Flagged {
        pub id: u64,
        pub hits: u32,
        pub cached: bool,
        pub misses: u32,
        pub retries: u16,
        pub healthy: bool,
        pub change: i32,
        pub drift: Option<i64>,
        pub shard: u8,
    }
}

/// 100,000 numbers, times `scale`, with every bit length equally likely.
pub fn mixed_u64s(scale: Scale) -> Vec<u64> {
    Random::new(10)
        .many(scale.of(100_000), |random| (random.bits() | 1 << 63) >> random.within(0..64))
}

/// 50,000 structs, times `scale`. 49 integers in 50 take one varint byte.
pub fn small_integers(scale: Scale) -> Vec<Counters> {
    Random::new(11).many(scale.of(50_000), |random| Counters {
        id: small(random),
        hits: small(random) as u32,
        misses: small(random) as u32,
        retries: small(random) as u16,
        change: small(random) as i32 - 64,
        drift: small(random) as i64 - 64,
    })
}

/// 50,000 structs of the same integers, times `scale`. Each flag is set, and the option present,
/// with this `probability`.
pub fn flagged(scale: Scale, probability: f64) -> Vec<Flagged> {
    Random::new(15).many(scale.of(50_000), |random| Flagged {
        id: small(random),
        hits: small(random) as u32,
        cached: random.chance(probability),
        misses: small(random) as u32,
        retries: small(random) as u16,
        healthy: random.chance(probability),
        change: small(random) as i32 - 64,
        drift: random.chance(probability).then(|| small(random) as i64 - 64),
        shard: random.bits() as u8,
    })
}

fn small(random: &mut Random) -> u64 {
    let range = if random.chance(0.98) { 0..128 } else { 128..50_000 };
    random.within(range) as u64
}

/// 10,000 entries, times `scale`.
pub fn hash_map(scale: Scale) -> SeededMap<String, u32> {
    let mut random = Random::new(12);
    let mut map = SeededMap::default();
    while map.len() < scale.of(10_000) {
        map.insert(name(&mut random), random.bits() as u32);
    }
    map
}

/// 10,000 entries, times `scale`.
pub fn btree_map(scale: Scale) -> BTreeMap<u32, String> {
    let mut random = Random::new(13);
    let mut map = BTreeMap::new();
    while map.len() < scale.of(10_000) {
        map.insert(random.bits() as u32, name(&mut random));
    }
    map
}

/// The keys of [`hash_map`].
pub fn hash_set(scale: Scale) -> SeededSet<String> {
    hash_map(scale).into_keys().collect()
}

/// The keys of [`btree_map`].
pub fn btree_set(scale: Scale) -> BTreeSet<u32> {
    btree_map(scale).into_keys().collect()
}

fn name(random: &mut Random) -> String {
    let len = random.within(4..20);
    random.letters(len)
}
