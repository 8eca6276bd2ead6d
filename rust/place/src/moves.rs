//! The annealer's moves: one block, a block with its followers, a swap, and the board's size.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::Random;
use crate::area::{Xy, minus, plus, turned};
use crate::floor::{Floor, GRID, Spot};

/// Lifting a block costs as much as trying a spot, so each lift tries several.
const TRIES: usize = 6;
/// A board's sides are multiples of this.
pub const SIZE_STEP: f32 = 0.5;
/// Longer than this for its width, a board starts to cost more than its area.
const EASY_ASPECT: f32 = 1.7;

pub struct Mover<'a, 'b> {
    pub floor: &'b mut Floor<'a>,
    pub random: &'b mut Random,
    pub temperature: f32,
    /// The longest ordinary step.
    pub stride: f32,
}

impl Mover<'_, '_> {
    /// How much worse the next move may make things (the Metropolis rule, drawn beforehand).
    fn allowance(&mut self) -> f32 {
        -self.temperature * (1.0 - self.random.random::<f32>()).ln()
    }

    fn step(&mut self, reach: f32) -> Xy {
        let reach = GRID + reach * self.random.random::<f32>();
        let mut step = [0, 1].map(|_| reach * (2.0 * self.random.random::<f32>() - 1.0));
        if let Some(still) = step.get_mut(self.random.random_range(0..4)) {
            *still = 0.0;
        }
        step
    }

    pub fn shift(&mut self, block: usize) {
        self.floor.lift(block);
        let mut kept = (self.floor.spots[block], self.floor.cost(block, f32::MAX));
        for _ in 0..TRIES {
            let spot = self.propose(block, kept.0);
            let spot = self.floor.allowed(block, spot);
            if spot != kept.0 {
                let budget = kept.1 + self.allowance();
                self.floor.hover(block, spot);
                let cost = self.floor.cost(block, budget);
                if cost < budget {
                    kept = (spot, cost);
                }
            }
        }
        self.floor.put(block, kept.0);
    }

    fn propose(&mut self, block: usize, Spot { at, pose }: Spot) -> Spot {
        let any_pose = self.random.random_range(0..self.floor.pieces[block].poses.len());
        let partner = self.partner(block);
        match (self.random.random_range(0..10), partner) {
            (0 | 1, _) => Spot { at: plus(at, self.step(1.0)), pose: any_pose },
            (2 | 3, Some(pin)) => {
                let size = self.floor.pose(block).needs.size();
                let step = self.step(size[0].max(size[1]) + 3.0);
                Spot { at: plus(self.floor.pins[pin], step), pose: any_pose }
            }
            (4, _) => self.beside_kin(block, Spot { at, pose }),
            (5, _) if self.floor.pose(block).wall.is_some() => {
                let at = self.floor.size.map(|side| side * self.random.random::<f32>());
                Spot { at, pose: any_pose }
            }
            _ => Spot { at: plus(at, self.step(self.stride)), pose },
        }
    }

    /// The far end of one of the block's wires.
    fn partner(&mut self, block: usize) -> Option<usize> {
        let wire = &self.floor.wires[*self.floor.wires_of[block].choose(self.random)?];
        Some(wire.pins[usize::from(wire.blocks[0] == block)])
    }

    /// One of the nearer blocks.
    fn neighbour(&mut self, block: usize) -> usize {
        let (spots, count) = (&self.floor.spots, self.floor.spots.len());
        let gap = |other: usize| minus(spots[other].at, spots[block].at).map(f32::abs);
        let picks = (0..(count / 5).clamp(1, 32)).map(|_| self.random.random_range(0..count));
        let nearest = picks.filter(|&other| other != block);
        nearest.min_by_key(|&other| (gap(other)[0] + gap(other)[1]).to_bits()).unwrap_or(block)
    }

    /// In line with a neighbour.
    fn beside_kin(&mut self, block: usize, Spot { mut at, mut pose }: Spot) -> Spot {
        let other = self.neighbour(block);
        let theirs = self.floor.spots[other];
        let [x, y] = minus(at, theirs.at).map(f32::abs);
        let axis = usize::from(y < x);
        at[axis] = theirs.at[axis];
        if theirs.pose < self.floor.pieces[block].poses.len() && self.random.random() {
            pose = theirs.pose;
        }
        Spot { at, pose }
    }

