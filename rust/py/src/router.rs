//! Routing a board, given as data or as the text of a file.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use autoroute::{Budget, Config, Outcome, Progress};
use board::Board;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use serde::Deserialize;

use crate::seam::{from_json, supervised, to_json, value_error};

/// `soldermask.copper.route.Settings`.
#[derive(Deserialize)]
struct Settings {
    seed: u64,
    effort: f64,
    time_limit: f64,
    nets: Option<BTreeSet<String>>,
    stitch: Vec<String>,
    via_in_pad: bool,
}

/// Ctrl-C is not an error here: the board is left with its best legal copper, and the outcome says so.
fn run(
    py: Python<'_>,
    board: &mut Board,
    settings: &[u8],
    watch: Option<Py<PyAny>>,
) -> PyResult<Outcome> {
    let Settings { seed, effort, time_limit, nets, stitch, via_in_pad } = from_json(settings)?;
    let config = Config { seed, effort, nets, via_in_pad, ..Config::default() };
    autoroute::admit(board, &config, &stitch).map_err(value_error)?;
    let deadline = Instant::now() + Duration::try_from_secs_f64(time_limit).map_err(value_error)?;
    let progress = Progress::default();
    let work = |stop: &_| {
        autoroute::autoroute(
            board,
            &config,
            &stitch,
            &Budget { deadline, stop, progress: &progress },
        )
    };
    let tick = |py: Python<'_>| {
        let counts = (
            progress.connections.load(Relaxed),
            progress.faults.load(Relaxed),
            progress.rounds.load(Relaxed),
        );
        watch.as_ref().map_or(Ok(()), |watch| watch.call1(py, counts).map(drop))
    };
    match supervised(py, work, tick) {
        (_, Some(error)) if !error.is_instance_of::<PyKeyboardInterrupt>(py) => Err(error),
        (outcome, Some(_)) => Ok(Outcome { status: autoroute::Status::Interrupted, ..outcome }),
        (outcome, None) => Ok(outcome),
    }
}

/// Returns the outcome, then the fills of each zone with the new tracks and vias.
#[pyfunction]
fn route_board(
    py: Python<'_>,
    board: &[u8],
    settings: &[u8],
    watch: Option<Py<PyAny>>,
) -> PyResult<(Vec<u8>, Vec<u8>)> {
    let mut board: Board = from_json(board)?;
    let (tracks, vias) = (board.tracks.len(), board.vias.len());
    let outcome = run(py, &mut board, settings, watch)?;
    Ok((to_json(&outcome)?, crate::copper_pour::new_copper(&board, tracks, vias)?))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(route_board, module)?)
}
