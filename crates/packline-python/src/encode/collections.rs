//! Lists, maps, sets and batches.

use super::records::as_tuple;
use super::{Encoder, append, check_len, expect};
use crate::budget::with_stack;
use crate::failure::{Failure, Result};
use crate::object::Object;
use crate::package;
use crate::types::{Keyed, Type};
use packline_reflect::__plan::{Id, Keys, write_batch};
use packline_wire::Writer;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use std::ops::Range;

/// Rows of fewer bytes become a batch too soon to be worth giving up the GIL for.
const WORTH_DETACHING: usize = 64 << 10;

/// A list of no subclass with the elements of `value`.
#[inline]
fn as_list<'py>(value: &Object<'py>) -> Result<Bound<'py, PyList>> {
    #[cold]
    fn copy<'py>(value: &Object<'py>) -> Result<Bound<'py, PyList>> {
        let is_list =
            |it: &Object<'_>| it.is_instance_of::<PyList>() || it.is_instance_of::<PyTuple>();
        let sequence = expect("a list", value, |it| is_list(it).then(|| it.clone()))?;
        let list = value.py().get_type::<PyList>().call1((sequence,))?;
        Ok(list.cast_into().map_err(PyErr::from)?)
    }
    value.cast_exact().map_or_else(|_| copy(value), |list| Ok(list.clone()))
}

#[cold]
fn changed() -> Failure {
    Failure::invalid("the list changed its length while it was encoded")
}

impl Encoder<'_> {
    #[inline]
    pub(super) fn list(
        &mut self,
        out: &mut Writer<'_>,
        element: Type,
        max: u64,
        value: &Object<'_>,
    ) -> Result<()> {
        let list = as_list(value)?;
        check_len(list.len(), max)?;
        self.budget.enter()?;
        out.varint_len(list.len());
        self.elements(out, element, &list).map(|_| self.budget.leave())
    }

    #[inline(never)]
    pub(super) fn array(
        &mut self,
        out: &mut Writer<'_>,
        element: Type,
        len: u64,
        value: &Object<'_>,
    ) -> Result<()> {
        match as_list(value)? {
            list if list.len() as u64 == len => self.elements(out, element, &list).map(drop),
            list => Err(Failure::invalid(format!("expected {len} elements, found {}", list.len()))),
        }
    }

    /// Writes as many elements as `list` has now, and gives that count.
    #[inline(never)]
    fn elements(
        &mut self,
        out: &mut Writer<'_>,
        element: Type,
        list: &Bound<'_, PyList>,
    ) -> Result<usize> {
        let (count, mut items) = (list.len(), list.iter());
        if !element.has_bytes {
            self.budget.count_empty(count)?;
        }
        let class = self.table[element].class();
        for index in 0..count {
            self.budget.tick(list.py())?;
            class.inspect(|class| class.prefetch_after(list, index));
            let item = items.next().ok_or_else(changed)?;
            self.value(out, element, &item).map_err(|failure| failure.in_element(index))?;
        }
        if list.len() == count { Ok(count) } else { Err(changed()) }
    }

    #[inline(never)]
    pub(super) fn batch(
        &mut self,
        out: &mut Writer<'_>,
        row: Type,
        id: Id,
        value: &Object<'_>,
    ) -> Result<()> {
        let (list, mut rows, mut count, mut batch) = (as_list(value)?, Vec::new(), 0, Vec::new());
        self.budget.enter()?;
        append(&mut rows, |out| self.elements(out, row, &list).map(|written| count = written))?;
        self.budget.leave();
        let (plan, config) = (&self.table.model.plan, self.config);
        let mut split = || {
            with_stack(config, |config| {
                write_batch(plan, id, &rows, count, (config, Default::default()), &mut batch)
            })
        };
        let outcome = if rows.len() < WORTH_DETACHING { split() } else { value.py().detach(split) };
        outcome.map_err(|error| Failure::from(error).without_offset())?;
        out.bytes(&batch);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn keyed(
        &mut self,
        out: &mut Writer<'_>,
        keyed: &Keyed,
        value: &Object<'_>,
    ) -> Result<()> {
        let (py, entries) = (value.py(), entries(keyed, value)?);
        let step = if keyed.value.is_some() { ".key" } else { "" };
        if !keyed.key.has_bytes && keyed.value.is_none_or(|it| !it.has_bytes) {
            self.budget.count_empty(entries.len())?;
        }
        self.budget.enter()?;
        let (mut keys, mut order) =
            (Vec::new(), with_room::<(Range<usize>, usize)>(entries.len())?);
        append(&mut keys, |out| {
            entries.iter().enumerate().try_for_each(|(index, (key, _))| {
                let start = out.position();
                self.budget.tick(py)?;
                self.part(out, keyed.key, key).map_err(|it| it.within(step).in_element(index))?;
                order.push((start..out.position(), index));
                Ok(())
            })
        })?;
        order.sort_unstable_by_key(|(bytes, index)| (&keys[bytes.clone()], *index));
        if keyed.keys != Keys::Repeated
            && let Some([(_, first), (_, second)]) = order
                .array_windows()
                .find(|[one, next]| keys[one.0.clone()] == keys[next.0.clone()])
        {
            let failure = Failure::invalid(format!("the same bytes as key {first}"));
            return Err(failure.within(step).in_element(*second));
        }
        if keyed.keys == Keys::Ordered {
            order.sort_unstable_by_key(|&(_, index)| index);
        }
        out.varint_len(order.len());
        for (bytes, index) in order {
            self.budget.tick(py)?;
            out.bytes(&keys[bytes]);
            if let (Some(ty), Some(held)) = (keyed.value, &entries[index].1) {
                self.part(out, ty, held).map_err(|it| it.within(".value").in_element(index))?;
            }
        }
        self.budget.leave();
        Ok(())
    }
}

fn with_room<T>(len: usize) -> Result<Vec<T>> {
    let mut vec = Vec::new();
    vec.try_reserve_exact(len).map_err(|_| Failure::out_of_memory()).map(|()| vec)
}

/// The keys of `value` as they are now, each with its value if it is a map.
fn entries<'py>(
    keyed: &Keyed,
    value: &Object<'py>,
) -> Result<Vec<(Object<'py>, Option<Object<'py>>)>> {
    let is_map = keyed.value.is_some();
    if let Ok(dict) = value.cast_exact::<PyDict>()
        && is_map
        && keyed.is_hashed
    {
        let mut entries = with_room(dict.len())?;
        entries.extend(dict.iter().map(|(key, held)| (key, Some(held))));
        return Ok(entries);
    }
    let list = match keyed.is_hashed {
        true => {
            let (helper, what) = if is_map { ("items_of", "a dict") } else { ("keys_of", "a set") };
            let items = package::item(value.py(), helper)?.call1((value,))?;
            items.cast_into().map_err(|_| Failure::expected(what, value))?
        }
        false => as_list(value)?,
    };
    let (count, mut entries) = (list.len(), with_room(list.len())?);
    for (index, item) in list.iter().take(count).enumerate() {
        entries.push(match is_map {
            true => {
                let pair = as_tuple(&item, 2).map_err(|failure| failure.in_element(index))?;
                (pair.get_item(0)?, Some(pair.get_item(1)?))
            }
            false => (item, None),
        });
    }
    Ok(entries)
}
