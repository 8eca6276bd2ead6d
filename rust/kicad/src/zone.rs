//! Zones and rule areas.

use board::{Fill, Hatch, Keepout, Zone, ZoneConnection};
use geom::{Curves, Nm, Point, Polygon, Region, Transform, mm};

use crate::Node;
use crate::drawing::ring;
use crate::error::Result;
use crate::reader::File;

/// From this format on, a fill is never drawn with a pen around it.
const FIRST_UNSTROKED: u32 = 20250210;
const KICAD_ARC_ERROR: Nm = mm(0.005);

impl File<'_> {
    /// Whether the zone's copper reaches half its minimum width beyond its fills, as in KiCad 5.
    pub(crate) fn has_stroked_fills(&self, zone: Node) -> bool {
        match &*zone.word_of("filled_areas_thickness") {
            "" => self.version < FIRST_UNSTROKED,
            given => given != "no",
        }
    }

    /// A zone, local to what `parent` places: the file has even a footprint's in board coordinates.
    pub(crate) fn zone(&self, node: Node, parent: &Transform) -> Result<Zone> {
        let local = |list| -> Result<Vec<Point>> {
            let mut points = ring(list)?;
            if *parent != Transform::IDENTITY {
                points.iter_mut().for_each(|p| *p = parent.undo(*p));
            }
            Ok(points)
        };
        let layers = node.layers();
        let length = |list: Option<Node>, head, default| {
            let given = list.map(|list| list.length_of(head)).transpose()?.flatten();
            Ok(given.unwrap_or(mm(default)).max(0))
        };
        let min_width = length(Some(node), "min_thickness", 0.25)?;
        let stroked = self.has_stroked_fills(node);
        let mut fills = Vec::new();
        for fill in node.all("filled_polygon") {
            let Some(layer) = fill.layers().iter().chain(layers.iter()).next() else { continue };
            let points = local(fill)?;
            let pieces = if stroked { widened(points, min_width / 2) } else { vec![points] };
            fills.extend(pieces.into_iter().map(|points| Fill { layer, points }));
        }
        let keepout = node.get("keepout").map(keepout);
        let net = match node.word_of("net_name") {
            _ if keepout.is_some() => String::new(),
            name if name.is_empty() => self.net(node),
            name => name.into(),
        };
        let hatch = match node.get("fill").filter(|fill| fill.word_of("mode") == "hatch") {
            None => None,
            Some(fill) => Some(Hatch {
                width: length(Some(fill), "hatch_thickness", 1.0)?,
                gap: length(Some(fill), "hatch_gap", 1.5)?,
                angle: fill.number_of("hatch_orientation")?.unwrap_or(0.0),
            }),
        };
        Ok(Zone {
            name: node.word_of("name").into(),
            net,
            layers,
            rings: node.all("polygon").map(local).collect::<Result<_>>()?,
            keepout,
            priority: node.number_of("priority")?.unwrap_or(0.0) as u32,
            clearance: length(node.get("connect_pads"), "clearance", 0.5)?,
            min_width,
            connection: match &*node.word_of("connect_pads") {
                "yes" => ZoneConnection::Solid,
                "no" => ZoneConnection::None,
                "thru_hole_only" => ZoneConnection::ThruHoleThermal,
                _ => ZoneConnection::Thermal,
            },
            thermal_gap: length(node.get("fill"), "thermal_gap", 0.5)?,
            spoke_width: length(node.get("fill"), "thermal_bridge_width", 0.5)?,
            fills,
            hatch,
        })
    }
}

fn widened(fill: Vec<Point>, by: Nm) -> Vec<Vec<Point>> {
    Region::from_rings(&[fill])
        .offset(by, Curves::Inside(KICAD_ARC_ERROR))
        .polygons
        .iter()
        .map(Polygon::slit)
        .collect()
}

fn keepout(node: Node) -> Keepout {
    let forbids = |what| node.word_of(what) == "not_allowed";
    Keepout {
        tracks: forbids("tracks"),
        vias: forbids("vias"),
        pads: forbids("pads"),
        pour: forbids("copperpour"),
        footprints: forbids("footprints"),
    }
}
