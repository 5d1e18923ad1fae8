//! Writing numbers: choosing between raw, planes and deltas, and the totals of blocks.

use super::lane::{Lane, with_lane};
use super::run::{DELTAS, RAW, put_varint};
use super::simd::vectorize;
use super::{BLOCK, bits};
use alloc::vec::Vec;

/// How many values are looked at before all of them are. Noise shows at once.
const SAMPLE: usize = 64;

/// What to try on a column of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// Nothing.
    Raw,
    /// Planes of the bits as they are, which keeps the bytes of a float's exponent together.
    Bits,
    /// Planes above the minimum, or raw values if that saves nothing.
    Integers {
        /// Whether the minimum is that of two's complement.
        signed: bool,
        /// Whether to try deltas too.
        deltas: bool,
    },
}

/// Appends the body of a number column, whose `values` are raw and `width` bytes each. Gives its weight.
pub fn write_numbers(
    values: &[u8],
    width: usize,
    packing: Packing,
    scratch: &mut Vec<u8>,
    output: &mut Vec<u8>,
) -> usize {
    let (start, count) = (output.len(), values.len() / width);
    write_body(values, width, packing, scratch, output);
    weight_of(&output[start..], count)
}

/// The weight of the `body` of a column of `count` numbers.
pub fn weight_of(body: &[u8], count: usize) -> usize {
    count + if body[0] == DELTAS { count.div_ceil(BLOCK) } else { 0 }
}

fn write_body(
    values: &[u8],
    width: usize,
    packing: Packing,
    scratch: &mut Vec<u8>,
    output: &mut Vec<u8>,
) {
    with_lane!(width, |L| {
        let numbers = L::split(values);
        match packing {
            Packing::Raw => {}
            Packing::Bits => return write_planes::<L>(numbers, 0, &mut [None; 8][..width], output),
            Packing::Integers { signed, deltas } => {
                let is_noise = |span: Span<L>| span.bits() > 8 * width as u32 - 3;
                let first = Span::<L>::of(sample(numbers), signed);
                let span = (!is_noise(first)).then(|| Span::<L>::of(numbers, signed));
                let bits = span.map_or(8 * width as u32, Span::bits);
                let is_rising = || sample(numbers).is_sorted_by_key(|&number| L::load(number));
                let is_promising =
                    || numbers.len() >= SAMPLE / 4 && (first.bits() + 2 <= bits || is_rising());
                if deltas
                    && width > 1
                    && is_promising()
                    && write_deltas::<L>(numbers, (bits, signed), scratch, output)
                {
                    return;
                }
                if let Some(span) = span.filter(|&span| !is_noise(span)) {
                    return span.write(numbers, output);
                }
            }
        }
    });
    output.push(RAW);
    output.extend_from_slice(values);
}

/// Appends unsigned `values` as a run in planes, which is also a valid run of any greater width.
pub fn write_run(values: &[u8], width: usize, output: &mut Vec<u8>) {
    with_lane!(width, |L| Span::<L>::of(L::split(values), false).write(L::split(values), output));
}

/// The largest of the unsigned `values`.
pub fn largest(values: &[u8], width: usize) -> u64 {
    with_lane!(width, |L| vectorize!({
        let mut largest = 0;
        for &value in L::split(values) {
            largest = L::load(value).max(largest);
        }
        largest.to_u64()
    }))
}

fn sample<T>(values: &[T]) -> &[T] {
    &values[..values.len().min(SAMPLE)]
}

/// The least of some numbers, and how far above it the others reach.
#[derive(Clone, Copy)]
pub(super) struct Span<L> {
    pub min: L,
    pub reach: L,
}

impl<L: Lane> Span<L> {
    pub(super) fn of(numbers: &[L::Bytes], signed: bool) -> Self {
        // Adding the sign bit gives signed numbers the order of unsigned ones.
        let bias = L::narrow(u64::from(signed) << (8 * L::WIDTH - 1));
        let (min, max) = vectorize!({
            let (mut min, mut max) = (L::narrow(u64::MAX), L::narrow(0));
            for &number in numbers {
                let number = L::load(number).plus(bias);
                (min, max) = (min.min(number), max.max(number));
            }
            (min, max)
        });
        Self { min: min.minus(bias), reach: max.minus(min) }
    }

