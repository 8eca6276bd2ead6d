//! Negotiated congestion, after PathFinder (McMurchie and Ebeling, 1995).
//!
//! Nets may overlap at a price that rises each round, and each place where they do grows dearer for
//! good. Unlike the paper, a round reroutes only the stretches that are in conflict.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::budget::Budget;
use crate::layout::{Conflict, Layout};
use crate::path::Path;
use crate::search::{Prices, Searcher};
use crate::tree::Tree;

/// Each round the price of overlap grows by this factor, up to a ceiling.
const GROWTH: f64 = 1.2;
const CEILING: u32 = 400;
/// What a conflict adds for good to the weight of its nodes, and of the nodes beside them.
const SCAR: u16 = 6;
const BRUISE: u16 = 2;
/// How often only a stretch of a path is ripped up, and the most steps that it extends each way.
const PARTIAL: f64 = 0.5;
const MARGIN: usize = 40;

pub struct Negotiation<'a> {
    pub layout: Layout<'a>,
    pub prices: Prices,
    pub searcher: Searcher,
    random: Xoshiro256PlusPlus,
    pub round: usize,
    /// Paths in conflict after the last round.
    pub conflicts: usize,
    pub best: (usize, usize, Vec<Tree>),
}

impl<'a> Negotiation<'a> {
    pub fn new(layout: Layout<'a>, prices: Prices, seed: u64) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let best = (usize::MAX, 0, layout.trees.clone());
        Self { layout, prices, searcher: Searcher::default(), random, round: 0, conflicts: 0, best }
    }

    pub fn play_round(&mut self, budget: &Budget) {
        let mut order: Vec<usize> = (0..self.layout.trees.len()).collect();
        order.shuffle(&mut self.random);
        if self.round == 0 {
            order.sort_by_key(|&task| {
                let patches = self.layout.terminals[task].patches.iter().map(|patch| patch.bounds);
                patches.reduce(geom::Rect::union).map(|span| span.width() + span.height())
            });
        }
        for task in order {
            if budget.is_cut_short() {
                break;
            }
            let kept = if self.round == 0 { Some(Vec::new()) } else { self.rip(task) };
            if let Some(kept) = kept {
                let tree =
                    self.layout.with_grower(task, &self.prices, &mut self.searcher, |grower| {
                        grower.grow(kept, u32::MAX)
                    });
                self.layout.commit(task, tree);
            }
        }
        self.round += 1;
        self.prices.crowd =
            self.prices.crowd.map(|price| ((price as f64 * GROWTH) as u32 + 1).min(CEILING));
        self.conflicts = 0;
        for task in 0..self.layout.trees.len() {
            if self.layout.suspect[task] {
                let count = self.layout.conflicts(task).len();
                self.layout.suspect[task] = count > 0;
                self.conflicts += count;
            }
        }
        let faults = self.conflicts + 2 * self.layout.missing();
        if faults < self.best.0 {
            self.best = (faults, self.round, self.layout.trees.clone());
        }
    }

    /// What is left of a net without the stretches in conflict, if there are any.
    fn rip(&mut self, task: usize) -> Option<Vec<Arc<Path>>> {
        if !self.layout.suspect[task] {
            return None;
        }
        let conflicts = self.layout.conflicts(task);
        self.layout.suspect[task] = false;
        if conflicts.is_empty() {
            return None;
        }
        let mut kept = self.layout.trees[task].paths.clone();
        for Conflict { path, steps } in conflicts.into_iter().rev() {
            let path = kept.swap_remove(path);
            for &step in &steps {
                let node = path.steps[step].node as usize;
                let maze = &mut self.layout.maze;
                maze.history[node] = maze.history[node].saturating_add(SCAR);
                for stride in maze.grid.strides {
                    let past = &mut maze.history[node.wrapping_add_signed(stride)];
                    *past = past.saturating_add(BRUISE);
                }
            }
            if self.random.random_bool(PARTIAL) {
                let margin = self.random.random_range(4..MARGIN);
                let is_clear = |i: usize| steps.iter().all(|&step| step.abs_diff(i) > margin);
                let marked: Vec<_> =
                    path.steps.iter().enumerate().map(|(i, &s)| (is_clear(i), s)).collect();
                for run in marked.split(|&(clear, _)| !clear).filter(|run| run.len() > 1) {
                    kept.push(Path::new(
                        &self.layout.maze.grid,
                        run.iter().map(|&(_, s)| s).collect(),
                    ));
                }
            }
        }
        Some(kept)
    }
}
