//! Specctra designs and sessions.

use board::Board;
use pyo3::prelude::*;
use specctra::Design;

use crate::seam::{from_json, to_json, value_error};

/// The design's board, and the kinds of rule that the board does not carry.
#[pyfunction]
fn read_design(py: Python<'_>, text: &str) -> PyResult<(Vec<u8>, Vec<String>)> {
    let design = py.detach(|| Design::read(text)).map_err(value_error)?;
    Ok((to_json(&design.board)?, design.unhonoured))
}

#[pyfunction]
fn write_session(py: Python<'_>, design: &str, routed: &[u8]) -> PyResult<String> {
    let routed: Board = from_json(routed)?;
    py.detach(|| Design::read(design).map(|design| design.session(&routed))).map_err(value_error)
}

#[pyfunction]
fn write_design(py: Python<'_>, board: &[u8], name: &str) -> PyResult<String> {
    let board: Board = from_json(board)?;
    Ok(py.detach(|| specctra::write_design(&board, name)))
}

/// The board's tracks and vias, with the session's after them.
#[pyfunction]
fn read_session(py: Python<'_>, board: &[u8], text: &str) -> PyResult<Vec<u8>> {
    let mut board: Board = from_json(board)?;
    py.detach(|| specctra::add_session(&mut board, text)).map_err(value_error)?;
    to_json(&(board.tracks, board.vias))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_BYTES", specctra::MAX_BYTES)?;
    module.add_function(wrap_pyfunction!(read_design, module)?)?;
    module.add_function(wrap_pyfunction!(write_session, module)?)?;
    module.add_function(wrap_pyfunction!(write_design, module)?)?;
    module.add_function(wrap_pyfunction!(read_session, module)?)
}
