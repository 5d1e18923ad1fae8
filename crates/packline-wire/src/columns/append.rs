//! Appending many values to a column with one test for room, or one for each piece.

use super::Rows;
use crate::copy;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

/// The next `len` bytes of `output`, which it is given room for.
#[inline]
fn room(output: &mut Vec<u8>, len: usize) -> Option<&mut [MaybeUninit<u8>]> {
    #[cold]
    #[inline(never)]
    fn grow(output: &mut Vec<u8>, more: usize) -> Option<()> {
        output.try_reserve(more).ok()
    }
    if len > output.capacity() - output.len() {
        grow(output, len)?;
    }
    output.spare_capacity_mut().get_mut(..len)
}

/// Appends each of `values`. `None` if memory runs out.
#[inline(always)]
pub fn append_values<const WIDTH: usize>(
    output: &mut Vec<u8>,
    values: impl ExactSizeIterator<Item = [u8; WIDTH]>,
) -> Option<()> {
    let (slots, mut written) = (room(output, values.len().checked_mul(WIDTH)?)?, 0);
    for (slot, value) in slots.as_chunks_mut::<WIDTH>().0.iter_mut().zip(values) {
        slot.write_copy_of_slice(&value);
        written += WIDTH;
    }
    // SAFETY: the loop initialised that many bytes of the spare capacity.
    unsafe { output.set_len(output.len() + written) };
    Some(())
}

/// Appends what `get` makes of each of `rows`. `None` if memory runs out.
#[inline]
pub fn append_numbers<T, const WIDTH: usize>(
    output: &mut Vec<u8>,
    rows: Rows<'_, T>,
    get: impl Fn(&T) -> [u8; WIDTH],
) -> Option<()> {
    match rows.spaced() {
        Some(spaced) => append_values(output, spaced.map(get)),
        None => append_values(output, rows.iter().map(get)),
    }
}

/// Appends each of `arrays`, which have `len` bytes each. `None` if memory runs out.
#[inline]
pub fn append_arrays<'a>(
    output: &mut Vec<u8>,
    arrays: impl ExactSizeIterator<Item = &'a [u8]>,
    len: usize,
) -> Option<()> {
    let (slots, mut written) = (room(output, arrays.len().checked_mul(len)?)?, 0);
    for array in arrays {
        slots[written..][..len].write_copy_of_slice(array);
        written += len;
    }
    // SAFETY: the loop initialised that many bytes of the spare capacity.
    unsafe { output.set_len(output.len() + written) };
    Some(())
}

/// Appends the piece that `get` finds in each of `rows` to `output`, and to `counts` the low 32 bits of the
/// number of its items, whose `width` is a power of two. `None` if memory runs out.
#[inline]
pub fn append_pieces<T: ?Sized>(
    (counts, output): (&mut Vec<u8>, &mut Vec<u8>),
    rows: Rows<'_, T>,
    get: impl Fn(&T) -> &[u8] + Copy,
    width: usize,
) -> Option<()> {
    let columns = (counts, output, width.trailing_zeros());
    #[cfg(target_arch = "x86_64")]
    if rows.iter().len() > 1 && super::simd::level() >= super::simd::Level::Avx512 {
        // SAFETY: the CPU has the features.
        return unsafe { append_masked(columns, rows, get) };
    }
    let (mut columns, mut rest) = (columns, Some(rows));
    while let Some(rows) = rest {
        // SAFETY: `copy::bytes` writes exactly the piece.
        rest = unsafe {
            append_short::<T, 64>(&mut columns, rows, get, |it, to| copy::bytes(it, to))
        }?;
    }
    Some(())
}

/// The counts, the bytes, and the logarithm of an item's width.
type Columns<'c> = (&'c mut Vec<u8>, &'c mut Vec<u8>, u32);

