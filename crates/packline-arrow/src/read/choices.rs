//! Options, enums and versions, whose tags say which slots the columns below them fill.

use super::buffers::has_totals;
use super::nested::struct_of;
use super::{Read, Reader, Slots, Stop, field, require};
use crate::types::{Enum, Type, Versioned};
use arrow_array::types::Int32Type;
use arrow_array::{Array, DictionaryArray, Int32Array, make_array};
use arrow_buffer::{BooleanBuffer, ScalarBuffer};
use arrow_data::transform::MutableArrayData;
use arrow_schema::Field;
use packline_wire::columns::{BLOCK, Column, ColumnKind, Variant, count_each_block};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The tag of each slot, and the variants that have columns.
struct Tags<'c, 'a> {
    tags: ScalarBuffer<u32>,
    variants: &'c [Variant<'a>],
}

impl<'c, 'a> Tags<'c, 'a> {
    /// The columns of the values with `tag`, and their slots.
    fn with(&self, tag: u32, slots: &Slots) -> (&'c [Column<'a>], Slots) {
        let mut words = Vec::with_capacity(slots.len.div_ceil(64));
        words.extend(self.tags.chunks(64).map(|tags| bits_of(tags, tag)));
        let has_tag = BooleanBuffer::new(words.into(), 0, slots.len);
        let filled = slots.filled.as_ref().map_or(has_tag.clone(), |outer| outer & &has_tag);
        let variant = self.variants.binary_search_by_key(&tag, |variant| variant.tag);
        (
            variant.map_or(&[], |index| &self.variants[index].fields.columns),
            Slots::null_outside(filled),
        )
    }
}

/// A bit for each of up to 64 `tags` that is `tag`. Bytes are compared as vectors, and one product packs eight.
fn bits_of(tags: &[u32], tag: u32) -> u64 {
    let mut flags = [[0u8; 8]; 8];
    flags
        .as_flattened_mut()
        .iter_mut()
        .zip(tags)
        .for_each(|(flag, &it)| *flag = u8::from(it == tag));
    u64::from_le_bytes(
        flags.map(|eight| {
            (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
        }),
    )
}

/// The columns inside an option, if its headers alone show that each value is `Some`.
fn all_some<'c, 'a>(column: &'c ColumnKind<'a>) -> Option<&'c [Column<'a>]> {
    let ColumnKind::Enum { tags, variants, .. } = column else { return None };
    let [Variant { tag: 1, totals, fields }] = &variants[..] else { return None };
    let is_total = |block| totals.get(block) == tags.count().min((block + 1) * BLOCK) as u64;
    (tags.data().all(<[u8]>::is_empty) && tags.get(0) == 1 && (0..totals.count()).all(is_total))
        .then_some(&fields.columns)
}

