//! What the native code takes from the Python side of the package.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// A class or a function of `packline._support`.
pub fn item<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    static SUPPORT: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let import = || py.import("packline._support").map(Bound::unbind);
    SUPPORT.get_or_try_init(py, import)?.bind(py).getattr(name)
}