/// Appends pieces until one has over `MOST` bytes, and gives the rows after that one. Its loop has no
/// call and no test for room, so all stays in registers.
///
/// # Safety
///
/// `copy` must write the piece to the target, and at most `MOST` bytes in all.
#[inline(always)]
unsafe fn append_short<'r, T: ?Sized, const MOST: usize>(
    (counts, output, shift): &mut Columns<'_>,
    rows: Rows<'r, T>,
    get: impl Fn(&T) -> &[u8],
    copy: impl Fn(&[u8], *mut u8),
) -> Option<Option<Rows<'r, T>>> {
    let (count, shift, mut long) = (rows.iter().len(), *shift, &[][..]);
    let start = room(output, count * MOST)?.as_mut_ptr().cast::<u8>();
    let (slots, mut taken, mut end) =
        (room(counts, 4 * count)?.as_chunks_mut::<4>().0, count, start);
    for (index, (slot, row)) in slots[..count].iter_mut().zip(rows.iter()).enumerate() {
        let piece = get(row);
        slot.write_copy_of_slice(&((piece.len() >> shift) as u32).to_le_bytes());
        if piece.len() > MOST {
            (taken, long) = (index + 1, piece);
            break;
        }
        copy(piece, end);
        // SAFETY: there is room for `MOST` bytes for each piece.
        end = unsafe { end.add(piece.len()) };
    }
    // SAFETY: the loop initialised that much of each spare capacity.
    unsafe {
        counts.set_len(counts.len() + 4 * taken);
        output.set_len(output.len() + end.offset_from_unsigned(start));
    }
    if !long.is_empty() {
        crate::heap::append(output, &[], long)?;
    }
    Some(rows.after(taken))
}

/// A masked load reads just a piece's own bytes, so no branch depends on a short length.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512vl,avx512bw,bmi2")]
fn append_masked<T: ?Sized>(
    mut columns: Columns<'_>,
    rows: Rows<'_, T>,
    get: impl Fn(&T) -> &[u8] + Copy,
) -> Option<()> {
    use core::arch::x86_64::*;
    let copy = |piece: &[u8], target: *mut u8, vectors: usize| {
        // An empty piece may point at unmapped memory, which makes even a load of nothing slow.
        let source =
            core::hint::select_unpredictable(piece.is_empty(), target.cast_const(), piece.as_ptr());
        let mask = _bzhi_u64(u64::MAX, piece.len() as u32);
        for at in [0, 32].into_iter().take(vectors) {
            // SAFETY: the mask selects only bytes of the piece, and the target has room for the vectors.
            unsafe {
                let bytes =
                    _mm256_maskz_loadu_epi8((mask >> at) as u32, source.wrapping_add(at).cast());
                _mm256_storeu_si256(target.add(at).cast(), bytes);
            }
        }
    };
    // Once a piece needs a second vector all get it, which costs one wrong prediction.
    // SAFETY: one vector has 32 bytes.
    let mut rest =
        unsafe { append_short::<T, 32>(&mut columns, rows, get, |it, to| copy(it, to, 1)) }?;
    while let Some(rows) = rest {
        // SAFETY: two have 64.
        rest = unsafe { append_short::<T, 64>(&mut columns, rows, get, |it, to| copy(it, to, 2)) }?;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::super::simd::tests::at_each_level;
    use super::*;

    #[test]
    fn appending_is_concatenating() {
        let bytes = Vec::from_iter(1..=200);
        at_each_level(|| {
            for (first, second) in (0..140).flat_map(|first| (0..70).map(move |it| (first, it))) {
                let pieces = [&bytes[1..][..first], &bytes[200 - second..], &bytes[..4]];
                let (mut counts, mut together, mut values) = Default::default();
                let rows = Rows::chunks(&pieces).next().unwrap();
                append_pieces((&mut counts, &mut together), rows, |piece| piece, 2).unwrap();
                append_arrays(&mut values, pieces[..1].iter().copied(), first).unwrap();
                append_values(&mut values, pieces[1..].concat().into_iter().map(|it| [it]))
                    .unwrap();
                assert_eq!([together, values], [pieces.concat(), pieces.concat()]);
                assert_eq!(counts, pieces.map(|it| (it.len() as u32 / 2).to_le_bytes()).concat());
            }
        });
    }
}
