//! The board as SVG paths that know their layer, net and part, for a viewer to pick among.

use std::collections::BTreeMap;

use board::{Board, Layer};

use crate::CHORD_ERROR;
use crate::drill::holes;
use crate::marks::{Ink, Mark, marks};
use crate::picture::{Paths, trace};

/// Layer, role (`zone`, `track`, `via` or `pad`), net, reference and pad number.
pub type Label = [String; 5];
/// Whether it is filled, the pen's width, and the path data, both in micrometres.
pub type Path = (bool, i64, String);

/// What is drawn on the layers named, and on two more: `Board`, the laminate, and `Holes`.
pub fn scene(mut board: Board, layers: &[String]) -> Vec<(Label, Vec<Path>)> {
    let mut groups = BTreeMap::<Label, Paths>::new();
    let footprints = std::mem::take(&mut board.footprints);
    let mut gather = |board: &Board, owner: &str| {
        let label = |layer: &str, role: &str, net: &str, pad: &str| {
            [layer, role, net, owner, pad].map(String::from)
        };
        for (name, layer) in layers.iter().filter_map(|name| Some((name, Layer::named(name)?))) {
            for mark in marks(board, layer) {
                let pad = mark.pin.map_or("", |(_, number)| number);
                groups
                    .entry(label(name, role(&mark), mark.net, pad))
                    .or_default()
                    .add_ink(mark.ink);
            }
        }
        for (_, hole) in holes(board) {
            groups.entry(label("Holes", "", "", "")).or_default().add_shape(hole);
        }
    };
    gather(&board, "");
    let graphics = std::mem::take(&mut board.graphics);
    (board.texts, board.tracks, board.vias, board.zones) = Default::default();
    for footprint in &footprints {
        board.footprints = vec![footprint.clone()];
        gather(&board, &footprint.reference);
    }

    (board.graphics, board.footprints) = (graphics, footprints);
    let mut laminate = String::new();
    board.outline(CHORD_ERROR).rings.iter().for_each(|ring| trace(&mut laminate, ring, true));
    let laminate = (["Board", "", "", "", ""].map(String::from), vec![(true, 0, laminate)]);
    let drawn = groups.into_iter().map(|(label, paths)| (label, paths.into_list()));
    std::iter::once(laminate).chain(drawn).collect()
}

fn role(mark: &Mark) -> &'static str {
    match mark.ink {
        Ink::Flash(..) if mark.function == "ViaPad" => "via",
        Ink::Flash(..) => "pad",
        Ink::Area(_) if mark.function == "Conductor" => "zone",
        _ => "track",
    }
}
