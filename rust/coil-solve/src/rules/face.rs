//! The rules about a face: an open 2x2 square, the rim of a clump of walls, or the outer rim.
//!
//! Walk round a face. An edge *rises* if it is walked from its earlier cell to its later one, and
//! otherwise *falls*.
//!
//! **Two runs.** By the counting argument, time has one least and one greatest value round a
//! face. So its edges make one run that rises and one that falls, and neither is empty.
//!
//! **No shortcut.** If a run is a single edge, the other run leads between the same two cells
//! through a third, which is visited in between. So that edge is not a step: every step has a
//! neighbour on the face that goes its way.

use crate::sides::{AFTER, BEFORE, Edge, Sides, Values, opposite};
use coil::Frame;

/// Probing takes a face of more edges than this in stretches: with a place beyond each end, that
/// is 64 bits.
pub const LONGEST: usize = 62;

/// Fills `rim` with the edges of the face to the right of `first`, in order from it.
pub fn trace(frame: &Frame, sides: impl Fn(usize) -> Sides, first: Edge, rim: &mut Vec<Edge>) {
    rim.clear();
    let mut edge = first;
    loop {
        rim.push(edge);
        let cell = frame.around(edge.cell(), 2 * edge.side());
        // With the side that we came in by in the lowest place, the rightmost turn is the highest
        // open side; at a dead end that is the way back.
        let back = opposite(edge.side());
        let turned = sides(cell).0.rotate_right(4 * back as u32);
        edge = Edge::new(cell, (back + turned.ilog2() as usize / 4) % 4);
        if edge == first {
            return;
        }
    }
}

/// Drops from `rim` the decided edges inside a run, which tell the rules nothing more.
pub fn condense(values: impl Fn(Edge) -> Values, rim: &mut Vec<Edge>) {
    let run = |edge: Edge| {
        let values = values(edge);
        let run = if values & BEFORE != 0 { BEFORE } else { AFTER };
        if values.is_power_of_two() { run } else { 0 }
    };
    let count = rim.len();
    let (mut previous, mut this, mut kept) = (0, run(rim[0]), 0);
    for index in 0..count {
        let next = if index + 1 < count { run(rim[index + 1]) } else { 0 };
        rim[kept] = rim[index];
        kept += usize::from((this == 0) | (previous != this) | (next != this));
        (previous, this) = (this, next);
    }
    rim.truncate(kept);
}

/// For each of the four values, a bit for each place on a face whose edge cannot have it.
pub type Excluded = [u64; 4];

/// What the rules exclude on a face of `length` places, from 3 to 64. A place that loses all its
/// values shows a contradiction.
///
/// The rules also hold for a stretch of a face, with two more places, of which nothing is known,
/// for the edges beyond its ends.
#[inline]
pub fn consequences([out, later, earlier, into]: Excluded, length: u32) -> Excluded {
    let all = u64::MAX >> (64 - length);
    let after = |places: u64| (places << 1 | places >> (length - 1)) & all;
    let before = |places: u64| (places >> 1 | places << (length - 1)) & all;
    let (rising, falling, steps) = (earlier & into, out & later, later & earlier);
    let run = |own: u64, other: u64| {
        let steps = steps & own;
        let companions = after(steps & after(other)) | before(steps & before(other));
        fill(own, other, all) | companions
    };
    let (rising, falling) = (run(rising, falling), run(falling, rising));
    let between = |places| after(places) & before(places);
    [falling | between(falling), falling, rising, rising | between(rising)]
}

/// The places that must belong to the same run as `own`, given some that belong to the other.
#[inline]
fn fill(own: u64, other: u64, all: u64) -> u64 {
    let free = all & !other;
    if other == 0 || own == 0 {
        // Neither run is empty: the last free place is this one's, or any place if none is free.
        let is_last = free & free.wrapping_sub(1) == 0;
        return own | if is_last { free | u64::from(free == 0) } else { 0 };
    }
    // Going round from a place of the other run, all from the first of ours to the last is ours.
    let pivot = other.trailing_zeros();
    let turned = own.rotate_right(pivot);
    let hull = (u64::MAX << turned.trailing_zeros()) & (u64::MAX >> turned.leading_zeros());
    hull.rotate_left(pivot) & all
}
