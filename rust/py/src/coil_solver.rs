//! Mortal Coil: the solver for large boards, and playing a solution through.

use std::time::Duration;

use coil::{Board, Direction, play};
use coil_solve::{Options, Progress, Verdict};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::seam::{supervised, value_error};

#[pyfunction]
fn solve(
    py: Python<'_>,
    board: (usize, usize, String),
    seconds: f64,
    threads: usize,
    report: Option<Py<PyAny>>,
) -> PyResult<(&'static str, Option<String>)> {
    let board = Board::from_cells(board.0, board.1, &board.2).map_err(value_error)?;
    let time_limit = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let options = Options { time_limit, threads, ..Options::default() };
    let progress = Progress::default();
    let tick = |py: Python<'_>| {
        let (stage, done, total) = progress.read();
        report.iter().try_for_each(|it| it.call1(py, (stage.name(), done, total)).map(drop))
    };
    let (verdict, interruption) =
        supervised(py, |stop| coil_solve::solve(&board, &options, stop, &progress), tick);
    interruption.map_or(Ok(()), Err)?;
    Ok(match verdict.map_err(|error| PyRuntimeError::new_err(error.to_string()))? {
        Verdict::Solved(solution) => ("solved", Some(solution.to_string())),
        Verdict::Unsolvable => ("unsolvable", None),
        Verdict::OutOfTime => ("time_limit", None),
    })
}

/// The steps that were made, a letter for each cell entered, and what went wrong if anything did.
#[pyfunction]
fn follow(
    board: (usize, usize, String),
    start: (usize, usize),
    moves: &str,
    skips_forced: bool,
) -> PyResult<(String, Option<String>)> {
    let board = Board::from_cells(board.0, board.1, &board.2).map_err(value_error)?;
    let moves: Option<Vec<_>> = moves.chars().map(Direction::from_letter).collect();
    let moves = moves.ok_or_else(|| value_error("slides are U, D, L and R"))?;
    let mut steps = String::new();
    let played = play(&board, start, &moves, skips_forced, |direction, cells| {
        steps.extend(std::iter::repeat_n(direction.letter(), cells));
    });
    Ok((steps, played.err().map(|fault| fault.to_string())))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(solve, module)?)?;
    module.add_function(wrap_pyfunction!(follow, module)?)
}
