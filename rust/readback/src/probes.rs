//! Where to touch a pad, as a flying-probe tester would.

use geom::{Index, Nm, Point, Shape};

use crate::etched::CHORD_ERROR;
use crate::middle;

/// How far a probe stays from the pad's edge and from any hole.
const MARGIN: Nm = 2 * CHORD_ERROR;

/// Points well inside the pad's copper: the middle of each of its shapes, and one near each side.
pub fn probes(shapes: &[Shape], holes: &Index<&Shape>) -> Vec<Point> {
    let mut points = Vec::new();
    for shape in shapes {
        let (centre, bounds) = (middle(shape), shape.bounds());
        let (x, y) = (bounds.width() / 2 - 2 * MARGIN, bounds.height() / 2 - 2 * MARGIN);
        let around = [(0, 0), (x, 0), (-x, 0), (0, y), (0, -y)]
            .map(|step| centre + Point::new(step.0, step.1));
        let inside = around.into_iter().filter(|&point| shape.depth(point) >= MARGIN as f64);
        points.extend(inside.filter(|&point| {
            holes.query(bounds).all(|hole| hole.distance_to_point(point) > MARGIN as f64)
        }));
    }
    points
}
