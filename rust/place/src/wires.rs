//! Nets as straight wires between pins: each net's shortest tree, redrawn as the blocks move.

use crate::area::{Xy, length, minus, span};
use crate::problem::Problem;

/// The length at which a pull costs twice its weight for each millimetre.
const TWICE_AS_DEAR: f32 = 15.0;

#[derive(Clone, Copy)]
pub struct Wire {
    pub pins: [usize; 2],
    pub blocks: [usize; 2],
    pub weight: Xy,
    /// Weighs the square of its weighted length.
    stiffening: f32,
    /// The width it takes on a layer; 0 if it is no track.
    pub pitch: f32,
}

impl Wire {
    pub fn cost(&self, pins: &[Xy]) -> f32 {
        let [x, y] = minus(pins[self.pins[0]], pins[self.pins[1]]);
        let cost = span([x * self.weight[0], y * self.weight[1]]);
        cost + self.stiffening * cost * cost
    }

    pub fn ends(&self, pins: &[Xy]) -> [Xy; 2] {
        self.pins.map(|pin| pins[pin])
    }
}

/// The wires between different blocks, those that are tracks first.
pub fn wires(problem: &Problem, at: &[Xy]) -> Vec<Wire> {
    let blocks = |pins: [usize; 2]| pins.map(|pin| problem.pins[pin].block);
    let mut wires = Vec::new();
    for net in &problem.nets {
        let (weight, pitch) = ([net.weight; 2], length(net.pitch));
        let wire = |pins| Wire { pins, blocks: blocks(pins), weight, stiffening: 0.0, pitch };
        wires.extend(shortest_tree(&net.pins, at).into_iter().map(wire));
    }
    wires.extend(problem.pulls.iter().map(|pull| Wire {
        pins: pull.pins,
        blocks: blocks(pull.pins),
        weight: pull.weight,
        stiffening: 1.0 / (TWICE_AS_DEAR * pull.weight[0].max(pull.weight[1])),
        pitch: 0.0,
    }));
    wires.retain(|wire| wire.blocks[0] != wire.blocks[1]);
    wires.sort_by_key(|wire| wire.pitch == 0.0);
    wires
}

/// Prim's algorithm.
fn shortest_tree(pins: &[usize], at: &[Xy]) -> Vec<[usize; 2]> {
    let Some((&(mut newest), rest)) = pins.split_first() else { return Vec::new() };
    let mut waiting = Vec::from_iter(rest.iter().map(|&pin| (f32::MAX, [newest, pin])));
    let mut tree = Vec::with_capacity(rest.len());
    while !waiting.is_empty() {
        let mut nearest = (f32::MAX, 0);
        for (index, (gap, [from, to])) in waiting.iter_mut().enumerate() {
            let through_newest = span(minus(at[newest], at[*to]));
            if through_newest < *gap {
                (*gap, *from) = (through_newest, newest);
            }
            if *gap < nearest.0 {
                nearest = (*gap, index);
            }
        }
        let (_, edge) = waiting.swap_remove(nearest.1);
        newest = edge[1];
        tree.push(edge);
    }
    tree
}

/// Segments as columns of coordinates, so that one is tested against several at a time.
#[derive(Default)]
pub struct Tracks([Vec<f32>; 4]);

impl Tracks {
    /// A segment of no length, which crosses nothing.
    pub const ABSENT: [Xy; 2] = [[0.0; 2]; 2];

    pub fn absent(count: usize) -> Self {
        Self(std::array::from_fn(|_| vec![0.0; count.next_multiple_of(8)]))
    }

    pub fn set(&mut self, index: usize, [a, b]: [Xy; 2]) {
        for (column, value) in self.0.iter_mut().zip([a[0], a[1], b[0], b[1]]) {
            column[index] = value;
        }
    }

    /// How many the segment crosses. Sharing an end is no crossing.
    pub fn crossed_by(&self, [p, q]: [Xy; 2]) -> u32 {
        let side = |along: Xy, to: Xy| along[0] * to[1] - along[1] * to[0];
        let [ax, ay, bx, by] = &self.0;
        let ours = minus(q, p);
        let crosses = ax.iter().zip(ay).zip(bx.iter().zip(by)).map(|((&ax, &ay), (&bx, &by))| {
            let (a, b) = (minus([ax, ay], p), minus([bx, by], p));
            let (from_a, from_b, from_p) = (side(ours, a), side(ours, b), side(a, b));
            let from_q = side(minus(a, ours), minus(b, ours));
            u32::from((from_a * from_b < 0.0) & (from_p * from_q < 0.0))
        });
        crosses.sum()
    }
}
