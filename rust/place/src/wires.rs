//! Nets as straight wires between pins: each net's shortest tree, redrawn as the blocks move.

use crate::area::{Xy, length, minus, span};
use crate::problem::Problem;

#[derive(Clone, Copy)]
pub struct Wire {
    pub pins: [usize; 2],
    pub blocks: [usize; 2],
    pub weight: Xy,
    pub net: usize,
    /// The width it takes on a layer; 0 if it is no track.
    pub pitch: f32,
}

impl Wire {
    pub fn cost(&self, pins: &[Xy]) -> f32 {
        let [x, y] = minus(pins[self.pins[0]], pins[self.pins[1]]);
        span([x * self.weight[0], y * self.weight[1]])
    }

    pub fn ends(&self, pins: &[Xy]) -> [Xy; 2] {
        self.pins.map(|pin| pins[pin])
    }
}

/// The wires between different blocks, those that are tracks first.
pub fn wires(problem: &Problem, at: &[Xy]) -> Vec<Wire> {
    let blocks = |pins: [usize; 2]| pins.map(|pin| problem.pins[pin].block);
    let mut wires = Vec::new();
    for (index, net) in problem.nets.iter().enumerate() {
        let (weight, pitch) = ([net.weight; 2], length(net.pitch));
        let wire = |pins| Wire { pins, blocks: blocks(pins), weight, net: index, pitch };
        wires.extend(shortest_tree(&net.pins, at).into_iter().map(wire));
    }
    wires.extend(problem.pulls.iter().map(|pull| Wire {
        pins: pull.pins,
        blocks: blocks(pull.pins),
        weight: pull.weight,
        net: usize::MAX,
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

pub fn cross(a: [Xy; 2], b: [Xy; 2]) -> bool {
    let straddles = |line: [Xy; 2], ends: [Xy; 2]| {
        let along = minus(line[1], line[0]);
        let [p, q] = ends.map(|end| minus(end, line[0])).map(|[x, y]| along[0] * y - along[1] * x);
        p * q < 0.0
    };
    straddles(a, b) & straddles(b, a)
}
