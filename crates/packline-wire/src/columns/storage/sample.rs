//! Estimating from a sample what a compressor will make of planes.

use crate::columns::lane::Lane;
use crate::columns::pack::Span;
use alloc::vec::Vec;

/// A sample is short stretches from all over a column, so that it shows steps too.
const STRETCH: usize = 16;
pub(super) const LONGEST: usize = 24 * STRETCH;

/// `n * log2(n)`, in 256ths.
const ENTROPY_TERMS: [u32; LONGEST + 1] = {
    let (mut terms, mut n) = ([0; LONGEST + 1], 2);
    while n <= LONGEST {
        // Squaring doubles a logarithm, which brings its next bit before the point.
        let (mut log, mut rest, mut bit) = (n.ilog2(), ((n as u64) << 30) >> n.ilog2(), 0);
        while bit < 16 {
            rest = (rest * rest) >> 30;
            (log, rest, bit) = (2 * log + (rest >> 31) as u32, rest >> (rest >> 31), bit + 1);
        }
        terms[n] = (n as u32 * log) >> 8;
        n += 1;
    }
    terms
};

pub(super) struct Sample<L: Lane> {
    numbers: Vec<L::Bytes>,
    /// How many numbers it stands for.
    count: usize,
}

/// The stretches of `values` that make a sample.
pub(super) fn stretches<T>(values: &[T]) -> impl Iterator<Item = &[T]> {
    let gap = values.len().div_ceil(LONGEST / STRETCH).max(STRETCH);
    values.chunks(gap).map(|part| &part[..part.len().min(STRETCH)])
}

impl<L: Lane> Sample<L> {
    pub(super) fn of(numbers: &[L::Bytes]) -> Self {
        let mut sample = Vec::with_capacity(LONGEST);
        stretches(numbers).for_each(|stretch| sample.extend_from_slice(stretch));
        Self { numbers: sample, count: numbers.len() }
    }

    pub(super) fn numbers(&self) -> &[L::Bytes] {
        &self.numbers
    }

    /// The sample of the steps between the numbers, of which there are two or more.
    pub(super) fn steps(&self) -> Self {
        let mut numbers = Vec::with_capacity(self.numbers.len());
        for stretch in self.numbers.chunks(STRETCH) {
            let pairs = stretch[1..].iter().zip(stretch);
            numbers.extend(pairs.map(|(&next, &last)| L::load(next).minus(L::load(last)).store()));
        }
        Self { numbers, count: self.count }
    }

    /// Widens `span` downwards so that the usual numbers lie in the middle of the first plane, and differ
    /// in no other.
    pub(super) fn centred(&self, span: Span<L>) -> Span<L> {
        if span.bits() <= 8 {
            return span;
        }
        let step = (self.numbers.len() / 15).max(1);
        let mut some = Vec::from_iter(
            self.numbers.iter().step_by(step).map(|&it| L::load(it).minus(span.min)),
        );
        some.sort_unstable();
        let lower = L::from_byte(0x80u8.wrapping_sub(some[some.len() / 2].byte(0)), 0);
        let wider = Span { min: span.min.minus(lower), reach: span.reach.plus(lower) };
        let fits = wider.reach >= span.reach && wider.bits().div_ceil(8) == span.bits().div_ceil(8);
        if fits { wider } else { span }
    }

    /// The span to write the numbers in, and about how many bits they then take.
    pub(super) fn best_span(&self, span: Span<L>) -> (Span<L>, usize) {
        let span = self.centred(span);
        (span, self.bits_above(span.min, span.bits().div_ceil(8) as usize))
    }

    /// The entropy of each of so many `planes` by itself, and the tables of their codes.
    pub(super) fn bits_above(&self, min: L, planes: usize) -> usize {
        let len = self.numbers.len();
        let plane = |place| {
            let mut counts = [0u16; 256];
            for &number in &self.numbers {
                counts[usize::from(L::load(number).minus(min).byte(place))] += 1;
            }
            let symbols = counts.iter().map(|&count| u16::from(count > 0)).sum::<u16>() as u64;
            let terms: u32 =
                counts.iter().map(|&count| ENTROPY_TERMS[usize::from(count).min(LONGEST)]).sum();
            // A sample's own entropy is too low by about 0.72 bits for each symbol but one.
            let sampled = u64::from(ENTROPY_TERMS[len].saturating_sub(terms)) + 185 * (symbols - 1);
            let coded = sampled * self.count as u64 / (256 * len as u64) + 3 * (symbols - 1);
            coded.min(8 * self.count as u64) as usize
        };
        (0..planes).map(plane).fold(0, usize::saturating_add)
    }
}
