//! Choosing the transform of a number column that a compressor will make the least of.
//!
//! Each candidate that a sample leaves hope for is written, with an estimate of its compressed size.

mod decimal;
mod distinct;
mod sample;
#[cfg(test)]
mod tests;

use super::lane::{Lane, with_lane};
use super::pack::{Span, steps_of, write_planes};
use super::run::{DELTAS, RAW, put_varint};
use super::simd::vectorize;
use super::transform::{DECIMAL, DICTIONARY, LARGEST_EXPANSION, SCALED};
use super::{BLOCK, Class, Number};
use alloc::{vec, vec::Vec};
use distinct::Distinct;
use sample::Sample;

/// Fewer numbers do not pay for a transform's headers.
const FEWEST: usize = 16;
/// The bytes of the longest array that a dictionary is tried for.
const LONGEST_ENTRY: usize = 32;

/// The body of a number column.
struct Encoded {
    bytes: Vec<u8>,
    /// About how many it has once it is compressed.
    bits: usize,
}

impl Encoded {
    /// A header, and the `parts` after it.
    fn of(mut bytes: Vec<u8>, parts: &[&Self]) -> Self {
        let bits = 8 * bytes.len() + parts.iter().map(|part| part.bits).sum::<usize>();
        parts.iter().for_each(|part| bytes.extend_from_slice(&part.bytes));
        Self { bytes, bits }
    }

    /// An estimate may be off, so `other` must be clearly smaller.
    fn or(self, other: Option<Self>) -> Self {
        other.filter(|other| other.bits + other.bits / 32 < self.bits).unwrap_or(self)
    }
}

/// The body of a column of this type of `number`, whose raw `values` come in arrays of `len`. `None`
/// leaves it to [`write_numbers`](super::write_numbers).
pub fn transformed(values: &[u8], number: Number, len: usize) -> Option<Vec<u8>> {
    let width = usize::from(number.width);
    if values.len() / width < FEWEST {
        return None;
    }
    let each = with_lane!(width, |L| match number.class {
        _ if L::WIDTH == 1 => None,
        Class::Float if L::WIDTH >= 4 => Some(floats::<L>(L::split(values), true)),
        class => Some(integers::<L>(L::split(values), class != Class::Unsigned)),
    });
    let bits = each.as_ref().map_or(8 * values.len(), |each| each.bits);
    let whole = (len > 1
        && number.class != Class::Bool
        && (4..=LONGEST_ENTRY).contains(&len.saturating_mul(width)))
    .then(|| arrays(values, len, width))
    .flatten();
    whole.filter(|whole| whole.bits < bits / 2).or(each).map(|it| it.bytes)
}

fn integers<L: Lane>(numbers: &[L::Bytes], signed: bool) -> Encoded {
    let span = Span::<L>::of(numbers, signed);
    let (direct, reach) = scaled::<L>(numbers, span);
    // Codes gain nothing over one plane, and little over numbers that are dense already.
    let most = match reach {
        _ if direct.bits < 2 * numbers.len() => return direct,
        ..256 => return direct,
        256..4096 => numbers.len() / 8,
        _ => numbers.len() / 2,
    };
    let offset = |number| L::load(number).minus(span.min).to_u64();
    let distinct = Distinct::of(numbers, offset, span.reach.to_u64(), most);
    direct.or(distinct.and_then(|distinct| {
        let entries = distinct.keys.iter().map(|&key| L::narrow(key).plus(span.min).store());
        let entries = scaled::<L>(&Vec::from_iter(entries), span).0;
        dictionary(&distinct, &entries, (1, L::WIDTH))
    }))
}

fn floats<L: Lane>(numbers: &[L::Bytes], may_repeat: bool) -> Encoded {
    let sample = Sample::<L>::of(numbers);
    let mut bytes = Vec::new();
    write_planes::<L>(numbers, L::narrow(0), &mut [None; 8][..L::WIDTH], &mut bytes);
    let direct =
        Encoded { bits: sample.bits_above(L::narrow(0), L::WIDTH).min(8 * bytes.len()), bytes };
    let direct =
        direct.or(decimal::split::<L>(numbers, sample.numbers()).map(|(exponent, whole, rest)| {
            let whole = scaled::<L>(&whole, Span::of(&whole, true)).0;
            let rest = if may_repeat {
                integers::<L>(&rest, true)
            } else {
                plain::<L>(&rest, Span::of(&rest, true))
            };
            Encoded::of(vec![DECIMAL, exponent], &[&whole, &rest])
        }));
    if !may_repeat {
        return direct;
    }
    // Keys in the order of the floats, so that near values get near codes.
    let sign = 1 << (8 * L::WIDTH - 1);
    let flip = |bits: u64, is_negative| L::narrow(if is_negative { !bits } else { bits ^ sign });
    let key = |number| flip(L::load(number).to_u64(), L::load(number).to_u64() >= sign).to_u64();
    direct.or(Distinct::of(numbers, key, u64::MAX, numbers.len() / 2).and_then(|distinct| {
        let entries =
            Vec::from_iter(distinct.keys.iter().map(|&key| flip(key, key < sign).store()));
        dictionary(&distinct, &floats::<L>(&entries, false), (1, L::WIDTH))
    }))
}

