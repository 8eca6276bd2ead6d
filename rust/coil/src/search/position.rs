//! The board in play: slides, their undoing, and the counts that pruning reads.

use super::cuts::Cuts;
use crate::frame::Frame;
use crate::{Board, Direction};

/// Added to a cell's degree while it is a wall or visited.
const BLOCKED: u8 = 8;

/// What a slide changes besides the cells.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub head: usize,
    pub remaining: usize,
    /// Unvisited cells with at most one unvisited neighbour.
    pub dead_ends: usize,
    /// Whether some unvisited cell can no longer be reached from the head.
    pub split: bool,
    joined: usize,
}

pub struct Position {
    pub frame: Frame,
    pub now: Tally,
    pub open_cells: usize,
    /// For each cell its number of unvisited neighbours, plus `BLOCKED`.
    cells: Vec<u8>,
    cuts: Cuts,
    fresh: Tally,
}

impl Position {
    pub fn new(board: &Board) -> Self {
        let frame = Frame::new(board.width(), board.height());
        let mut cells = vec![BLOCKED; frame.size()];
        for (cell, _) in frame.inside().zip(board.open()).filter(|&(_, &open)| open) {
            cells[cell] -= BLOCKED;
            frame.neighbours(cell).into_iter().for_each(|next| cells[next] += 1);
        }
        let cuts = Cuts::new(&frame, |cell| cells[cell] < BLOCKED);
        let fresh = Tally {
            remaining: board.open_cells(),
            dead_ends: cells.iter().filter(|&&cell| cell <= 1).count(),
            split: !cuts.board_is_connected,
            ..Tally::default()
        };
        Self { frame, now: fresh, open_cells: fresh.remaining, cells, cuts, fresh }
    }

    pub fn is_free(&self, cell: usize) -> bool {
        self.cells[cell] < BLOCKED
    }

    pub fn degree(&self, cell: usize) -> u8 {
        self.cells[cell] % BLOCKED
    }

    pub fn is_dead_end(&self, cell: usize) -> bool {
        self.cells[cell] <= 1
    }

    pub fn free_cells(&self) -> impl Iterator<Item = usize> {
        self.frame.inside().filter(|&cell| self.is_free(cell))
    }

    pub fn dead_ends_by_head(&self) -> usize {
        self.frame
            .neighbours(self.now.head)
            .map(|it| usize::from(self.is_dead_end(it)))
            .iter()
            .sum()
    }

    /// Visits the first cell of a fresh board.
    pub fn start(&mut self, cell: usize) {
        self.visit(cell);
    }

    /// Undoes `start`.
    pub fn clear(&mut self) {
        self.release(self.now.head);
        self.now = self.fresh;
    }

    #[inline]
    pub fn slide(&mut self, direction: Direction) {
        let mut next = self.frame.step(self.now.head, direction);
        while self.is_free(next) {
            self.now.split |= self.leave_head();
            self.visit(next);
            next = self.frame.step(next, direction);
        }
        self.now.joined = self.cuts.mark();
    }

    /// Undoes the last slide, which went in `direction` from the position with tally `before`.
    #[inline]
    pub fn undo(&mut self, direction: Direction, before: &Tally) {
        let mut cell = self.now.head;
        while cell != before.head {
            self.release(cell);
            cell = self.frame.step(cell, direction.opposite());
        }
        self.cuts.rewind(before.joined);
        self.now = *before;
    }

    /// Whether the unvisited cells are joined only through the head.
    pub fn head_is_a_cut(&mut self) -> bool {
        let cut = self.leave_head();
        self.cuts.rewind(self.now.joined);
        cut
    }

    #[inline]
    fn leave_head(&mut self) -> bool {
        let head = self.now.head;
        let blocked_at = |place| self.cells[self.frame.around(head, place)] / BLOCKED;
        let blocked = (0..8).fold(0, |bits, place| bits | blocked_at(place) << place);
        let is_start = self.now.remaining + 1 == self.open_cells;
        self.cuts.leave(&self.frame, head, blocked, is_start)
    }

    #[inline]
    fn visit(&mut self, cell: usize) {
        self.now.dead_ends -= usize::from(self.is_dead_end(cell));
        self.cells[cell] += BLOCKED;
        for next in self.frame.neighbours(cell) {
            self.cells[next] -= 1;
            self.now.dead_ends += usize::from(self.cells[next] == 1);
        }
        self.now.head = cell;
        self.now.remaining -= 1;
    }

    #[inline]
    fn release(&mut self, cell: usize) {
        self.cells[cell] -= BLOCKED;
        for next in self.frame.neighbours(cell) {
            self.cells[next] += 1;
        }
    }
}
