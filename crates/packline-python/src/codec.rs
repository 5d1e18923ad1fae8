//! The types of a generated module, and the codec of each.

use crate::budget::{config_of, with_stack};
use crate::failure::{Failure, Result};
use crate::object::{self, Object};
use crate::types::{Node, Table};
use crate::{decode, encode, package};
use packline_codec::{Config, ErrorKind};
use packline_reflect::__plan::Id;
use packline_reflect::Schema;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};
use std::cell::Cell;

/// A buffer that has grown beyond this is freed after its call.
const KEPT_BUFFER: usize = 4 << 20;

/// The schema of a generated module, bound to its classes.
#[pyclass(frozen, module = "packline._native")]
pub struct Types {
    table: Table,
    text: String,
    /// The module's name, by which a codec is pickled.
    module: String,
}

#[pymethods]
impl Types {
    #[new]
    fn new(module: String, text: String, classes: &Object<'_>) -> Result<Self> {
        Ok(Self { table: Table::new(classes.py(), &parse(&text)?, Some(classes))?, text, module })
    }

    /// The codec of the struct or the enum `name`, or of the root.
    #[pyo3(signature = (name = None))]
    fn codec(this: Py<Self>, name: Option<&str>) -> PyResult<Codec> {
        let types = this.get();
        let id = name.map_or(Ok(types.table.model.plan.root), |name| types.find(name))?;
        Ok(Codec { types: this, id })
    }

    /// A new value of the recorded default of a field of the struct `name`.
    fn default<'py>(&self, py: Python<'py>, name: &str, index: usize) -> Result<Object<'py>> {
        let table = &self.table;
        if let Node::Versioned(owner) = &table[table.type_of(self.find(name)?)]
            && let Some(bytes) = owner.plan.fields.get(index).and_then(|it| it.default.as_ref())
        {
            return decode::default(py, table, owner.record.fields[index].ty, bytes);
        }
        Err(Failure::no_default())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.table.traverse(&visit)
    }
}

impl Types {
    fn find(&self, name: &str) -> PyResult<Id> {
        let plan = &self.table.model.plan;
        let named = &plan.nodes[..plan.named_count];
        let found = named.binary_search_by_key(&Some(name), |node| node.name.as_deref());
        found.map(Id).map_err(|_| PyKeyError::new_err(name.to_owned()))
    }
}

fn parse(text: &str) -> Result<Schema> {
    with_stack(&Config::new(), |_| Schema::from_json(text))
        .map_err(|error| Failure::new(ErrorKind::Unsupported, error))
}

/// Encodes and decodes one type.
#[pyclass(frozen, generic, module = "packline")]
pub struct Codec {
    types: Py<Types>,
    id: Id,
}

#[pymethods]
impl Codec {
    /// The payload of `value`. Raises PacklineError if that does not fit the type.
    #[pyo3(signature = (value, limits = None))]
    fn encode<'py>(
        &self,
        value: &Object<'py>,
        limits: Option<&Object<'py>>,
    ) -> Result<Object<'py>> {
        self.with_payload(value, &config_of(limits)?, |payload| object::bytes(value.py(), payload))
    }

    /// The one value that `payload` holds. Raises PacklineError for any other bytes.
    #[pyo3(signature = (payload, limits = None))]
    fn decode<'py>(
        &self,
        payload: &Object<'py>,
        limits: Option<&Object<'py>>,
    ) -> Result<Object<'py>> {
        self.read(payload.py(), encode::as_bytes(payload)?.as_bytes(), &config_of(limits)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (&str, Option<&str>))> {
        let Types { table, module, .. } = self.types.get();
        Ok((package::item(py, "codec_of")?, (module, table.model[self.id].name.as_deref())))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.types)
    }
}

impl Codec {
    pub fn cast(codec: &Object<'_>) -> Result<Py<Self>> {
        let what = "a codec of a generated module: `root`, or a name that ends in `_codec`";
        codec.cast().map(|it| it.clone().unbind()).map_err(|_| Failure::expected(what, codec))
    }

    pub fn table(&self) -> (&Table, Id) {
        (&self.types.get().table, self.id)
    }

    /// The schema whose root is this type.
    pub fn schema(&self, py: Python<'_>) -> Result<Schema> {
        let Types { table, text, .. } = self.types.get();
        let name = &table.model[self.id].name;
        parse(&package::item(py, "rooted")?.call1((text, name))?.extract::<String>()?)
    }

    #[inline]
    pub fn read<'py>(
        &self,
        py: Python<'py>,
        payload: &[u8],
        config: &Config,
    ) -> Result<Object<'py>> {
        decode::decode(py, &self.types.get().table, self.id, payload, config)
    }

    /// Shows the payload of `value` to `take`.
    #[inline]
    pub fn with_payload<R>(
        &self,
        value: &Object<'_>,
        config: &Config,
        take: impl FnOnce(&[u8]) -> Result<R>,
    ) -> Result<R> {
        thread_local! {
            /// A call within a call, as from a property, finds it empty.
            static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
        }
        let (table, mut buffer) = (&self.types.get().table, BUFFER.take());
        let written = encode::encode(table, table.type_of(self.id), value, config, &mut buffer);
        let outcome = written.and_then(|()| take(&buffer));
        if buffer.capacity() <= KEPT_BUFFER {
            buffer.clear();
            BUFFER.set(buffer);
        }
        outcome
    }
}