    pub(super) fn bits(self) -> u32 {
        u64::BITS - self.reach.to_u64().leading_zeros()
    }

    pub(super) fn write(self, numbers: &[L::Bytes], output: &mut Vec<u8>) {
        let shapes = &mut [None; 8][..self.bits().div_ceil(8) as usize];
        // The least number has a 0 in each plane, and the greatest has the most in the last.
        if let Some(last) = shapes.len().checked_sub(1) {
            shapes[last] = Some(shape_of(0, self.reach.byte(last)));
        }
        write_planes(numbers, self.min, shapes, output);
    }
}

/// The least entry of a plane and the bits that the others need above it; 0 and 8 if it stays whole.
type Shape = (u8, u8);

/// Writes a plane for each of `shapes`, some of which may be known.
pub(super) fn write_planes<L: Lane>(
    numbers: &[L::Bytes],
    min: L,
    shapes: &mut [Option<Shape>],
    output: &mut Vec<u8>,
) {
    // The planes' own minima are added to the base, so the header is made first from samples, and
    // from whole planes only where a sample leaves hope.
    let mut base = min;
    for (place, shape) in shapes.iter_mut().enumerate() {
        let (least, _) =
            *shape.get_or_insert_with(|| match plane_shape(sample(numbers), min, place) {
                (_, ..8) if numbers.len() > SAMPLE => plane_shape(numbers, min, place),
                shape => shape,
            });
        base = base.plus(L::from_byte(least, place));
    }
    output.push(shapes.len() as u8);
    put_varint(output, base.to_u64());
    output.extend(shapes.iter().flatten().map(|shape| shape.1));
    for (place, &(least, bits)) in shapes.iter().flatten().enumerate().filter(|it| it.1.1 > 0) {
        let start = output.len();
        append_plane::<L>(output, numbers, min, place);
        if bits < 8 {
            bits::pack(&mut output[start..], least, bits);
            output.truncate(start + bits::packed_len(numbers.len(), bits));
        }
    }
}

/// Appends the byte at `place` of each number less `min`.
fn append_plane<L: Lane>(output: &mut Vec<u8>, numbers: &[L::Bytes], min: L, place: usize) {
    output.reserve(numbers.len());
    let slots = &mut output.spare_capacity_mut()[..numbers.len()];
    vectorize!(for (slot, &number) in slots.iter_mut().zip(numbers) {
        slot.write(L::load(number).minus(min).byte(place));
    });
    // SAFETY: the loop initialised a byte of the spare capacity for each number.
    unsafe { output.set_len(output.len() + numbers.len()) };
}

fn plane_shape<L: Lane>(numbers: &[L::Bytes], min: L, place: usize) -> Shape {
    let mask = L::from_byte(0xff, place);
    vectorize!({
        let (mut least, mut most) = (mask, L::narrow(0));
        for &number in numbers {
            let entry = L::narrow(L::load(number).minus(min).to_u64() & mask.to_u64());
            (least, most) = (least.min(entry), most.max(entry));
        }
        shape_of(least.byte(place), most.byte(place))
    })
}

#[inline]
fn shape_of(least: u8, most: u8) -> Shape {
    match u8::BITS - most.saturating_sub(least).leading_zeros() {
        bits @ ..=MOST_PACKED_BITS => (least, bits as u8),
        _ => (0, 8),
    }
}

/// Wider entries stay whole bytes: packing them saves little, and hides their skew from a compressor.
const MOST_PACKED_BITS: u32 = 5;

/// Writes restarts and steps, if the steps need clearly fewer than `bits` bits.
fn write_deltas<L: Lane>(
    numbers: &[L::Bytes],
    (bits, signed): (u32, bool),
    scratch: &mut Vec<u8>,
    output: &mut Vec<u8>,
) -> bool {
    let pays = |span: Span<L>| span.bits() + 3 <= bits;
    if !pays(Span::of(steps_of::<L>(sample(numbers), scratch), true)) {
        return false;
    }
    let steps = steps_of::<L>(numbers, scratch);
    let span = Span::of(steps, true);
    if pays(span) {
        let restarts: Vec<_> = numbers.iter().step_by(BLOCK).copied().collect();
        output.push(DELTAS);
        Span::<L>::of(&restarts, signed).write(&restarts, output);
        span.write(steps, output);
    }
    pays(span)
}

