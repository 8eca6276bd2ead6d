//! A solid answers as its plain shape does, however many sides it has.

use geom::{Point, Shape};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use soldermask_board::Solid;

fn shape(corners: usize, spread: i64) -> impl Strategy<Value = Shape> {
    let point = |reach: i64| (-reach..reach, -reach..reach).prop_map(|(x, y)| Point::new(x, y));
    (point(1000), prop::collection::vec(point(spread), 1..corners), 0..20_i64).prop_map(
        |(centre, core, radius)| Shape {
            core: core.into_iter().map(|corner| centre + corner).collect(),
            radius,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn solids_agree_with_shapes(a in shape(120, 1000), b in shape(50, 60), gap in 0..100_i64) {
        let (ours, theirs) = (Solid::new(0, &a), Solid::new(1, &b));
        prop_assert_eq!(ours.contains(b.core[0]), a.core_contains(b.core[0]));
        prop_assert_eq!(ours.near(&theirs, gap), a.near(&b, gap));
        let approach = theirs.approach(&ours, gap);
        prop_assert_eq!(approach.is_some(), a.near(&b, gap));
        prop_assert!(approach.is_none_or(|(apart, _)| (apart as f64 - a.distance(&b)).abs() < 2.0));
    }
}
