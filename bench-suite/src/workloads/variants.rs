//! A second data set for each type that is tuned, with other sizes and distributions. A gain that does
//! not show here was fitted to the first one.

use std::collections::BTreeMap;

use super::game::{self, Game};
use super::mesh::{self, Mesh};
use super::others::{Counters, SeededMap};
use crate::random::Random;
use crate::scale::Scale;

/// A number of up to `bits` bits, with every bit length equally likely.
fn of_any_length(random: &mut Random, bits: usize) -> u64 {
    (random.bits() | 1 << 63) >> random.within(64 - bits..64)
}

/// 400 updates, times `scale`. Their numbers have every length, and their sequences do not follow the kind.
pub fn game(scale: Scale) -> Game {
    let (mut random, mut game) = (Random::new(21), game::generate(scale));
    game.updates.truncate(scale.of(400));
    for contact in game.updates.iter_mut().flat_map(|update| &mut update.contacts) {
        contact.id = of_any_length(&mut random, 32) as u32;
        contact.player = random.option(|random| of_any_length(random, 16) as u16);
        contact.reloads = random.some(0..50, Random::bool);
        contact.turret_angles = random.some(0..10, |random| random.within(0..360) as u16);
        contact.guidance.heading = random.within(0..360) as u16;
        contact.transform.speed = random.within(0..60) as i16;
    }
    game
}

/// 60,000 triangles, times `scale`.
pub fn mesh(scale: Scale) -> Mesh {
    let mut mesh = mesh::generate(scale);
    mesh.triangles.truncate(scale.of(60_000));
    mesh
}

/// 5,000 structs, times `scale`. The id counts up, and one other integer in ten takes several bytes.
pub fn small_integers(scale: Scale) -> Vec<Counters> {
    let mut random = Random::new(22);
    let mut small = || {
        let range = if random.chance(0.9) { 0..60 } else { 0..30_000 };
        random.within(range)
    };
    let counters = |id| Counters {
        id: id as u64,
        hits: small() as u32,
        misses: small() as u32,
        retries: small() as u16,
        change: -(small() as i32),
        drift: small() as i64,
    };
    (0..scale.of(5_000)).map(counters).collect()
}

/// 20,000 numbers of one byte each, times `scale`.
pub fn small_u64s(scale: Scale) -> Vec<u64> {
    Random::new(23).many(scale.of(20_000), |random| random.within(0..128) as u64)
}

/// 1,000 keys that share their first letters, times `scale`.
pub fn hash_map(scale: Scale) -> SeededMap<String, u32> {
    let mut random = Random::new(24);
    (0..scale.of(1_000)).map(|index| (format!("customer/{index}"), random.bits() as u32)).collect()
}

/// 40,000 keys that rise in small steps from zero, times `scale`.
pub fn btree_map(scale: Scale) -> BTreeMap<u32, String> {
    let (mut random, mut key) = (Random::new(25), 0);
    let entry = |_| {
        key += random.within(1..4) as u32;
        let len = random.within(0..40);
        (key, random.letters(len))
    };
    (0..scale.of(40_000)).map(entry).collect()
}
