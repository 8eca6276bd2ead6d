//! A copy of part of the board on which the rules are applied until they say no more.
//!
//! Edges that leave the window are bound only by the rules inside it, so whatever follows in the
//! window follows on the board. Each cell and face holds its state twice, now and as last kept;
//! the queues of work double as the record of what to put back.

use coil::Frame;

use crate::area::Area;
use crate::facts::Facts;
use crate::rules::cell::{TABLES, Table};
use crate::rules::face::{self, Excluded};
use crate::sides::{ANY, Edge, Sides, Values, mirrored, opposite};

/// A stretch has a place with no edge beyond each of its ends.
const BEYOND: usize = 2;
const PLACES: usize = face::LONGEST + BEYOND;

/// The rules cannot be kept. This is the cell of the window at which that showed.
pub struct Conflict(pub usize);

#[derive(Clone, Copy, Default)]
pub struct Cell {
    pub now: Sides,
    kept: Sides,
    /// Values that need no trial at present.
    pub passed: Sides,
    inside: bool,
    may_end: bool,
    /// For each side, `PLACES` times the number of the face on its right, plus its place there.
    places: [u32; 4],
}

#[derive(Clone, Copy, Default)]
struct Face {
    now: Excluded,
    kept: Excluded,
    /// The places that hold an edge.
    real: u64,
    length: u32,
    first: u32,
    queued: bool,
}

pub struct Window {
    area: Area,
    frame: Frame,
    tables: [&'static Table; 2],
    pub cells: Vec<Cell>,
    /// Face 0 has no rules. It stands in for those that are not needed.
    faces: Vec<Face>,
    face_edges: Vec<Edge>,
    /// The cells and faces changed since the last `keep` or `undo`.
    pub cell_queue: Vec<u32>,
    face_queue: Vec<u32>,
}

impl Window {
    /// `area` as the facts have it, after `recall` has had its say on each cell. The first call of
    /// `propagate` looks at everything that is undecided.
    pub fn new(facts: &Facts, area: Area, recall: impl Fn(Sides) -> Sides) -> Self {
        let frame = Frame::new(area.width(), area.height());
        let mut window = Self {
            area,
            frame,
            tables: [&TABLES[0], &TABLES[1]],
            cells: vec![Cell::default(); frame.size()],
            faces: vec![Face { queued: true, ..Face::default() }],
            face_edges: Vec::new(),
            cell_queue: Vec::new(),
            face_queue: Vec::new(),
        };
        for y in area.top..area.bottom {
            for (cell, source) in (frame.cell(0, y - area.top)..).zip(facts.row(area, y)) {
                let (now, may_end) = (recall(facts.sides[source]), facts.may_end[source]);
                window.cells[cell] =
                    Cell { now, kept: now, inside: true, may_end, ..Cell::default() };
                if !now.is_decided() {
                    window.cell_queue.push(cell as u32);
                }
            }
        }
        for edge in window.exits() {
            let values = mirrored(window.values(edge));
            let other = window.reversed(edge);
            let outside = &mut window.cells[other.cell()];
            outside.now = Sides::only(other.side(), values);
            outside.kept = outside.now;
        }
        window.trace_faces(facts.large_face);
        window
    }

    /// The sides on the window's border, walls included.
    fn exits(&self) -> impl Iterator<Item = Edge> + use<> {
        let (frame, width, height) = (self.frame, self.area.width(), self.area.height());
        let edge = move |x, y, side| Edge::new(frame.cell(x, y), side);
        let level = (0..width).flat_map(move |x| [edge(x, 0, 0), edge(x, height - 1, 2)]);
        level.chain((0..height).flat_map(move |y| [edge(0, y, 3), edge(width - 1, y, 1)]))
    }

    fn values(&self, edge: Edge) -> Values {
        self.cells[edge.cell()].now.get(edge.side())
    }

    #[inline]
    fn reversed(&self, edge: Edge) -> Edge {
        Edge::new(self.frame.around(edge.cell(), 2 * edge.side()), opposite(edge.side()))
    }

    /// Finds the faces that have an undecided edge. A cell outside has one edge, so the walk turns
    /// back there, and what lies between two such turns is a stretch of a real face.
    fn trace_faces(&mut self, large_face: usize) {
        let (mut rim, mut stretch) = (Vec::new(), Vec::new());
        for index in 0..self.cell_queue.len() {
            let cell = self.cell_queue[index] as usize;
            for side in self.cells[cell].now.undecided().iter() {
                if self.cells[cell].places[side] != 0 {
                    continue;
                }
                let first = Edge::new(cell, side);
                face::trace(&self.frame, |cell| self.cells[cell].now, first, &mut rim);
                let Some(entry) = rim.iter().position(|it| !self.cells[it.cell()].inside) else {
                    let closed = rim.len() <= large_face;
                    self.add_face(&mut rim, closed);
                    continue;
                };
                rim.rotate_left(entry);
                for (index, &edge) in rim.iter().enumerate() {
                    stretch.push(edge);
                    if rim.get(index + 1).is_none_or(|next| !self.cells[next.cell()].inside) {
                        self.add_face(&mut stretch, false);
                        stretch.clear();
                    }
                }
            }
        }
    }

