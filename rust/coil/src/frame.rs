//! Cell numbering with a border of one cell all round, so that a step needs no bounds test.

use crate::Direction;

#[derive(Clone, Copy)]
pub struct Frame {
    stride: usize,
    rows: usize,
    /// To the eight cells around, clockwise from the top; negative offsets wrap.
    ring: [usize; 8],
}

impl Frame {
    pub fn new(width: usize, height: usize) -> Self {
        let stride = width + 2;
        let down = stride as isize;
        let ring = [-down, 1 - down, 1, down + 1, down, down - 1, -1, -down - 1];
        Self { stride, rows: height + 2, ring: ring.map(|offset| offset as usize) }
    }

    /// The number of cells, the border included.
    pub fn size(&self) -> usize {
        self.stride * self.rows
    }

    #[inline]
    pub fn cell(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride + x + 1
    }

    pub fn coordinates(&self, cell: usize) -> (usize, usize) {
        (cell % self.stride - 1, cell / self.stride - 1)
    }

    /// The board's own cells, row by row.
    pub fn inside(self) -> impl Iterator<Item = usize> {
        (0..self.rows - 2).flat_map(move |y| self.cell(0, y)..self.cell(self.stride - 2, y))
    }

    /// The cell's colour on a chessboard, 0 or 1.
    pub fn colour(&self, cell: usize) -> usize {
        (cell % self.stride + cell / self.stride) % 2
    }

    pub fn step(&self, cell: usize, direction: Direction) -> usize {
        self.around(cell, 2 * direction as usize)
    }

    /// One of the eight cells around, counted clockwise from the top.
    #[inline]
    pub fn around(&self, cell: usize, place: usize) -> usize {
        cell.wrapping_add(self.ring[place % 8])
    }

    /// In the order of `Direction::ALL`.
    #[inline]
    pub fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell - self.stride, cell + 1, cell + self.stride, cell - 1]
    }
}
