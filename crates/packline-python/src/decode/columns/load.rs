//! Making the objects of some values of a column.

use super::{Piece, Reader, Source};
use crate::decode::Decoder;
use crate::decode::scalars::{decimal, uuid, widen};
use crate::failure::{Failure, Result};
use crate::object::{self, Object};
use crate::types::{Form, Int, Node, Type, Variant};
use packline_wire::columns::{Access, Dictionary, Offsets};
use pyo3::prelude::*;
use pyo3::types::PyBool;
use std::collections::VecDeque;
use std::ops::Range;

type Values<'py> = VecDeque<Object<'py>>;

/// How many numbers or codes are unpacked at a time.
const CHUNK: usize = 1024;

fn chunks(indices: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    indices.clone().step_by(CHUNK).map(move |start| start..indices.end.min(start + CHUNK))
}

#[inline]
fn ensure(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Failure::malformed()) }
}

impl<'py> Reader<'_, 'py> {
    #[inline(always)]
    fn take(&mut self) -> Object<'py> {
        self.values.pop_front().expect("a value was loaded for each that is taken")
    }
}

impl<'py> Decoder<'_, 'py> {
    /// Loads the values at `indices`, which go on from those of the last call.
    pub(super) fn load(
        &mut self,
        reader: &mut Reader<'_, 'py>,
        indices: Range<usize>,
    ) -> Result<()> {
        if indices.is_empty() {
            return Ok(());
        }
        let (py, count, Reader { source, values }) = (self.py, indices.len(), reader);
        self.budget.expect_stack(0)?;
        self.budget.ticks(py, count)?;
        values.try_reserve(count).map_err(|_| Failure::out_of_memory())?;
        match source {
            Source::Empty => ensure(false),
            Source::None => fill(values, 0..count, |_| Ok(py.None().into_bound(py))),
            Source::Numbers { column, number, node, chunk } => {
                chunks(indices).try_for_each(|part| {
                    self.budget.ticks(py, part.len())?;
                    chunk
                        .load(column, *number, part, Access::Scan)
                        .ok_or_else(Failure::malformed)?;
                    self.numbers(node, chunk.bytes(), values)
                })
            }
            Source::Pieces { counts, bytes, piece, offsets } => {
                let (all, _) = counts.load(indices, offsets).ok_or_else(Failure::malformed)?;
                let bytes = bytes.get(all).ok_or_else(Failure::malformed)?;
                fill(values, 0..count, |index| self.piece(*piece, &bytes[offsets.range(index)]))
            }
            Source::Words { dictionary, piece, words, expanded } => {
                if words.is_empty() {
                    *words = self.words(dictionary, *piece)?;
                }
                chunks(indices).try_for_each(|part| {
                    self.budget.ticks(py, part.len())?;
                    let len = look_up(dictionary, words, part, values)?;
                    // Each counts as a string of its own, as it does in a rebuilt row.
                    self.budget.charge(1, len.try_into().unwrap_or(usize::MAX))?;
                    *expanded += len;
                    ensure(dictionary.allows(*expanded))
                })
            }
            Source::ByteArrays(bytes, len) => {
                self.budget.charge(count, *len)?;
                fill(values, indices, |index| object::bytes(py, &bytes[index * *len..][..*len]))
            }
            Source::Uuids(class, is_safe, lens, bytes) => {
                self.load(lens, indices.clone())?;
                fill(values, indices, |index| {
                    ensure(object::exact_i64(&lens.take()) == Some(16))?;
                    uuid(class, is_safe, &bytes[index * 16..][..16])
                })
            }
            Source::Decimals(class, [scales, mantissas]) => {
                self.load(scales, indices.clone()).and_then(|()| self.load(mantissas, indices))?;
                fill(values, 0..count, |_| decimal(class, &scales.take(), &mantissas.take()))
            }
            Source::Lists { counts, max, element, elements, offsets } => {
                let (all, longest) =
                    counts.load(indices, offsets).ok_or_else(Failure::malformed)?;
                ensure(u64::from(longest) <= *max)?;
                self.budget.enter()?;
                self.load_elements(elements, *element, all)?;
                self.budget.leave();
                fill(values, 0..count, |index| {
                    object::list(py, offsets.range(index).map(|_| elements.take()))
                })
            }
            Source::Arrays { len, element, elements } => {
                self.load_elements(elements, *element, indices.start * *len..indices.end * *len)?;
                fill(values, 0..count, |_| object::list(py, (0..*len).map(|_| elements.take())))
            }
            Source::Records(record, fields) => {
                self.budget.charge(count, record.overhead)?;
                fields.iter_mut().try_for_each(|field| self.load(field, indices.clone()))?;
                records(py, &record.form, fields, count, values)
            }
            Source::Choices { choice, tags, stored, readers, ranks } => {
                ranks
                    .load((tags, stored), &[], indices, Access::Scan)
                    .ok_or_else(Failure::malformed)?;
                for (variant, reader) in stored.iter().zip(&mut *readers) {
                    self.load(reader, ranks.loaded(variant.tag))?;
                }
                let mut take = |tag: u32| {
                    let place = stored.binary_search_by_key(&tag, |variant| variant.tag);
                    place.map(|place| readers[place].take()).map_err(|_| Failure::malformed())
                };
                fill(values, (0..count).map(|index| ranks.tag(index)), |tag| match choice {
                    None if tag == 0 => Ok(py.None().into_bound(py)),
                    None => take(tag),
                    Some(choice) => match choice.variant(tag).ok_or_else(Failure::malformed)? {
                        Variant { constant: Some(it), .. } => Ok(it.bind(py).clone()),
                        variant => variant.labelled(take(tag)?),
                    },
                })
            }
        }
    }

    fn load_elements(
        &mut self,
        reader: &mut Reader<'_, 'py>,
        element: Type,
        indices: Range<usize>,
    ) -> Result<()> {
        self.budget.charge(indices.len(), element.memory)?;
        self.load(reader, indices)
    }

    #[inline]
    fn piece(&mut self, piece: Piece, bytes: &[u8]) -> Result<Object<'py>> {
        self.budget.tick(self.py)?;
        match piece {
            Piece::Row(ty) => self.whole(bytes, ty),
            Piece::Text { max } | Piece::Bytes { max } if bytes.len() as u64 > max => {
                Err(Failure::malformed())
            }
            Piece::Text { .. } => {
                self.budget.charge(1, bytes.len()).and_then(|()| object::text(self.py, bytes))
            }
            Piece::Bytes { .. } => {
                self.budget.expect_level().and_then(|()| self.budget.charge(1, bytes.len()))?;
                object::bytes(self.py, bytes)
            }
        }
    }

    fn words(
        &mut self,
        dictionary: &Dictionary<'_>,
        piece: Piece,
    ) -> Result<Vec<(Object<'py>, u32)>> {
        let (count, mut offsets) = (dictionary.lengths.counts.count(), Offsets::default());
        self.budget.charge(count, size_of::<(Object<'py>, u32)>())?;
        dictionary.lengths.load(0..count, &mut offsets).ok_or_else(Failure::malformed)?;
        let mut words = Vec::new();
        words.try_reserve_exact(count).map_err(|_| Failure::out_of_memory())?;
        for index in 0..count {
            let word = dictionary.words.get(offsets.range(index)).ok_or_else(Failure::malformed)?;
            words.push((self.piece(piece, word)?, word.len() as u32));
        }
        Ok(words)
    }

    #[inline(never)]
    fn numbers(&self, node: &Node, bytes: &[u8], values: &mut Values<'py>) -> Result<()> {
        let py = self.py;
        match node {
            Node::Int(int) => match (int.integer.bits, int.integer.signed) {
                (8, false) => self.ints(int, bytes, u8::from_le_bytes, values),
                (16, false) => self.ints(int, bytes, u16::from_le_bytes, values),
                (32, false) => self.ints(int, bytes, u32::from_le_bytes, values),
                (_, false) => self.ints(int, bytes, u64::from_le_bytes, values),
                (8, true) => self.ints(int, bytes, i8::from_le_bytes, values),
                (16, true) => self.ints(int, bytes, i16::from_le_bytes, values),
                (32, true) => self.ints(int, bytes, i32::from_le_bytes, values),
                (_, true) => self.ints(int, bytes, i64::from_le_bytes, values),
            },
            Node::F32 => each(bytes, values, |it| object::float(py, widen(u32::from_le_bytes(it)))),
            Node::F64 => each(bytes, values, |it| object::float(py, f64::from_le_bytes(it))),
            _ => fill(values, bytes, |&it| Ok(PyBool::new(py, it == 1).to_owned().into_any())),
        }
    }

    fn ints<const WIDTH: usize, T: Into<i128>>(
        &self,
        int: &Int,
        bytes: &[u8],
        convert: impl Fn([u8; WIDTH]) -> T,
        values: &mut Values<'py>,
    ) -> Result<()> {
        // Every number of the width fits a plain type.
        if WIDTH < 8 && !int.integer.nonzero && int.range == Int::new(int.integer).range {
            let number = |it: &[u8; WIDTH]| convert(*it).into() as i64;
            return fill(values, bytes.as_chunks().0, |it| object::signed(self.py, number(it)));
        }
        each(bytes, values, |it| self.checked_int(int, convert(it).into()))
    }
}

#[inline(always)]
fn fill<'py, T>(
    values: &mut Values<'py>,
    items: impl IntoIterator<Item = T>,
    mut make: impl FnMut(T) -> Result<Object<'py>>,
) -> Result<()> {
    for item in items {
        values.push_back(make(item)?);
    }
    Ok(())
}

