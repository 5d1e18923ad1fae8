//! Structs, tuples and enums.

use super::Decoder;
use super::input::Input;
use crate::failure::{Failure, Result};
use crate::object::{self, Object};
use crate::types::{Enum, Field, Form, Record, Type, Versioned};
use packline_codec::{Config, ErrorKind};
use packline_codegen::__python::{Slot, is_required, oldest_version};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

impl<'py> Decoder<'_, 'py> {
    #[inline(never)]
    pub(super) fn record(&mut self, input: &mut Input<'_>, record: &Record) -> Result<Object<'py>> {
        self.budget.charge(1, record.overhead)?;
        let base = self.pile.len();
        for field in &record.fields {
            let value = self.value(input, field.ty).map_err(|it| it.within(&field.step))?;
            self.pile.push(value)?;
        }
        record.form.make(self.py, self.pile.take(base))
    }

    #[inline(never)]
    pub(super) fn variant(&mut self, input: &mut Input<'_>, choice: &Enum) -> Result<Object<'py>> {
        let tag = input.varint::<32>()? as u32;
        let Some(variant) = choice.variant(tag) else {
            if !choice.keeps_unknown {
                return Err(Failure::malformed());
            }
            let data = object::bytes(self.py, input.counted(u64::MAX)?)?;
            return Ok(self.table.classes.unknown_variant.bind(self.py).call1((tag, data))?);
        };
        let end = choice.is_open.then(|| input.open_body()).transpose()?;
        let value = match &variant.constant {
            Some(constant) => constant.bind(self.py).clone(),
            None => variant.labelled(self.record(input, &variant.record)?)?,
        };
        end.map_or(Ok(()), |end| input.close_body(end)).map(|()| value)
    }

    #[inline(never)]
    pub(super) fn some(&mut self, input: &mut Input<'_>, inner: Type) -> Result<Object<'py>> {
        match input.flag()? {
            true => self.part(input, inner).and_then(|value| self.in_some(value)),
            false => Ok(self.py.None().into_bound(self.py)),
        }
    }

    fn in_some(&self, value: Object<'py>) -> Result<Object<'py>> {
        Ok(self.table.classes.some.bind(self.py).call1((value,))?)
    }

    #[inline(never)]
    pub(super) fn result(&mut self, input: &mut Input<'_>, both: [Type; 2]) -> Result<Object<'py>> {
        let side = usize::from(input.flag()?);
        let value = self.part(input, both[side]).map_err(|it| it.within([".Ok", ".Err"][side]))?;
        Ok(self.table.classes.results[side].bind(self.py).call1((value,))?)
    }

    #[inline(never)]
    pub(super) fn pointer(&mut self, input: &mut Input<'_>, target: Type) -> Result<Object<'py>> {
        self.budget.enter()?;
        self.budget.charge(1, target.memory)?;
        self.part(input, target).inspect(|_| self.budget.leave())
    }

    #[inline(never)]
    pub(super) fn versioned(
        &mut self,
        input: &mut Input<'_>,
        owner: &Versioned,
    ) -> Result<Object<'py>> {
        let (version, end) = (input.varint::<32>()? as u32, input.open_body()?);
        match &owner.record.form {
            _ if version == owner.plan.version && owner.is_simple => {
                let value = self.record(input, &owner.record)?;
                input.close_body(end).map(|()| value)
            }
            _ if version == 0 => Err(Failure::malformed()),
            Form::Dict(keys, _) => self.as_stored(input, owner, keys, version, end),
            _ => self.as_own_version(input, owner, version, end),
        }
    }

    /// The slot of `field`, in a body that ends at `end`.
    fn slot(&mut self, input: &mut Input<'_>, field: &Field, end: usize) -> Result<Object<'py>> {
        let value = self.part(input, field.ty).map_err(|it| it.within(&field.step))?;
        if input.position() <= end { Ok(value) } else { Err(Failure::malformed()) }
    }

    /// Leaves the body, and gives an `Unknown` if the struct keeps one and the payload is newer.
    fn tail(
        &mut self,
        input: &mut Input<'_>,
        owner: &Versioned,
        version: u32,
        end: usize,
    ) -> Result<Option<Object<'py>>> {
        if version <= owner.plan.version {
            return input.close_body(end).map(|()| None);
        }
        let data = input.rest_of_body(end)?;
        if !owner.plan.keeps_unknown {
            return Ok(None);
        }
        let fields = (version, object::bytes(self.py, data)?, owner.plan.version);
        Ok(Some(self.table.classes.unknown.bind(self.py).call1(fields)?))
    }

    /// A dict of the fields that the payload has values for.
    fn as_stored(
        &mut self,
        input: &mut Input<'_>,
        owner: &Versioned,
        keys: &[Py<PyString>],
        version: u32,
        end: usize,
    ) -> Result<Object<'py>> {
        self.budget.charge(1, owner.record.overhead)?;
        let dict = PyDict::new(self.py);
        for ((field, plan), key) in owner.record.fields.iter().zip(&owner.plan.fields).zip(keys) {
            if plan.has_slot(version) {
                let value = self.slot(input, field, end)?;
                if plan.retired.is_none_or(|retired| version < retired) {
                    dict.set_item(key, value)?;
                }
            }
        }
        if let Some(tail) = self.tail(input, owner, version, end)? {
            dict.set_item("$unknown", tail)?;
        }
        Ok(dict.into_any())
    }

    /// An instance of the class, with defaults for what the payload lacks.
    fn as_own_version(
        &mut self,
        input: &mut Input<'_>,
        owner: &Versioned,
        version: u32,
        end: usize,
    ) -> Result<Object<'py>> {
        if version < oldest_version(&owner.plan) {
            return Err(too_old(owner, version));
        }
        let (py, base) = (self.py, self.pile.len());
        for (index, (field, plan)) in owner.record.fields.iter().zip(&owner.plan.fields).enumerate()
        {
            let slot = Slot::of(plan, version);
            let stored =
                (slot != Slot::Absent).then(|| self.slot(input, field, end)).transpose()?;
            let value =
                match (stored.filter(|_| slot == Slot::Value), is_required(&owner.plan, plan)) {
                    (Some(value), false) if owner.needs_some[index] => self.in_some(value)?,
                    (Some(value), _) => value,
                    (None, false) => py.None().into_bound(py),
                    (None, true) => (self.default(field.ty, plan.default.as_deref()))
                        .map_err(|failure| failure.within(&field.step))?,
                };
            self.pile.push(value)?;
        }
        let tail = self.tail(input, owner, version, end)?;
        if owner.plan.keeps_unknown {
            self.pile.push(tail.unwrap_or_else(|| py.None().into_bound(py)))?;
        }
        owner.record.form.make(py, self.pile.take(base))
    }

    /// A recorded default. It takes memory, but is no part of the payload for the other limits.
    fn default(&mut self, ty: Type, bytes: Option<&[u8]>) -> Result<Object<'py>> {
        let (bytes, outer) = (bytes.ok_or_else(Failure::no_default)?, self.budget);
        self.budget.levels = Config::new().max_depth();
        self.budget.empty_elements = Config::new().max_empty_elements();
        let value = self.whole(bytes, ty).map_err(Failure::without_offset)?;
        (self.budget.levels, self.budget.empty_elements) = (outer.levels, outer.empty_elements);
        Ok(value)
    }
}

#[cold]
fn too_old(owner: &Versioned, version: u32) -> Failure {
    let needs = match owner.plan.has_upgrade {
        Some(true) => "its `upgrade`, which only Rust can run",
        _ => "defaults that the schema does not record; write the schema again, and the module",
    };
    let reason = format_args!("version {version} of `{}` needs {needs}", owner.name);
    Failure::new(ErrorKind::Unsupported, reason)
}
