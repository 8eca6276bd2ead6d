//! Arranging and wiring schematic symbols.

use pyo3::prelude::*;

use crate::seam::{from_json, to_json};

#[pyfunction]
fn draw(py: Python<'_>, task: &[u8]) -> PyResult<Vec<u8>> {
    py.detach(|| to_json(&schematic::draw(&from_json(task)?)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(draw, module)?)
}
