//! Shorts, opens and missing pads.

use std::collections::BTreeMap;

use board::{Board, Copper, Kind, PadKind, Source};
use geom::{DisjointSets, Index, Point};

use crate::etched::Etched;
use crate::probes::probes;
use crate::{Fault, middle, spoken};

/// What a pad should conduct to. Unused pins of one part may be stacked, so they count as one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Belongs {
    Net(usize),
    Unused { footprint: usize },
}

#[derive(Clone)]
struct Touch {
    pad: String,
    place: Point,
}

/// `REF.PAD`, if the source is a pad.
pub fn pad_name(board: &Board, source: Source) -> Option<String> {
    let Source::Pad { footprint, pad } = source else { return None };
    let footprint = &board.footprints[footprint];
    Some(format!("{}.{}", footprint.reference, footprint.pads[pad].number))
}

pub fn faults(board: &Board, copper: &Copper, mut etched: Etched) -> Vec<Fault> {
    let holes = copper.items.iter().filter(|item| matches!(item.kind, Kind::Hole { .. }));
    let holes = Index::new(holes.map(|hole| (hole.bounds(), &hole.shapes[0])));
    let (mut faults, mut touches) = (Vec::new(), BTreeMap::new());
    for item in copper.items.iter().filter(|item| item.kind == Kind::Pad) {
        let Source::Pad { footprint, pad } = item.source else { continue };
        let (land, name) = (&board.footprints[footprint].pads[pad], pad_name(board, item.source));
        let belongs = match item.net {
            Some(net) => Belongs::Net(net.index()),
            // Copper with no number is part of the drawing, and often lies on a real pad.
            None if land.number.is_empty() => continue,
            None => Belongs::Unused { footprint },
        };
        let mut points = probes(&item.shapes, &holes);
        if points.is_empty() && land.kind != PadKind::NpThruHole {
            points.push(middle(&item.shapes[0]));
        }
        let (pad, mut bare) = (name.unwrap_or_default(), None);
        for (number, _) in
            board.layers.iter().enumerate().filter(|(_, l)| item.layers.contains(**l))
        {
            for &place in &points {
                let touch = || Touch { pad: pad.clone(), place };
                match etched.conductor_at(number, place) {
                    Some(conductor) => {
                        touches.entry((belongs, conductor)).or_insert_with(touch);
                    }
                    None => bare = bare.or(Some((number + 1, place))),
                }
            }
        }
        if let Some((layer, place)) = bare {
            let message = format!("copper layer {layer} lacks pad {pad} at {}", spoken(place));
            faults.push(Fault {
                code: "missing_pad",
                message,
                subjects: vec![pad],
                place: Some(place),
            });
        }
    }
    faults.extend(opens(copper, &touches));
    faults.extend(shorts(board, copper, &touches));
    faults
}

/// The first pad found on each conductor, for each net.
type Touches = BTreeMap<(Belongs, usize), Touch>;

fn opens(copper: &Copper, touches: &Touches) -> Vec<Fault> {
    let touches: Vec<_> = touches.iter().collect();
    let nets = touches.chunk_by(|a, b| a.0.0 == b.0.0);
    nets.filter_map(|pieces| {
        let &[(&(Belongs::Net(net), _), one), (_, other), ..] = pieces else { return None };
        let (net, count) = (&copper.nets[net], pieces.len());
        Some(Fault {
            code: "open",
            message: format!(
                "net {net} is in {count} pieces in the files: {} does not reach {}",
                one.pad, other.pad
            ),
            subjects: vec![net.clone(), one.pad.clone(), other.pad.clone()],
            place: Some(other.place),
        })
    })
    .collect()
}

fn shorts(board: &Board, copper: &Copper, touches: &Touches) -> Vec<Fault> {
    let mut tied = tied_nets(board, copper);
    let (mut first_on, mut faults) = (BTreeMap::new(), Vec::new());
    for (&(belongs, conductor), touch) in touches {
        let &mut (owner, first) = first_on.entry(conductor).or_insert((belongs, touch));
        let name = |belongs, touch: &Touch| match belongs {
            Belongs::Net(net) => copper.nets[net].clone(),
            Belongs::Unused { .. } => touch.pad.clone(),
        };
        let meant = match (owner, belongs) {
            (Belongs::Net(a), Belongs::Net(b)) => tied.root(a) == tied.root(b),
            _ => owner == belongs,
        };
        if !meant {
            let (a, b) = (name(owner, first), name(belongs, touch));
            let message = format!("the files join {a} to {b}: {} reaches {}", first.pad, touch.pad);
            faults.push(Fault {
                code: "short",
                message,
                subjects: vec![a, b],
                place: Some(touch.place),
            });
        }
    }
    faults
}

/// The nets that net ties join on purpose.
fn tied_nets(board: &Board, copper: &Copper) -> DisjointSets {
    let mut tied = DisjointSets::new(copper.nets.len());
    for footprint in &board.footprints {
        for numbers in &footprint.net_ties {
            let pads = footprint.pads.iter().filter(|pad| numbers.contains(&pad.number));
            let nets: Vec<_> = pads.filter_map(|pad| copper.net_id(&pad.net)).collect();
            for pair in nets.windows(2) {
                tied.join(pair[0].index(), pair[1].index());
            }
        }
    }
    tied
}
