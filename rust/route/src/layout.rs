//! Every net's tree on one grid, kept in step with the maze and the exact world.

use std::sync::Arc;

use board::NetId;
use geom::{Nm, Segment};

use crate::budget::Budget;
use crate::grid::Grid;
use crate::maze::Maze;
use crate::path::Path;
use crate::pen::PenId;
use crate::problem::{Problem, Task};
use crate::terminals::Terminals;
use crate::tree::Tree;
use crate::world::{Piece, World};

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
    pub rivals: Vec<NetId>,
}

impl<'a> Layout<'a> {
    /// `None` if the budget was cut short meanwhile.
    pub fn new(
        problem: &'a Problem,
        pitch: Nm,
        rim_pens: [[PenId; 2]; 2],
        budget: &Budget,
    ) -> Option<Self> {
        let world = World::new(problem);
        let grid = Grid::new(&world, pitch, rim_pens, budget)?;
        let terminals =
            problem.tasks.iter().map(|task| Terminals::new(problem, &grid, task)).collect();
        let mut tasks = vec![0; problem.copper.nets.len()];
        problem.tasks.iter().enumerate().for_each(|(i, task)| tasks[task.net.index()] = i);
        let unrouted = |task: &Task| Tree { paths: Vec::new(), missing: task.groups.len() - 1 };
        Some(Self {
            maze: Maze::new(problem, grid, budget)?,
            trees: problem.tasks.iter().map(unrouted).collect(),
            suspect: vec![false; problem.tasks.len()],
            problem,
            world,
            terminals,
            tasks,
        })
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
        paths.filter_map(|(index, path)| self.conflict(index, path)).collect()
    }

    /// How many paths are in conflict. It also clears the nets that have none of suspicion.
    pub fn count_conflicts(&mut self) -> usize {
        let mut total = 0;
        for task in 0..self.trees.len() {
            let count = if self.suspect[task] { self.conflicts(task).len() } else { 0 };
            self.suspect[task] = count > 0;
            total += count;
        }
        total
    }

    /// The pieces of the nets that may be in conflict.
    pub fn suspect_pieces(&self) -> impl Iterator<Item = &Piece> {
        let trees = self.trees.iter().zip(&self.suspect).filter(|(_, suspect)| **suspect);
        trees.flat_map(|(tree, _)| &tree.paths).flat_map(|path| &path.drawing().pieces)
    }

    /// The nodes in the lane next to the tracks and vias of the task's partner.
    pub fn beside_partner(&self, task: usize) -> impl Iterator<Item = u32> {
        let (Task { net, partner, .. }, grid) = (&self.problem.tasks[task], &self.maze.grid);
        let (pens, vias) = (&self.problem.pens, self.problem.via_plane());
        let paths = partner.iter().flat_map(|&partner| &self.trees[partner].paths);
        paths.flat_map(|path| &path.drawing().pieces).flat_map(move |piece| {
            let reach =
                pens.spacing(piece.pen, pens.kit(*net).track[0]) + 3 * grid.lattice.pitch / 4;
            let planes =
                (0..vias).filter(move |&plane| piece.plane == plane || piece.plane == vias);
            let nodes = planes.flat_map(move |plane| grid.around(plane, piece.segment, reach));
            nodes
                .filter(move |&(_, at)| piece.segment.near_point(at, reach))
                .map(|(node, _)| node as u32)
        })
    }

    pub fn missing(&self) -> usize {
        self.trees.iter().map(|tree| tree.missing).sum()
    }

    fn conflict(&self, index: usize, path: &Path) -> Option<Conflict> {
        let (drawing, grid) = (path.drawing(), &self.maze.grid);
        let at = |step: usize| grid.position(path.steps[step].node as usize);
        let (mut steps, mut rivals) = (Vec::new(), Vec::new());
        for (piece, span) in drawing.pieces.iter().zip(&drawing.spans) {
            let too_close = self.world.rivals(piece).inspect(|(rival, _)| rivals.push(rival.net));
            let too_close = too_close.map(|(rival, spacing)| (rival.segment, spacing));
            for (segment, reach) in too_close.chain(self.world.struck(piece)) {
                let pairs = span.clone().map(|step| [step, (step + 1).min(span.end - 1)]);
                let near = |&[a, b]: &[usize; 2]| segment.near(Segment::new(at(a), at(b)), reach);
                steps.extend(pairs.filter(near).flatten());
            }
        }
        steps.sort_unstable();
        steps.dedup();
        rivals.sort_unstable();
        rivals.dedup();
        (!steps.is_empty()).then_some(Conflict { path: index, steps, rivals })
    }
}

/// The paths of `tree` that `other` does not share.
pub fn only_in<'t>(tree: &'t Tree, other: &Tree) -> Vec<&'t Arc<Path>> {
    let shared: rustc_hash::FxHashSet<_> = other.paths.iter().map(Arc::as_ptr).collect();
    tree.paths.iter().filter(|path| !shared.contains(&Arc::as_ptr(path))).collect()
}
