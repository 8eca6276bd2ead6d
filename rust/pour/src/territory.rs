//! Shares a layer out among the nets that want pours on it: a place goes to the nearest claim.

use geom::{Cover, Curves, Index, Nm, Point, Rect, Segment, Shape, mm, ring_edges};
use rayon::prelude::*;
use serde::Deserialize;

/// Lines are sampled this finely.
const STEP: f64 = mm(0.7) as f64;
/// How far a cell reaches into the next of its claim. The less, the quicker they are merged.
const OVERLAP: f64 = mm(0.5) as f64;
/// The outline is straightened to within this.
const ROUGHNESS: Nm = mm(0.2);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// The ways and the pads' outlines that the pour is to follow.
    pub lines: Vec<[Point; 2]>,
    pub reach: Nm,
    /// Claims of one net may overlap.
    pub net: String,
    /// It leaves this much around any claim that has no handicap.
    pub handicap: Nm,
}

/// For each claim, its polygons as an outline and holes.
pub fn territories(claims: &[Claim]) -> Vec<Vec<Vec<Vec<Point>>>> {
    let sites = claims.iter().flat_map(|claim| samples(claim).map(move |at| (at, claim)));
    let sites = Index::new(sites.map(|site| (Rect::spanning(site.0, site.0), site)));
    let territory = |claim: &Claim| {
        let mut cover = Cover::new(Curves::Outside(ROUGHNESS));
        for at in samples(claim) {
            let around = Rect::spanning(at, at).grown(2 * claim.reach + claim.handicap);
            let rivals = sites.query(around).filter(|(rival, other)| {
                other.net != claim.net || (std::ptr::eq(*other, claim) && *rival != at)
            });
            let cell = rivals.fold(octagon(at, claim.reach), |cell, &(rival, other)| {
                // The border of a power diagram.
                let lead = match other.net == claim.net {
                    true => 2.0 * OVERLAP * at.distance(rival),
                    false => (other.handicap.pow(2) - claim.handicap.pow(2)) as f64,
                };
                clipped(cell, |p| ((p - at).dot(p - at) - (p - rival).dot(p - rival)) as f64 - lead)
            });
            if cell.len() > 2 {
                cover.add_shape(&Shape::polygon(cell), 0);
            }
        }
        let polygons = cover.merged().polygons.into_iter().map(|polygon| {
            let rings = polygon.rings.into_iter().map(straightened);
            Vec::from_iter(rings.filter(|ring| ring.len() > 2))
        });
        polygons.filter(|rings| !rings.is_empty()).collect()
    };
    claims.par_iter().map(territory).collect()
}

fn samples(claim: &Claim) -> impl Iterator<Item = Point> {
    claim.lines.iter().flat_map(|&[a, b]| {
        let steps = (a.distance(b) / STEP).ceil().max(1.0);
        (0..=steps as u32).map(move |step| a + (b - a).scaled(f64::from(step) / steps))
    })
}

/// Its sides are upright, level or at 45 degrees, and `reach` from its centre.
fn octagon(centre: Point, reach: Nm) -> Vec<Point> {
    let (far, near) = (reach, (reach as f64 * (2f64.sqrt() - 1.0)) as Nm);
    let half =
        [(far, near), (near, far), (-near, far), (-far, near)].map(|(x, y)| Point::new(x, y));
    half.iter().map(|&way| centre + way).chain(half.iter().map(|&way| centre - way)).collect()
}

/// The part of a convex ring where `beyond`, which is linear, is not positive.
fn clipped(ring: Vec<Point>, beyond: impl Fn(Point) -> f64) -> Vec<Point> {
    if ring.iter().all(|&corner| beyond(corner) <= 0.0) {
        return ring;
    }
    let mut kept = Vec::new();
    for Segment { a, b } in ring_edges(&ring) {
        let (from, to) = (beyond(a), beyond(b));
        kept.extend((from <= 0.0).then_some(a));
        kept.extend((from * to < 0.0).then(|| a + (b - a).scaled(from / (from - to))));
    }
    kept
}

/// Keeps a corner only where the line from the last one kept would stray from those between.
fn straightened(ring: Vec<Point>) -> Vec<Point> {
    let (mut kept, mut from) = (vec![ring[0]], 0);
    for to in 2..=ring.len() {
        let chord = Segment::new(ring[from], ring[to % ring.len()]);
        if !ring[from + 1..to].iter().all(|&corner| chord.near_point(corner, ROUGHNESS)) {
            from = to - 1;
            kept.push(ring[from]);
        }
    }
    kept
}
