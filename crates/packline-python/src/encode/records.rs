//! Structs, tuples and enums.

use super::scalars::{as_bytes, in_range};
use super::{Encoder, expect};
use crate::failure::{Failure, Result};
use crate::object::{Class, Object};
use crate::types::{Enum, Form, Int, Record, Type, Variant, Versioned};
use packline_codec::ErrorKind;
use packline_codegen::__python::{Slot, is_required};
use packline_reflect::__plan::Integer;
use packline_wire::Writer;
use pyo3::exceptions::PyAttributeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

impl Encoder<'_> {
    #[inline]
    pub(super) fn record(
        &mut self,
        out: &mut Writer<'_>,
        record: &Record,
        value: &Object<'_>,
    ) -> Result<()> {
        match &record.form {
            Form::Tuple { .. } => self.tuple(out, record, value),
            form => self.fields(out, record, class_of(form, value)?, value),
        }
    }

    #[inline(never)]
    fn fields(
        &mut self,
        out: &mut Writer<'_>,
        record: &Record,
        class: &Class,
        instance: &Object<'_>,
    ) -> Result<()> {
        for (index, field) in record.fields.iter().enumerate() {
            let outcome = match class.field(instance, index) {
                Ok(value) => self.value(out, field.ty, &value),
                Err(error) => Err(unreadable(instance.py(), error)),
            };
            outcome.map_err(|failure| failure.within(&field.step))?;
        }
        Ok(())
    }

    #[inline(never)]
    fn tuple(&mut self, out: &mut Writer<'_>, record: &Record, value: &Object<'_>) -> Result<()> {
        let tuple = as_tuple(value, record.fields.len())?;
        record.fields.iter().zip(tuple.as_slice()).try_for_each(|(field, value)| {
            self.value(out, field.ty, value).map_err(|failure| failure.within(&field.step))
        })
    }

    #[inline(never)]
    pub(super) fn variant(
        &mut self,
        out: &mut Writer<'_>,
        choice: &Enum,
        value: &Object<'_>,
    ) -> Result<()> {
        let find = |class: usize| -> Option<&Variant> {
            let place = choice.by_class.binary_search_by_key(&class, |it| it.0).ok()?;
            Some(&choice.variants[choice.by_class[place].1])
        };
        let inherited = || value.get_type().mro().iter().find_map(|it| find(it.as_ptr().addr()));
        let Some(variant) = find(value.get_type_ptr().addr()).or_else(inherited) else {
            return self.unknown_variant(out, choice, value);
        };
        out.varint::<32>(variant.tag.into());
        let start = choice.is_open.then(|| out.open_body());
        if let (Form::Class(class), None) = (&variant.record.form, &variant.constant) {
            self.fields(out, &variant.record, class, value)?;
        }
        start.into_iter().for_each(|start| close_body(out, start));
        Ok(())
    }

    #[cold]
    fn unknown_variant(
        &self,
        out: &mut Writer<'_>,
        choice: &Enum,
        value: &Object<'_>,
    ) -> Result<()> {
        let class = self.table.classes.unknown_variant.bind(value.py());
        if !(choice.keeps_unknown && value.is_instance(class)?) {
            return Err(Failure::expected(format_args!("a variant of {}", choice.name), value));
        }
        let tag = at_least(0, &attribute(value, "tag")?)?;
        if choice.variant(tag).is_some() {
            let reason =
                format!("an UnknownVariant with tag {tag} is in an enum that knows that tag");
            return Err(Failure::new(ErrorKind::Unsupported, reason));
        }
        let data = as_bytes(&attribute(value, "data")?)?;
        out.varint::<32>(tag.into());
        out.counted(data.as_bytes().len(), data.as_bytes());
        Ok(())
    }

    #[inline(never)]
    pub(super) fn some(
        &mut self,
        out: &mut Writer<'_>,
        inner: Type,
        value: &Object<'_>,
    ) -> Result<()> {
        out.array([u8::from(!value.is_none())]);
        if value.is_none() { Ok(()) } else { self.part(out, inner, &self.inside_some(value)?) }
    }

    fn inside_some<'py>(&self, value: &Object<'py>) -> Result<Object<'py>> {
        match value.is_instance(self.table.classes.some.bind(value.py()))? {
            true => attribute(value, "value"),
            false => Err(Failure::expected("Some or None", value)),
        }
    }

    #[inline(never)]
    pub(super) fn result(
        &mut self,
        out: &mut Writer<'_>,
        both: [Type; 2],
        value: &Object<'_>,
    ) -> Result<()> {
        for (side, class) in self.table.classes.results.iter().enumerate() {
            if value.is_instance(class.bind(value.py()))? {
                out.array([side as u8]);
                let outcome =
                    attribute(value, "value").and_then(|it| self.part(out, both[side], &it));
                return outcome.map_err(|failure| failure.within([".Ok", ".Err"][side]));
            }
        }
        Err(Failure::expected("Ok or Err", value))
    }

    #[inline(never)]
    pub(super) fn versioned(
        &mut self,
        out: &mut Writer<'_>,
        owner: &Versioned,
        instance: &Object<'_>,
    ) -> Result<()> {
        let (class, record) = (class_of(&owner.record.form, instance)?, &owner.record);
        let field =
            |index| class.field(instance, index).map_err(|it| unreadable(instance.py(), it));
        let kept = owner.plan.keeps_unknown.then(|| field(record.fields.len())).transpose()?;
        let kept = kept.filter(|kept| !kept.is_none());
        let own = owner.plan.version;
        let version = kept.as_ref().map_or(Ok(own), |kept| self.version_of_tail(kept, own))?;
        out.varint::<32>(version.into());
        let start = out.open_body();
        if owner.is_simple {
            self.fields(out, record, class, instance)?;
        } else {
            for (index, it) in record.fields.iter().enumerate() {
                let outcome =
                    field(index).and_then(|value| self.slot(out, owner, index, version, &value));
                outcome.map_err(|failure| failure.within(&it.step))?;
            }
        }
        if let Some(kept) = kept {
            out.bytes(as_bytes(&attribute(&kept, "data")?)?.as_bytes());
        }
        close_body(out, start);
        Ok(())
    }

    /// Writes what a payload of `version` has for the field at `index`.
    fn slot(
        &mut self,
        out: &mut Writer<'_>,
        owner: &Versioned,
        index: usize,
        version: u32,
        value: &Object<'_>,
    ) -> Result<()> {
        let (ty, plan) = (owner.record.fields[index].ty, &owner.plan.fields[index]);
        match Slot::of(plan, version) {
            Slot::Absent => Ok(()),
            Slot::Value if is_required(&owner.plan, plan) => self.part(out, ty, value),
            Slot::Value if !value.is_none() && owner.needs_some[index] => {
                self.part(out, ty, &self.inside_some(value)?)
            }
            Slot::Value if !value.is_none() => self.part(out, ty, value),
            _ => plan.default.as_ref().map(|it| out.bytes(it)).ok_or_else(Failure::no_default),
        }
    }

    /// The version at which a struct of version `own` is written, if it has this `Unknown`.
    #[cold]
    fn version_of_tail(&self, kept: &Object<'_>, own: u32) -> Result<u32> {
        if !kept.is_instance(self.table.classes.unknown.bind(kept.py()))? {
            return Err(Failure::expected("Unknown or None", kept));
        }
        // With other known fields than its reader had, the tail would repeat some or lack some.
        if attribute(kept, "read_by")?.ne(own)? {
            let reason =
                format!("an Unknown that another version read is in a struct of version {own}");
            return Err(Failure::new(ErrorKind::Unsupported, reason));
        }
        at_least(i128::from(own) + 1, &attribute(kept, "version")?)
    }
}

