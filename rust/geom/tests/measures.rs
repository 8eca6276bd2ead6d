//! Distances, arcs, transforms and the index, each against a plainer way to the same answer.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use soldermask_geom::*;

const SIZE: Nm = 5_000_000;

fn point_within(size: Nm) -> impl Strategy<Value = Point> {
    let coordinate =
        move || prop_oneof![-size..=size, (-2..=2i64).prop_map(move |n| n * (size / 2))];
    (coordinate(), coordinate()).prop_map(|(x, y)| Point::new(x, y))
}

fn point() -> impl Strategy<Value = Point> {
    point_within(SIZE)
}

fn segment(size: Nm) -> impl Strategy<Value = Segment> {
    (point_within(size), point_within(size)).prop_map(|(a, b)| Segment::new(a, b))
}

fn shape() -> impl Strategy<Value = Shape> {
    (vec(point(), 1..5), 0..SIZE / 5).prop_map(|(core, radius)| Shape { core, radius })
}

fn samples(Segment { a, b }: Segment, count: usize) -> impl Iterator<Item = Point> {
    (0..=count).map(move |i| a + (b - a).scaled(i as f64 / count as f64))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn segments_are_as_near_as_their_points(a in segment(SIZE), b in segment(SIZE)) {
        let pairs = samples(a, 100).flat_map(|p| samples(b, 100).map(move |q| p.distance(q)));
        let excess = pairs.fold(f64::MAX, f64::min) - a.distance(b);
        prop_assert!((-2.0..(a.length() + b.length()) / 200.0 + 2.0).contains(&excess));
        prop_assert!((a.nearest(b.a).distance(b.a) - a.distance_to_point(b.a)).abs() < 1.0);
    }

    #[test]
    fn the_exact_test_holds_over_the_whole_range(a in segment(MAX_COORDINATE), b in segment(MAX_COORDINATE)) {
        let distance = a.distance(b) as Nm;
        prop_assert!(a.near(b, distance + 2));
        prop_assert!(distance < 2 || !a.near(b, distance - 1));
    }

    #[test]
    fn shapes_are_near_just_beyond_their_distance(a in shape(), b in shape()) {
        let distance = a.distance(&b) as Nm;
        prop_assert!(a.near(&b, distance + 2) && b.near(&a, distance + 2));
        prop_assert!(distance < 2 || !(a.near(&b, distance - 1) || b.near(&a, distance - 1)));
        prop_assert!(a.bounds().grown(distance + 2).overlaps(b.bounds()));
    }

    #[test]
    fn a_triangle_contains_what_is_on_one_side_of_all_its_sides(ring in vec(point(), 3), p in point()) {
        let sides: Vec<_> = ring_edges(&ring).map(|s| (s.b - s.a).cross(p - s.a).signum()).collect();
        if !sides.contains(&0) {
            prop_assert_eq!(ring_contains(&ring, p), sides.iter().sum::<i64>().abs() == 3);
        }
        prop_assert_eq!(2.0 * ring_area(&ring), (ring[1] - ring[0]).cross(ring[2] - ring[0]) as f64);
    }

    #[test]
    fn chords_stay_near_their_arc(
        centre in point(), radius in 100_000..SIZE, from in 0.0..360.0, error in 250..20_000i64,
        sweep in prop_oneof![-350.0..-1.0, 1.0..350.0],
    ) {
        let at = |share: f64| Transform::new(centre, from + sweep * share).apply(Point::new(radius, 0));
        let path = arc_points(at(0.0), at(0.5), at(1.0), error);
        prop_assert_eq!((path[0], path[path.len() - 1]), (at(0.0), at(1.0)));
        for on_arc in (0..=50).map(|i| at(f64::from(i) / 50.0)) {
            let chords = path.windows(2).map(|ends| Segment::new(ends[0], ends[1]));
            let stray = chords.map(|chord| chord.distance_to_point(on_arc)).fold(f64::MAX, f64::min);
            prop_assert!(stray <= error as f64 + 20.0);
        }
        for side in ring_edges(&circle_points(centre, radius, error)) {
            let sag = radius as f64 - side.distance_to_point(centre);
            prop_assert!((0.0..error as f64 + 2.0).contains(&sag));
        }
    }

    #[test]
    fn a_transform_is_rigid_and_can_be_undone(origin in point(), angle in -720.0..720.0, p in point()) {
        let place = Transform::new(origin, angle);
        prop_assert!((place.apply(p).distance(origin) - p.length()).abs() < 1.0);
        prop_assert!(place.undo(place.apply(p)).distance(p) < 2.0);
        prop_assert_eq!(Transform::new(origin, 90.0).apply(p), origin + Point::new(p.y, -p.x));
    }

    #[test]
    fn the_index_finds_what_a_scan_finds(boxes in vec(segment(MAX_COORDINATE), 0..60), window in segment(MAX_COORDINATE)) {
        let entries: Vec<_> = boxes.iter().map(|diagonal| diagonal.bounds()).zip(0..).collect();
        let (loaded, inserted) = entries.split_at(entries.len() / 2);
        let mut index = Index::new(loaded.iter().copied());
        inserted.iter().for_each(|&(bounds, value)| index.insert(bounds, value));
        let mut found: Vec<i32> = index.query(window.bounds()).copied().collect();
        found.sort_unstable();
        let scanned = entries.iter().filter(|(bounds, _)| bounds.overlaps(window.bounds()));
        prop_assert_eq!(found, Vec::from_iter(scanned.map(|&(_, value)| value)));
    }
}
