//! A track for each pad that has no room for two of the usual spokes.
//!
//! KiCad asks for two spokes, and counts a track from the pad into the fill as one. The track also
//! outlasts a refill in KiCad, which would not find a spoke at another angle.

use board::{Item, Kind, Source, Track};
use geom::{Index, Nm, Point, Region, Shape, mm};

use crate::CURVE_ERROR;
use crate::network::Kept;
use crate::relief::{Landing, Relief, Role, Spoke, WANTED_SPOKES};
use crate::scene::Scene;
use crate::sheet::Sheet;

/// KiCad counts spokes on a line half-way across the gap, drawn up to this much further out.
const COUNTING_ERROR: Nm = mm(0.02);

/// The tracks that the pads of `sheet` need, as far as they fit.
pub fn ties(
    scene: &Scene,
    sheets: &[Sheet],
    sheet: &Sheet,
    kept: &Kept,
    fill: &Region,
) -> Vec<Track> {
    let spokes = Index::new(kept.spokes.iter().map(|spoke| (spoke.shape().bounds(), spoke)));
    let short = sheet.reliefs.iter().enumerate().filter_map(|(index, relief)| {
        let reach = relief.gap / 2 + COUNTING_ERROR;
        let close = spokes.query(relief.bounds.grown(reach)).copied();
        let mut close: Vec<_> =
            close.filter(|s| relief.shapes.iter().any(|pad| pad.near(&s.shape(), reach))).collect();
        close.sort_by_key(|s| (s.relief != index, s.role == Role::Usual, -s.radius));
        let own = close.iter().filter(|spoke| spoke.relief == index);
        let crossing = match own.clone().next() {
            Some(spoke) if spoke.role != Role::Usual || kept.alone == Some(index) => spoke.line.b,
            _ => lone_crossing(index, relief, &close)?,
        };
        if has_track(scene, sheet, relief, fill) {
            return None;
        }
        let lines = own.flat_map(|s| [relief.centre, s.line.a].map(|a| (a, s.line.b, s.radius)));
        let mut lines = lines.chain([(relief.centre, crossing, sheet.pen)]);
        lines.find_map(|line| legal_track(scene, sheets, sheet, line))
    });
    short.collect()
}

/// Where copper crosses the middle of the gap, if it does so just once. A neighbour's spoke counts.
fn lone_crossing(index: usize, relief: &Relief, close: &[&Spoke]) -> Option<Point> {
    let plain =
        |spoke: &&Spoke| spoke.relief == index && matches!(spoke.landing, Landing::Piece(_));
    if close.is_empty() || (close.len() >= WANTED_SPOKES && close.iter().all(plain)) {
        return None;
    }
    let [inner, outer] = [0, COUNTING_ERROR]
        .map(|more| Region::from_shapes(&relief.shapes, relief.gap / 2 + more, CURVE_ERROR));
    let spokes: Vec<_> = close.iter().map(|spoke| spoke.shape()).collect();
    let crossings =
        outer.difference(&inner).intersection(&Region::from_shapes(&spokes, 0, CURVE_ERROR));
    match crossings.polygons.as_slice() {
        [only] => Some(only.bounds().centre()),
        _ => None,
    }
}

/// Whether a track already runs from the pad into the fill.
fn has_track(scene: &Scene, sheet: &Sheet, relief: &Relief, fill: &Region) -> bool {
    let on_pad = |end: Point| relief.distance(end) < (relief.gap / 2) as f64;
    scene.around(relief.bounds).any(|(item, shape)| {
        let (start, end) = (shape.core[0], shape.core[shape.core.len() - 1]);
        (item.kind, item.net, item.layers) == (Kind::Track, sheet.item.net, sheet.item.layers)
            && item.shapes.len() == 1
            && relief.shapes.iter().any(|pad| pad.near(shape, 0))
            && if on_pad(start) { fill.contains(end) } else { on_pad(end) && fill.contains(start) }
    })
}

fn legal_track(
    scene: &Scene,
    sheets: &[Sheet],
    sheet: &Sheet,
    (start, end, radius): (Point, Point, Nm),
) -> Option<Track> {
    let copper = &scene.copper;
    let net = &copper.nets[sheet.item.net?.index()];
    let width =
        copper.rules.class(net).track_width.min(2 * radius).max(copper.rules.min_track_width);
    let item = Item {
        kind: Kind::Track,
        source: Source::Track(usize::MAX),
        shapes: vec![Shape::capsule(start, end, width / 2)],
        clearance: None,
        ..sheet.item
    };
    let mut others = sheets.iter().filter(|other| other.layer == sheet.layer);
    let crowded = others.any(|other| {
        let gap = copper.clearance(&item, &other.item);
        gap.is_some_and(|gap| other.near(&item.shapes[0], gap))
    });
    (!crowded && scene.admits(&item)).then(|| Track {
        net: net.clone(),
        layer: sheet.layer,
        start,
        end,
        width,
        mid: None,
    })
}
