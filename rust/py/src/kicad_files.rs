//! Reading KiCad's files.

use kicad::{Node, Tree};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::seam::{to_json, value_error};

#[pyfunction]
fn read_board(py: Python<'_>, text: &str, project: Option<&str>) -> PyResult<Vec<u8>> {
    py.detach(|| to_json(&kicad::read_board(text, project).map_err(value_error)?))
}

#[pyfunction]
fn read_footprint(text: &str) -> PyResult<Vec<u8>> {
    to_json(&kicad::read_footprint(text).map_err(value_error)?)
}

#[pyfunction]
fn parse<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    nested(py, Tree::parse(text).map_err(value_error)?.root())
}

fn nested<'py>(py: Python<'py>, node: Node) -> PyResult<Bound<'py, PyAny>> {
    if !node.is_list() {
        return Ok(PyString::new(py, &node.text()).into_any());
    }
    let items = node.items().map(|item| nested(py, item)).collect::<PyResult<Vec<_>>>()?;
    Ok(PyList::new(py, items)?.into_any())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_BYTES", kicad::MAX_BYTES)?;
    module.add_function(wrap_pyfunction!(read_board, module)?)?;
    module.add_function(wrap_pyfunction!(read_footprint, module)?)?;
    module.add_function(wrap_pyfunction!(parse, module)?)
}
