//! One zone on one layer: where it may be poured, and what it would touch.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;

use board::{Board, Hatch, Item, Kind, Layer, Source, Zone, ZoneConnection};
use geom::{Cover, Curves, Index, Nm, Point, Rect, Region, Shape, Transform, ring_edges};
use rayon::prelude::*;

use crate::field::Field;
use crate::relief::{self, Relief, Spoke};
use crate::scene::Scene;
use crate::{CURVE_ERROR, MARGIN, Stopped, check};

/// Taken off the pen's radius, so that a neck of exactly the minimum width survives.
const EXACT_FIT: Nm = MARGIN + 200;
/// The pen of a zone that states no minimum width, which must still outweigh the chords' error.
const FINEST_PEN: Nm = 2 * CURVE_ERROR;

pub struct Sheet {
    /// Counts along [`Board::all_zones`].
    pub zone: usize,
    pub layer: Layer,
    pub place: Transform,
    /// The fill, as [`board::Copper::clearance`] sees it.
    pub item: Item,
    /// Half the minimum width.
    pub pen: Nm,
    pub hatch: Option<Hatch>,
    pub field: Field,
    pub reliefs: Vec<Relief>,
    pub spokes: Vec<Spoke>,
    /// Each piece of the field with each item of its net that it covers.
    pub contacts: Vec<(usize, usize)>,
    area: Region,
    spoke_index: Index<usize>,
}

