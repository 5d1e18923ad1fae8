//! The types whose column has row bytes.

use super::nested::list_of;
use super::{Read, Reader, Slots, Stop, layout_of, require};
use crate::error::Unfit;
use crate::types::{Packed, Table};
use arrow_array::Array;
use arrow_buffer::BooleanBuffer;
use arrow_select::concat::concat;
use packline_codec::{Config, Decoder, DeserializeOwned, ErrorKind};
use packline_columns::__backend::Rebuilder;
use packline_reflect::__plan::{Integer, plan_of, write_json};
use packline_wire::columns::{ColumnKind, take_varint};
use std::fmt::Display;
use std::io::Write;

impl Reader<'_> {
    /// The bytes of each stored value.
    pub(super) fn pieces<'a>(&mut self, column: Option<&ColumnKind<'a>>) -> Read<Vec<&'a [u8]>> {
        let Some(column) = column else { return Ok(Vec::new()) };
        let ColumnKind::Rows(counts, bytes) = column else { return Err(Stop::Mismatch) };
        let (lens, mut rest) = (self.counts(counts)?, *bytes);
        self.charge(lens.len(), size_of::<&[u8]>())?;
        lens.iter().map(|&len| rest.split_off(..len as usize).ok_or(Stop::Mismatch)).collect()
    }

    pub(super) fn packed(&mut self, packed: &Packed, pieces: &[&[u8]], slots: &Slots) -> Read {
        let (items, config) = ((pieces.iter().copied(), slots), &self.options.config);
        match *packed {
            Packed::Wide(integer @ Integer { signed: true, .. }) => {
                self.written(items, true, |it, text| digits::<i128>(integer, it, text))
            }
            Packed::Wide(integer) => {
                self.written(items, true, |it, text| digits::<u128>(integer, it, text))
            }
            Packed::Tail | Packed::CString => self.written(items, false, |mut piece, bytes| {
                if matches!(packed, Packed::CString) {
                    require(
                        take_varint(&mut piece, 64) == Some(piece.len() as u64)
                            && !piece.contains(&0),
                    )?;
                }
                bytes.extend_from_slice(piece);
                Ok(())
            }),
            Packed::Json { id, .. } => {
                let plan = plan_of(&self.model.schema);
                self.written(items, true, |piece, text| {
                    match write_json(plan, id, piece, config, text) {
                        Err(error)
                            if matches!(
                                error.kind(),
                                ErrorKind::LimitExceeded | ErrorKind::Unsupported
                            ) =>
                        {
                            Err(Unfit::of(0, error).into())
                        }
                        outcome => require(outcome.is_ok()),
                    }
                })
            }
            Packed::Option(ref inner) => {
                self.charge(slots.len, 1)?;
                let (mut is_some, mut values) = (vec![false; slots.len], Vec::new());
                for (piece, index) in pieces.iter().zip(slots.indices()) {
                    match piece {
                        [0] => continue,
                        [1, value @ ..] => values.push(value),
                        _ => return Err(Stop::Mismatch),
                    }
                    is_some[index] = true;
                }
                self.packed(inner, &values, &Slots::null_outside(BooleanBuffer::from(is_some)))
            }
            Packed::Batch(ref table) => {
                let mut lists = vec![self.none(&table.row)?];
                for (piece, index) in pieces.iter().zip(slots.indices()) {
                    lists.push(
                        self.inner_batch(table, piece)
                            .map_err(|stop| stop.map(|it| it.moved(|_| index)))?,
                    );
                }
                let offsets = self.offsets(
                    lists[1..].iter().map(|list| list.len() as u32).collect(),
                    None,
                    slots,
                )?;
                let items = concat(&Vec::from_iter(lists.iter().map(|it| it as &dyn Array)))?;
                list_of(&table.row, items, offsets, slots)
            }
        }
    }

    fn inner_batch(&mut self, table: &Table, batch: &[u8]) -> Read {
        let layout = layout_of(batch)?;
        match self.batch(table, &layout) {
            Err(Stop::Mismatch) => {}
            outcome => return outcome,
        }
        self.charge(layout.rows(), size_of::<[Vec<u8>; 2]>())?;
        let (mut rebuilder, mut rows) = (Rebuilder::whole(&layout, self.room), Vec::new());
        for index in 0..layout.rows() {
            let row = rebuilder.row(index).map_err(|_| Stop::Mismatch)?;
            self.charge(row.len(), 1)?;
            rows.push(row.to_vec());
        }
        self.rows(table, &Vec::from_iter(rows.iter().map(Vec::as_slice)))
    }
}

fn digits<T: DeserializeOwned + Display + Default + PartialEq>(
    integer: Integer,
    piece: &[u8],
    text: &mut Vec<u8>,
) -> Read<()> {
    let mut decoder = Decoder::from_slice(piece, &Config::new());
    let number =
        if integer.fixed { decoder.read_as::<T, true>() } else { decoder.read_as::<T, false>() };
    let number = number.map_err(|_| Stop::Mismatch)?;
    require(decoder.position() == piece.len() && !(integer.nonzero && number == T::default()))?;
    require(write!(text, "{number}").is_ok())
}
