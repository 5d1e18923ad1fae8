//! Lists, arrays and structs.

use super::buffers::elements;
use super::{Read, Reader, Slots, Stop, field, layout_of};
use crate::error::Unfit;
use crate::types::{Member, Type, Versioned};
use arrow_array::cast::AsArray;
use arrow_array::{
    ArrayRef, FixedSizeListArray, ListArray, MapArray, NullArray, StructArray, UInt32Array,
};
use arrow_buffer::{BooleanBuffer, OffsetBuffer};
use arrow_schema::Field;
use arrow_select::take::take;
use packline_wire::columns::{Body, Column, ColumnKind};
use std::sync::Arc;

pub(super) fn struct_of(children: Vec<(Field, ArrayRef)>, slots: &Slots) -> Read {
    let (fields, arrays): (Vec<_>, _) = children.into_iter().unzip();
    Ok(Arc::new(StructArray::try_new_with_length(fields.into(), arrays, slots.nulls(), slots.len)?))
}

pub(super) fn list_of(
    element: &Type,
    items: ArrayRef,
    offsets: OffsetBuffer<i32>,
    slots: &Slots,
) -> Read {
    Ok(Arc::new(ListArray::try_new(
        field("item", element, &items).into(),
        offsets,
        items,
        slots.nulls(),
    )?))
}

impl Reader<'_> {
    pub(super) fn lists(
        &mut self,
        element: &Type,
        (max, is_map): (Option<u64>, bool),
        column: Option<&ColumnKind<'_>>,
        slots: &Slots,
    ) -> Read {
        let counts = match column {
            Some(ColumnKind::Sequence(counts, _)) => self.counts(counts)?,
            _ => Vec::new().into(),
        };
        let offsets = self.offsets(counts, max, slots)?;
        let owner = |item| offsets.partition_point(|&start| start as usize <= item) - 1;
        let items = self.read(element, elements(column), &Slots::all(offsets[slots.len] as usize));
        let items = items.map_err(|stop| stop.map(|unfit| unfit.moved(owner)))?;
        if !is_map {
            return list_of(element, items, offsets, slots);
        }
        let entries = field("entries", element, &items).into();
        Ok(Arc::new(MapArray::try_new(
            entries,
            offsets,
            items.as_struct().clone(),
            slots.nulls(),
            false,
        )?))
    }

    pub(super) fn arrays(
        &mut self,
        element: &Type,
        len: u32,
        column: Option<&ColumnKind<'_>>,
        slots: &Slots,
    ) -> Read {
        let each = len as usize;
        self.charge(slots.len, each)?;
        let filled = slots
            .filled
            .as_ref()
            .map(|it| BooleanBuffer::collect_bool(slots.len * each, |item| it.value(item / each)));
        let inner =
            Slots { len: slots.len * each, count: slots.count * each, filled, has_nulls: false };
        let items = self.read(element, elements(column), &inner);
        let items = items.map_err(|stop| stop.map(|unfit| unfit.moved(|item| item / each)))?;
        let item = field("item", element, &items).into();
        Ok(Arc::new(FixedSizeListArray::try_new(item, len as i32, items, slots.nulls())?))
    }

    /// The wanted `members`. For a versioned struct, `stored` has the version that all values have.
    pub(super) fn structs(
        &mut self,
        members: &[Member],
        stored: Option<(&Versioned, u32)>,
        mut columns: &[Column<'_>],
        slots: &Slots,
    ) -> Read {
        if members.is_empty() {
            return Ok(Arc::new(NullArray::new(slots.len)));
        }
        let (version, has_upgrade) =
            stored.map_or((1, false), |(it, version)| (version, it.has_upgrade));
        let needs_upgrade = stored.filter(|(it, _)| has_upgrade && version < it.version);
        if let Some((Versioned { name, version: own, .. }, _)) =
            needs_upgrade.filter(|_| !self.options.is_as_stored)
        {
            let reason = format!(
                "{name} has version {version}, and only its `upgrade` function makes that version {own}; \
                 `as_stored` reads it without"
            );
            return Err(Unfit::new(slots.indices().next().unwrap_or_default(), reason).into());
        }
        let (inner, mut children) = (slots.inner(), Vec::new());
        for member in members {
            let Member { name, ty, since, removed, default, is_wanted } = member;
            let width = if slots.count > 0 && member.has_slot(version) { ty.width } else { 0 };
            let own = columns.split_off(..width).ok_or(Stop::Mismatch)?;
            if !is_wanted {
                continue;
            }
            let array = match default {
                _ if member.has_slot(version) => self.read(ty, own, &inner),
                Some(default) if needs_upgrade.is_none() => self.repeated(ty, default, slots.len),
                _ => self.read(ty, &[], &Slots::null_outside(BooleanBuffer::new_unset(slots.len))),
            };
            let array = array.map_err(|stop| stop.map(|unfit| unfit.inside(name)))?;
            let can_lack = (*since > 1 || removed.is_some())
                && (default.is_none() || has_upgrade && self.options.is_as_stored);
            children
                .push((field(name, ty, &array).with_nullable(can_lack || ty.is_nullable()), array));
        }
        struct_of(children, slots)
    }

    /// The first row of a `batch`, `len` times.
    fn repeated(&mut self, ty: &Type, batch: &[u8], len: usize) -> Read {
        let Body::Columns(group) = layout_of(batch)?.body else { return Err(Stop::Mismatch) };
        let room = self.room;
        let rows = self.read(ty, &group.columns, &Slots::all(group.count))?;
        self.charge(len, room - self.room)?;
        Ok(take(&rows, &UInt32Array::from(vec![0; len]), None)?)
    }
}