impl Reader<'_> {
    fn tags<'c, 'a>(
        &mut self,
        column: Option<&'c ColumnKind<'a>>,
        slots: &Slots,
    ) -> Read<Tags<'c, 'a>> {
        let (stored, variants) = match column {
            Some(ColumnKind::Enum { tags, variants, .. }) => {
                // Each variant takes a pass over all tags.
                self.charge(variants.len(), slots.len / 8)?;
                let stored = self.unpacked(tags.count(), |output| {
                    tags.unpack(0, output);
                    variants.iter().all(|variant| {
                        let mut totals = Vec::new();
                        count_each_block(output, 4, variant.tag, &mut totals).is_some()
                            && has_totals(&variant.totals, &totals)
                    })
                });
                (stored?, &variants[..])
            }
            Some(_) => return Err(Stop::Mismatch),
            None => (Vec::new().into(), &[][..]),
        };
        Ok(Tags { tags: self.spread(stored, 1, slots)?, variants })
    }

    pub(super) fn options(
        &mut self,
        inner: &Type,
        column: Option<&ColumnKind<'_>>,
        slots: &Slots,
    ) -> Read {
        let (columns, some) = match column.and_then(all_some) {
            Some(columns) => (columns, Slots { has_nulls: true, ..slots.clone() }),
            None => {
                let tags = self.tags(column, slots)?;
                require(tags.tags.iter().fold(0, |all, tag| all | tag) <= 1)?;
                tags.with(1, slots)
            }
        };
        if !inner.is_nullable() {
            return self.read(inner, columns, &some);
        }
        let value = self.read(inner, columns, &some.inner())?;
        struct_of(vec![(field("value", inner, &value), value)], &some)
    }

    pub(super) fn variants(
        &mut self,
        choice: &Enum,
        column: Option<&ColumnKind<'_>>,
        slots: &Slots,
    ) -> Read {
        let tags = self.tags(column, slots)?;
        if !choice.has_fields() {
            return names(choice, &tags.tags, slots);
        }
        let kind = names(choice, &tags.tags, &slots.inner())?;
        let mut children =
            vec![(Field::new(choice.kind_name(), kind.data_type().clone(), false), kind)];
        for (tag, name, ty) in &choice.variants {
            let Some(ty) = ty else { continue };
            self.charge(slots.len / 8, 1)?;
            let (columns, own) = tags.with(*tag, slots);
            let array = self
                .read(ty, columns, &own)
                .map_err(|stop| stop.map(|unfit| unfit.inside(name)))?;
            children.push((field(name, ty, &array).with_nullable(true), array));
        }
        struct_of(children, slots)
    }

    pub(super) fn versions(
        &mut self,
        ty: &Versioned,
        column: Option<&ColumnKind<'_>>,
        slots: &Slots,
    ) -> Read {
        let tags = match column {
            None => return self.structs(&ty.members, Some((ty, ty.version)), &[], slots),
            Some(ColumnKind::Versioned(version, group)) => {
                return self.structs(&ty.members, Some((ty, *version)), &group.columns, slots);
            }
            Some(_) => self.tags(column, slots)?,
        };
        // Each version fills its own slots of an array, and each slot is then taken from one of those.
        let versions =
            Vec::from_iter(BTreeSet::from_iter(slots.indices().map(|index| tags.tags[index])));
        require(versions.first().is_some_and(|&lowest| lowest > 0))?;
        let mut arrays = Vec::new();
        for &version in &versions {
            self.charge(slots.len, 1)?;
            let (columns, own) = tags.with(version, slots);
            arrays.push(
                self.structs(
                    &ty.members,
                    Some((ty, version)),
                    columns,
                    &Slots { has_nulls: slots.has_nulls, ..own },
                )?
                .into_data(),
            );
        }
        let mut joined = MutableArrayData::new(arrays.iter().collect(), false, slots.len);
        let mut start = 0;
        for run in tags.tags.chunk_by(u32::eq) {
            joined.try_extend(
                versions.binary_search(&run[0]).unwrap_or_default(),
                start,
                start + run.len(),
            )?;
            start += run.len();
        }
        Ok(make_array(joined.freeze()))
    }
}

/// The name of each slot's variant.
fn names(choice: &Enum, tags: &ScalarBuffer<u32>, slots: &Slots) -> Read {
    let known = &choice.variants;
    let largest = tags.iter().fold(0, |most, &tag| tag.max(most));
    // Tags rise, so those up to this one are then all their variants' positions.
    let keys = if known.get(largest as usize).is_some_and(|variant| variant.0 == largest) {
        ScalarBuffer::from(tags.inner().clone())
    } else {
        let key = |(index, &tag): (usize, &u32)| match known
            .binary_search_by_key(&tag, |variant| variant.0)
        {
            Ok(position) => Ok(position as i32),
            Err(_) if !slots.is_filled(index) => Ok(0),
            Err(_) if choice.keeps_unknown => Ok(known.len() as i32),
            Err(_) => Err(Stop::Mismatch),
        };
        tags.iter().enumerate().map(key).collect::<Read<Vec<_>>>()?.into()
    };
    let keys = Int32Array::new(keys, slots.nulls());
    Ok(Arc::new(DictionaryArray::<Int32Type>::try_new(keys, choice.names.clone())?))
}
