//! From a negotiated layout to a legal and short one, still on the grid.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::budget::Budget;
use crate::layout::{Layout, only_in};
use crate::path::Path;
use crate::prices::{APART, Prices};
use crate::tree::{Grower, Tree};
use crate::workers::{BATCH, Workers};
use crate::world::{Piece, World};

/// A path is a detour at this many times the distance between its ends, or that of the shortest way.
const DETOUR: f64 = 2.5;
const SHORTEST_WAY: f64 = 4e6;

/// Takes out paths until none conflict, then joins again whatever fits in the space left.
pub fn legalise(layout: &mut Layout, prices: &Prices, workers: &Workers, budget: &Budget) {
    let regrow = |layout: &mut Layout, task: usize, limit: u32| {
        let mut paths = layout.trees[task].paths.clone();
        for conflict in layout.conflicts(task).iter().rev() {
            paths.swap_remove(conflict.path);
        }
        let tree = workers.one(layout, (prices, budget), task, |grower| grower.grow(paths, limit));
        layout.commit(task, tree);
    };
    let withdraw = |layout: &mut Layout, task: usize| {
        while !layout.conflicts(task).is_empty() {
            regrow(layout, task, 0);
        }
    };
    let mut tasks: Vec<usize> = (0..layout.trees.len()).collect();
    // The nets with the most rivals to a path give way first, so that the fewest have to.
    tasks.sort_by_cached_key(|&task| {
        std::cmp::Reverse(layout.conflicts(task).iter().map(|c| c.rivals.len()).max())
    });
    tasks.iter().for_each(|&task| withdraw(layout, task));
    for &task in &tasks {
        if layout.trees[task].missing > 0 && !budget.is_cut_short() {
            regrow(layout, task, u32::MAX);
            withdraw(layout, task);
        }
    }
}

/// Reroutes each path alone against the rest, and keeps the new one if it is cheaper.
pub fn improve(layout: &mut Layout, prices: &Prices, workers: &Workers, budget: &Budget) {
    reroute(layout, (0..layout.trees.len()).collect(), (prices, budget), workers);
}

/// Improves the nets that go a long way round, with vias that cost little.
pub fn cut_detours(layout: &mut Layout, prices: &Prices, workers: &Workers, budget: &Budget) {
    let strays = |path: &Arc<Path>| {
        let [a, b] = path.ends().map(|end| layout.maze.grid.position(end as usize));
        let length: f64 = path.drawing().pieces.iter().map(|piece| piece.segment.length()).sum();
        length > DETOUR * a.distance(b).max(SHORTEST_WAY)
    };
    let tasks = (0..layout.trees.len()).filter(|&task| layout.trees[task].paths.iter().any(strays));
    let (tasks, prices) = (tasks.collect(), Prices { via: prices.via / 4, ..*prices });
    reroute(layout, tasks, (&prices, budget), workers);
}

fn reroute(
    layout: &mut Layout,
    mut tasks: Vec<usize>,
    (prices, budget): (&Prices, &Budget),
    workers: &Workers,
) {
    tasks.retain(|&task| layout.trees[task].missing == 0);
    // Nets of a like size share a batch, so that no thread waits long for another.
    tasks
        .sort_by_key(|&t| layout.trees[t].paths.iter().map(|path| path.steps.len()).sum::<usize>());
    // The nets of a pair go one at a time, since each follows the other.
    let (paired, single): (Vec<usize>, Vec<usize>) =
        tasks.iter().partition(|&&t| layout.problem.tasks[t].partner.is_some());
    for batch in paired.chunks(1).chain(single.chunks(BATCH)) {
        let batch = batch.iter().map(|&task| (task, layout.trees[task].clone())).collect();
        let shorten = |grower: &mut Grower, tree| shortened(&layout.world, grower, tree);
        for (task, tree) in workers.each(layout, (prices, budget), batch, shorten) {
            if fits(&layout.world, &tree, &only_in(&tree, &layout.trees[task])) {
                layout.commit(task, tree);
            }
        }
    }
}

fn shortened(world: &World, grower: &mut Grower, mut tree: Tree) -> Tree {
    let mut tried = FxHashSet::default();
    while let Some(index) = tree.paths.iter().position(|path| tried.insert(path.ends())) {
        if grower.budget.is_cut_short() {
            break;
        }
        tree = without(world, grower, &tree, index).unwrap_or(tree);
    }
    tree
}

/// A cheaper legal tree that lacks one path.
fn without(world: &World, grower: &mut Grower, tree: &Tree, index: usize) -> Option<Tree> {
    let cost = |grower: &Grower, paths: &[&Arc<Path>]| {
        let steps = paths.iter().flat_map(|path| &path.steps);
        let apart = steps.filter(|step| grower.searcher.is_apart(step.node)).count() as u32;
        let alone: u32 = paths.iter().map(|path| path.cost(grower.maze, grower.prices)).sum();
        alone + apart * APART * 3 / 2
    };
    let mut paths = tree.paths.clone();
    let old = paths.swap_remove(index);
    let to_centres: u32 = old.ends().iter().map(|&end| grower.terminals.centring(end)).sum();
    let new = grower.grow(paths, cost(grower, &[&old]) + to_centres);
    let (added, removed) = (only_in(&new, tree), only_in(tree, &new));
    let better =
        new.missing == 0 && cost(grower, &added) + grower.prices.bend < cost(grower, &removed);
    (better && fits(world, &new, &added)).then_some(new)
}

/// Whether the `added` paths of a tree keep clear of other nets, and of the tree's other vias.
fn fits(world: &World, tree: &Tree, added: &[&Arc<Path>]) -> bool {
    let is_via = |piece: &Piece| piece.plane == world.problem.via_plane();
    added.iter().flat_map(|path| &path.drawing().pieces).all(|piece| {
        let crowds = |other: &Piece| {
            world.spacing(piece, other).is_some_and(|gap| other.segment.near(piece.segment, gap))
        };
        let mut own = tree.paths.iter().flat_map(|path| &path.drawing().pieces);
        world.struck(piece).next().is_none()
            && world.rivals(piece).all(|(rival, _)| rival.net == piece.net)
            && !(is_via(piece) && own.any(crowds))
    })
}
