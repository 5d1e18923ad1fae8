//! Reading numbers, one at a time or many.

use super::lane::{Lane, with_lane};
use super::simd::vectorize;
use super::{BLOCK, bits};
use crate::varint;
use core::{mem::MaybeUninit, ops::Range};

/// The first byte of a run of numbers at their full width.
pub(super) const RAW: u8 = 0x10;
/// The first byte of numbers that are restarts and steps.
pub(super) const DELTAS: u8 = 0x20;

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
    /// Whether each number is the base plus its entries, without wrapping.
    is_exact: bool,
}

impl<'a> Run<'a> {
    /// Takes `count` numbers of `width` bytes from the front of `input`.
    #[inline]
    pub fn take(input: &mut &'a [u8], count: u32, width: u8) -> Option<Self> {
        let planes = *input.split_off_first()?;
        let (base, mut len, mut most) = match planes {
            RAW => (0, u64::from(count) * u64::from(width), u64::MAX),
            _ => (take_varint(input, 64)?, planes.into(), 0),
        };
        if planes != RAW {
            let widths = input.get(..planes.into()).filter(|_| planes <= width)?;
            for (place, &bits) in widths.iter().enumerate() {
                (bits <= 8).then_some(())?;
                len += bits::packed_len(count as usize, bits) as u64;
                most += ((1 << bits) - 1) << (8 * place);
            }
        }
        let above_base = (u64::MAX >> (64 - 8 * width)).checked_sub(base)?;
        let (bytes, is_exact) =
            (input.split_off(..len.try_into().ok()?)?, planes != RAW && most <= above_base);
        Some(Self { bytes, base, count, width, planes, is_exact })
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

    /// The bytes that follow its header: each plane, or the raw numbers.
    pub fn data(&self) -> impl Iterator<Item = &'a [u8]> {
        let planes = self.raw().is_none().then(|| self.planes().map(|(_, plane)| plane));
        self.raw().into_iter().chain(planes.into_iter().flatten())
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
        match (self.is_exact, self.planes, self.bytes) {
            (true, 0, _) => self.base,
            (true, 1, [bits, plane @ ..]) => self.base + u64::from(bits::get(plane, *bits, index)),
            (_, RAW, raw) if let Some(&word) = raw[index * self.width()..].first_chunk() => {
                u64::from_le_bytes(word) & u64::MAX >> (64 - 8 * self.width)
            }
            _ => self.get_plainly(index),
        }
    }

    fn get_plainly(&self, index: usize) -> u64 {
        if let Some(raw) = self.raw() {
            return with_lane!(self.width, |L| L::load(L::split(raw)[index]).to_u64());
        }
        let (mut number, mut at) = (self.base, usize::from(self.planes));
        for (place, &bits) in self.bytes[..at].iter().enumerate() {
            let entry = if bits == 8 {
                self.bytes[at + index]
            } else {
                bits::get(&self.bytes[at..], bits, index)
            };
            number = number.wrapping_add(u64::from_byte(entry, place));
            at += bits::packed_len(self.count(), bits);
        }
        number & u64::MAX >> (64 - 8 * self.width)
    }

    /// A number that none of them is below.
    #[inline]
    pub(super) fn least(&self) -> u64 {
        if self.is_exact { self.base } else { 0 }
    }

    /// Its base and its only plane, if each number is their sum. Without a plane it has one of no bits.
    #[inline]
    pub(super) fn narrow(&self) -> Option<(u64, u8, &'a [u8])> {
        match (self.is_exact, self.planes, self.bytes) {
            (true, 0, _) => Some((self.base, 0, &[])),
            (true, 1, [bits, plane @ ..]) => Some((self.base, *bits, plane)),
            _ => None,
        }
    }

    /// The sum of the numbers of `block` before `index`, and that of all. They have width 4.
    #[inline]
    pub(super) fn sums(&self, block: Range<usize>, index: usize) -> (u64, u64) {
        if !self.is_exact {
            return self.sum_terms(block, index, u64::from);
        }
        let before = index - block.start;
        if let Some((base, 1, plane)) = self.narrow() {
            let (some, all) = bits::count_ones(plane, block.clone(), before);
            return (base * before as u64 + some, base * block.len() as u64 + all);
        }
        let mut sums = (self.base * before as u64, self.base * block.len() as u64);
        for (place, plane) in self.planes().enumerate().filter(|(_, (bits, _))| *bits > 0) {
            let (some, all) = sum_entries(plane, block.clone(), before, |entry| entry);
            sums = (sums.0 + (some << (8 * place)), sums.1 + (all << (8 * place)));
        }
        sums
    }

    /// The same, for how often they are `tag`.
    pub(super) fn matches(&self, block: Range<usize>, index: usize, tag: u32) -> (u64, u64) {
        if self.is_exact
            && self.planes == 1
            && let Some(plane @ (1.., _)) = self.planes().next()
            && let Some(Ok(wanted)) = u64::from(tag).checked_sub(self.base).map(u8::try_from)
        {
            return sum_entries(plane, block.clone(), index - block.start, move |it| {
                (it == wanted).into()
            });
        }
        self.sum_terms(block, index, |number| u64::from(number == tag))
    }