/// Every zone's sheets, layer by layer, each layer's in the order of priority.
pub fn lay(board: &Board, scene: &Scene, stop: &AtomicBool) -> Result<Vec<Sheet>, Stopped> {
    let outline = board.outline(CURVE_ERROR).region();
    let pours = board.all_zones().enumerate().filter(|(_, (zone, ..))| zone.keepout.is_none());
    let mut pours: Vec<_> = pours.collect();
    pours.sort_by_key(|(_, (zone, ..))| Reverse(zone.priority));
    let layers = board.layers.par_iter().map(|&layer| {
        let mut sheets = Vec::new();
        for &(index, (zone, place, footprint)) in &pours {
            check(stop)?;
            if zone.layers.contains(layer) {
                let source = Source::Zone { zone: index, footprint };
                let area = placed_area(zone, &place, &outline);
                let plan = Plan { board, scene, zone, index, source, place, layer };
                sheets.extend(plan.lay(area, &sheets));
            }
        }
        Ok(sheets)
    });
    Ok(layers.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn placed_area(zone: &Zone, place: &Transform, outline: &Region) -> Region {
    let rings = zone.rings.iter().map(|ring| ring.iter().map(|&p| place.apply(p)).collect());
    let area = Region::from_rings(&rings.collect::<Vec<_>>());
    if outline.is_empty() { area } else { area.intersection(outline) }
}

impl Sheet {
    /// The spokes whose boxes touch `window`.
    pub fn spokes_in(&self, window: Rect) -> impl Iterator<Item = &Spoke> {
        self.spoke_index.query(window).map(|&spoke| &self.spokes[spoke])
    }

    /// Whether any of the sheet's copper, islands included, is less than `gap` from the shape.
    pub fn near(&self, shape: &Shape, gap: Nm) -> bool {
        self.field.touching(shape, gap + self.pen).next().is_some()
            || self.spokes_in(shape.bounds().grown(gap)).any(|s| s.shape().near(shape, gap))
    }

    /// Whether the point is in the zone and on the board.
    pub fn covers(&self, point: Point) -> bool {
        self.area.contains(point)
    }

    /// How near the field an item's copper must be to overlap the fill beyond doubt.
    pub fn grip(&self) -> Nm {
        self.pen - CURVE_ERROR
    }
}

/// What a sheet must keep away from, gathered for the boolean and for the spokes.
struct Obstacles {
    pen: Nm,
    cover: Cover,
    /// Each already grown by its clearance.
    walls: Vec<Shape>,
}

impl Obstacles {
    fn add(&mut self, shape: &Shape, gap: Nm) {
        self.cover.add_shape(shape, gap + MARGIN + self.pen);
        self.add_wall(shape.clone(), gap);
    }

    fn add_wall(&mut self, shape: Shape, gap: Nm) {
        self.walls.push(Shape { radius: shape.radius + gap + MARGIN, ..shape });
    }

    fn add_sheet(&mut self, other: &Sheet, gap: Nm, window: Rect) {
        let reach = other.pen + gap;
        let window = window.grown(reach + MARGIN);
        for piece in other.field.pieces.iter().filter(|piece| piece.bounds().overlaps(window)) {
            self.cover.add_polygon(piece, reach + MARGIN + self.pen);
        }
        for (_, side) in other.field.sides(window) {
            self.add_wall(Shape::capsule(side.a, side.b, 0), reach);
        }
        other.spokes_in(window).for_each(|spoke| self.add(&spoke.shape(), gap));
    }
}

struct Plan<'a> {
    board: &'a Board,
    scene: &'a Scene,
    zone: &'a Zone,
    index: usize,
    source: Source,
    place: Transform,
    layer: Layer,
}

impl Plan<'_> {
    fn lay(&self, area: Region, earlier: &[Sheet]) -> Option<Sheet> {
        let (copper, bounds) = (&self.scene.copper, area.bounds()?);
        let item = Item {
            kind: Kind::Fill,
            source: self.source,
            net: copper.net_id(&self.zone.net),
            layers: self.layer.into(),
            shapes: vec![Shape::polygon(bounds.corners().to_vec())],
            clearance: Some(self.zone.clearance),
        };
        let pen = (self.zone.min_width / 2 - EXACT_FIT).max(FINEST_PEN);
        let cover = Cover::new(Curves::Outside(CURVE_ERROR));
        let mut obstacles = Obstacles { pen, cover, walls: Vec::new() };
        for side in area.rings().flat_map(|ring| ring_edges(ring)) {
            obstacles.add(&Shape::capsule(side.a, side.b, 0), 0);
        }
        for other in earlier {
            match copper.clearance(&item, &other.item) {
                Some(gap) => obstacles.add_sheet(other, gap, bounds),
                // The higher zone of a net rules its own area; this one runs just over its border.
                None => other.area.polygons.iter().for_each(|p| obstacles.cover.add_polygon(p, 0)),
            }
        }
        let (reliefs, joined) = self.sort_items(&item, &mut obstacles);

        let field = Field::new(area.without(obstacles.cover));
        let mut sheet = Sheet {
            zone: self.index,
            layer: self.layer,
            place: self.place,
            item,
            pen,
            hatch: self.zone.hatch,
            field,
            reliefs,
            spokes: Vec::new(),
            contacts: Vec::new(),
            area,
            spoke_index: Index::default(),
        };
        for index in joined {
            let shapes = copper.items[index].shapes.iter();
            let pieces = shapes.flat_map(|shape| sheet.field.touching(shape, sheet.grip()));
            let mut contacts: Vec<_> = pieces.map(|piece| (piece, index)).collect();
            contacts.sort_unstable();
            contacts.dedup();
            sheet.contacts.extend(contacts);
        }
        sheet.spokes = relief::spokes(&sheet, &obstacles.walls);
        sheet.spoke_index = Index::new(sheet.spokes.iter().map(|s| s.shape().bounds()).zip(0..));
        Some(sheet)
    }

    /// Adds the items to the obstacles, but for those that the fill joins, which it returns.
    fn sort_items(&self, fill: &Item, obstacles: &mut Obstacles) -> (Vec<Relief>, Vec<usize>) {
        let copper = &self.scene.copper;
        let (mut reliefs, mut joined) = (Vec::new(), Vec::new());
        let window = fill.bounds().grown(self.scene.reach.max(self.zone.thermal_gap));
        for index in self.scene.items_in(window, self.layer) {
            let item = &copper.items[index];
            // A net tie may touch its nets, but a fill that covered it would bypass it.
            let apart = self.connection(item) == ZoneConnection::None
                || (item.kind.is_copper() && item.net != fill.net);
            let usual = || copper.class_clearance(fill.net).max(self.zone.clearance);
            let gap = copper.clearance(fill, item).or_else(|| apart.then(usual));
            if let Some(gap) = gap {
                let close = window.grown(gap);
                let shapes = item.shapes.iter().filter(|shape| shape.bounds().overlaps(close));
                shapes.for_each(|shape| obstacles.add(shape, gap));
            } else if self.connection(item) == ZoneConnection::Thermal
                && let Some(relief) = Relief::new(self.board, self.zone, index, item)
            {
                let gap = relief.gap + obstacles.pen;
                item.shapes.iter().for_each(|shape| obstacles.cover.add_shape(shape, gap));
                reliefs.push(relief);
            } else if item.kind.is_copper() {
                joined.push(index);
            }
        }
        (reliefs, joined)
    }

    /// How the zone joins an item of its net.
    fn connection(&self, item: &Item) -> ZoneConnection {
        let (Kind::Pad, Source::Pad { footprint, pad }) = (item.kind, item.source) else {
            return ZoneConnection::Solid;
        };
        let footprint = &self.board.footprints[footprint];
        footprint.connection(&footprint.pads[pad], self.zone)
    }
}
