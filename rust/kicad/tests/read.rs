//! Reading boards, projects and rules, and adding copper without disturbing the rest.

use board::{Board, Layer, LayerSet, PadKind, Track, Via};
use geom::{Point, mm};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use soldermask_kicad::{Error, add_copper, read_board, read_custom_rules, read_footprint};

const BOARD: &str = r#"(kicad_pcb (version 20241229) (generator "pcbnew")
  (layers (0 "F.Cu" signal) (2 "B.Cu" signal) (25 "Edge.Cuts" user))
  (net 0 "") (net 1 "GND") (net 2 "/a \"b\"")
  (footprint "Lib:Part" (layer "F.Cu") (at 10 20 90)
    (property "Reference" "R1" (at 0 0 90) (layer "F.SilkS"))
    (pad "1" smd rect (at -1 0 90) (size 1 0.5) (layers "F.Cu" "F.Mask") (net 1 "GND"))
    (pad "2" thru_hole oval (at 1 0 180) (size 1.2 2) (drill oval 0.6 1.4) (layers "*.Cu")
      (net 2 "/a \"b\"")))
  (gr_rect (start 0 0) (end 30 30) (stroke (width 0.05)) (layer "Edge.Cuts"))
  (a_later_feature   (that "we do not know"))
  (segment (start 1 1) (end 2.000001 1) (width 0.25) (layer "B.Cu") (net 1))
  (via (at 5 5) (size 0.6) (drill 0.3) (layers "F.Cu" "B.Cu") (net 2))
)
"#;

fn at(x: f64, y: f64) -> Point {
    Point::new(mm(x), mm(y))
}

fn read(text: &str) -> Board {
    read_board(text, None).unwrap()
}

#[test]
fn copper_is_read_to_the_nanometre_with_its_nets() {
    let board = read(BOARD);
    let (track, via) = (&board.tracks[0], &board.vias[0]);
    assert_eq!((track.net.as_str(), track.end.x, track.width), ("GND", 2_000_001, 250_000));
    assert_eq!(Some(track.layer), Layer::named("B.Cu"));
    assert_eq!((via.net.as_str(), via.diameter, via.drill), ("/a \"b\"", 600_000, 300_000));
}

#[test]
fn pads_are_local_to_their_footprint_in_angle_as_in_place() {
    let part = &read(BOARD).footprints[0];
    assert_eq!((part.reference.as_str(), part.at, part.angle), ("R1", at(10.0, 20.0), 90.0));
    let places = Vec::from_iter(part.pads.iter().map(|pad| (pad.at, pad.angle)));
    assert_eq!(places, [(at(-1.0, 0.0), 0.0), (at(1.0, 0.0), 90.0)]);
    assert_eq!(part.pads[1].kind, PadKind::ThruHole);
    assert_eq!(part.pads[1].drill.unwrap().size, at(0.6, 1.4));
}

#[test]
fn nets_named_in_place_as_kicad_10_writes_them_give_the_same_board() {
    let named = BOARD
        .replace("20241229", "20260206")
        .replace(r#"(net 0 "") (net 1 "GND") (net 2 "/a \"b\"")"#, "")
        .replace("(net 1)", r#"(net "GND")"#)
        .replace("(net 2)", r#"(net "/a \"b\"")"#)
        .replace("(net 1 ", "(net ")
        .replace("(net 2 ", "(net ");
    let (new, old) = (read(&named), read(BOARD));
    assert_eq!((new.tracks, new.vias, new.footprints), (old.tracks, old.vias, old.footprints));
}

#[test]
fn a_project_gives_the_rules_and_each_net_its_class() {
    let project = r#"{
      "board": {"design_settings": {"rules": {"min_clearance": 0.13}}},
      "net_settings": {
        "classes": [{"name": "Default", "clearance": 0.2}, {"name": "Power", "track_width": 0.8}],
        "netclass_patterns": [{"netclass": "Power", "pattern": "G*"}]}}"#;
    let rules = read_board(BOARD, Some(project)).unwrap().rules;
    assert_eq!((rules.min_clearance, rules.class("GND").track_width), (mm(0.13), mm(0.8)));
    assert_eq!(rules.class("/a \"b\"").name, "Default");
    assert!(matches!(read_board(BOARD, Some("{")), Err(Error::Project(_))));
}

#[test]
fn custom_rules_are_read_in_their_units_and_a_fault_names_its_line() {
    let text = "(version 1)\n# A comment\n(rule thin (constraint track_width (min 5mil)))\n";
    let rules = read_custom_rules(text).unwrap();
    assert_eq!((rules[0].constraint.as_str(), rules[0].min), ("track_width", Some(127_000)));
    let faulty = read_custom_rules(&format!("{text}(rule \"unclosed"));
    assert!(matches!(faulty, Err(Error::CustomRules { line: 4, .. })), "{faulty:?}");
}

#[test]
fn added_copper_reads_back_and_every_earlier_line_stays() {
    let mut board = read(BOARD);
    board.tracks.push(Track { start: at(3.0, 3.0), end: at(4.5, -0.1), ..board.tracks[0].clone() });
    board.vias.push(Via { at: at(7.0, 7.0), ..board.vias[0].clone() });
    let text = add_copper(BOARD, &board).unwrap();
    assert_eq!((read(&text).tracks, read(&text).vias), (board.tracks, board.vias));
    let mut lines = text.lines();
    assert!(BOARD.lines().all(|earlier| lines.any(|line| line == earlier)));
}

#[test]
fn a_footprint_is_no_board_and_a_board_no_footprint() {
    let text =
        r#"(footprint "X" (layer "F.Cu") (pad "1" smd rect (at 0 0) (size 1 1) (layers "F.Cu")))"#;
    assert_eq!(read_footprint(text).unwrap().pads[0].layers, LayerSet::named("F.Cu"));
    assert!(read_board(text, None).is_err() && read_footprint(BOARD).is_err());
}

#[test]
fn a_file_cut_short_is_refused() {
    for length in 0..BOARD.trim_end().len() {
        assert!(read_board(&BOARD[..length], None).is_err(), "{length} bytes");
    }
}

#[test]
fn damage_is_read_or_refused_but_never_panics() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let scraps = ["(", ")", "\"", "-", "1e99", " ", "", "nan", "\\", "99999999999999999999"];
    let refused = (0..3000).filter(|_| {
        let (mut text, place) = (BOARD.to_owned(), random.random_range(0..BOARD.len()));
        text.replace_range(place..=place, scraps[random.random_range(0..scraps.len())]);
        read_board(&text, None).is_err()
    });
    assert!((500..2900).contains(&refused.count()));
}
