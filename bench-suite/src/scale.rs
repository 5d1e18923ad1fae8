//! How much data a generator makes.

/// A multiple of the standard size.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    percent: usize,
}

impl Scale {
    /// The size that results are quoted for.
    pub const STANDARD: Self = Self::times(1);
    /// Enough to check answers, and quick in a debug build.
    pub const SAMPLE: Self = Self { percent: 2 };

    /// `factor` times the standard size.
    pub const fn times(factor: usize) -> Self {
        Self { percent: 100 * factor }
    }

    /// What becomes of a standard count.
    pub fn of(self, count: usize) -> usize {
        (count * self.percent).div_ceil(100)
    }
}
