//! Reading numbers, one at a time or many.

use super::lane::{Lane, with_lane};
use super::simd::vectorized;
use super::{BLOCK, bits};
use crate::varint;
use core::ops::Range;

/// The first byte of a run of numbers at their full width.
pub(super) const RAW: u8 = 0x10;
/// The first byte of numbers that are restarts and steps.
pub(super) const DELTAS: u8 = 0x20;

/// How many numbers are joined at a time, so that their planes stay in the first cache.
const STRIDE: usize = 256;

/// Takes a varint of a type of `bits` bits from the front of `input`.
#[inline]
pub fn take_varint(input: &mut &[u8], bits: u32) -> Option<u64> {
    let (mut value, mut shift) = (0, 0);
    loop {
        let byte = *input.split_off_first()?;
        if bits - shift <= 7 && byte >> (bits - shift) != 0 {
            return None;
        }
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
        shift += 7;
    }
}

/// A run of numbers, raw or in planes, whose bytes are all there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Run<'a> {
    /// Raw numbers; or the bit width of each plane, and then the planes.
    bytes: &'a [u8],
    base: u64,
    count: u32,
    width: u8,
    /// How many planes there are, or `RAW`.
    planes: u8,
}

impl<'a> Run<'a> {
    /// Takes `count` numbers of `width` bytes from the front of `input`.
    #[inline]
    pub fn take(input: &mut &'a [u8], count: u32, width: u8) -> Option<Self> {
        let planes = *input.split_off_first()?;
        let (base, len) = if planes == RAW {
            (0, (count as usize).checked_mul(width.into())?)
        } else {
            let base = take_varint(input, 64)
                .filter(|base| base.unbounded_shr(8 * u32::from(width)) == 0)?;
            let widths = input.get(..planes.into()).filter(|_| planes <= width)?;
            let add = |len: usize, &bits: &u8| {
                (bits <= 8).then(|| len.checked_add(bits::packed_len(count as usize, bits)))?
            };
            (base, widths.iter().try_fold(widths.len(), add)?)
        };
        Some(Self { bytes: input.split_off(..len)?, base, count, width, planes })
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

    /// The numbers as they lie in the input, if they are raw.
    #[inline]
    pub fn raw(&self) -> Option<&'a [u8]> {
        (self.planes == RAW).then_some(self.bytes)
    }

    /// Each plane's bit width and bytes.
    #[inline]
    fn planes(&self) -> impl Iterator<Item = (u8, &'a [u8])> {
        let ((widths, mut rest), count) = (self.bytes.split_at(self.planes.into()), self.count());
        widths.iter().map(move |&bits| {
            (bits, rest.split_off(..bits::packed_len(count, bits)).unwrap_or_default())
        })
    }

    /// The number at `index`, which must be below the count.
    #[inline]
    pub fn get(&self, index: usize) -> u64 {
        if let Some(raw) = self.raw() {
            return with_lane!(self.width, |L| L::load(L::split(raw)[index]).to_u64());
        }
        let add = |sum: u64, (place, (bits, plane))| {
            sum.wrapping_add(u64::from_byte(bits::get(plane, bits, index), place))
        };
        self.planes().enumerate().fold(self.base, add) & self.mask()
    }

    #[inline]
    fn mask(&self) -> u64 {
        u64::MAX >> (64 - 8 * self.width)
    }

    /// A number that none of them is below.
    pub(super) fn least(&self) -> u64 {
        let most = |sum: u64, (place, (bits, _)): (usize, (u8, _))| {
            sum + (((1u64 << bits) - 1) << (8 * place))
        };
        match self.raw() {
            None if self.planes().enumerate().fold(0, most) <= self.mask() - self.base => self.base,
            _ => 0,
        }
    }

    /// The sum of the numbers of `block` before `index`, and that of all. They have width 4.
    pub(super) fn sums(&self, block: Range<usize>, index: usize) -> (u64, u64) {
        self.sum_terms(block, index, u64::from)
    }

    /// The same, for how often they are `tag`.
    pub(super) fn matches(&self, block: Range<usize>, index: usize, tag: u32) -> (u64, u64) {
        self.sum_terms(block, index, |number| u64::from(number == tag))
    }

    fn sum_terms(
        &self,
        block: Range<usize>,
        index: usize,
        term: impl Fn(u32) -> u64,
    ) -> (u64, u64) {
        let numbers = &mut [[0; 4]; BLOCK][..block.len()];
        self.unpack(block.start, numbers.as_flattened_mut());
        let sum =
            |part: &[[u8; 4]]| part.iter().map(|&it| term(u32::from_le_bytes(it))).sum::<u64>();
        (sum(&numbers[..index - block.start]), sum(numbers))
    }

    /// Fills `output` with the numbers from `start` on, raw. They must be within the count.
    pub fn unpack(&self, start: usize, output: &mut [u8]) {
        if let Some(raw) = self.raw() {
            return output.copy_from_slice(&raw[start * self.width()..][..output.len()]);
        }
        with_lane!(self.width, |L| self.join_planes::<L>(start, L::split_mut(output)));
    }

