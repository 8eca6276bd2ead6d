//! The openings of a hatched zone.

use board::Hatch;
use geom::{Curves, Nm, Point, Rect, Region, Shape, Transform, mm};

use crate::CURVE_ERROR;
use crate::scene::Scene;
use crate::sheet::Sheet;

/// An opening cut down to less than this share of its square is left out, as in KiCad.
const LEAST_OPENING: f64 = 0.3;
/// No fab etches a finer gap, and a finer one would make openings without number.
const FINEST_GAP: Nm = mm(0.1);

/// The fill with a grid of openings. They keep off its border and what it covers, so that it
/// joins all that it did.
pub fn hatched(scene: &Scene, sheet: &Sheet, hatch: Hatch, fill: &Region) -> Region {
    let (width, gap) = (hatch.width.max(2 * sheet.pen), hatch.gap.max(FINEST_GAP));
    let inner = fill.offset(-width, Curves::Outside(CURVE_ERROR));
    let grid = Transform::new(Point::default(), hatch.angle);
    let bounds = Rect::around(inner.rings().flatten().map(|&p| grid.undo(p))).unwrap_or_default();
    let steps = |from: Nm, to: Nm| (from..to).step_by((width + gap) as usize);
    let rows = steps(bounds.min.y, bounds.max.y);
    let corners =
        rows.flat_map(|y| steps(bounds.min.x, bounds.max.x).map(move |x| Point::new(x, y)));
    let squares = corners.map(|corner| {
        let square = Rect::spanning(corner, corner + Point::new(gap, gap));
        Shape::polygon(square.corners().into()).placed(&grid)
    });
    let covers_nothing = |square: &Shape| {
        !scene.around(square.bounds()).any(|(item, shape)| {
            let own = item.net == sheet.item.net && item.layers.contains(sheet.layer);
            own && item.kind.is_copper() && shape.near(square, 0)
        })
    };
    let squares: Vec<_> = squares.filter(covers_nothing).map(|square| square.core).collect();
    let mut openings = Region::from_rings(&squares).intersection(&inner);
    let least = LEAST_OPENING * (gap as f64).powi(2);
    // An opening with a hole in it would cut off the copper there.
    openings.polygons.retain(|opening| opening.rings.len() == 1 && opening.area() >= least);
    fill.difference(&openings)
}