/// Makes an object of each number, and one for a run of equal ones.
#[inline(always)]
fn each<'py, const WIDTH: usize>(
    bytes: &[u8],
    values: &mut Values<'py>,
    make: impl Fn([u8; WIDTH]) -> Result<Object<'py>>,
) -> Result<()> {
    let mut last = None;
    for &number in bytes.as_chunks().0 {
        let same = values.back().filter(|_| last.replace(number) == Some(number)).cloned();
        values.push_back(same.map_or_else(|| make(number), Ok)?);
    }
    Ok(())
}

/// Gives the length of the words that the codes at `indices` stand for.
fn look_up<'py>(
    dictionary: &Dictionary<'_>,
    words: &[(Object<'py>, u32)],
    indices: Range<usize>,
    values: &mut Values<'py>,
) -> Result<u64> {
    let (codes, mut expanded) = (&mut [[0; 4]; CHUNK][..indices.len()], 0);
    dictionary.codes.unpack(indices.start, codes.as_flattened_mut());
    fill(values, codes, |code| {
        let (word, len) =
            words.get(u32::from_le_bytes(*code) as usize).ok_or_else(Failure::malformed)?;
        expanded += u64::from(*len);
        Ok(word.clone())
    })?;
    Ok(expanded)
}

#[inline(never)]
fn records<'py>(
    py: Python<'py>,
    form: &Form,
    fields: &mut [Reader<'_, 'py>],
    count: usize,
    values: &mut Values<'py>,
) -> Result<()> {
    for _ in 0..count {
        // A frozen time can stand for the equal ones after it.
        if let (Form::Class(class), Some(last)) = (form, values.back())
            && class.is_acyclic()
            && class.has_fields(last, fields.iter().map(|field| &field.values[0]))
        {
            fields.iter_mut().for_each(|field| drop(field.take()));
            values.push_back(last.clone());
        } else {
            values.push_back(form.make(py, fields.iter_mut().map(Reader::take))?);
        }
    }
    Ok(())
}
