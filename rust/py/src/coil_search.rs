//! Mortal Coil: the bounded search and the generator.

use std::time::Duration;

use coil::Board;
use coil::search::{Counters, Limits, Settings, Status};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use serde::Serialize;

use crate::seam::{from_json, interruptible, to_json, value_error};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    status: Status,
    solution: Option<String>,
    elapsed_seconds: f64,
    counters: Counters,
}

#[pyfunction]
fn search(
    py: Python<'_>,
    board: (usize, usize, String),
    settings: &[u8],
    nodes: u64,
    milliseconds: u64,
    slides: usize,
) -> PyResult<Vec<u8>> {
    let board = Board::from_cells(board.0, board.1, &board.2).map_err(value_error)?;
    let settings: Settings = from_json(settings)?;
    let limits = Limits { nodes, time: Duration::from_millis(milliseconds), slides };
    let outcome = interruptible(py, |stop| coil::search::search(&board, &settings, &limits, stop))?
        .map_err(|fault| PyRuntimeError::new_err(format!("the search went wrong: {fault}")))?;
    to_json(&Found {
        status: outcome.status,
        solution: outcome.solution.map(|solution| solution.to_string()),
        elapsed_seconds: outcome.elapsed.as_secs_f64(),
        counters: outcome.counters,
    })
}

#[pyfunction]
fn generate(
    py: Python<'_>,
    width: usize,
    height: usize,
    seed: u64,
    span: Option<usize>,
) -> PyResult<(String, String)> {
    let made = interruptible(py, |stop| coil::generate_until(width, height, seed, span, stop))?;
    let made = made.map_err(value_error)?;
    Ok((made.board.cells(), made.solution.to_string()))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_CELLS", coil::MAX_CELLS)?;
    module.add_function(wrap_pyfunction!(search, module)?)?;
    module.add_function(wrap_pyfunction!(generate, module)?)
}