    /// The plain twin of both.
    #[inline(never)]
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
        macro_rules! by_planes {
            ($($planes:literal)*) => {
                with_lane!(self.width, |L| match self.planes {
                    $($planes if const { L::WIDTH.checked_sub($planes).is_some() } => self.join::<L, $planes>(start, L::split_mut(output)),)*
                    _ => unreachable!("a run has no more planes than bytes"),
                })
            };
        }
        by_planes!(0 1 2 3 4 5 6 7 8);
    }

    /// Adds all planes in one pass. A plane of whole bytes is read where it lies.
    #[inline(never)]
    fn join<L: Lane, const PLANES: usize>(&self, start: usize, output: &mut [L::Bytes]) {
        let (mut planes, base) = ([(0, &[][..]); PLANES], L::narrow(self.base));
        planes.iter_mut().zip(self.planes()).for_each(|(place, plane)| *place = plane);
        for (output, start) in output.chunks_mut(BLOCK).zip((start..).step_by(BLOCK)) {
            let (mut entries, mut rooms) = ([&[][..]; PLANES], [MaybeUninit::uninit(); PLANES]);
            for ((entries, &plane), room) in entries.iter_mut().zip(&planes).zip(&mut rooms) {
                *entries = bits::entries(plane, start..start + output.len(), room);
            }
            vectorize!(add_planes::<L, PLANES>(base, entries, output));
        }
    }
}

#[inline(always)]
fn add_planes<L: Lane, const PLANES: usize>(
    base: L,
    planes: [&[u8]; PLANES],
    output: &mut [L::Bytes],
) {
    let mut len = output.len();
    for plane in planes {
        len = len.min(plane.len());
    }
    for index in 0..len {
        let mut entries = L::narrow(0);
        for (place, plane) in planes.iter().enumerate() {
            entries = entries.plus(L::from_byte(plane[index], place));
        }
        output[index] = entries.plus(base).store();
    }
}

/// The sum of the `term`s of the first `before` entries of `block` in a plane, and that of all.
#[inline]
fn sum_entries(
    (bits, plane): (u8, &[u8]),
    block: Range<usize>,
    before: usize,
    term: impl Fn(u8) -> u8,
) -> (u64, u64) {
    if block.len() <= 8 {
        // Eight entries are one word.
        let mut word = bits::word(&plane[bits::packed_len(block.start, bits)..]);
        let (mut some, mut all) = (0, 0);
        for at in 0..block.len() {
            all += u64::from(term((word & ((1 << bits) - 1)) as u8));
            (some, word) = (if at < before { all } else { some }, word >> bits);
        }
        return (some, all);
    }
    let mut room = [0; BLOCK];
    match bits {
        8 => room[..block.len()].copy_from_slice(&plane[block.clone()]),
        _ => bits::unpack(plane, bits, block.start, &mut room[..block.len()]),
    }
    let (entries, before, len) = (&room, before as u16, block.len() as u16);
    vectorize!({
        // A block's sum fits 16 bits.
        let (mut some, mut all) = (0u16, 0u16);
        for index in 0..BLOCK as u16 {
            let term = u16::from(term(entries[usize::from(index)]));
            some += if index < before { term } else { 0 };
            all += if index < len { term } else { 0 };
        }
        (some.into(), all.into())
    })
}

/// Numbers with no transform: one run, or restarts and steps.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Plain<'a> {
    /// The numbers, or their steps.
    pub run: Run<'a>,
    /// The first number of each block, if `run` has steps.
    pub restarts: Option<Run<'a>>,
}

impl<'a> Plain<'a> {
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

#[cfg(test)]
mod tests {
    use super::super::simd::tests::at_each_level;
    use super::*;
    use alloc::{vec, vec::Vec};

    #[test]
    fn every_width_offset_and_length_agrees_with_reading_one_number() {
        let noise = (0..5000u32).map(|it| (it.wrapping_mul(0x9e37_79b9) >> 11) as u8);
        let shapes =
            [1u8, 2, 4, 8].into_iter().flat_map(|width| (0..=width).map(move |it| (width, it)));
        for (width, planes) in shapes {
            for (first, count) in (0..=8).zip([1, 8, 9, 63, 65, 256, 257, 300, 520]) {
                // Every other run has a base that makes it wrap.
                let base = if first % 2 == 0 { 1 } else { u64::MAX >> (64 - 8 * width) };
                let mut bytes = vec![planes];
                put_varint(&mut bytes, base);
                bytes.extend((0..planes).map(|place| (first + 4 * place) % 9).chain(noise.clone()));
                let run = Run::take(&mut &bytes[..], count, width).unwrap();
                at_each_level(|| assert_agrees(&run));
            }
        }
    }

    fn assert_agrees(run: &Run<'_>) {
        let (count, width) = (run.count(), run.width());
        let numbers = Vec::from_iter((0..count).map(|index| run.get_plainly(index)));
        assert!((0..count).all(|index| run.get(index) == numbers[index]));
        let raw =
            Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes().into_iter().take(width)));
        assert!(numbers.iter().all(|&number| number >= run.least()));
        for start in (0..count).filter(|start| start % 250 < 10) {
            for end in [count, count.min(start + 1), count.min(start + 70)] {
                let mut unpacked = vec![0xff; (end - start) * width];
                run.unpack(start, &mut unpacked);
                assert_eq!(unpacked, &raw[start * width..end * width]);
            }
            if width == 4 {
                let first = start - start % BLOCK;
                let (block, tag) = (first..count.min(first + BLOCK), numbers[start]);
                let parts = [&numbers[first..start], &numbers[block.clone()]];
                let matches = parts.map(|part| part.iter().filter(|&&it| it == tag).count() as u64);
                assert_eq!(run.sums(block.clone(), start), parts.map(|it| it.iter().sum()).into());
                assert_eq!(run.matches(block, start, tag as u32), matches.into());
            }
        }
    }
}
