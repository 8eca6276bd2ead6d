//! Booleans and offsets, judged point by point with the exact distance test.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use soldermask_geom::*;

const SIZE: Nm = 2_000_000;
const ERROR: Nm = 5_000;
/// What rounding corners to whole nanometres may cost.
const ROUNDING: f64 = 10.0;

/// Half of them lie on a coarse grid, where sides touch and run along each other.
fn point() -> impl Strategy<Value = Point> {
    let coordinate = || prop_oneof![-SIZE..SIZE, (-4..4i64).prop_map(|n| n * SIZE / 4)];
    (coordinate(), coordinate()).prop_map(|(x, y)| Point::new(x, y))
}

fn shape() -> impl Strategy<Value = Shape> {
    (vec(point(), 1..7), prop_oneof![Just(0), 0..SIZE / 4])
        .prop_map(|(core, radius)| Shape { core, radius })
}

fn rings() -> impl Strategy<Value = Vec<Vec<Point>>> {
    vec(vec(point(), 3..8), 1..4)
}

fn probes() -> impl Iterator<Item = Point> {
    (0..900).map(|i| Point::new(i % 30 * 170_003 - 2_500_000, i / 30 * 170_021 - 2_500_000))
}

fn to_border<'a>(rings: impl IntoIterator<Item = &'a Vec<Point>>, point: Point) -> f64 {
    let sides = rings.into_iter().flat_map(|ring| ring_edges(ring));
    sides.map(|side| side.distance_to_point(point)).fold(f64::MAX, f64::min)
}

/// Whether the region is right about a point that lies `beyond` the exact area.
fn errs_outwards(region: &Region, point: Point, beyond: f64) -> bool {
    if region.contains(point) { beyond < ERROR as f64 + ROUNDING } else { beyond > -ROUNDING }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn booleans_follow_logic(a in rings(), b in rings()) {
        let (first, second) = (Region::from_rings(&a), Region::from_rings(&b));
        let results = [first.union(&second), first.intersection(&second), first.difference(&second)];
        for p in probes().filter(|&p| to_border(a.iter().chain(&b), p) > ROUNDING) {
            let [x, y] = [&a, &b].map(|r| r.iter().filter(|r| ring_contains(r, p)).count() % 2 == 1);
            prop_assert_eq!(results.each_ref().map(|r| r.contains(p)), [x || y, x && y, x && !y]);
        }
        for polygon in results.iter().flat_map(|region| &region.polygons) {
            prop_assert!(ring_area(&polygon.rings[0]) > 0.0);
            prop_assert!(polygon.rings[1..].iter().all(|hole| ring_area(hole) < 0.0));
        }
    }

    #[test]
    fn grown_shapes_err_outwards(shapes in vec(shape(), 1..5), gap in 1..SIZE / 4) {
        let region = Region::from_shapes(&shapes, gap, ERROR);
        let distance = |p| shapes.iter().map(|s| s.distance_to_point(p)).fold(f64::MAX, f64::min);
        for p in probes() {
            let beyond = distance(p) - gap as f64;
            prop_assert!(errs_outwards(&region, p, beyond));
        }
        for side in region.rings().flat_map(|ring| ring_edges(ring)) {
            // A boolean may leave a crack a nanometre wide; it has no inside to probe.
            let normal = Point::new(side.b.y - side.a.y, side.a.x - side.b.x);
            let outside = side.a.midpoint(side.b) + normal.scaled(ROUNDING / side.length());
            prop_assert!(region.contains(outside) || distance(outside) > gap as f64 - ROUNDING);
        }
    }

    #[test]
    fn joined_strokes_cover_their_path(path in vec(point(), 2..12), radius in 1..SIZE) {
        let strokes = Vec::from_iter(path.windows(2).map(|p| Shape::capsule(p[0], p[1], radius)));
        let region = Region::from_shapes(&strokes, 0, ERROR);
        for p in probes() {
            let beyond = strokes.iter().map(|s| s.distance_to_point(p)).fold(f64::MAX, f64::min);
            prop_assert!(errs_outwards(&region, p, beyond));
        }
    }

    #[test]
    fn offsets_keep_their_distance(rings in rings(), by in -SIZE / 4..SIZE / 2, outside: bool) {
        let region = Region::from_rings(&rings);
        let moved = region.offset(by, if outside { Curves::Outside(ERROR) } else { Curves::Inside(ERROR) });
        let sure = by.abs() - if outside { 0 } else { ERROR };
        for p in probes() {
            let distance = to_border(region.rings(), p);
            if distance < sure as f64 - ROUNDING {
                prop_assert_eq!(moved.contains(p), by > 0);
            } else if distance > (sure + ERROR) as f64 + ROUNDING {
                prop_assert_eq!(moved.contains(p), region.contains(p));
            }
        }
    }

    #[test]
    fn a_slit_ring_is_the_same_area(holes in vec((point(), 1..SIZE / 8, any::<bool>()), 0..40)) {
        let holes = Vec::from_iter(holes.into_iter().map(|(at, size, round)| match round {
            true => Shape::disc(at, size),
            false => Shape::polygon(Rect::spanning(at, at + Point::new(SIZE / 4, SIZE / 4)).corners().to_vec()),
        }));
        let sheet = Region::from_shapes(&[Shape::disc(Point::default(), SIZE)], 0, ERROR);
        for polygon in sheet.difference(&Region::from_shapes(&holes, 0, ERROR)).polygons {
            let ring = polygon.slit();
            prop_assert!((ring_area(&ring) - polygon.area()).abs() <= (SIZE * holes.len() as Nm) as f64);
            for p in probes().filter(|&p| to_border(&polygon.rings, p) > ROUNDING) {
                prop_assert_eq!(ring_contains(&ring, p), polygon.contains(p));
            }
            prop_assert!(!ring_edges(&ring).any(|a| ring_edges(&ring).any(|b| a.crosses(b))));
        }
    }
}
