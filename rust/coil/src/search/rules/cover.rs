//! Every cell needs a way in and a way out.
//!
//! The rest of a solution links each unvisited cell to two neighbours, and the head and the end to
//! one. Links join the two colours of a chessboard, and the number of cells tells the end's colour.
//! So each cell of the other colour must get all its links, with no cell getting too many: a
//! bipartite matching. If there is none, there is no solution. This finds what counting dead ends
//! cannot, such as a junction of three corridors, or a room with too many cells of one colour.
//!
//! The matching is kept from node to node, and mended by augmenting paths where cells changed.

use crate::Direction;
use crate::frame::Frame;
use crate::search::position::Position;

pub struct Cover {
    frame: Frame,
    colour: Vec<u8>,
    /// The colour that the end does not have.
    full_colour: u8,
    /// For each cell, a bit for each direction in which it is linked.
    links: Vec<u8>,
    /// Every cell of `full_colour` that may lack a link, and whether each cell is among them.
    wanting: Vec<usize>,
    is_wanting: Vec<bool>,
    /// The direction in which the running search for a path entered each cell.
    entry: Vec<Option<Direction>>,
    queue: Vec<usize>,
}

impl Cover {
    pub fn new(frame: &Frame) -> Self {
        let size = frame.size();
        Self {
            frame: *frame,
            colour: (0..size).map(|cell| frame.colour(cell) as u8).collect(),
            full_colour: 0,
            links: vec![0; size],
            wanting: Vec::new(),
            is_wanting: vec![false; size],
            entry: vec![None; size],
            queue: Vec::new(),
        }
    }

    pub fn start(&mut self, position: &Position) {
        let head = position.now.head;
        self.full_colour = (self.colour[head] + (position.open_cells % 2) as u8) % 2;
        self.wanting.drain(..).for_each(|cell| self.is_wanting[cell] = false);
        self.unlink(head);
        position.free_cells().for_each(|cell| self.want(cell));
    }

    pub fn unlink(&mut self, cell: usize) {
        self.want(cell);
        for direction in Direction::ALL {
            if self.is_linked(cell, direction) {
                self.flip(cell, direction);
                self.want(self.frame.step(cell, direction));
            }
        }
    }

    pub fn exists(&mut self, position: &Position) -> bool {
        while let Some(&cell) = self.wanting.last() {
            while self.has_room(position, cell) {
                if !self.augment(position, cell) {
                    return false;
                }
            }
            self.is_wanting[cell] = false;
            self.wanting.pop();
        }
        true
    }

    fn want(&mut self, cell: usize) {
        if self.colour[cell] == self.full_colour && !self.is_wanting[cell] {
            self.is_wanting[cell] = true;
            self.wanting.push(cell);
        }
    }

    fn capacity(position: &Position, cell: usize) -> u32 {
        2 * u32::from(position.is_free(cell)) + u32::from(cell == position.now.head)
    }

    fn has_room(&self, position: &Position, cell: usize) -> bool {
        self.links[cell].count_ones() < Self::capacity(position, cell)
    }

    fn is_linked(&self, cell: usize, direction: Direction) -> bool {
        self.links[cell] & (1 << direction as u8) != 0
    }

    fn flip(&mut self, cell: usize, direction: Direction) {
        self.links[cell] ^= 1 << direction as u8;
        self.links[self.frame.step(cell, direction)] ^= 1 << direction.opposite() as u8;
    }

    /// Gives `source` one more link, by making and breaking links in turn along a path.
    fn augment(&mut self, position: &Position, source: usize) -> bool {
        let found = self.nearest_with_room(position, source);
        let mut cell = found.unwrap_or(source);
        while let Some(direction) = self.entry[cell] {
            self.flip(cell, direction.opposite());
            cell = self.frame.step(cell, direction.opposite());
        }
        self.queue.drain(..).for_each(|cell| self.entry[cell] = None);
        found.is_some()
    }

    fn nearest_with_room(&mut self, position: &Position, source: usize) -> Option<usize> {
        self.queue.push(source);
        let mut done = 0;
        while let Some(&cell) = self.queue.get(done) {
            done += 1;
            let breaking = self.colour[cell] != self.full_colour;
            for direction in Direction::ALL {
                let next = self.frame.step(cell, direction);
                if self.is_linked(cell, direction) != breaking
                    || Self::capacity(position, next) == 0
                    || next == source
                    || self.entry[next].is_some()
                {
                    continue;
                }
                self.entry[next] = Some(direction);
                self.queue.push(next);
                if !breaking && self.has_room(position, next) {
                    return Some(next);
                }
            }
        }
        None
    }
}