    fn join_planes<L: Lane>(&self, start: usize, output: &mut [L::Bytes]) {
        let mut unpacked = [[0; STRIDE]; 4];
        for (output, start) in output.chunks_mut(STRIDE).zip((start..).step_by(STRIDE)) {
            let mut planes = self.planes().enumerate().filter(|(_, (bits, _))| *bits > 0);
            let mut base = Some(L::narrow(self.base));
            loop {
                // Up to four planes are added in one pass.
                let (mut group, mut len) = ([(&[][..], 0); 4], 0);
                for (room, (place, (bits, plane))) in unpacked.iter_mut().zip(&mut planes) {
                    if bits < 8 {
                        bits::unpack(plane, bits, start, &mut room[..output.len()]);
                    }
                    group[len] = (if bits < 8 { &room[..] } else { &plane[start..] }, place);
                    len += 1;
                }
                match group[..len] {
                    [a] => add_planes(output, base.take(), [a]),
                    [a, b] if L::WIDTH > 1 => add_planes(output, base.take(), [a, b]),
                    [a, b, c] if L::WIDTH > 2 => add_planes(output, base.take(), [a, b, c]),
                    [_, _, _, _] if L::WIDTH > 2 => add_planes(output, base.take(), group),
                    _ => break,
                }
            }
            if let Some(base) = base {
                output.fill(base.store());
            }
        }
    }
}

/// Adds the entries of `planes`, each at its byte, to `base`, or without one to what `numbers` holds.
#[inline(always)]
fn add_planes<L: Lane, const N: usize>(
    numbers: &mut [L::Bytes],
    base: Option<L>,
    planes: [(&[u8], usize); N],
) {
    vectorized(
        #[inline(always)]
        move || {
            let len = planes.iter().fold(numbers.len(), |len, plane| len.min(plane.0.len()));
            let (keep, base) = (base.map_or(u64::MAX, |_| 0), base.unwrap_or(L::narrow(0)));
            for index in 0..len {
                let mut sum = L::narrow(L::load(numbers[index]).to_u64() & keep).plus(base);
                for (entries, place) in &planes {
                    sum = sum.plus(L::from_byte(entries[index], *place));
                }
                numbers[index] = sum.store();
            }
        },
    );
}

/// The body of a number column: one run, or restarts and steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Numbers<'a> {
    /// The numbers, or their steps.
    pub run: Run<'a>,
    /// The first number of each block, if `run` has steps.
    pub restarts: Option<Run<'a>>,
}

impl<'a> Numbers<'a> {
    /// Takes `count` numbers of `width` bytes from the front of `input`.
    #[inline]
    pub fn take(input: &mut &'a [u8], count: u32, width: u8) -> Option<Self> {
        let mut restarts = None;
        if let [DELTAS, rest @ ..] = input {
            *input = rest;
            restarts = Some(Run::take(input, count.div_ceil(BLOCK as u32), width)?);
        }
        Some(Self { run: Run::take(input, count, width)?, restarts })
    }

    /// As [`Run::raw`].
    #[inline]
    pub fn raw(&self) -> Option<&'a [u8]> {
        self.run.raw().filter(|_| self.restarts.is_none())
    }

    /// As [`Run::get`].
    #[inline]
    pub fn get(&self, index: usize) -> u64 {
        match &self.restarts {
            None => self.run.get(index),
            Some(restarts) => self.sum_steps(restarts, index),
        }
    }

    fn sum_steps(&self, restarts: &Run<'_>, index: usize) -> u64 {
        let (mut steps, restart) = ([0; 8 * BLOCK], restarts.get(index / BLOCK));
        let steps = &mut steps[..index % BLOCK * self.run.width()];
        self.run.unpack(index - index % BLOCK + 1, steps);
        with_lane!(self.run.width, |L| {
            let add = |sum: L, &step| sum.plus(L::load(step));
            L::split(steps).iter().fold(L::narrow(restart), add).to_u64()
        })
    }

    /// As [`Run::unpack`].
    pub fn unpack(&self, start: usize, output: &mut [u8]) {
        self.run.unpack(start, output);
        if self.restarts.is_none() {
            return;
        }
        with_lane!(self.run.width, |L| {
            let (mut rest, mut index) = (L::split_mut(output), start);
            while let Some([first, steps @ ..]) =
                rest.split_off_mut(..rest.len().min(BLOCK - index % BLOCK))
            {
                let mut number = L::narrow(self.get(index));
                *first = number.store();
                index += 1 + steps.len();
                for step in steps {
                    number = number.plus(L::load(*step));
                    *step = number.store();
                }
            }
        });
    }
}

/// Appends `value` as a varint.
#[inline]
pub fn put_varint(output: &mut alloc::vec::Vec<u8>, value: u64) {
    match u8::try_from(value) {
        Ok(byte @ ..0x80) => output.push(byte),
        _ => {
            let (block, len) = varint::wide_u64(value);
            output.extend_from_slice(&block);
            output.truncate(output.len() - block.len() + len);
        }
    }
}
