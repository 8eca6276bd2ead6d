//! A square lattice over the board, and the lattice points that a shape covers.

use std::ops::Range;

use geom::{Nm, Point, Rect, Segment};

#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    pub origin: Point,
    pub pitch: Nm,
    pub columns: usize,
    pub rows: usize,
}

impl Lattice {
    /// Covers `bounds` with two spare points all round.
    pub fn over(bounds: Rect, pitch: Nm) -> Self {
        let count = |length: Nm| (length / pitch) as usize + 6;
        let origin = bounds.grown(2 * pitch).min;
        Self { origin, pitch, columns: count(bounds.width()), rows: count(bounds.height()) }
    }

    pub fn cells(&self) -> usize {
        self.columns * self.rows
    }

    pub fn point(&self, cell: usize) -> Point {
        let (cell, columns) = (cell as u32, self.columns as u32);
        self.origin + Point::new((cell % columns).into(), (cell / columns).into()) * self.pitch
    }

    pub fn nearest(&self, point: Point) -> usize {
        let step = |offset: Nm, count: usize| {
            (((offset + self.pitch / 2) / self.pitch).max(0) as usize).min(count - 1)
        };
        let offset = point - self.origin;
        step(offset.y, self.rows) * self.columns + step(offset.x, self.columns)
    }

    /// The cells, row by row, within `reach` of the segment along both axes.
    pub fn cover(&self, segment: Segment, reach: Nm) -> impl Iterator<Item = Range<usize>> + use<> {
        let scale = 1.0 / self.pitch as f64;
        let local =
            |p: Point| ((p.x - self.origin.x) as f64 * scale, (p.y - self.origin.y) as f64 * scale);
        let (a, b) = (local(segment.a), local(segment.b));
        let ((top_x, top), (bottom_x, bottom)) = if a.1 <= b.1 { (a, b) } else { (b, a) };
        let slope = (bottom_x - top_x) / (bottom - top);
        let (reach, columns) = (reach as f64 * scale, self.columns);
        between(top - reach, bottom + reach, self.rows).map(move |row| {
            let y = row as f64;
            let from = if y - reach <= top { top_x } else { top_x + (y - reach - top) * slope };
            let to = if y + reach >= bottom { bottom_x } else { top_x + (y + reach - top) * slope };
            let span = between(from.min(to) - reach, from.max(to) + reach, columns);
            row * columns + span.start..row * columns + span.end
        })
    }

    /// The cells inside closed rings, given as their sides, by the even-odd rule.
    pub fn inside(&self, sides: impl Iterator<Item = Segment>) -> Vec<Range<usize>> {
        let mut crossings = Vec::new();
        let steps = |offset: Nm, count: usize| {
            ((offset + self.pitch - 1).div_euclid(self.pitch).max(0) as usize).min(count)
        };
        for Segment { a, b } in sides {
            let (a, b) = (a - self.origin, b - self.origin);
            for row in steps(a.y.min(b.y), self.rows)..steps(a.y.max(b.y), self.rows) {
                let x = a.x + (row as Nm * self.pitch - a.y) * (b.x - a.x) / (b.y - a.y);
                crossings.push(row * self.columns + steps(x, self.columns - 1));
            }
        }
        crossings.sort_unstable();
        crossings.chunks_exact(2).map(|pair| pair[0]..pair[1]).collect()
    }
}

/// The whole numbers from `low` to `high` that are below `count`.
fn between(low: f64, high: f64, count: usize) -> Range<usize> {
    // Adding one before truncating rounds up, and is far quicker than `ceil`.
    let end = ((high + 1.0) as usize).min(count);
    ((low + 0.999_999) as usize).min(end)..end
}
