//! Connectivity in constant time for each cell, in place of a flood fill for each slide.
//!
//! In the plane, the free cells fall apart exactly when the blocked ones close a loop, diagonal
//! contact included. The path is one blocked blob, so all there is to track is which wall blobs it
//! has joined. Leaving a cell closes a loop if two separate blocked arcs around that cell already
//! belong to one blob.

use crate::frame::Frame;

/// The blob of every open cell, since such a cell is blocked only as part of the path.
const PATH: u32 = 0;

/// For each set of blocked places around a cell, one place in each arc: the first that is blocked
/// clockwise from a free side. A free corner between blocked sides does not part them.
const ARCS: [u8; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < table.len() {
        let blocked = index as u8;
        let corners = (!blocked & 0b0101_0101).rotate_left(1);
        table[index] = (corners | (corners & !blocked).rotate_left(1)) & blocked;
        index += 1;
    }
    table
};

pub struct Cuts {
    pub board_is_connected: bool,
    blob: Vec<u32>,
    is_joined: Vec<bool>,
    joined: Vec<u32>,
}

impl Cuts {
    pub fn new(frame: &Frame, is_open: impl Fn(usize) -> bool) -> Self {
        let mut blob = vec![PATH; frame.size()];
        let mut seen = vec![false; frame.size()];
        let (mut blobs, mut regions, mut stack) = (0, 0, Vec::new());
        for first in 0..frame.size() {
            if std::mem::replace(&mut seen[first], true) {
                continue;
            }
            let open = is_open(first);
            *if open { &mut regions } else { &mut blobs } += 1;
            stack.push(first);
            while let Some(cell) = stack.pop() {
                blob[cell] = if open { PATH } else { blobs };
                for place in (0..8).step_by(if open { 2 } else { 1 }) {
                    // A step off the border wraps to the border again, or out of range.
                    let next = frame.around(cell, place);
                    if seen.get(next) == Some(&false) && is_open(next) == open {
                        seen[next] = true;
                        stack.push(next);
                    }
                }
            }
        }
        let mut is_joined = vec![false; blobs as usize + 1];
        is_joined[PATH as usize] = true;
        Self { board_is_connected: regions <= 1, blob, is_joined, joined: Vec::new() }
    }

    /// Adds `cell` to the path's blob, and tells whether that parts its free neighbours.
    #[inline]
    pub fn leave(&mut self, frame: &Frame, cell: usize, blocked: u8, is_start: bool) -> bool {
        let mut arcs = ARCS[usize::from(blocked)];
        // Except at the start, one arc holds the cell that the path came from.
        if !is_start && arcs & arcs.wrapping_sub(1) == 0 {
            return false;
        }
        let mut met = u32::from(is_start);
        while arcs != 0 {
            let blob = self.blob[frame.around(cell, arcs.trailing_zeros() as usize)];
            if std::mem::replace(&mut self.is_joined[blob as usize], true) {
                met += 1;
            } else {
                self.joined.push(blob);
            }
            arcs &= arcs - 1;
        }
        met > 1
    }

    pub fn mark(&self) -> usize {
        self.joined.len()
    }

    #[inline]
    pub fn rewind(&mut self, mark: usize) {
        for &blob in &self.joined[mark..] {
            self.is_joined[blob as usize] = false;
        }
        self.joined.truncate(mark);
    }
}
