//! What is known of the whole board: three bytes a cell.

use coil::{Board, Frame};

use crate::area::Area;
use crate::rules::face;
use crate::sides::{ANY, Edge, Sides, Values, mirrored, opposite};

pub struct Facts {
    pub frame: Frame,
    pub whole: Area,
    pub open_cells: usize,
    /// Open cells of chessboard colour 0, less those of colour 1.
    pub surplus: isize,
    pub sides: Vec<Sides>,
    /// Whether the path is allowed to start or end at each cell.
    pub may_end: Vec<bool>,
    /// Time may run in a circle round a face of more edges than this, until the last stage.
    pub large_face: usize,
}

impl Facts {
    /// Nothing known, and no cell allowed to be an end.
    pub fn new(board: &Board) -> Self {
        let frame = Frame::new(board.width(), board.height());
        let whole = Area { left: 0, top: 0, right: board.width(), bottom: board.height() };
        let mut open = vec![false; frame.size()];
        for (y, row) in board.open().chunks(board.width()).enumerate() {
            open[frame.cell(0, y)..][..row.len()].copy_from_slice(row);
        }
        let mut sides = vec![Sides::default(); frame.size()];
        let mut colours = [0; 2];
        for y in 0..board.height() {
            for x in 0..board.width() {
                let cell = frame.cell(x, y);
                let around = frame.neighbours(cell).into_iter().rev();
                let edges = around.fold(0, |bits, next| bits << 4 | u16::from(open[next]));
                sides[cell] = Sides(edges * ANY * u16::from(open[cell]));
                colours[(x + y) % 2] += usize::from(open[cell]);
            }
        }
        Self {
            frame,
            whole,
            open_cells: colours[0] + colours[1],
            surplus: colours[0] as isize - colours[1] as isize,
            sides,
            may_end: vec![false; frame.size()],
            large_face: face::LONGEST,
        }
    }

    pub fn values(&self, edge: Edge) -> Values {
        self.sides[edge.cell()].get(edge.side())
    }

    /// The cell at the other end of `edge`.
    pub fn across(&self, edge: Edge) -> usize {
        self.frame.around(edge.cell(), 2 * edge.side())
    }

    pub fn reversed(&self, edge: Edge) -> Edge {
        Edge::new(self.across(edge), opposite(edge.side()))
    }

    pub fn set(&mut self, edge: Edge, values: Values) {
        let other = self.reversed(edge);
        self.sides[edge.cell()].set(edge.side(), values);
        self.sides[other.cell()].set(other.side(), mirrored(values));
    }

    pub fn point(&self, cell: usize) -> Area {
        let (x, y) = self.frame.coordinates(cell);
        Area::point(x, y)
    }

    pub fn row(&self, area: Area, y: usize) -> std::ops::Range<usize> {
        self.frame.cell(area.left, y)..self.frame.cell(area.right, y)
    }

    pub fn is_decided(&self, area: Area) -> bool {
        let rows = (area.top..area.bottom).map(|y| &self.sides[self.row(area, y)]);
        rows.into_iter().all(|row| row.iter().fold(0, |bits, it| bits | it.undecided().0) == 0)
    }

    /// Forgets all about the edges of the cells in `area`.
    pub fn wipe(&mut self, area: Area) {
        for (x, y) in area.points() {
            let cell = self.frame.cell(x, y);
            self.sides[cell].iter().for_each(|side| self.set(Edge::new(cell, side), ANY));
        }
    }

    /// Lets the path start or end in `area`, where the colours permit. Steps alternate in colour,
    /// so if one colour has a cell more, both ends have that colour.
    pub fn allow_ends(&mut self, area: Area) {
        for (x, y) in area.points() {
            let cell = self.frame.cell(x, y);
            let coloured = self.surplus == 0 || (self.surplus > 0) == ((x + y) % 2 == 0);
            self.may_end[cell] = coloured && self.sides[cell].0 != 0;
        }
    }

    /// The cells at which something is still to be chosen, in order.
    pub fn residue(&self) -> Vec<usize> {
        let cells = self.sides.iter().zip(&self.may_end).enumerate();
        cells.filter(|(_, (sides, end))| !sides.is_decided() | **end).map(|it| it.0).collect()
    }

    /// Whether most open cells have no wall beside them. In the game's levels one in eight has none.
    pub fn is_roomy(&self) -> bool {
        2 * self.sides.iter().filter(|sides| sides.0 == u16::MAX).count() > self.open_cells
    }

    /// Whether the open cells, of which there are at least two, are all joined.
    pub fn is_connected(&self) -> bool {
        let mut unseen: Vec<_> = self.sides.iter().map(|sides| sides.0 != 0).collect();
        let Some(first) = unseen.iter().position(|&open| open) else { return false };
        unseen[first] = false;
        let (mut stack, mut reached) = (vec![first], 0);
        while let Some(cell) = stack.pop() {
            reached += 1;
            for next in self.frame.neighbours(cell) {
                if std::mem::take(&mut unseen[next]) {
                    stack.push(next);
                }
            }
        }
        reached == self.open_cells
    }
}
