//! Holes, and the Excellon file that drills them.

use std::collections::BTreeMap;

use board::{Board, PadKind};
use geom::{Point, Shape, to_mm};

use crate::SOFTWARE;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Via,
    Pin,
    Unplated,
}

/// Every hole on the board: a disc, or a slot's two ends.
pub fn holes(board: &Board) -> impl Iterator<Item = (Purpose, Shape)> {
    let vias = board.vias.iter().map(|via| (Purpose::Via, Shape::disc(via.at, via.drill / 2)));
    vias.chain(board.footprints.iter().flat_map(|footprint| {
        footprint.pads.iter().filter_map(|pad| {
            let purpose =
                if pad.kind == PadKind::ThruHole { Purpose::Pin } else { Purpose::Unplated };
            Some((purpose, pad.hole()?.placed(&footprint.pad_transform(pad))))
        })
    }))
}

/// The plated holes, the unplated ones, or with `None` both. `None` if there are no such holes.
pub fn drill_file(board: &Board, plated: Option<bool>) -> Option<String> {
    let mut tools = BTreeMap::<_, Vec<Vec<Point>>>::new();
    for (purpose, hole) in holes(board) {
        if plated.is_none_or(|plated| plated == (purpose != Purpose::Unplated)) {
            tools.entry((purpose, hole.radius)).or_default().push(hole.core);
        }
    }
    tools.first_key_value()?;
    let span = format!("1,{}", board.layers.len());
    let function = match plated {
        Some(true) => format!("Plated,{span},PTH"),
        Some(false) => format!("NonPlated,{span},NPTH"),
        None => format!("MixedPlating,{span}"),
    };
    let mut text = format!(
        "M48\n; #@! TF.GenerationSoftware,{SOFTWARE}\n; #@! TF.FileFunction,{function}\n\
         FMAT,2\nMETRIC\n"
    );
    for (number, (purpose, radius)) in (1..).zip(tools.keys()) {
        let function = match purpose {
            Purpose::Via => "Plated,PTH,ViaDrill",
            Purpose::Pin => "Plated,PTH,ComponentDrill",
            Purpose::Unplated => "NonPlated,NPTH,ComponentDrill",
        };
        put!(text, "; #@! TA.AperFunction,{function}\nT{number}C{:.3}\n", to_mm(radius * 2));
    }
    text += "%\nG90\nG05\n";
    let xy = |point: Point| format!("X{:.3}Y{:.3}", to_mm(point.x), to_mm(-point.y));
    for (number, hits) in (1..).zip(tools.values()) {
        put!(text, "T{number}\n");
        for hit in hits {
            match hit[..] {
                [start, end] => put!(text, "{}G85{}\nG05\n", xy(start), xy(end)),
                _ => put!(text, "{}\n", xy(hit[0])),
            }
        }
    }
    Some(text + "M30\n")
}