/// The step to each of two or more `numbers`.
pub(super) fn steps_of<'s, L: Lane>(
    numbers: &[L::Bytes],
    scratch: &'s mut Vec<u8>,
) -> &'s [L::Bytes] {
    scratch.resize(scratch.len().max(size_of_val(numbers)), 0);
    let steps = &mut L::split_mut(scratch)[..numbers.len()];
    let later = &mut steps[1..];
    vectorize!(for ((step, &next), &last) in later.iter_mut().zip(&numbers[1..]).zip(numbers) {
        *step = L::load(next).minus(L::load(last)).store();
    });
    // A restart has no step, and a copy of its neighbour's does not widen the span.
    steps[0] = steps[1];
    (BLOCK..steps.len()).step_by(BLOCK).for_each(|index| steps[index] = steps[index - 1]);
    steps
}

/// Makes `totals` the running sums of 32-bit `counts` after each block, and gives the last. `None`
/// if that does not fit in 32 bits.
pub fn sum_each_block(counts: &[u8], totals: &mut Vec<u8>) -> Option<usize> {
    each_block(u32::split(counts), totals, |block| {
        vectorize!({
            let mut sum = 0;
            for &count in block {
                sum += u64::from(u32::load(count));
            }
            sum
        })
    })
}

/// The same, for how often `tag` occurs among `tags`.
pub fn count_each_block(
    tags: &[u8],
    width: usize,
    tag: u32,
    totals: &mut Vec<u8>,
) -> Option<usize> {
    with_lane!(width, |L| {
        let tag = L::narrow(tag.into());
        each_block(L::split(tags), totals, |block| {
            vectorize!({
                let mut count = 0u16;
                for &value in block {
                    count += u16::from(L::load(value) == tag);
                }
                count.into()
            })
        })
    })
}

fn each_block<T>(values: &[T], totals: &mut Vec<u8>, sum: impl Fn(&[T]) -> u64) -> Option<usize> {
    totals.clear();
    let mut total = 0;
    for block in values.chunks(BLOCK) {
        total = u32::try_from(u64::from(total) + sum(block)).ok()?;
        totals.extend(total.to_le_bytes());
    }
    Some(total as usize)
}

#[cfg(test)]
mod tests {
    use super::super::Numbers;
    use super::super::simd::tests::at_each_level;
    use super::*;
    use alloc::vec;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn numbers_read_back_one_by_one_and_in_bulk(
            noise in proptest::collection::vec(any::<u64>(), 1..700),
            (width, base, shift) in (0u32..4, any::<u64>(), 0u32..64),
            (rising, signed, packing) in (any::<bool>(), any::<bool>(), 0..4),
            start in 0usize..700,
        ) {
            let (width, mut last) = (1 << width, base);
            let numbers = noise.iter().map(|noise| {
                last = if rising { last } else { base }.wrapping_add(noise >> shift);
                last & u64::MAX >> (64 - 8 * width)
            });
            let numbers: Vec<u64> = numbers.collect();
            let raw: Vec<u8> =
                numbers.iter().flat_map(|it| it.to_le_bytes().into_iter().take(width)).collect();
            let packing = match packing {
                0 => Packing::Bits,
                1 => Packing::Integers { signed, deltas: false },
                _ => Packing::Integers { signed, deltas: true },
            };
            let mut written = Vec::new();
            at_each_level(|| {
                let (mut body, mut sums, mut counts) = Default::default();
                write_numbers(&raw, width, packing, &mut Vec::new(), &mut body);
                let totals = (sum_each_block(&raw, &mut sums), count_each_block(&raw, width, last as u32, &mut counts));
                written.push((body, sums, counts, totals, largest(&raw, width)));
            });
            prop_assert!(written.iter().all(|each| *each == written[0]));
            prop_assert_eq!(Some(&written[0].4), numbers.iter().max());
            let body = &written[0].0;

            let mut input = &body[..];
            let read = Numbers::take(&mut input, numbers.len() as u32, width as u8).unwrap();
            prop_assert!(input.is_empty());
            prop_assert!((0..numbers.len()).all(|index| read.get(index) == numbers[index]));
            let start = start % numbers.len();
            let mut unpacked = vec![0; raw.len() - start * width];
            read.unpack(start, &mut unpacked);
            prop_assert_eq!(&unpacked, &raw[start * width..]);
        }
    }
}
