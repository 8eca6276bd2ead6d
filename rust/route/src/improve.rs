//! From a negotiated layout to a legal and short one, still on the grid.

use std::sync::Arc;

use crate::budget::Budget;
use crate::layout::{Layout, only_in};
use crate::path::Path;
use crate::search::{Prices, Searcher};
use crate::tree::{Grower, Tree};

/// Takes out paths until none conflict, then joins again whatever fits in the space left.
pub fn legalise(layout: &mut Layout, prices: &Prices, searcher: &mut Searcher, budget: &Budget) {
    let tasks = 0..layout.trees.len();
    let regrow = |layout: &mut Layout, searcher: &mut Searcher, task: usize, limit: u32| {
        let mut paths = layout.trees[task].paths.clone();
        let conflicts = layout.conflicts(task);
        conflicts.iter().rev().for_each(|conflict| drop(paths.swap_remove(conflict.path)));
        if !conflicts.is_empty() || (limit > 0 && layout.trees[task].missing > 0) {
            let tree =
                layout.with_grower(task, prices, searcher, |grower| grower.grow(paths, limit));
            layout.commit(task, tree);
        }
    };
    tasks.clone().for_each(|task| regrow(layout, searcher, task, 0));
    for task in tasks.filter(|_| !budget.is_cut_short()) {
        regrow(layout, searcher, task, u32::MAX);
        while !layout.conflicts(task).is_empty() {
            regrow(layout, searcher, task, 0);
        }
    }
}

/// Reroutes each path alone against the rest, and keeps the new one if it is cheaper.
/// Returns the cost saved.
pub fn improve(
    layout: &mut Layout,
    prices: &Prices,
    searcher: &mut Searcher,
    budget: &Budget,
) -> u64 {
    let mut saved = 0;
    for task in (0..layout.trees.len()).filter(|_| !budget.is_cut_short()) {
        let mut tree = layout.trees[task].clone();
        if tree.missing > 0 {
            continue;
        }
        layout.with_grower(task, prices, searcher, |grower| {
            let mut tried: Vec<[u32; 2]> = Vec::new();
            while let Some(index) = tree.paths.iter().position(|path| !tried.contains(&path.ends()))
            {
                tried.push(tree.paths[index].ends());
                if let Some((better, gain)) = without(layout, grower, &tree, index) {
                    saved += u64::from(gain);
                    tree = better;
                }
            }
        });
        layout.commit(task, tree);
    }
    saved
}

/// A cheaper legal tree that lacks one path, and how much cheaper it is.
fn without(layout: &Layout, grower: &mut Grower, tree: &Tree, index: usize) -> Option<(Tree, u32)> {
    let (maze, prices) = (grower.maze, grower.prices);
    let cost = |paths: &[&Arc<Path>]| paths.iter().map(|path| path.cost(maze, prices)).sum::<u32>();
    let mut paths = tree.paths.clone();
    let old = paths.swap_remove(index);
    let to_centres = old.ends().map(|end| grower.terminals.centring(end));
    let new = grower.grow(paths, cost(&[&old]) + to_centres[0] + to_centres[1]);
    if new.missing > 0 {
        return None;
    }
    let (added, removed) = (only_in(&new, tree), only_in(tree, &new));
    let gain = cost(&removed).checked_sub(cost(&added)).filter(|&gain| gain > prices.bend)?;
    let pieces = || added.iter().flat_map(|path| &path.drawing().pieces);
    let own_vias = new.paths.iter().flat_map(|path| &path.drawing().pieces);
    let own_vias: Vec<_> =
        own_vias.filter(|piece| piece.plane == layout.problem.via_plane()).collect();
    let legal = pieces().all(|piece| {
        let crowds = |via: &&_| {
            layout.world.spacing(piece, via).is_some_and(|s| via.segment.near(piece.segment, s))
        };
        layout.world.struck(piece).next().is_none()
            && layout.world.rivals(piece).all(|(rival, _)| rival.net == piece.net)
            && !own_vias.iter().any(crowds)
    });
    legal.then_some((new.clone(), gain))
}
