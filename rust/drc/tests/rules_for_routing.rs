//! Custom rules reach the router as plain rules that are at least as strict.

use board::{Board, CustomRule, Layer, LayerSet, Rules, Via};
use geom::{Point, mm};
use soldermask_drc::rules_for_routing;

fn folded(constraint: &str, condition: &str, min: f64) -> Rules {
    let via = |net: &str| Via {
        net: net.into(),
        at: Point::default(),
        diameter: 2,
        drill: 1,
        layers: LayerSet::ALL_COPPER,
    };
    let mut board = Board {
        layers: vec![Layer::F_CU, Layer::B_CU],
        vias: vec![via("HV"), via("GND")],
        ..Board::default()
    };
    board.rules.checks.custom.push(CustomRule {
        constraint: constraint.into(),
        condition: condition.into(),
        min: Some(mm(min)),
        ..CustomRule::default()
    });
    rules_for_routing(&board)
}

#[test]
fn a_clearance_widens_only_the_nets_that_it_may_concern() {
    for (condition, widened) in [
        ("A.NetName == 'HV'", [true, false]),
        ("A.Type == 'Pad' && B.NetName == 'H*'", [true, false]),
        ("A.intersectsArea('x')", [true, true]),
        ("A.Type == 'Pad' && B.Type == 'Pad'", [false, false]),
    ] {
        let rules = folded("clearance", condition, 1.0);
        assert_eq!(
            ["HV", "GND"].map(|net| rules.class(net).clearance == mm(1.0)),
            widened,
            "{condition}"
        );
    }
}

#[test]
fn a_rule_that_eases_changes_nothing() {
    assert_eq!(folded("clearance", "", 0.1).class("HV").clearance, mm(0.2));
}

#[test]
fn vias_grow_with_a_rule_on_vias_and_not_with_one_on_pads() {
    let via = |rules: Rules| (rules.class("HV").via_diameter, rules.class("HV").via_drill);
    assert_eq!(via(folded("hole_size", "A.Type == 'Via'", 0.5)), (mm(0.7), mm(0.5)));
    assert_eq!(via(folded("hole_size", "A.Type == 'Pad'", 0.5)), (mm(0.6), mm(0.3)));
}

#[test]
fn a_width_for_every_track_is_also_the_narrowest_neck() {
    assert_eq!(folded("track_width", "A.Type == 'track'", 0.3).min_track_width, mm(0.3));
    let rules = folded("track_width", "A.NetName == 'HV'", 0.3);
    assert_eq!((rules.class("HV").track_width, rules.min_track_width), (mm(0.3), 0));
}
