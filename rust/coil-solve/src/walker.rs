//! The depth-first search that runs alongside. It is quick where deduction is slow: on open
//! boards, which have many solutions and so little that can be deduced.
//!
//! It takes turns that are counted in nodes, so which method answers never depends on the clock.

use coil::search::{Limits, MoveOrder, Settings, Status, search};
use coil::{Board, Fault};

use crate::{Verdict, Watch};

/// The pruning rules look at every cell for each node, and at this many in the time of a conflict.
const CELLS_PER_CONFLICT: u64 = 2_000;

/// Plain sliding from the first cell: enough for a spiral, at no cost worth counting.
pub fn glance(board: &Board, watch: &Watch) -> Result<Option<Verdict>, Fault> {
    let nodes = 4 * (board.width() + board.height()) as u64;
    walk(board, &Settings { pruning: false, ..Settings::default() }, nodes, watch)
}

/// A search with every pruning rule, for about as long as this many SAT conflicts take.
pub fn turn(board: &Board, conflicts: u64, watch: &Watch) -> Result<Option<Verdict>, Fault> {
    let settings = Settings {
        parity: true,
        cover: true,
        rooms: true,
        moves: MoveOrder::Tightest,
        restarts: 1000,
        ..Settings::default()
    };
    let nodes = conflicts.saturating_mul(CELLS_PER_CONFLICT) / board.open().len() as u64;
    if nodes < board.width().min(board.height()) as u64 {
        return Ok(None);
    }
    walk(board, &settings, nodes, watch)
}

fn walk(
    board: &Board,
    settings: &Settings,
    nodes: u64,
    watch: &Watch,
) -> Result<Option<Verdict>, Fault> {
    let limits = Limits { nodes, time: watch.time_left(), slides: usize::MAX };
    let outcome = search(board, settings, &limits, watch.stop)?;
    let exhausted = (outcome.status == Status::Unsolvable).then_some(Verdict::Unsolvable);
    Ok(outcome.solution.map(Verdict::Solved).or(exhausted))
}