    pub fn swap(&mut self, block: usize) {
        let other = self.neighbour(block);
        if other == block || !self.floor.is_free(other) {
            return;
        }
        let (ours, theirs) = (self.floor.spots[block], self.floor.spots[other]);
        let poses = |block: usize| self.floor.pieces[block].poses.len();
        let mut moves = if poses(block) == poses(other) && self.random.random() {
            [(block, theirs), (other, ours)]
        } else {
            [(block, Spot { at: theirs.at, ..ours }), (other, Spot { at: ours.at, ..theirs })]
        };
        self.attempt(&mut moves);
    }

    /// Moves or turns a block together with its followers.
    pub fn carry(&mut self, block: usize) {
        let (pieces, from) = (self.floor.pieces, self.floor.spots[block]);
        let to = self.propose(block, from);
        let to = self.floor.allowed(block, to);
        let turns = 4 + pieces[block].poses[to.pose].turns - self.floor.pose(block).turns;
        let mut moves = vec![(block, to)];
        for &follower in &pieces[block].followers {
            let (Spot { at, pose }, poses) = (self.floor.spots[follower], &pieces[follower].poses);
            // Poses come in four equal runs, one for each turn, unless the turn is fixed.
            let spins = poses[0].turns != poses[poses.len() - 1].turns;
            let pose = (pose + usize::from(spins) * turns * (poses.len() / 4)) % poses.len();
            let at = plus(to.at, turned(minus(at, from.at), turns));
            moves.push((follower, Spot { at, pose }));
        }
        self.attempt(&mut moves);
    }

    fn attempt(&mut self, moves: &mut [(usize, Spot)]) {
        let mut budget = self.allowance();
        for &(block, _) in moves.iter() {
            self.floor.lift(block);
            budget += self.floor.cost(block, f32::MAX);
        }
        let mut laid = 0;
        while laid < moves.len() && budget > 0.0 {
            let (block, spot) = moves[laid];
            moves[laid].1 = self.floor.spots[block];
            self.floor.hover(block, self.floor.allowed(block, spot));
            budget -= self.floor.cost(block, budget);
            self.floor.lay(block);
            laid += 1;
        }
        if budget <= 0.0 {
            moves[..laid].iter().for_each(|&(block, old)| self.floor.hover(block, old));
            moves.iter().for_each(|&(block, _)| self.floor.lay(block));
        }
    }

    /// Tries taking strips out of the board, or putting them in, along the axes that are `free`.
    pub fn resize(&mut self, free: &[usize], pressure: f32) {
        let (mut size, mut spots) = (self.floor.size, self.floor.spots.clone());
        let least = self.floor.least_size();
        let mut cost = self.floor.total_cost(&spots) + pressure * bulk(size);
        for &axis in free.iter().cycle().take(2 * free.len()) {
            let steps = [-5.0, -2.0, -1.0, -1.0, -1.0, 1.0, 1.0, 2.0, 5.0];
            let change = SIZE_STEP * steps[self.random.random_range(0..steps.len())];
            if size[axis] + change < least[axis].max(SIZE_STEP) {
                continue;
            }
            let cut = size[axis] * self.random.random_range(-0.3..1.3);
            let mut moved = spots.clone();
            moved.iter_mut().filter(|s| s.at[axis] > cut).for_each(|s| s.at[axis] += change);
            self.floor.size = size;
            self.floor.size[axis] += change;
            let tried = self.floor.total_cost(&moved) + pressure * bulk(self.floor.size);
            if tried < cost + self.allowance() {
                (size, cost) = (self.floor.size, tried);
                spots.clone_from(&self.floor.spots);
            }
        }
        self.floor.size = size;
        self.floor.lay_all(&spots, |_, _| 0.0);
    }
}

/// A board's area, and more for a long thin one.
pub fn bulk([width, height]: Xy) -> f32 {
    let aspect = (width / height).max(height / width);
    width * height * (1.0 + 0.15 * (aspect - EASY_ASPECT).max(0.0))
}
