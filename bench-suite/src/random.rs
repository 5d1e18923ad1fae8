//! A small seeded generator, so that no dependency update can change a data set.

use std::ops::Range;

/// SplitMix64.
pub struct Random(u64);

impl Random {
    /// The same seed always gives the same sequence.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// 64 uniform bits. Cast them for any narrower integer.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// Uniform over `range`, which must not be empty.
    pub fn within(&mut self, range: Range<usize>) -> usize {
        range.start + ((u128::from(self.bits()) * range.len() as u128) >> 64) as usize
    }

    /// Uniform in `0..1`.
    pub fn f32(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1u32 << 24) as f32
    }

    /// Uniform in `0..1`.
    pub fn f64(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.f64() < probability
    }

    /// True half of the time.
    pub fn bool(&mut self) -> bool {
        self.chance(0.5)
    }

    /// One of `choices`.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.within(0..choices.len())]
    }

    /// One of `words`, owned.
    pub fn word(&mut self, words: &[&str]) -> String {
        self.pick(words).to_owned()
    }

    /// `Some` half of the time.
    pub fn option<T>(&mut self, value: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.bool().then(|| value(self))
    }

    /// `count` elements.
    pub fn many<T>(&mut self, count: usize, mut element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..count).map(|_| element(self)).collect()
    }

    /// A number of elements that is uniform over `count`.
    pub fn some<T>(&mut self, count: Range<usize>, element: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = self.within(count);
        self.many(count, element)
    }

    /// `len` lower-case ASCII letters.
    pub fn letters(&mut self, len: usize) -> String {
        (0..len).map(|_| char::from(b'a' + self.within(0..26) as u8)).collect()
    }

    /// Puts `items` in a uniformly chosen order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.within(0..last + 1));
        }
    }
}
