//! The narrowest copper that a current has to pass, on the widest way between its terminals.

use board::{Board, Connectivity, Copper, Item, Kind, Layer, Source};
use geom::{Curves, Nm, Point, Region, Shape, mm};
use serde::{Deserialize, Serialize};

/// A neck within this of a pad, or of wide copper in a pour, is cooled by it and is not counted.
const NECK: Nm = mm(1.5);
const CURVE_ERROR: Nm = mm(0.05);
/// By IPC-2221, a half-ounce inner track needs this many times the width of an outer one.
const INNER_TRACK: f64 = 5.2;
/// A plane spreads its own heat, so only its thinner copper counts against it.
const INNER_POUR: f64 = 2.0;
/// Widths are searched for down to this.
const RESOLUTION: Nm = mm(0.05);

#[derive(Clone, Debug, Deserialize)]
pub struct Load {
    pub net: String,
    /// The footprints that the current flows between.
    pub terminals: Vec<usize>,
    /// On an outer layer.
    pub width: Nm,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Bottleneck {
    pub width: Nm,
    /// A terminal beyond it, and a pad of that.
    pub terminal: usize,
    pub at: Point,
}

/// For each load, what is too narrow for it. A net that is open has no bottleneck.
pub fn bottlenecks(board: &Board, loads: &[Load]) -> Vec<Option<Bottleneck>> {
    let mut copper = Copper::new(board);
    let items = std::mem::take(&mut copper.items);
    let check = |load: &Load| {
        let net = Some(copper.net_id(&load.net)?);
        let own = Vec::from_iter(items.iter().filter(|i| i.net == net && i.kind.is_copper()));
        let mut cut_off = |width| {
            copper.items = own.iter().flat_map(|item| at_least(board, item, width, &own)).collect();
            stranded(&copper, &load.terminals)
        };
        let mut found = cut_off(load.width)?;
        let (mut passes, mut fails) = (0, load.width);
        while fails - passes > RESOLUTION {
            let width = passes.midpoint(fails);
            match cut_off(width) {
                Some(terminal) => (found, fails) = (terminal, width),
                None => passes = width,
            }
        }
        let (terminal, at) = found;
        cut_off(0).is_none().then_some(Bottleneck { width: passes, terminal, at })
    };
    loads.iter().map(check).collect()
}

/// What is left of an item without the copper narrower than `width`.
fn at_least(board: &Board, item: &Item, width: Nm, net: &[&Item]) -> Vec<Item> {
    let outer = item.layers.contains(Layer::F_CU) || item.layers.contains(Layer::B_CU);
    let scaled = |inner: f64| if outer { width } else { (width as f64 * inner) as Nm };
    match item.source {
        Source::Track(index) => {
            let track = &board.tracks[index];
            let reaches = |pad: &Item, end| {
                pad.shapes.iter().any(|shape| shape.distance_to_point(end) <= NECK as f64)
            };
            let mut pads = net.iter().filter(|other| other.kind == Kind::Pad);
            let kept = track.width >= scaled(INNER_TRACK)
                || pads.any(|pad| reaches(pad, track.start) && reaches(pad, track.end));
            Vec::from_iter(kept.then(|| item.clone()))
        }
        Source::Zone { .. } if width > 0 => {
            let (half, curves) = (scaled(INNER_POUR) / 2, Curves::Outside(CURVE_ERROR));
            let fill = Region::from_rings(std::slice::from_ref(&item.shapes[0].core));
            let wide = fill.offset(-half, curves).offset(half + NECK, curves).intersection(&fill);
            let shapes = wide.polygons.iter().map(|polygon| vec![Shape::polygon(polygon.slit())]);
            shapes.map(|shapes| Item { shapes, ..*item }).collect()
        }
        _ => vec![item.clone()],
    }
}

/// A terminal with no pad in the piece of copper that reaches the most terminals.
fn stranded(copper: &Copper, terminals: &[usize]) -> Option<(usize, Point)> {
    let pieces = Connectivity::new(copper).piece;
    let pads = Vec::from_iter(copper.items.iter().zip(pieces).filter_map(|(item, piece)| {
        let footprint = item.source.footprint().filter(|index| terminals.contains(index))?;
        (item.kind == Kind::Pad).then(|| (footprint, piece, item.bounds().centre()))
    }));
    let reaches = |piece, terminal| pads.iter().any(|pad| (pad.0, pad.1) == (terminal, piece));
    let reached = |piece| terminals.iter().filter(|&&terminal| reaches(piece, terminal)).count();
    let main = pads.iter().map(|pad| pad.1).max_by_key(|&piece| reached(piece))?;
    pads.iter().find(|pad| !reaches(main, pad.0)).map(|pad| (pad.0, pad.2))
}
