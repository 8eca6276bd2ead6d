//! Rooms with one door must lie in a row.
//!
//! A door is a cell whose removal parts the unvisited cells from the head. The path passes it once
//! and cannot come back, so it ends behind it. Of any two such parts, one must therefore lie within
//! the other. One pass of Hopcroft and Tarjan's low-point method finds the doors.

use crate::frame::Frame;
use crate::search::position::Position;

struct Visit {
    cell: usize,
    /// How many of the cell's neighbours have been looked at.
    looked: usize,
    /// The lowest number that the cell's subtree is adjacent to.
    low: u64,
}

pub struct Rooms {
    /// The order in which cells were reached. It runs on from pass to pass, so needs no clearing.
    number: Vec<u64>,
    count: u64,
    stack: Vec<Visit>,
}

impl Rooms {
    pub fn new(frame: &Frame) -> Self {
        Self { number: vec![0; frame.size()], count: 0, stack: Vec::new() }
    }

    pub fn form_a_chain(&mut self, position: &Position) -> bool {
        let head = position.now.head;
        self.stack.clear();
        let mut visit = self.reach(head);
        let first = self.count;
        // The number of the first cell behind the innermost door, once one is found.
        let mut innermost = None;
        loop {
            if let Some(&next) = position.frame.neighbours(visit.cell).get(visit.looked) {
                visit.looked += 1;
                if self.number[next] >= first {
                    visit.low = visit.low.min(self.number[next]);
                } else if position.is_free(next) {
                    let deeper = self.reach(next);
                    self.stack.push(std::mem::replace(&mut visit, deeper));
                }
                continue;
            }
            let Some(mut parent) = self.stack.pop() else {
                return self.count - first == position.now.remaining as u64;
            };
            if visit.low >= self.number[parent.cell] {
                let behind = self.number[visit.cell];
                if *innermost.get_or_insert(behind) < behind {
                    return false;
                }
            }
            parent.low = parent.low.min(visit.low);
            visit = parent;
        }
    }

    fn reach(&mut self, cell: usize) -> Visit {
        self.count += 1;
        self.number[cell] = self.count;
        Visit { cell, looked: 0, low: self.count }
    }
}
