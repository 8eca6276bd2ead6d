//! Arcs and circles as chords.

use std::f64::consts::TAU;

use crate::{Nm, Point};

/// Points along the arc from `start` through `mid` to `end`; no chord strays more than `error`.
pub fn arc_points(start: Point, mid: Point, end: Point, error: Nm) -> Vec<Point> {
    if start == end {
        let centre = start.midpoint(mid);
        let (centre, from) = ((centre.x as f64, centre.y as f64), start);
        return sweep(centre, from, TAU, error).chain([end]).collect();
    }
    let (a, b) = (mid - start, end - start);
    let twice_area = a.cross(b) as f64;
    if twice_area.abs() <= b.length() * error as f64 {
        return vec![start, mid, end];
    }
    let (x, y) = centre_offset(a, b);
    let turn = (b.y as f64 - y).atan2(b.x as f64 - x) - (-y).atan2(-x);
    let angle = if twice_area > 0.0 { turn.rem_euclid(TAU) } else { -(-turn).rem_euclid(TAU) };
    sweep((start.x as f64 + x, start.y as f64 + y), start, angle, error).chain([end]).collect()
}

/// The centre of the circle through three points that are not in line.
pub fn arc_centre(start: Point, mid: Point, end: Point) -> Point {
    let (x, y) = centre_offset(mid - start, end - start);
    start + Point::rounded(x, y)
}

/// The centre of the circle through the origin, `a` and `b`.
fn centre_offset(a: Point, b: Point) -> (f64, f64) {
    let (aa, bb, scale) = (a.dot(a) as f64, b.dot(b) as f64, 2.0 * a.cross(b) as f64);
    ((aa * b.y as f64 - bb * a.y as f64) / scale, (bb * a.x as f64 - aa * b.x as f64) / scale)
}

/// The corners of a polygon inscribed in the circle, to within `error`.
pub fn circle_points(centre: Point, radius: Nm, error: Nm) -> Vec<Point> {
    sweep((centre.x as f64, centre.y as f64), centre + Point::new(radius, 0), TAU, error).collect()
}

/// The start of each chord of a sweep about `centre`.
fn sweep(centre: (f64, f64), from: Point, angle: f64, error: Nm) -> impl Iterator<Item = Point> {
    let (x, y) = (from.x as f64 - centre.0, from.y as f64 - centre.1);
    let widest = 2.0 * (1.0 - error.max(1) as f64 / x.hypot(y)).max(0.7).acos();
    let chords = (angle.abs() / widest).ceil().max(1.0);
    (0..chords as usize).map(move |i| {
        let (sin, cos) = (angle * i as f64 / chords).sin_cos();
        Point::rounded(centre.0 + x * cos - y * sin, centre.1 + x * sin + y * cos)
    })
}
