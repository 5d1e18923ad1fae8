//! Reading the body of a number column, which may be a transform of others. `spec/transforms.md`
//! defines the bytes. Every transform gives a number for any input, so reading cannot fail.

use super::BLOCK;
use super::lane::{Lane, with_lane};
use super::run::{Plain, Run, take_varint};
use super::simd::vectorize;
use alloc::{borrow::Cow, boxed::Box, vec::Vec};
use core::ops::Range;

/// The first byte of each transform.
pub(super) const DICTIONARY: u8 = 0x30;
pub(super) const DECIMAL: u8 = 0x40;
pub(super) const SCALED: u8 = 0x50;

/// How many transforms may lie around each other.
const DEEPEST: u8 = 3;
/// Codes have 16 bits.
pub(super) const MOST_ENTRIES: usize = 1 << 16;
/// A dictionary's entries take at most this many times its own bytes, which bounds a reader's memory.
pub(super) const LARGEST_EXPANSION: usize = 16;

/// Those that a `f64` holds exactly.
pub(super) const POWERS_OF_TEN: [f64; 23] = {
    let (mut powers, mut index) = ([1.0; 23], 1);
    while index < powers.len() {
        powers[index] = 10.0 * powers[index - 1];
        index += 1;
    }
    powers
};

/// The body of a number column.
#[derive(Clone, Debug)]
pub struct Numbers<'a> {
    /// The numbers themselves, or the codes or integers at the bottom of the transform.
    plain: Plain<'a>,
    transform: Option<Box<Transform<'a>>>,
    count: u32,
    width: u8,
}

#[derive(Clone, Debug)]
enum Transform<'a> {
    /// Each code stands for `len` numbers of `table`, which is `entries` unpacked.
    Dictionary {
        len: usize,
        entries: Numbers<'a>,
        table: Cow<'a, [u8]>,
    },
    Decimal {
        power: f64,
        integers: Numbers<'a>,
        corrections: Numbers<'a>,
    },
    Scaled {
        base: u64,
        factor: u64,
    },
}

impl<'a> Numbers<'a> {
    /// Takes `count` numbers of `width` bytes from the front of `input`.
    #[inline]
    pub fn take(input: &mut &'a [u8], count: u32, width: u8) -> Option<Self> {
        Self::take_within(input, count, width, DEEPEST)
    }

    #[inline]
    fn take_within(input: &mut &'a [u8], count: u32, width: u8, depth: u8) -> Option<Self> {
        if *input.first()? >= DICTIONARY {
            return Self::take_transform(input, count, width, depth.checked_sub(1)?);
        }
        Some(Self { plain: Plain::take(input, count, width)?, transform: None, count, width })
    }

    #[inline(never)]
    fn take_transform(input: &mut &'a [u8], count: u32, width: u8, depth: u8) -> Option<Self> {
        let whole_len = input.len();
        let (plain, transform) = match *input.split_off_first()? {
            DICTIONARY => {
                let (entries, len) = (take_varint(input, 32)?, take_varint(input, 32)? as u32);
                let fits =
                    (1..=MOST_ENTRIES as u64).contains(&entries) && count.checked_rem(len)? == 0;
                let numbers = len.checked_mul(fits.then_some(entries as u32)?)?;
                let entries = Self::take_within(input, numbers, width, depth)?;
                let codes = Plain::take(input, count / len, 2)?;
                let table = entries
                    .unpacked((whole_len - input.len()).saturating_mul(LARGEST_EXPANSION))?;
                (codes, Transform::Dictionary { len: len as usize, entries, table })
            }
            DECIMAL if width >= 4 => {
                let power = *POWERS_OF_TEN.get(usize::from(*input.split_off_first()?))?;
                let integers = Self::take_within(input, count, width, depth)?;
                let corrections = Self::take_within(input, count, width, depth)?;
                (Plain::default(), Transform::Decimal { power, integers, corrections })
            }
            SCALED => {
                let mut number = || {
                    take_varint(input, 64).filter(|it| it.unbounded_shr(8 * u32::from(width)) == 0)
                };
                let (base, factor) = (number()?, number()?);
                (Plain::take(input, count, width)?, Transform::Scaled { base, factor })
            }
            _ => return None,
        };
        Some(Self { plain, transform: Some(transform.into()), count, width })
    }

