//! The design rule check.

use board::Board;
use pyo3::prelude::*;

use crate::kicad_files::board_from;
use crate::seam::{from_json, interruptible, to_json};

fn findings(py: Python<'_>, read: impl FnOnce() -> PyResult<Board> + Send) -> PyResult<Vec<u8>> {
    interruptible(py, |stop| to_json(&drc::check(&read()?, stop)))?
}

#[pyfunction]
fn check(py: Python<'_>, board: &[u8]) -> PyResult<Vec<u8>> {
    findings(py, || from_json(board))
}

#[pyfunction]
fn check_texts(
    py: Python<'_>,
    text: &str,
    project: Option<&str>,
    custom: Option<&str>,
) -> PyResult<Vec<u8>> {
    findings(py, || board_from(text, project, custom))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(check, module)?)?;
    module.add_function(wrap_pyfunction!(check_texts, module)?)
}
