//! Unpacking numbers, counts and text into Arrow's buffers.

use super::{Read, Reader, Slots, Stop, require};
use arrow_array::{ArrayRef, BinaryArray, FixedSizeBinaryArray, StringArray};
use arrow_buffer::{ArrowNativeType, Buffer, MutableBuffer, OffsetBuffer, ScalarBuffer};
use packline_wire::columns::{
    Access, Class, ColumnKind, Counts, Dictionary, Number, NumberChunk, Run, sum_each_block,
};
use std::sync::Arc;

/// Words of up to this many bytes are copied with one move.
const SHORT: usize = 16;

/// Whether `run` has the little-endian `totals`.
pub(super) fn has_totals(run: &Run<'_>, totals: &[u8]) -> bool {
    let mut stored = vec![0; 4 * run.count()];
    run.unpack(0, &mut stored);
    stored == totals
}

impl Reader<'_> {
    /// `count` numbers, which `unpack` writes in little-endian order.
    pub(super) fn unpacked<T: ArrowNativeType>(
        &mut self,
        count: usize,
        unpack: impl FnOnce(&mut [u8]) -> bool,
    ) -> Read<ScalarBuffer<T>> {
        self.charge(count, size_of::<T>())?;
        let mut buffer = MutableBuffer::from(vec![T::default(); count]);
        require(unpack(buffer.as_slice_mut()))?;
        Ok(buffer.into())
    }

    /// The stored numbers of a column.
    pub(super) fn stored<T: ArrowNativeType>(
        &mut self,
        column: Option<&ColumnKind<'_>>,
    ) -> Read<ScalarBuffer<T>> {
        let Some(column) = column else { return Ok(Vec::new().into()) };
        let ColumnKind::Numbers(form, numbers) = column else { return Err(Stop::Mismatch) };
        self.unpacked(numbers.count(), |output| {
            if numbers.width() == size_of::<T>() {
                numbers.unpack(0, output);
                return true;
            }
            let (wider, mut chunk) = (
                Number { form: *form, width: size_of::<T>() as u8, class: Class::Unsigned },
                NumberChunk::default(),
            );
            let loaded = chunk.load(column, wider, 0..numbers.count(), Access::Scan);
            loaded.map(|()| output.copy_from_slice(chunk.bytes())).is_some()
        })
    }

    /// The same, each in its slot.
    pub(super) fn numbers<T: ArrowNativeType>(
        &mut self,
        column: Option<&ColumnKind<'_>>,
        slots: &Slots,
    ) -> Read<ScalarBuffer<T>> {
        let stored = self.stored(column)?;
        self.spread(stored, 1, slots)
    }

    /// Puts each `len` of the `values` in their slot.
    pub(super) fn spread<T: ArrowNativeType>(
        &mut self,
        values: ScalarBuffer<T>,
        len: usize,
        slots: &Slots,
    ) -> Read<ScalarBuffer<T>> {
        require(slots.count.checked_mul(len) == Some(values.len()))?;
        let Some(filled) = &slots.filled else { return Ok(values) };
        self.charge(slots.len, len.saturating_mul(size_of::<T>()))?;
        let mut output = Vec::with_capacity(slots.len * len);
        // With few gaps, the runs between them are long enough for a copy each.
        if len > 1 || (slots.len - slots.count) * 8 < slots.len {
            let mut rest = &values[..];
            for (start, end) in filled.set_slices() {
                output.resize(start * len, T::default());
                output.extend_from_slice(rest.split_off(..(end - start) * len).unwrap_or_default());
            }
            output.resize(slots.len * len, T::default());
        } else {
            output.resize(slots.len, T::default());
            filled.set_indices().zip(&values[..]).for_each(|(index, &value)| output[index] = value);
        }
        Ok(output.into())
    }

    /// The stored counts, which agree with their totals.
    pub(super) fn counts(
        &mut self,
        Counts { counts, totals, .. }: &Counts<'_>,
    ) -> Read<ScalarBuffer<u32>> {
        self.unpacked(counts.count(), |output| {
            let mut sums = Vec::new();
            counts.unpack(0, output);
            sum_each_block(output, &mut sums).is_some() && has_totals(totals, &sums)
        })
    }

    /// Where the items of each slot start, from the stored `counts`, none of which may exceed `max`.
    pub(super) fn offsets(
        &mut self,
        counts: ScalarBuffer<u32>,
        max: Option<u64>,
        slots: &Slots,
    ) -> Read<OffsetBuffer<i32>> {
        require(max.is_none_or(|max| counts.iter().all(|&count| u64::from(count) <= max)))?;
        let (counts, mut end) = (self.spread(counts, 1, slots)?, 0u64);
        let mut offsets = Vec::with_capacity(counts.len() + 1);
        offsets.push(0);
        offsets.extend(counts.iter().map(|&count| {
            end += u64::from(count);
            end as i32
        }));
        // That keeps the total below 2^31.
        self.charge(usize::try_from(end).unwrap_or(usize::MAX), 1)?;
        Ok(OffsetBuffer::new(offsets.into()))
    }

    fn text(
        &mut self,
        column: Option<&ColumnKind<'_>>,
        max: Option<u64>,
        slots: &Slots,
    ) -> Read<(OffsetBuffer<i32>, Buffer)> {
        let (counts, bytes) = match column {
            Some(ColumnKind::Dictionary(dictionary)) => return self.words(dictionary, max, slots),
            Some(ColumnKind::Sequence(counts, group)) => {
                (self.counts(counts)?, self.stored::<u8>(group.columns.first().map(|it| &it.kind))?)
            }
            Some(_) => return Err(Stop::Mismatch),
            None => (Vec::new().into(), Vec::new().into()),
        };
        Ok((self.offsets(counts, max, slots)?, bytes.into_inner()))
    }

    fn words(
        &mut self,
        dictionary: &Dictionary<'_>,
        max: Option<u64>,
        slots: &Slots,
    ) -> Read<(OffsetBuffer<i32>, Buffer)> {
        let lens = self.counts(&dictionary.lengths)?;
        let codes = self.run(&dictionary.codes)?;
        require(max.is_none_or(|max| lens.iter().all(|&len| u64::from(len) <= max)))?;
        let len_of = |&code: &u32| lens.get(code as usize).map(|&len| u64::from(len));
        let total = codes.iter().map(len_of).sum::<Option<u64>>();
        let total =
            total.filter(|&total| total <= dictionary.expanded_len).ok_or(Stop::Mismatch)?;
        // That keeps the total below 2^31.
        self.charge(usize::try_from(total).unwrap_or(usize::MAX), 1)?;

        self.charge(lens.len(), size_of::<([u8; SHORT], &[u8])>())?;
        let (mut rest, mut words) = (dictionary.words, Vec::with_capacity(lens.len()));
        for &len in &lens {
            let head = rest.first_chunk::<SHORT>().copied().unwrap_or_else(|| {
                std::array::from_fn(|index| rest.get(index).copied().unwrap_or(0))
            });
            words.push((head, rest.split_off(..len as usize).ok_or(Stop::Mismatch)?));
        }
        let (mut text, mut offsets) = (vec![0; total as usize + SHORT], vec![0; codes.len() + 1]);
        let mut end = 0;
        for (&code, offset) in codes.iter().zip(&mut offsets[1..]) {
            let (head, word) = &words[code as usize];
            text[end..end + SHORT].copy_from_slice(head);
            if word.len() > SHORT {
                text[end..end + word.len()].copy_from_slice(word);
            }
            end += word.len();
            *offset = end as i32;
        }
        text.truncate(end);
        let offsets = if slots.filled.is_none() && slots.len == codes.len() {
            OffsetBuffer::new(offsets.into())
        } else {
            let counts = offsets.windows(2).map(|pair| (pair[1] - pair[0]) as u32);
            self.offsets(counts.collect(), None, slots)?
        };
        Ok((offsets, Buffer::from_vec(text)))
    }

    fn run(&mut self, run: &Run<'_>) -> Read<ScalarBuffer<u32>> {
        self.unpacked(run.count(), |output| {
            run.unpack(0, output);
            true
        })
    }

    pub(super) fn strings(
        &mut self,
        column: Option<&ColumnKind<'_>>,
        max: Option<u64>,
        slots: &Slots,
    ) -> Read {
        let (offsets, bytes) = self.text(column, max, slots)?;
        Ok(Arc::new(StringArray::try_new(offsets, bytes, slots.nulls())?))
    }

    pub(super) fn binaries(
        &mut self,
        column: Option<&ColumnKind<'_>>,
        max: Option<u64>,
        slots: &Slots,
    ) -> Read {
        let (offsets, bytes) = self.text(column, max, slots)?;
        Ok(Arc::new(BinaryArray::try_new(offsets, bytes, slots.nulls())?))
    }

    pub(super) fn byte_arrays(
        &mut self,
        column: Option<&ColumnKind<'_>>,
        len: u32,
        slots: &Slots,
    ) -> Read {
        let bytes = self.stored::<u8>(elements(column).first().map(|it| &it.kind))?;
        let bytes = self.spread(bytes, len as usize, slots)?.into_inner();
        Ok(Arc::new(FixedSizeBinaryArray::try_new(len as i32, bytes, slots.nulls())?))
    }

    /// Strings or binary values, each of which `write` appends for one of the `items` and its slot.
    pub(super) fn written<T>(
        &mut self,
        (items, slots): (impl IntoIterator<Item = T>, &Slots),
        is_text: bool,
        mut write: impl FnMut(T, &mut Vec<u8>) -> Read<()>,
    ) -> Read<ArrayRef> {
        let (mut bytes, mut counts) = (Vec::new(), Vec::new());
        for (item, index) in items.into_iter().zip(slots.indices()) {
            let start = bytes.len();
            write(item, &mut bytes).map_err(|stop| stop.map(|it| it.moved(|_| index)))?;
            self.charge(bytes.len() - start, 1)?;
            counts.push((bytes.len() - start) as u32);
        }
        let (offsets, bytes) = (self.offsets(counts.into(), None, slots)?, Buffer::from_vec(bytes));
        Ok(match is_text {
            true => Arc::new(StringArray::try_new(offsets, bytes, slots.nulls())?),
            false => Arc::new(BinaryArray::try_new(offsets, bytes, slots.nulls())?),
        })
    }
}

/// The columns inside a sequence or an array.
pub(super) fn elements<'c, 'a>(
    column: Option<&'c ColumnKind<'a>>,
) -> &'c [packline_wire::columns::Column<'a>] {
    match column {
        Some(ColumnKind::Sequence(_, group) | ColumnKind::Array(_, group)) => &group.columns,
        _ => &[],
    }
}
