//! Probing: give an edge one value and apply the rules. If they cannot be kept, no solution has
//! that value, and it is gone for good. On boards like the game's this decides nearly every edge.

mod window;

use window::{Conflict, Window};

use crate::area::Area;
use crate::facts::Facts;
use crate::sides::{ANY, Edge, Sides};

/// What probing leaves of the cells of `area`, row by row, or the place of a contradiction.
pub fn refine(facts: &Facts, area: Area) -> Result<Vec<Sides>, Area> {
    let mut window = Window::new(facts, area, |sides| sides);
    match probe(&mut window) {
        Ok(()) => Ok(window.into_sides(facts)),
        Err(Conflict(cell)) => Err(window.locate(cell)),
    }
}

/// Whether the rules alone, with no earlier deduction, prove that the path has an end in `area`
/// at a cell where `facts` allows none.
pub fn hides_an_end(facts: &Facts, area: Area) -> bool {
    probe(&mut Window::new(facts, area, Sides::blank)).is_err()
}

fn probe(window: &mut Window) -> Result<(), Conflict> {
    let mut undecided = window.cell_queue.clone();
    window.propagate()?;
    window.keep();
    let mut nearby = Vec::new();
    loop {
        let mut progress = false;
        for &cell in &undecided {
            nearby.push(cell);
            while let Some(cell) = nearby.pop() {
                progress |= probe_cell(window, cell as usize, &mut nearby)?;
            }
        }
        if !progress {
            return Ok(());
        }
        undecided.retain(|&cell| !window.cells[cell as usize].now.is_decided());
        undecided.iter().for_each(|&cell| window.cells[cell as usize].passed = Sides::default());
    }
}

/// Tries each value of the cell's edges, and says whether one failed. The cells that a failure
/// changes are added to `nearby`: the next failure is most likely there.
fn probe_cell(window: &mut Window, cell: usize, nearby: &mut Vec<u32>) -> Result<bool, Conflict> {
    let mut progress = false;
    loop {
        let state = window.cells[cell];
        let untried = state.now.undecided().0 & !state.passed.0;
        if untried == 0 {
            return Ok(progress);
        }
        let bit = untried.trailing_zeros() as usize;
        let (edge, value) = (Edge::new(cell, bit / 4), 1 << (bit % 4));
        window.remove(edge, state.now.get(edge.side()) & (ANY ^ value));
        if window.propagate().is_ok() {
            // A value that this trial forced implies no more than it did, and would pass too.
            for &changed in &window.cell_queue {
                let changed = &mut window.cells[changed as usize];
                changed.passed.0 |= changed.now.0 ^ changed.now.undecided().0;
            }
            window.undo();
            continue;
        }
        window.undo();
        window.remove(edge, value);
        window.propagate()?;
        for &changed in &window.cell_queue {
            let state = &mut window.cells[changed as usize];
            if !state.now.is_decided() {
                nearby.push(changed);
            }
        }
        window.keep();
        progress = true;
    }
}
