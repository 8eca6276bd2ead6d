//! Where to put a node that lies within an obstacle's clearance.

use geom::{Nm, Point};

use crate::pen::PenId;
use crate::problem::{Obstacle, Problem};

/// The edges of the clearances of the obstacles around one node.
pub struct Rims<'a> {
    pub problem: &'a Problem,
    pub near: &'a [&'a Obstacle],
    pub pens: [PenId; 2],
    /// The length of a step. Round a corner, nodes stand off so that steps do not cut into it.
    pub bow: Nm,
}

impl Rims<'_> {
    /// The nearest free point, or else the middle of a gap that the smaller pen fits.
    pub fn way_out(&self, mut at: Point) -> Option<Point> {
        let mut last: Option<Dent> = None;
        for _ in 0..4 {
            let Some(dent) = self.deepest(at, self.pens[0], self.bow) else { return Some(at) };
            if let Some(other) = last.filter(|last| last.facing(&dent) < -0.5) {
                at = (0..3)
                    .fold(at, |at, _| self.towards_middle(at, [dent.obstacle, other.obstacle]));
                break;
            }
            at = dent.push(at, dent.depth + 2.0);
            last = Some(dent);
        }
        // A pocket between three or four pads, as under a ball grid, is found by pushing off each.
        for _ in 0..8 {
            let Some(dent) = self.deepest(at, self.pens[1], 0) else { return Some(at) };
            at = dent.push(at, 1.2 * dent.depth + 2.0);
        }
        None
    }

    /// One step of Newton's method towards being equally deep in two clearances.
    fn towards_middle(&self, at: Point, sides: [&Obstacle; 2]) -> Point {
        let [Some(a), Some(b)] = sides.map(|side| self.dent(side, at, self.pens[1], 0)) else {
            return at;
        };
        let push = (a.depth - b.depth) / (2.0 - 2.0 * a.facing(&b)).max(1.0);
        b.push(a.push(at, push), -push)
    }

    fn deepest(&self, at: Point, pen: PenId, bow: Nm) -> Option<Dent<'_>> {
        let dents = self.near.iter().filter_map(|obstacle| self.dent(obstacle, at, pen, bow));
        dents.filter(|dent| dent.depth > 0.0).max_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    fn dent<'o>(&self, obstacle: &'o Obstacle, at: Point, pen: PenId, bow: Nm) -> Option<Dent<'o>> {
        let (reach, foot) =
            (self.problem.reach(obstacle, pen, None)?, obstacle.segment.nearest(at));
        let at_corner = foot == obstacle.segment.a || foot == obstacle.segment.b;
        let stand_off = if at_corner { (bow * bow / (4 * reach)).min(bow) } else { 0 };
        let distance = foot.distance(at).max(1.0);
        Some(Dent {
            obstacle,
            depth: (reach + stand_off) as f64 - distance,
            away: at - foot,
            distance,
        })
    }
}

/// How deep a point is in one obstacle's clearance, and the way out.
#[derive(Clone, Copy)]
struct Dent<'a> {
    obstacle: &'a Obstacle,
    depth: f64,
    away: Point,
    distance: f64,
}

impl Dent<'_> {
    fn push(&self, at: Point, by: f64) -> Point {
        at + self.away.scaled(by / self.distance)
    }

    /// The cosine of the angle between the two ways out.
    fn facing(&self, other: &Self) -> f64 {
        self.away.dot(other.away) as f64 / (self.distance * other.distance)
    }
}
