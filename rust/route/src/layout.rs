//! Every net's tree on one grid, kept in step with the maze and the exact world.

use std::sync::Arc;

use geom::{Nm, Segment};

use crate::grid::Grid;
use crate::maze::Maze;
use crate::path::Path;
use crate::pen::PenId;
use crate::problem::Problem;
use crate::search::{Prices, Searcher};
use crate::terminals::Terminals;
use crate::tree::{Grower, Tree};
use crate::world::World;

pub struct Layout<'a> {
    pub problem: &'a Problem,
    pub world: World<'a>,
    pub maze: Maze<'a>,
    /// By task, like `trees` and `suspect`.
    pub terminals: Vec<Terminals>,
    pub trees: Vec<Tree>,
    /// Whether the net may be in conflict.
    pub suspect: Vec<bool>,
    /// By net, its task.
    tasks: Vec<usize>,
}

/// The steps of a path that are too close to something.
pub struct Conflict {
    pub path: usize,
    pub steps: Vec<usize>,
}

impl<'a> Layout<'a> {
    pub fn new(problem: &'a Problem, pitch: Nm, rim_pens: [[PenId; 2]; 2]) -> Self {
        let world = World::new(problem);
        let grid = Grid::new(&world, pitch, rim_pens);
        let terminals =
            problem.tasks.iter().map(|task| Terminals::new(problem, &grid, task)).collect();
        let mut tasks = vec![0; problem.copper.nets.len()];
        problem.tasks.iter().enumerate().for_each(|(i, task)| tasks[task.net.index()] = i);
        let unrouted = |task: &crate::problem::Task| Tree {
            paths: Vec::new(),
            missing: task.groups.len() - 1,
        };
        Self {
            maze: Maze::new(problem, grid),
            trees: problem.tasks.iter().map(unrouted).collect(),
            suspect: vec![false; problem.tasks.len()],
            problem,
            world,
            terminals,
            tasks,
        }
    }

    /// Runs `work` with a grower for which the task's present copper is not in the way.
    pub fn with_grower<T>(
        &self,
        task: usize,
        prices: &Prices,
        searcher: &mut Searcher,
        work: impl FnOnce(&mut Grower) -> T,
    ) -> T {
        let (maze, net) = (&self.maze, self.problem.tasks[task].net);
        let via = prices.via / if self.problem.has_plane(net) { 16 } else { 1 };
        let prices = &Prices { via, ..*prices };
        let mark = |searcher: &mut Searcher, change| {
            for path in &self.trees[task].paths {
                searcher.own(maze, self.problem.pens.kit(net), &path.drawing().shadow, change);
            }
        };
        mark(searcher, 1);
        let result =
            work(&mut Grower { maze, terminals: &self.terminals[task], net, prices, searcher });
        mark(searcher, -1);
        result
    }

    /// Replaces the task's tree, and marks the nets that it now conflicts with.
    pub fn commit(&mut self, task: usize, tree: Tree) {
        let old = std::mem::replace(&mut self.trees[task], tree);
        for path in only_in(&old, &self.trees[task]) {
            self.maze.cast(&path.drawing().shadow, -1);
            path.drawing().pieces.iter().for_each(|piece| self.world.remove(piece));
        }
        for path in only_in(&self.trees[task], &old) {
            self.maze.cast(&path.drawing().shadow, 1);
            for piece in &path.drawing().pieces {
                self.suspect[task] |= self.world.struck(piece).next().is_some();
                for (rival, _) in self.world.rivals(piece) {
                    self.suspect[task] = true;
                    self.suspect[self.tasks[rival.net.index()]] = true;
                }
                self.world.insert(piece);
            }
        }
    }

    pub fn conflicts(&self, task: usize) -> Vec<Conflict> {
        let paths = self.trees[task].paths.iter().enumerate();
        let all =
            paths.map(|(index, path)| Conflict { path: index, steps: self.offending_steps(path) });
        all.filter(|conflict| !conflict.steps.is_empty()).collect()
    }

    pub fn missing(&self) -> usize {
        self.trees.iter().map(|tree| tree.missing).sum()
    }

    fn offending_steps(&self, path: &Path) -> Vec<usize> {
        let (drawing, grid) = (path.drawing(), &self.maze.grid);
        let at = |step: usize| grid.position(path.steps[step].node as usize);
        let mut steps = Vec::new();
        for (piece, span) in drawing.pieces.iter().zip(&drawing.spans) {
            let rivals = self.world.rivals(piece).map(|(rival, spacing)| (rival.segment, spacing));
            for (segment, reach) in rivals.chain(self.world.struck(piece)) {
                for step in span.clone() {
                    let next = (step + 1).min(span.end - 1);
                    if segment.near(Segment::new(at(step), at(next)), reach) {
                        steps.extend([step, next]);
                    }
                }
            }
        }
        steps.sort_unstable();
        steps.dedup();
        steps
    }
}

/// The paths of `tree` that `other` does not share.
pub fn only_in<'t>(tree: &'t Tree, other: &Tree) -> Vec<&'t Arc<Path>> {
    let shared: rustc_hash::FxHashSet<_> = other.paths.iter().map(Arc::as_ptr).collect();
    tree.paths.iter().filter(|path| !shared.contains(&Arc::as_ptr(path))).collect()
}