/// The class in `form`, once `value` is known to be an instance of it.
#[inline]
fn class_of<'a>(form: &'a Form, value: &Object<'_>) -> Result<&'a Class> {
    let Form::Class(class) = form else {
        return Err(Failure::new(ErrorKind::Unsupported, "only a generated module writes structs"));
    };
    let ty = class.get().bind(value.py());
    if value.get_type_ptr() == ty.as_type_ptr() || value.is_instance(ty)? {
        return Ok(class);
    }
    Err(Failure::expected(ty.name()?, value))
}

#[inline]
pub fn as_tuple<'py>(value: &Object<'py>, len: usize) -> Result<Bound<'py, PyTuple>> {
    match expect("a tuple", value, |it| it.cast::<PyTuple>().ok().cloned())? {
        tuple if tuple.len() == len => Ok(tuple),
        tuple => Err(Failure::invalid(format!(
            "expected a tuple of {len}, found one of {}",
            tuple.len()
        ))),
    }
}

#[inline]
fn close_body(out: &mut Writer<'_>, start: usize) {
    let len = out.position().wrapping_sub(start);
    out.close_body(len, len);
}

fn at_least(low: i128, value: &Object<'_>) -> Result<u32> {
    let int = Int::new(Integer { bits: 32, ..Integer::BYTE });
    in_range(&Int { range: low..=*int.range.end(), ..int }, value).map(|number| number as u32)
}

fn attribute<'py>(value: &Object<'py>, name: &str) -> Result<Object<'py>> {
    value.getattr(name).map_err(|error| unreadable(value.py(), error))
}

/// A field that is missing makes the value invalid. Any other exception is a property's own.
#[cold]
fn unreadable(py: Python<'_>, error: PyErr) -> Failure {
    match error.is_instance_of::<PyAttributeError>(py) {
        true => Failure::invalid(error.value(py)),
        false => error.into(),
    }
}
