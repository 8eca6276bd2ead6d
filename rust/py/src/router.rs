//! Routing a board, given as data or as the text of a file.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use autoroute::{
    Budget, Config, CostRegion, Outcome, Progress, Status, autoroute, autoroute_checked,
};
use board::Board;
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use serde::Deserialize;

use crate::kicad_files::board_from;
use crate::seam::{from_json, supervised, to_json, value_error};

/// `soldermask.copper.settings.RouteSettings`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    seed: u64,
    effort: f64,
    time_limit: f64,
    nets: Option<Vec<String>>,
    pairs: Vec<[String; 2]>,
    stitch: Vec<String>,
    via_in_pad: bool,
    cost_regions: Vec<CostRegion>,
}

type Watch = Option<Py<PyAny>>;
/// The outcome and the findings, as JSON, and the routed file.
type Answer<T> = (Vec<u8>, Vec<u8>, T);

/// Ctrl-C is no error here: the board is left with its best legal copper, and the outcome says so.
fn run<T: Send>(
    py: Python<'_>,
    (board, settings, watch): (&mut Board, &[u8], Watch),
    router: impl FnOnce(&mut Board, &Config, &[String], &Budget) -> (Outcome, T) + Send,
) -> PyResult<(Outcome, T)> {
    let Settings { seed, effort, time_limit, nets, pairs, stitch, via_in_pad, cost_regions } =
        from_json(settings)?;
    let deadline = Instant::now() + Duration::try_from_secs_f64(time_limit).map_err(value_error)?;
    let nets =
        nets.map(|nets| autoroute::chosen_nets(board, &nets)).transpose().map_err(value_error)?;
    let config =
        Config { seed, effort, nets, pairs, via_in_pad, cost_regions, ..Config::default() };
    autoroute::admit(board, &config, &stitch).map_err(value_error)?;
    let progress = &Progress::default();
    let work = |stop: &_| router(board, &config, &stitch, &Budget { deadline, stop, progress });
    let tick = |py: Python<'_>| {
        let Progress { connections, faults, rounds } = progress;
        let counts = (connections.load(Relaxed), faults.load(Relaxed), rounds.load(Relaxed));
        watch.as_ref().map_or(Ok(()), |watch| watch.call1(py, counts).map(drop))
    };
    match supervised(py, work, tick) {
        (answer, None) => Ok(answer),
        (_, Some(error)) if !error.is_instance_of::<PyKeyboardInterrupt>(py) => Err(error),
        ((outcome, rest), _) => Ok((Outcome { status: Status::Interrupted, ..outcome }, rest)),
    }
}

/// Returns the outcome, then the fills of each zone with the new tracks and vias.
#[pyfunction]
fn route_board(py: Python<'_>, board: &[u8], settings: &[u8]) -> PyResult<(Vec<u8>, Vec<u8>)> {
    let mut board: Board = from_json(board)?;
    let (tracks, vias) = (board.tracks.len(), board.vias.len());
    let (outcome, ()) = run(py, (&mut board, settings, None), |board, config, stitch, budget| {
        (autoroute(board, config, stitch, budget), ())
    })?;
    Ok((to_json(&outcome)?, crate::copper_pour::new_copper(&board, tracks, vias)?))
}

/// Returns the outcome, the findings, and the text of the routed `.kicad_pcb`.
#[pyfunction]
fn route_kicad(
    py: Python<'_>,
    texts: (String, Option<String>, Option<String>),
    settings: &[u8],
    watch: Watch,
) -> PyResult<Answer<String>> {
    let (text, project, custom) = texts;
    let mut board = board_from(&text, project.as_deref(), custom.as_deref())?;
    let (outcome, findings) = run(py, (&mut board, settings, watch), autoroute_checked)?;
    let routed = kicad::add_copper(&text, &board).map_err(value_error)?;
    Ok((to_json(&outcome)?, to_json(&findings)?, routed))
}

/// Returns the outcome, the findings, the rules left out, and the text of the `.ses`.
#[pyfunction]
fn route_specctra(
    py: Python<'_>,
    text: &str,
    settings: &[u8],
    watch: Watch,
) -> PyResult<Answer<(Vec<String>, String)>> {
    let design = specctra::Design::read(text).map_err(value_error)?;
    let mut board = design.board.clone();
    let (outcome, mut findings) = run(py, (&mut board, settings, watch), autoroute_checked)?;
    // A session holds no fills: the design's own program pours its planes.
    findings.retain(|finding| finding.code != "drc.starved_thermal");
    let session = design.session(&board);
    Ok((to_json(&outcome)?, to_json(&findings)?, (design.unhonoured, session)))
}

#[pyfunction]
fn salvage(py: Python<'_>, board: &[u8]) -> PyResult<Vec<u8>> {
    let board = from_json(board)?;
    let kept = py.detach(|| autoroute::salvage(board));
    to_json(&(kept.tracks, kept.vias))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(salvage, module)?)?;
    module.add_function(wrap_pyfunction!(route_board, module)?)?;
    module.add_function(wrap_pyfunction!(route_specctra, module)?)?;
    module.add_function(wrap_pyfunction!(route_kicad, module)?)
}
