//! The depth-first search that runs alongside. It is quick where deduction is slow: on open
//! boards, which have many solutions and so little that can be deduced.
//!
//! It takes turns that are counted in nodes, so which method answers never depends on the clock.

use coil::search::{Limits, Settings, StartOrder, Status, search};
use coil::{Board, Fault};

use crate::{Verdict, Watch};

/// On an open board a node costs about as much as the board's width and height together, and a
/// SAT conflict about this much.
const COST_OF_A_CONFLICT: u64 = 5_000;

/// Plain sliding from the first cell: enough for a spiral, at no cost worth counting.
pub fn glance(board: &Board, watch: &Watch) -> Result<Option<Verdict>, Fault> {
    let nodes = 4 * (board.width() + board.height()) as u64;
    walk(board, &Settings { pruning: false, ..Settings::default() }, nodes, watch)
}

/// A search for about as long as this many SAT conflicts take. The costlier pruning rules are
/// off: on an open board they save few nodes, and make each twenty times as dear.
pub fn turn(board: &Board, conflicts: u64, watch: &Watch) -> Result<Option<Verdict>, Fault> {
    let settings = Settings {
        starts: StartOrder::LowDegree,
        parity: true,
        connectivity: true,
        ..Settings::default()
    };
    let cost_of_a_node = (board.width() + board.height()) as u64;
    walk(board, &settings, conflicts.saturating_mul(COST_OF_A_CONFLICT) / cost_of_a_node, watch)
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