    /// All of them, if that takes at most `limit` bytes.
    fn unpacked(&self, limit: usize) -> Option<Cow<'a, [u8]>> {
        let len = self.count().checked_mul(self.width()).filter(|&len| len <= limit)?;
        if let Some(raw) = self.raw() {
            return Some(raw.into());
        }
        let mut table = Vec::new();
        table.try_reserve_exact(len).ok()?;
        table.resize(len, 0);
        self.unpack(0, &mut table);
        Some(table.into())
    }

    /// How many numbers it has.
    #[inline]
    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The bytes of each number.
    #[inline]
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// What it adds to the weight of its batch.
    #[inline]
    pub fn weight(&self) -> u64 {
        let restarts = self.plain.restarts.as_ref().filter(|_| self.transform.is_none());
        u64::from(self.count) + restarts.map_or(0, |run| run.count() as u64)
    }

    /// Gives `visit` each of its runs, in the order of their bytes.
    pub fn each_run(&self, visit: &mut dyn FnMut(&Run<'a>)) {
        match self.transform.as_deref() {
            Some(Transform::Decimal { integers, corrections, .. }) => {
                return [integers, corrections].iter().for_each(|part| part.each_run(visit));
            }
            Some(Transform::Dictionary { entries, .. }) => entries.each_run(visit),
            Some(Transform::Scaled { .. }) | None => {}
        }
        self.plain.restarts.iter().chain([&self.plain.run]).for_each(visit);
    }

    /// Those of its dictionary, if it is one.
    pub(super) fn entries(&self) -> Option<&Self> {
        match self.transform.as_deref()? {
            Transform::Dictionary { entries, .. } => Some(entries),
            _ => None,
        }
    }

    /// The name that the spec has for its outermost encoding.
    pub fn encoding(&self) -> &'static str {
        match self.transform.as_deref() {
            Some(Transform::Dictionary { .. }) => "dictionary",
            Some(Transform::Decimal { .. }) => "decimal",
            Some(Transform::Scaled { .. }) => "divisor",
            None if self.plain.restarts.is_some() => "deltas",
            None if self.raw().is_some() => "raw",
            None => "planes",
        }
    }

    /// As [`Run::raw`].
    #[inline]
    pub fn raw(&self) -> Option<&'a [u8]> {
        self.plain.raw().filter(|_| self.transform.is_none())
    }

    /// The numbers at `indices` as they lie in the input, if they are raw there and side by side.
    pub fn stored(&self, indices: Range<usize>) -> Option<&'a [u8]> {
        let (raw, start) = match self.transform.as_deref() {
            None => (self.raw()?, indices.start),
            Some(&Transform::Dictionary { len, ref entries, .. })
                if !indices.is_empty() && indices.start % len + indices.len() <= len =>
            {
                (entries.raw()?, self.place(indices.start, len, entries))
            }
            Some(_) => return None,
        };
        Some(&raw[start * self.width()..][..indices.len() * self.width()])
    }

    /// Where the number at `index` is among the `entries` of its dictionary.
    fn place(&self, index: usize, len: usize, entries: &Self) -> usize {
        let code = self.plain.get(index / len) as usize;
        code.saturating_mul(len).min(entries.count() - len) + index % len
    }

    /// As [`Run::get`].
    #[inline]
    pub fn get(&self, index: usize) -> u64 {
        match &self.transform {
            None => self.plain.get(index),
            Some(transform) => {
                with_lane!(self.width, |L| self.get_by::<L>(transform, index).to_u64())
            }
        }
    }

    /// The plain twin of [`unpack_by`](Self::unpack_by).
    #[inline(never)]
    fn get_by<L: Lane>(&self, transform: &Transform<'_>, index: usize) -> L {
        match *transform {
            Transform::Dictionary { len, ref entries, ref table } => {
                L::load(L::split(table)[self.place(index, len, entries)])
            }
            Transform::Decimal { power, ref integers, ref corrections } => {
                quotient(L::narrow(integers.get(index)), power)
                    .plus(L::narrow(corrections.get(index)))
            }
            Transform::Scaled { base, factor } => {
                L::narrow(self.plain.get(index).wrapping_mul(factor).wrapping_add(base))
            }
        }
    }

    /// As [`Run::unpack`].
    #[inline]
    pub fn unpack(&self, start: usize, output: &mut [u8]) {
        match &self.transform {
            None => self.plain.unpack(start, output),
            Some(transform) => {
                with_lane!(self.width, |L| self.unpack_by::<L>(transform, start, output))
            }
        }
    }

    #[inline(never)]
    fn unpack_by<L: Lane>(&self, transform: &Transform<'_>, start: usize, output: &mut [u8]) {
        match *transform {
            Transform::Dictionary { len: 1, ref table, .. } => {
                let (table, mut rest) = (L::split(table), L::split_mut(output));
                let Some(last) = table.len().checked_sub(1) else { return };
                each_block::<u16>(
                    start..start + rest.len(),
                    |start, codes| self.plain.unpack(start, codes),
                    |codes| {
                        let numbers = rest.split_off_mut(..codes.len()).unwrap_or_default();
                        for (number, &code) in numbers.iter_mut().zip(codes) {
                            *number = table[usize::from(u16::load(code)).min(last)];
                        }
                    },
                );
            }
            Transform::Dictionary { len, ref table, .. } => {
                let (table, mut rest, mut passed) =
                    (L::split(table), L::split_mut(output), start % len);
                let entries = start / len..(start + rest.len()).div_ceil(len);
                each_block::<u16>(
                    entries,
                    |start, codes| self.plain.unpack(start, codes),
                    |codes| {
                        for &code in codes {
                            let place = usize::from(u16::load(code))
                                .saturating_mul(len)
                                .min(table.len() - len);
                            let numbers = rest
                                .split_off_mut(..rest.len().min(len - passed))
                                .unwrap_or_default();
                            numbers.copy_from_slice(&table[place + passed..][..numbers.len()]);
                            passed = 0;
                        }
                    },
                );
            }
            Transform::Decimal { power, ref integers, ref corrections } => {
                integers.unpack(start, output);
                let mut rest = L::split_mut(output);
                each_block::<L>(
                    start..start + rest.len(),
                    |start, room| corrections.unpack(start, room),
                    |corrections| {
                        let numbers = rest.split_off_mut(..corrections.len()).unwrap_or_default();
                        vectorize!(
                            for (number, &correction) in numbers.iter_mut().zip(corrections) {
                                *number = quotient(L::load(*number), power)
                                    .plus(L::load(correction))
                                    .store();
                            }
                        );
                    },
                );
            }
            Transform::Scaled { base, factor } => {
                self.plain.unpack(start, output);
                vectorize!(for number in L::split_mut(output) {
                    let scaled = L::load(*number).to_u64().wrapping_mul(factor).wrapping_add(base);
                    *number = L::narrow(scaled).store();
                });
            }
        }
    }
}

/// Has `unpack` unpack `indices` in pieces that end where deltas restart, and gives `visit` each.
#[inline]
fn each_block<L: Lane>(
    mut indices: Range<usize>,
    unpack: impl Fn(usize, &mut [u8]),
    mut visit: impl FnMut(&[L::Bytes]),
) {
    let mut room = [0; 8 * BLOCK];
    while !indices.is_empty() {
        let len = indices.len().min(BLOCK - indices.start % BLOCK);
        unpack(indices.start, &mut room[..len * L::WIDTH]);
        visit(L::split(&room[..len * L::WIDTH]));
        indices.start += len;
    }
}

/// The bits of the float that is a signed `integer` over `power`.
#[inline(always)]
pub(super) fn quotient<L: Lane>(integer: L, power: f64) -> L {
    L::narrow(match L::WIDTH {
        4 => ((f64::from(integer.to_u64() as i32) / power) as f32).to_bits().into(),
        _ => (integer.to_u64() as i64 as f64 / power).to_bits(),
    })
}
