//! Settles what probing has left undecided, with a SAT solver.

mod formula;
mod ring;
mod route;

use coil::Solution;
use formula::Formula;
pub use ring::joints;
use route::Route;
use rustc_hash::FxHashMap;

use crate::Watch;
use crate::area::Area;
use crate::facts::Facts;

/// Undecided cells belong to one patch if they are in touching blocks of this size.
const BLOCK: usize = 4;
/// Following an answer costs about as much as one conflict for this many cells.
const CELLS_PER_CONFLICT: usize = 2_000;

pub enum Answer {
    Solved(Solution),
    /// No solution agrees with the facts.
    Impossible,
    Unknown,
}

pub struct Finish<'a> {
    formula: Formula<'a>,
    route: Route<'a>,
    cost_of_following: u64,
}

impl<'a> Finish<'a> {
    pub fn new(facts: &'a Facts, residue: &[usize], watch: &'a Watch<'a>) -> Self {
        let mut formula = Formula::new(facts, residue, watch);
        formula.complete();
        let cost_of_following = (1 + facts.open_cells / CELLS_PER_CONFLICT) as u64;
        Self { formula, route: Route::new(facts), cost_of_following }
    }

    /// Works on for about as long as this many conflicts take.
    pub fn run(&mut self, mut conflicts: u64) -> Answer {
        loop {
            match self.formula.solve(&mut conflicts) {
                None => return Answer::Unknown,
                Some(false) => return Answer::Impossible,
                Some(true) => {}
            }
            self.route.adopt(&self.formula);
            match self.route.follow(self.formula.start()) {
                Ok(solution) => return Answer::Solved(solution),
                Err(cycles) => cycles.iter().for_each(|cycle| self.formula.forbid_cycle(cycle)),
            }
            conflicts = conflicts.saturating_sub(self.cost_of_following);
        }
    }
}

/// A patch of undecided cells that cannot be settled, although no end is allowed in it.
pub fn impossible_patch(facts: &Facts, residue: &[usize], watch: &Watch) -> Option<Area> {
    let patches = patches(facts, residue).into_iter();
    let patch = patches
        .filter(|patch| patch.iter().all(|&cell| !facts.may_end[cell]))
        .find(|patch| Formula::new(facts, patch, watch).glance() == Some(false))?;
    patch.into_iter().map(|cell| facts.point(cell)).reduce(Area::join)
}

fn patches(facts: &Facts, residue: &[usize]) -> Vec<Vec<usize>> {
    let block = |cell| {
        let (x, y) = facts.frame.coordinates(cell);
        Area::point(x / BLOCK, y / BLOCK)
    };
    let mut blocks: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for &cell in residue {
        blocks.entry((block(cell).left, block(cell).top)).or_default().push(cell);
    }
    let mut patches = Vec::new();
    for &cell in residue {
        let (mut patch, mut stack) = (Vec::new(), vec![block(cell)]);
        while let Some(next) = stack.pop() {
            if let Some(cells) = blocks.remove(&(next.left, next.top)) {
                patch.extend(cells);
                stack.extend(next.grown(1, facts.whole).points().map(|(x, y)| Area::point(x, y)));
            }
        }
        if !patch.is_empty() {
            patches.push(patch);
        }
    }
    patches
}
