//! The board's outline: the drawings on `Edge.Cuts`, chained into rings.

use geom::{Index, Nm, Point, Rect, Region, Transform, mm, ring_area, ring_contains};
use rustc_hash::FxHashSet;

use crate::{Board, Layer};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// Outlines and cut-outs, largest first; the board is what they enclose by the even-odd rule.
    /// Where the outer edge does not close, the box around it stands in. Empty without any edge.
    pub rings: Vec<Vec<Point>>,
    /// The drawings that are part of no ring: none on a well-formed board.
    pub loose: Vec<Vec<Point>>,
    /// The start of each drawing that repeats another, and was left out.
    pub doubled: Vec<Point>,
}

impl Outline {
    /// Ends of the board's edges this close are one corner, as in KiCad.
    pub const JOINT: Nm = mm(0.01);

    /// The rings that paths make, in no order, where ends within `joint` are one corner.
    pub fn chain(paths: impl IntoIterator<Item = Vec<Point>>, joint: Nm) -> Self {
        let mut edges = Edges { joint, ..Edges::default() };
        paths.into_iter().for_each(|path| edges.add(path));
        edges.chain()
    }

    pub fn bounds(&self) -> Option<Rect> {
        Rect::around(self.rings.iter().flatten().copied())
    }

    /// Whether `point` is on the board; on an edge it may be either.
    pub fn contains(&self, point: Point) -> bool {
        self.rings.iter().filter(|ring| ring_contains(ring, point)).count() % 2 == 1
    }

    pub fn region(&self) -> Region {
        Region::from_rings(&self.rings)
    }
}

impl Board {
    /// The outline, with the edges in footprints; curves to within `error`.
    pub fn outline(&self, error: Nm) -> Outline {
        let placed = self.footprints.iter().map(|part| (&part.graphics, part.transform()));
        let mut edges = Edges { joint: Outline::JOINT, ..Edges::default() };
        for (graphics, place) in [(&self.graphics, Transform::IDENTITY)].into_iter().chain(placed) {
            for graphic in graphics.iter().filter(|graphic| graphic.layer == Layer::EDGE_CUTS) {
                edges.add(graphic.path(error).into_iter().map(|p| place.apply(p)).collect());
            }
        }
        let mut outline = edges.chain();
        if let Some(open) = Rect::around(outline.loose.iter().flatten().copied())
            && open.width().min(open.height()) > 0
            && outline.bounds().is_none_or(|closed| open.union(closed) == open)
        {
            outline.rings.push(open.corners().to_vec());
        }
        outline.rings.sort_by_cached_key(|ring| -ring_area(ring).abs() as i64);
        outline
    }
}

struct Edge {
    /// Indices into [`Edges::meeting`].
    ends: [usize; 2],
    path: Vec<Point>,
}

/// The drawings, as a graph of the corners that they join.
#[derive(Default)]
struct Edges {
    joint: Nm,
    doubled: Vec<Point>,
    edges: Vec<Edge>,
    corners: Index<usize>,
    /// For each corner, the edges there that are not yet used.
    meeting: Vec<Vec<usize>>,
    seen: FxHashSet<([usize; 2], Point, Point)>,
}

impl Edges {
    fn add(&mut self, path: Vec<Point>) {
        let Some(bounds) = Rect::around(path.iter().copied()) else { return };
        let ends = [path[0], path[path.len() - 1]].map(|end| self.corner(end));
        let speck = ends[0] == ends[1] && bounds.width().max(bounds.height()) <= 2 * self.joint;
        // A line drawn twice would close on itself.
        let (min, max) =
            if path.len() == 2 { Default::default() } else { (bounds.min, bounds.max) };
        if !speck && self.seen.insert(([ends[0].min(ends[1]), ends[0].max(ends[1])], min, max)) {
            ends.iter().for_each(|&end| self.meeting[end].push(self.edges.len()));
            self.edges.push(Edge { ends, path });
        } else if !speck {
            self.doubled.push(path[0]);
        }
    }

    fn corner(&mut self, at: Point) -> usize {
        let spot = Rect::spanning(at, at);
        let known = self.corners.query(spot.grown(self.joint)).min().copied();
        known.unwrap_or_else(|| {
            self.corners.insert(spot, self.meeting.len());
            self.meeting.push(Vec::new());
            self.meeting.len() - 1
        })
    }

    /// Uses up an edge at `corner`: its path from there, and the corner that it leads to.
    fn leave(&mut self, corner: usize) -> Option<(Vec<Point>, usize)> {
        let index = *self.meeting[corner].first()?;
        let (ends, mut path) =
            (self.edges[index].ends, std::mem::take(&mut self.edges[index].path));
        ends.iter().for_each(|&end| self.meeting[end].retain(|&edge| edge != index));
        if ends[0] != corner {
            path.reverse();
        }
        Some((path, ends[0] + ends[1] - corner))
    }

    fn chain(mut self) -> Outline {
        let mut outline =
            Outline { doubled: std::mem::take(&mut self.doubled), ..Outline::default() };
        // Dead ends go first, so that a stray line cannot lead a ring astray.
        for mut corner in 0..self.meeting.len() {
            while self.meeting[corner].len() == 1
                && let Some((path, next)) = self.leave(corner)
            {
                outline.loose.push(path);
                corner = next;
            }
        }
        for start in 0..self.meeting.len() {
            let (mut ring, mut corner) = (Vec::new(), start);
            while let Some((path, next)) = self.leave(corner) {
                ring.extend(path);
                corner = next;
                if corner == start {
                    ring.dedup();
                    ring.truncate(ring.len() - usize::from(ring.first() == ring.last()));
                    outline.rings.push(std::mem::take(&mut ring));
                }
            }
            outline.loose.extend((!ring.is_empty()).then_some(ring));
        }
        outline
    }
}
