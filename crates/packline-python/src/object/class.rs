//! Instances whose fields are read and written by their offsets.

use super::{Object, owned, prefetch};
use crate::failure::Result;
use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyType};

/// A class whose instances keep their fields in `__slots__`.
pub struct Class {
    class: Py<PyType>,
    /// The name of each field, and its offset in an instance.
    slots: Box<[(Py<PyString>, usize)]>,
    /// Whether it is frozen and holds nothing that can change, so that the collector need not track it.
    is_acyclic: bool,
}

impl Class {
    /// Checks that each of `names` is a slot of `class`, and that an instance has nothing else to set up.
    pub fn new(class: &Object<'_>, names: &Object<'_>, is_acyclic: bool) -> PyResult<Self> {
        let class = class.cast::<PyType>()?;
        let refusal = || PyTypeError::new_err(format!("{class} is no plain class with slots"));
        let pointer = class.as_type_ptr();
        // SAFETY: `pointer` is a live type.
        let is_plain = unsafe {
            (*pointer).tp_base == &raw mut ffi::PyBaseObject_Type
                && ffi::PyType_HasFeature(pointer, ffi::Py_TPFLAGS_HEAPTYPE) != 0
                && (*pointer).tp_new.map(|it| it as usize)
                    == ffi::PyBaseObject_Type.tp_new.map(|it| it as usize)
        };
        if !is_plain {
            return Err(refusal());
        }
        let slot = |name: PyResult<Object<'_>>| {
            let name = name?.cast_into::<PyString>()?;
            let descriptor = class.getattr(&name)?;
            // SAFETY: the descriptor is read as one of a member only once its type says so.
            unsafe {
                if ffi::Py_TYPE(descriptor.as_ptr()) == &raw mut ffi::PyMemberDescr_Type {
                    let descriptor = &*descriptor.as_ptr().cast::<ffi::PyMemberDescrObject>();
                    let member = &*descriptor.d_member.cast::<ffi::PyMemberDef>();
                    if descriptor.d_common.d_type == pointer
                        && member.type_code == ffi::Py_T_OBJECT_EX
                    {
                        return Ok((name.unbind(), member.offset as usize));
                    }
                }
            }
            Err(refusal())
        };
        let slots = names.try_iter()?.map(slot).collect::<PyResult<_>>()?;
        // SAFETY: `pointer` is a live type.
        let is_acyclic = is_acyclic && unsafe { ffi::PyType_IS_GC(pointer) != 0 };
        Ok(Self { class: class.clone().unbind(), slots, is_acyclic })
    }

    pub fn get(&self) -> &Py<PyType> {
        &self.class
    }

    pub fn is_acyclic(&self) -> bool {
        self.is_acyclic
    }

    pub fn field_count(&self) -> usize {
        self.slots.len()
    }

    /// An instance with these fields. Its `__init__` does not run.
    #[inline(always)]
    pub fn make<'py>(
        &self,
        py: Python<'py>,
        fields: impl Iterator<Item = Object<'py>>,
    ) -> Result<Object<'py>> {
        // SAFETY: `new` found that a zeroed instance is valid, that each offset is that of a reference
        // in it, and that it has the collector's header if it is untracked here.
        unsafe {
            let instance = owned(py, ffi::PyType_GenericAlloc(self.class.as_ptr().cast(), 0))?;
            for ((_, offset), field) in self.slots.iter().zip(fields) {
                instance
                    .as_ptr()
                    .byte_add(*offset)
                    .cast::<*mut ffi::PyObject>()
                    .write(field.into_ptr());
            }
            if self.is_acyclic {
                ffi::PyObject_GC_UnTrack(instance.as_ptr().cast());
            }
            Ok(instance)
        }
    }

    /// Prefetches the instances that follow `index` in `list`, and the fields of the nearer one.
    #[inline(always)]
    pub fn prefetch_after(&self, list: &Bound<'_, PyList>, index: usize) {
        // SAFETY: an index below the length has a live item, and slots are read as in `field`.
        unsafe {
            let item = |index| {
                (index < list.len()).then(|| ffi::PyList_GET_ITEM(list.as_ptr(), index as _))
            };
            item(index + 8).into_iter().for_each(prefetch);
            if let Some(next) =
                item(index + 2).filter(|&it| ffi::Py_TYPE(it) == self.class.as_ptr().cast())
            {
                self.slots.iter().for_each(|(_, offset)| {
                    prefetch(next.byte_add(*offset).cast::<*mut ffi::PyObject>().read())
                });
            }
        }
    }

    /// Whether the fields of `instance` are these very objects.
    #[inline]
    pub fn has_fields<'a, 'py: 'a>(
        &self,
        instance: &Object<'py>,
        fields: impl Iterator<Item = &'a Object<'py>>,
    ) -> bool {
        fields
            .enumerate()
            .all(|(index, field)| self.field(instance, index).is_ok_and(|it| it.is(field)))
    }

    /// The field at `index` of `instance`. A subclass may compute it.
    #[inline(always)]
    pub fn field<'py>(&self, instance: &Object<'py>, index: usize) -> PyResult<Object<'py>> {
        let (name, offset) = &self.slots[index];
        if instance.get_type_ptr() == self.class.as_ptr().cast() {
            // SAFETY: it is an instance of the very class, so the slot is null or a live reference.
            let field = unsafe {
                let slot = instance.as_ptr().byte_add(*offset).cast::<*mut ffi::PyObject>();
                Bound::from_borrowed_ptr_or_opt(instance.py(), slot.read())
            };
            if let Some(field) = field {
                return Ok(field);
            }
        }
        std::hint::cold_path();
        instance.getattr(name)
    }
}
