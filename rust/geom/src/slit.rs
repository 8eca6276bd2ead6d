//! Turns an outline with holes into one ring.

use crate::{Point, Segment, ring_edges};

/// A level cut from a hole's leftmost corner to the nearest side on its left.
struct Slit {
    hole: usize,
    corner: usize,
    from: Point,
    /// The ring and side that it meets, and where.
    ring: usize,
    side: usize,
    x: f64,
}

pub(crate) fn slit(rings: &[Vec<Point>]) -> Vec<Point> {
    enum Step {
        Visit(Point),
        Circle { ring: usize, start: usize },
    }
    let mut slits = find_slits(rings);
    // The sides that slits meet all run upwards.
    slits.sort_by_key(|slit| (slit.ring, slit.side, -slit.from.y));
    let mut joined = Vec::new();
    let mut pending = vec![Step::Circle { ring: 0, start: 0 }];
    while let Some(step) = pending.pop() {
        let (ring, start) = match step {
            Step::Visit(point) => {
                joined.push(point);
                continue;
            }
            Step::Circle { ring, start } => (ring, start),
        };
        let mark = pending.len();
        for side in (start..rings[ring].len()).chain(0..start) {
            pending.push(Step::Visit(rings[ring][side]));
            let first = slits.partition_point(|slit| (slit.ring, slit.side) < (ring, side));
            for slit in slits[first..].iter().take_while(|s| (s.ring, s.side) == (ring, side)) {
                let mouth = Point::new(slit.x.round() as i64, slit.from.y);
                let hole = Step::Circle { ring: slit.hole, start: slit.corner };
                pending.extend([Step::Visit(mouth), hole]);
                pending.extend([slit.from, mouth].map(Step::Visit));
            }
        }
        pending[mark..].reverse();
    }
    joined.dedup();
    joined
}

fn find_slits(rings: &[Vec<Point>]) -> Vec<Slit> {
    let leftmost = |ring: &[Point]| (0..ring.len()).min_by_key(|&i| ring[i]).unwrap_or(0);
    let holes = rings.iter().enumerate().skip(1);
    let mut slits = Vec::from_iter(holes.map(|(hole, ring)| {
        let corner = leftmost(ring);
        Slit { hole, corner, from: ring[corner], ring: 0, side: 0, x: f64::MIN }
    }));
    slits.sort_by_key(|slit| slit.from.y);
    for (ring, points) in rings.iter().enumerate() {
        // A slit may only meet a ring that starts further left, so that none leads in a circle.
        let rank = (points[leftmost(points)], ring);
        for (side, Segment { a, b }) in
            ring_edges(points).enumerate().filter(|(_, s)| s.b.y < s.a.y)
        {
            let first = slits.partition_point(|slit| slit.from.y < b.y);
            for slit in slits[first..].iter_mut().take_while(|slit| slit.from.y <= a.y) {
                let share = (slit.from.y - a.y) as f64 / (b.y - a.y) as f64;
                let x = a.x as f64 + share * (b.x - a.x) as f64;
                let on_left = (b - a).cross(slit.from - a) >= 0;
                if on_left && x > slit.x && rank < (slit.from, slit.hole) {
                    (slit.ring, slit.side, slit.x) = (ring, side, x);
                }
            }
        }
    }
    slits
}
