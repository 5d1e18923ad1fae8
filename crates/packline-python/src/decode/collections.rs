//! Lists, maps and sets.

use super::Decoder;
use super::collisions::Collisions;
use super::input::Input;
use crate::encode;
use crate::failure::{Failure, Result};
use crate::object::{self, Object};
use crate::types::{Keyed, Leaf, Type};
use packline_reflect::__plan::Keys;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PySet};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

impl<'py> Decoder<'_, 'py> {
    /// Charges `count` elements that have these parts, before the first is read.
    #[inline]
    fn expect(&mut self, input: &mut Input<'_>, count: u64, parts: &[Type]) -> Result<usize> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        if parts.iter().all(|part| !part.has_bytes) {
            self.budget.count_empty(count)?;
        } else if count > input.left() {
            return Err(Failure::malformed());
        }
        parts.iter().try_for_each(|part| self.budget.charge(count, part.memory)).map(|()| count)
    }

    #[inline]
    pub(super) fn list(
        &mut self,
        input: &mut Input<'_>,
        element: Type,
        max: u64,
    ) -> Result<Object<'py>> {
        let count = input.count(max)?;
        self.budget.enter()?;
        self.elements(input, element, count).inspect(|_| self.budget.leave())
    }

    #[inline(never)]
    pub(super) fn elements(
        &mut self,
        input: &mut Input<'_>,
        element: Type,
        count: u64,
    ) -> Result<Object<'py>> {
        let base = self.pile.len();
        for index in 0..self.expect(input, count, &[element])? {
            self.budget.tick(self.py)?;
            let value = self.value(input, element).map_err(|it| it.in_element(index))?;
            self.pile.push(value)?;
        }
        object::list(self.py, self.pile.take(base))
    }

    #[inline(never)]
    pub(super) fn keyed(&mut self, input: &mut Input<'_>, keyed: &Keyed) -> Result<Object<'py>> {
        if keyed.keys == Keys::Repeated {
            return self.list(input, keyed.key, u64::MAX);
        }
        let count = input.count(u64::MAX)?;
        let count = match keyed.value {
            Some(value) => self.expect(input, count, &[keyed.key, value])?,
            None => self.expect(input, count, &[keyed.key])?,
        };
        self.budget.enter()?;
        let outcome = match keyed.is_hashed {
            true => self.hashed(input, keyed, count),
            false => self.listed(input, keyed, count),
        };
        outcome.inspect(|_| self.budget.leave())
    }

    fn key(&mut self, input: &mut Input<'_>, keyed: &Keyed, index: usize) -> Result<Object<'py>> {
        let step = if keyed.value.is_some() { ".key" } else { "" };
        self.budget.tick(self.py)?;
        self.part(input, keyed.key).map_err(|it| it.within(step).in_element(index))
    }

    fn held(&mut self, input: &mut Input<'_>, ty: Type, index: usize) -> Result<Object<'py>> {
        self.part(input, ty).map_err(|it| it.within(".value").in_element(index))
    }

    fn hashed(
        &mut self,
        input: &mut Input<'_>,
        keyed: &Keyed,
        count: usize,
    ) -> Result<Object<'py>> {
        // The hash of a `str` has a secret key.
        let is_exposed = keyed.key.leaf != Leaf::Text;
        let mut collisions = Collisions::new(count, keyed.value.is_none()).filter(|_| is_exposed);
        let mut note = |key: &Object<'py>, len| match &mut collisions {
            Some(collisions) => collisions.note(key.hash()?, len),
            None => Ok(()),
        };
        let Some(ty) = keyed.value else {
            let set = PySet::empty(self.py)?;
            for index in 0..count {
                let key = self.key(input, keyed, index)?;
                set.add(&key)?;
                note(&key, set.len())?;
            }
            return Ok(set.into_any());
        };
        let dict = PyDict::new(self.py);
        for index in 0..count {
            let key = self.key(input, keyed, index)?;
            dict.set_item(&key, self.held(input, ty, index)?)?;
            note(&key, dict.len())?;
        }
        Ok(dict.into_any())
    }

    /// Keys that Python cannot tell apart as Rust does are told apart by the bytes that they encode to.
    fn listed(
        &mut self,
        input: &mut Input<'_>,
        keyed: &Keyed,
        count: usize,
    ) -> Result<Object<'py>> {
        let (entries, mut places) = (PyList::empty(self.py), HashMap::new());
        for index in 0..count {
            let (start, key) = (input.position(), self.key(input, keyed, index)?);
            let mut identity = Vec::new();
            match encode::encode(self.table, keyed.key, &key, self.config, &mut identity) {
                Ok(()) => {}
                Err(failure) if failure.is_raised() => return Err(failure),
                // A dict in place of a struct, for one, can be read but not written.
                Err(_) => identity = input.since(start).into(),
            }
            let entry = match keyed.value {
                Some(ty) => (key, self.held(input, ty, index)?).into_pyobject(self.py)?.into_any(),
                None => key,
            };
            places.try_reserve(1).map_err(|_| Failure::out_of_memory())?;
            match places.entry(identity) {
                Entry::Occupied(place) => entries.set_item(*place.get(), entry)?,
                Entry::Vacant(place) => {
                    place.insert(entries.len());
                    entries.append(entry)?;
                }
            }
        }
        Ok(entries.into_any())
    }
}