    fn add_face(&mut self, rim: &mut Vec<Edge>, closed: bool) {
        face::condense(|edge| self.values(edge), rim);
        for edges in rim.chunks(face::LONGEST) {
            let mut now = [0; 4];
            for (place, &edge) in edges.iter().enumerate() {
                exclude(&mut now, ANY ^ self.values(edge), place);
                let place = self.faces.len() * PLACES + place;
                self.cells[edge.cell()].places[edge.side()] = place as u32;
            }
            self.face_queue.push(self.faces.len() as u32);
            self.faces.push(Face {
                now,
                kept: now,
                real: (1 << edges.len()) - 1,
                length: (edges.len() + if closed { 0 } else { BEYOND }) as u32,
                first: self.face_edges.len() as u32,
                queued: true,
            });
            self.face_edges.extend_from_slice(edges);
        }
    }

    /// Takes `values` from those of `edge`, which must have them and keep another.
    #[inline]
    pub fn remove(&mut self, edge: Edge, values: Values) {
        self.cells[edge.cell()].now.0 ^= Sides::only(edge.side(), values).0;
        self.cell_queue.push(edge.cell() as u32);
        self.announce(edge, values);
    }

    /// Tells the cell across `edge`, and the faces on both sides, that it has lost `values`.
    #[inline(always)]
    fn announce(&mut self, edge: Edge, values: Values) {
        let (other, mirrored) = (self.reversed(edge), mirrored(values));
        self.cells[other.cell()].now.0 ^= Sides::only(other.side(), mirrored).0;
        self.cell_queue.push(other.cell() as u32);
        for (edge, values) in [(edge, values), (other, mirrored)] {
            let place = self.cells[edge.cell()].places[edge.side()] as usize;
            let face = &mut self.faces[place / PLACES];
            exclude(&mut face.now, values, place % PLACES);
            if !std::mem::replace(&mut face.queued, true) {
                self.face_queue.push((place / PLACES) as u32);
            }
        }
    }

    /// Applies the rules until nothing changes. Cells go first, being cheaper.
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        let (mut cells_done, mut faces_done) = (0, 0);
        loop {
            while let Some(&cell) = self.cell_queue.get(cells_done) {
                cells_done += 1;
                self.revise_cell(cell as usize)?;
            }
            let Some(&face) = self.face_queue.get(faces_done) else { return Ok(()) };
            faces_done += 1;
            self.revise_face(face as usize)?;
        }
    }

    #[inline]
    fn revise_cell(&mut self, index: usize) -> Result<(), Conflict> {
        let cell = &mut self.cells[index];
        let old = cell.now;
        let new = self.tables[usize::from(cell.may_end)][usize::from(old.0)];
        if new == old || !cell.inside {
            return Ok(());
        }
        if new.0 == 0 {
            return Err(Conflict(index));
        }
        cell.now = new;
        let lost = Sides(old.0 ^ new.0);
        lost.iter().for_each(|side| self.announce(Edge::new(index, side), lost.get(side)));
        Ok(())
    }

    #[inline]
    fn revise_face(&mut self, index: usize) -> Result<(), Conflict> {
        let face = &mut self.faces[index];
        face.queued = false;
        let excluded = face::consequences(face.now, face.length);
        let news = (0..4).fold(0, |news, value| news | excluded[value] & !face.now[value]);
        let (mut news, first) = (news & face.real, face.first as usize);
        while news != 0 {
            let place = news.trailing_zeros() as usize;
            news &= news - 1;
            let edge = self.face_edges[first + place];
            let gone = (0..4).fold(0, |gone, value| gone | (excluded[value] >> place & 1) << value);
            let values = self.values(edge);
            match values & gone as Values {
                0 => {}
                lost if lost == values => return Err(Conflict(edge.cell())),
                lost => self.remove(edge, lost),
            }
        }
        Ok(())
    }

    /// Makes the changes so far permanent.
    pub fn keep(&mut self) {
        for cell in self.cell_queue.drain(..) {
            let cell = &mut self.cells[cell as usize];
            cell.kept = cell.now;
        }
        for face in self.face_queue.drain(..) {
            let face = &mut self.faces[face as usize];
            face.kept = face.now;
        }
    }

    /// Goes back to the last `keep`.
    pub fn undo(&mut self) {
        for cell in self.cell_queue.drain(..) {
            let cell = &mut self.cells[cell as usize];
            cell.now = cell.kept;
        }
        for face in self.face_queue.drain(..) {
            let face = &mut self.faces[face as usize];
            (face.now, face.queued) = (face.kept, false);
        }
    }

    /// Where a cell of the window is on the board; one just outside counts as its neighbour.
    pub fn locate(&self, cell: usize) -> Area {
        let exit = self.cells[cell].now.iter().next().filter(|_| !self.cells[cell].inside);
        let cell = exit.map_or(cell, |side| self.reversed(Edge::new(cell, side)).cell());
        let (x, y) = self.frame.coordinates(cell);
        Area::point(self.area.left + x, self.area.top + y)
    }

    /// The cells of the window's area, row by row. Edges that leave it are as in `facts`, so that
    /// windows side by side never disagree.
    pub fn into_sides(mut self, facts: &Facts) -> Vec<Sides> {
        for edge in self.exits() {
            let Area { left, top, .. } = self.locate(edge.cell());
            let before = facts.sides[facts.frame.cell(left, top)].get(edge.side());
            self.cells[edge.cell()].now.set(edge.side(), before);
        }
        self.cells.iter().filter(|cell| cell.inside).map(|cell| cell.now).collect()
    }
}

#[inline]
fn exclude(excluded: &mut Excluded, values: Values, place: usize) {
    for (value, places) in excluded.iter_mut().enumerate() {
        *places |= u64::from(values >> value & 1) << place;
    }
}