/// A dictionary of whole arrays. They stay raw, so that a reader can borrow them.
fn arrays(values: &[u8], len: usize, width: usize) -> Option<Encoded> {
    let arrays = Vec::from_iter(values.chunks_exact(len * width));
    let distinct = Distinct::of(&arrays, distinct::hash, u64::MAX, arrays.len() / 2)?;
    let mut entries = vec![None; distinct.keys.len()];
    for (&array, &code) in arrays.iter().zip(&distinct.codes) {
        // Two arrays may have one hash.
        (*entries[usize::from(u16::load(code))].get_or_insert(array) == array).then_some(())?;
    }
    let bytes =
        Vec::from_iter([RAW].iter().chain(entries.into_iter().flatten().flatten()).copied());
    dictionary(&distinct, &Encoded::of(bytes, &[]), (len, width))
}

fn dictionary(
    distinct: &Distinct,
    entries: &Encoded,
    (len, width): (usize, usize),
) -> Option<Encoded> {
    let (mut header, count) = (vec![DICTIONARY], distinct.keys.len());
    [count, len].into_iter().for_each(|number| put_varint(&mut header, number as u64));
    let codes = plain::<u16>(&distinct.codes, Span { min: 0, reach: (count - 1) as u16 });
    let whole = Encoded::of(header, &[entries, &codes]);
    (count * len * width <= LARGEST_EXPANSION * whole.bytes.len()).then_some(whole)
}

/// Takes out a common divisor, if that saves bits. Gives the reach of what is left too.
fn scaled<L: Lane>(numbers: &[L::Bytes], span: Span<L>) -> (Encoded, u64) {
    let (mut factor, reach) = (span.reach.to_u64(), span.reach.to_u64());
    let offsets = || numbers.iter().map(|&number| L::load(number).minus(span.min).to_u64());
    // An odd number has an inverse modulo 2^64, which takes its multiples to their quotients and all
    // else above those. That spares a division for each number.
    let divider = |factor: u64| {
        let (shift, odd) = (factor.trailing_zeros(), factor >> factor.trailing_zeros());
        let inverse =
            (0..5).fold(odd, |it, _| it.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(it))));
        move |offset: u64| offset.wrapping_mul(inverse).rotate_right(shift)
    };
    let mut rest = offsets();
    while factor > 1 {
        let (divide, most) = (divider(factor), reach / factor);
        let Some(mut other) = rest.find(|&offset| divide(offset) > most) else { break };
        while other > 0 {
            (factor, other) = (other, factor % other);
        }
    }
    if factor <= 1 || reach < 16 {
        return (plain::<L>(numbers, span), reach);
    }
    let (divide, mut header) = (divider(factor), vec![SCALED]);
    let quotients =
        vectorize!(Vec::from_iter(offsets().map(|offset| L::narrow(divide(offset)).store())));
    [span.min.to_u64(), factor].into_iter().for_each(|number| put_varint(&mut header, number));
    let quotients =
        plain::<L>(&quotients, Span { min: L::narrow(0), reach: L::narrow(reach / factor) });
    (Encoded::of(header, &[&quotients]), reach / factor)
}

/// One run, or deltas.
fn plain<L: Lane>(numbers: &[L::Bytes], span: Span<L>) -> Encoded {
    let mut bytes = Vec::new();
    if span.bits() == 0 || numbers.len() < FEWEST {
        span.write(numbers, &mut bytes);
        return Encoded::of(bytes, &[]);
    }
    let (sample, restarts) = (Sample::<L>::of(numbers), numbers.len().div_ceil(BLOCK));
    let (span_of_values, bits) = sample.best_span(span);
    let sampled_steps = sample.steps();
    let restart_bits = restarts * span.bits() as usize + 48;
    let step_bits =
        sampled_steps.best_span(Span::of(sampled_steps.numbers(), true)).1 + restart_bits;
    // Deltas are slower to read, and hide what repeats from afar.
    if step_bits + step_bits / 16 >= bits {
        span_of_values.write_any(numbers, &mut bytes);
        return Encoded { bits: bits.min(8 * bytes.len()), bytes };
    }
    let (restarts, mut scratch) =
        (Vec::from_iter(numbers.iter().step_by(BLOCK).copied()), Vec::new());
    bytes.push(DELTAS);
    span.write_any(&restarts, &mut bytes);
    let steps = steps_of::<L>(numbers, &mut scratch);
    sampled_steps.centred(Span::of(steps, true)).write_any(steps, &mut bytes);
    Encoded { bits: step_bits.min(8 * bytes.len()), bytes }
}

impl<L: Lane> Span<L> {
    /// As `write`, for numbers that need not reach either end.
    fn write_any(self, numbers: &[L::Bytes], output: &mut Vec<u8>) {
        write_planes(numbers, self.min, &mut [None; 8][..self.bits().div_ceil(8) as usize], output);
    }
}
