//! Which cells are tried as the start, and in what order.

use super::position::Position;
use super::{Settings, StartOrder};

/// `None` if the board has more dead ends than a path has ends.
pub fn candidates(position: &Position, settings: &Settings) -> Option<Vec<usize>> {
    let (mut starts, others): (Vec<_>, Vec<_>) =
        position.free_cells().partition(|&cell| position.degree(cell) == 1);
    match starts.len() {
        0 | 1 => starts.extend(others),
        2 => {}
        _ => return None,
    }
    match settings.starts {
        StartOrder::Natural => {}
        StartOrder::Reverse => starts.reverse(),
        StartOrder::LowDegree => starts.sort_by_key(|&cell| (position.degree(cell), cell)),
        StartOrder::HighDegree => starts.sort_by_key(|&cell| (4 - position.degree(cell), cell)),
    }
    if settings.parity {
        keep_possible_colours(position, &mut starts);
    }
    Some(starts)
}

/// A path alternates the chessboard's colours. So it has as many cells of its first colour as of
/// the other and ends on the other, or it has one more and ends on the first. A dead end that is
/// not the start is the end.
fn keep_possible_colours(position: &Position, starts: &mut Vec<usize>) {
    let colour = |cell| position.frame.colour(cell);
    let mut counts = [0, 0];
    position.free_cells().for_each(|cell| counts[colour(cell)] += 1);
    let dead_ends: Vec<_> = position.free_cells().filter(|&it| position.degree(it) == 1).collect();
    starts.retain(|&start| {
        let end_colour = (colour(start) + position.open_cells + 1) % 2;
        counts[colour(start)] == position.open_cells.div_ceil(2)
            && dead_ends.iter().all(|&cell| cell == start || colour(cell) == end_colour)
    });
}
