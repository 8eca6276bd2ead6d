//! Rings that run at a distance around points, paths and polygons.
//!
//! They may cross themselves, but wind positively around exactly the grown area (Chen and McMains,
//! "Polygon offsetting by computing winding numbers", 2005), so that any number of them need only
//! one boolean. The engine's own offsetting runs a boolean for each ring, and cannot keep its
//! chords outside the curve.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use rustc_hash::FxHashMap;

use crate::{Nm, Point};

/// On which side of a round corner its chords lie, and how far from it at most.
#[derive(Clone, Copy, Debug)]
pub enum Curves {
    /// Never nearer than asked: for what must be kept clear.
    Outside(Nm),
    /// Never further than asked: for what must fit.
    Inside(Nm),
}

pub(crate) struct Pen {
    radius: f64,
    /// The widest turn that one chord may stand for.
    step: f64,
    outside: bool,
}

impl Pen {
    pub fn new(radius: Nm, curves: Curves) -> Self {
        let (Curves::Outside(error) | Curves::Inside(error)) = curves;
        let step = 2.0 * (radius as f64 / (radius + error.max(1)) as f64).acos();
        let outside = matches!(curves, Curves::Outside(_));
        Self { radius: radius as f64, step: step.min(FRAC_PI_4), outside }
    }

    pub fn disc(&self, centre: Point) -> Vec<Point> {
        // A multiple of four sides makes it symmetric, and exact along both axes.
        let quarter = Self { step: TAU / 4.0 / (TAU / 4.0 / self.step).ceil() + 1e-9, ..*self };
        let mut ring = Vec::new();
        quarter.bend(&mut ring, centre, (1.0, 0.0), TAU);
        ring
    }

    /// Out along one side of a path and back along the other.
    pub fn along(&self, path: &[Point]) -> Vec<Point> {
        let back = path.iter().rev().skip(1);
        self.around(&path.iter().chain(back).copied().collect::<Vec<_>>())
    }

    /// Outside a ring of positive area, or inside one of negative area.
    pub fn around(&self, ring: &[Point]) -> Vec<Point> {
        let mut ring = ring.to_vec();
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
        match ring.as_slice() {
            _ if self.radius == 0.0 => return ring,
            &[centre] => return self.disc(centre),
            _ => {}
        }
        let mut out = Vec::with_capacity(2 * ring.len());
        for (i, &corner) in ring.iter().enumerate() {
            let before = corner - ring[(i + ring.len() - 1) % ring.len()];
            self.corner(&mut out, corner, before, ring[(i + 1) % ring.len()] - corner);
        }
        out
    }

    fn corner(&self, out: &mut Vec<Point>, at: Point, before: Point, after: Point) {
        let (first, second) = (before.length(), after.length());
        let from = (before.y as f64 / first, -before.x as f64 / first);
        let to = (after.y as f64 / second, -after.x as f64 / second);
        let (cross, dot) = (before.cross(after), before.dot(after));
        let (sin, cos) = (cross as f64 / (first * second), dot as f64 / (first * second));
        let beside = |(x, y): (f64, f64), reach: f64| at + Point::rounded(x * reach, y * reach);
        if cross > 0 || (cross == 0 && dot < 0) {
            self.bend(out, at, from, if cross == 0 { PI } else { sin.atan2(cos) });
        } else if dot >= 0 && -2.0 * self.radius * sin / (1.0 + cos) <= first.min(second) {
            // The two sides meet before the middle of either, so they can simply end there.
            out.push(beside((from.0 + to.0, from.1 + to.1), self.radius / (1.0 + cos)));
        } else {
            out.extend([beside(from, self.radius), at, beside(to, self.radius)]);
        }
    }

    /// Turns about `centre` by `angle`, starting in the direction `from`.
    fn bend(&self, out: &mut Vec<Point>, centre: Point, from: (f64, f64), angle: f64) {
        let chords = (angle / self.step).ceil().max(1.0);
        let (half_sin, half_cos) = (angle / chords / 2.0).sin_cos();
        let half_turn = |(x, y)| (x * half_cos - y * half_sin, x * half_sin + y * half_cos);
        let (mut towards, reach, corners) = match self.outside {
            true => (half_turn(from), self.radius / half_cos, chords as usize),
            false => (from, self.radius, chords as usize + 1),
        };
        for _ in 0..corners {
            out.push(centre + Point::rounded(towards.0 * reach, towards.1 * reach));
            towards = half_turn(half_turn(towards));
        }
    }
}

/// Joins strokes (radius, one end, other end) of equal radius into paths.
pub(crate) fn chain(strokes: &[(Nm, Point, Point)]) -> Vec<(Nm, Vec<Point>)> {
    let mut ends: FxHashMap<(Nm, Point), Vec<(usize, Point)>> = FxHashMap::default();
    for (index, &(radius, a, b)) in strokes.iter().enumerate() {
        ends.entry((radius, a)).or_default().push((index, b));
        ends.entry((radius, b)).or_default().push((index, a));
    }
    let mut used = vec![false; strokes.len()];
    let mut paths = Vec::new();
    for (index, &(radius, a, b)) in strokes.iter().enumerate() {
        if std::mem::replace(&mut used[index], true) {
            continue;
        }
        let mut path = vec![a, b];
        for _ in 0..2 {
            while let Some((next, far)) =
                ends.get_mut(&(radius, path[path.len() - 1])).and_then(Vec::pop)
            {
                if !std::mem::replace(&mut used[next], true) {
                    path.push(far);
                }
            }
            path.reverse();
        }
        paths.push((radius, path));
    }
    paths
}
