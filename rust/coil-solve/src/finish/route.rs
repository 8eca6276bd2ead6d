//! Follows an answer of the formula, and finds what is wrong with it.
//!
//! The rules are local, and leave one thing open: the order of the edges may run in a circle round
//! an end. A turn may then count on a cell ahead being visited when it is not. Time has no cycles,
//! so forbidding that cycle loses no solution, and it does rule out the answer.

use std::collections::VecDeque;

use coil::{Direction, Solution};

use super::formula::Formula;
use crate::facts::Facts;
use crate::sides::{AFTER, BEFORE, Edge, OUT, Sides, mirrored};

/// Bad turns come in nests, and the innermost few stand for the rest.
const CYCLES_AT_ONCE: usize = 4;
const NEVER: u32 = u32::MAX;

pub struct Route<'a> {
    facts: &'a Facts,
    /// The facts, with each undecided edge as the answer has it.
    pub sides: Vec<Sides>,
    time: Vec<u32>,
    steps: Vec<Edge>,
}

impl<'a> Route<'a> {
    pub fn new(facts: &'a Facts) -> Self {
        let time = vec![NEVER; facts.sides.len()];
        Self { facts, sides: facts.sides.clone(), time, steps: Vec::new() }
    }

    pub fn adopt(&mut self, formula: &Formula) {
        for (edge, value) in formula.choices() {
            let other = self.facts.reversed(edge);
            self.sides[edge.cell()].set(edge.side(), value);
            self.sides[other.cell()].set(other.side(), mirrored(value));
        }
    }

    /// The solution from `start`, or else cycles in the order of the edges.
    pub fn follow(&mut self, start: usize) -> Result<Solution, Vec<Vec<Edge>>> {
        self.time.fill(NEVER);
        self.walk(start);
        if self.steps.len() + 1 < self.facts.open_cells {
            // The rest lie on loops, which a face too long for any window let through.
            let missed = |&cell: &usize| self.sides[cell].0 != 0 && self.time[cell] == NEVER;
            self.walk((0..self.sides.len()).find(missed).expect("a cell was missed"));
            return Err(vec![self.steps.clone()]);
        }
        let mut bad: Vec<_> = self.edges_ahead().filter(|&ahead| self.is_misdated(ahead)).collect();
        if bad.is_empty() {
            let (x, y) = self.facts.frame.coordinates(start);
            let steps = self.steps.iter().map(|step| Direction::ALL[step.side()]);
            return Ok(Solution::from_steps(x, y, steps));
        }
        bad.sort_by_key(|&edge| self.time[self.facts.across(edge)] - self.time[edge.cell()]);
        Err(bad.iter().take(CYCLES_AT_ONCE).map(|&edge| self.cycle(edge)).collect())
    }

    /// If the answer is one ring through every cell, the start that makes most of its turns legal.
    /// A turn is legal if the start lies after it, and no later than the cell that it faces.
    pub fn best_opening(&mut self) -> Option<usize> {
        self.walk(self.sides.iter().position(|sides| sides.0 != 0)?);
        if self.steps.len() != self.facts.open_cells {
            return None;
        }
        let mut gains = vec![0i32; self.steps.len() + 1];
        for ahead in self.edges_ahead() {
            if self.sides[ahead.cell()].get(ahead.side()) & AFTER != 0 {
                gains[self.time[ahead.cell()] as usize + 1] += 1;
                gains[self.time[self.facts.across(ahead)] as usize + 1] -= 1;
            }
        }
        let legal = gains.iter().scan(0, |sum, gain| {
            *sum += gain;
            Some(*sum)
        });
        self.steps.iter().zip(legal).max_by_key(|&(_, legal)| legal).map(|(step, _)| step.cell())
    }

    /// The side that the last walk faces on entering each cell.
    fn edges_ahead(&self) -> impl Iterator<Item = Edge> {
        self.steps.windows(2).map(|pair| Edge::new(pair[1].cell(), pair[0].side()))
    }

    fn walk(&mut self, mut cell: usize) {
        const EVERY_OUT: u16 = 0x1111 * OUT;
        self.steps.clear();
        while self.time[cell] == NEVER {
            self.time[cell] = self.steps.len() as u32;
            let Some(side) = Sides(self.sides[cell].0 & EVERY_OUT).iter().next() else { return };
            self.steps.push(Edge::new(cell, side));
            cell = self.facts.across(Edge::new(cell, side));
        }
    }

    /// Whether the answer says that the cell across is earlier, and the path that it is later.
    fn is_misdated(&self, edge: Edge) -> bool {
        (self.sides[edge.cell()].get(edge.side()) & AFTER != 0)
            & (self.time[self.facts.across(edge)] > self.time[edge.cell()])
    }

    /// The cycle through a misdated edge that has the fewest edges of undecided order, so that
    /// forbidding it rules out the most. The path itself is one such cycle.
    fn cycle(&self, misdated: Edge) -> Vec<Edge> {
        let (from, to) = (misdated.cell(), self.facts.across(misdated));
        let (first, last) = (self.time[from], self.time[to]);
        let moment = |cell: usize| (self.time[cell] - first) as usize;
        // For each moment, the fewest undecided edges by which its cell is reached, and the last.
        let mut best = vec![(u32::MAX, misdated); moment(to) + 1];
        let mut queue = VecDeque::from([(0, from)]);
        while let Some((cost, cell)) = queue.pop_front().filter(|&(_, cell)| cell != to) {
            for side in Sides(self.sides[cell].0 & (0x1111 * BEFORE)).iter() {
                let edge = Edge::new(cell, side);
                let next = self.facts.across(edge);
                let total = cost + u32::from(self.facts.values(edge) & AFTER != 0);
                let between = (self.time[cell]..=last).contains(&self.time[next]);
                if between && total < best[moment(next)].0 {
                    best[moment(next)] = (total, edge);
                    if total == cost {
                        queue.push_front((total, next));
                    } else {
                        queue.push_back((total, next));
                    }
                }
            }
        }
        let back = |edge: &Edge| (edge.cell() != from).then(|| best[moment(edge.cell())].1);
        std::iter::successors(Some(self.facts.reversed(misdated)), back).collect()
    }
}
