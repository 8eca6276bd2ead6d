//! Thermal reliefs: the spokes that cross the gap around a pad.

use board::{Board, Item, PadShape, Source, Zone};
use geom::{Index, Nm, Point, Rect, Segment, Shape, Transform};

use crate::sheet::Sheet;
use crate::{CURVE_ERROR, MARGIN};

/// KiCad's default for the spokes that a relief must have.
pub const WANTED_SPOKES: usize = 2;
/// Degrees from the pad's spoke angle; opposite pairs first, in case not all four fit.
const USUAL_TURNS: [f64; 4] = [0.0, 180.0, 90.0, 270.0];
/// Added to those for a pad that is short of spokes.
const FURTHER_TURNS: [f64; 7] = [45.0, 22.5, 67.5, 11.25, 78.75, 33.75, 56.25];
/// Spokes within one in this many of a straight line are opposite, or else the same.
const NEARLY_IN_LINE: f64 = 10.0;
/// Around a round pad, four spokes stay apart up to this share of its diameter and gap.
const WIDEST_ROUND_SPOKE: f64 = 0.65;
/// Enough to close in on a pad's edge from any angle but a grazing one.
const TRACE_STEPS: usize = 40;

pub struct Relief {
    /// An index into the copper's items.
    pub pad: usize,
    pub shapes: Vec<Shape>,
    pub centre: Point,
    pub gap: Nm,
    pub bounds: Rect,
    width: Nm,
    angle: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Landing {
    /// A piece of the field.
    Piece(usize),
    /// The pad of another relief, too close for any fill between.
    Relief(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// At one of the four angles that KiCad tries.
    Usual,
    /// At another angle, for a pad that is short of spokes.
    Further,
    /// The same, and still alone: not worth having if the pad is joined some other way.
    LastResort,
}

#[derive(Clone, Copy)]
pub struct Spoke {
    /// An index into the sheet's reliefs.
    pub relief: usize,
    pub landing: Landing,
    /// From the pad outwards.
    pub line: Segment,
    pub radius: Nm,
    pub role: Role,
}

impl Spoke {
    pub fn shape(&self) -> Shape {
        Shape::capsule(self.line.a, self.line.b, self.radius)
    }
}

impl Relief {
    /// `None` where there is no gap to cross.
    pub fn new(board: &Board, zone: &Zone, index: usize, item: &Item) -> Option<Self> {
        let Source::Pad { footprint, pad } = item.source else { return None };
        let footprint = &board.footprints[footprint];
        let pad = &footprint.pads[pad];
        let own = |setting: Option<Nm>| setting.filter(|&length| length > 0);
        let gap = own(pad.thermal_gap).or(own(Some(zone.thermal_gap)))?;
        let (bounds, round) = (item.bounds(), pad.shape == PadShape::Circle);
        let size = match pad.primitives.is_empty() {
            true if round => pad.size.x,
            true => pad.size.x.min(pad.size.y),
            false => bounds.width().min(bounds.height()),
        };
        let widest = match pad.shape {
            PadShape::Circle | PadShape::Oval => (WIDEST_ROUND_SPOKE * (size + gap) as f64) as Nm,
            _ => size,
        };
        let turn = pad.spoke_angle.unwrap_or(if round { 45.0 } else { 90.0 });
        Some(Self {
            pad: index,
            shapes: item.shapes.clone(),
            centre: footprint.pad_transform(pad).apply(pad.drill.unwrap_or_default().offset),
            gap,
            bounds,
            width: own(pad.spoke_width).unwrap_or(zone.spoke_width).min(size).min(widest),
            angle: footprint.angle + pad.angle + turn,
        })
    }

    pub fn distance(&self, point: Point) -> f64 {
        self.shapes.iter().map(|shape| shape.distance_to_point(point)).fold(f64::MAX, f64::min)
    }

    /// Whether two spokes have parted half-way across the gap, where KiCad counts them.
    fn parts(&self, a: &Spoke, b: &Spoke) -> bool {
        let (u, v) = (a.line.b - self.centre, b.line.b - self.centre);
        let cross = u.cross(v).abs() as f64;
        if cross <= u.dot(v).abs() as f64 / NEARLY_IN_LINE {
            return u.dot(v) < 0;
        }
        let reach =
            |along: Point, other: Point, by: Nm| along.scaled(by as f64 * other.length() / cross);
        let fork = self.centre + reach(u, v, b.radius) + reach(v, u, a.radius);
        self.distance(fork) < (self.gap / 2 - CURVE_ERROR) as f64
    }

    /// Walks along `ray` from `from` towards `to`, up to the first point within `level` of the pad.
    fn approach(&self, ray: &Transform, from: Nm, to: Nm, level: Nm) -> Option<Nm> {
        let mut reach = from;
        for _ in 0..TRACE_STEPS {
            match self.distance(along(ray, reach)) as Nm - level {
                ..=MARGIN => return Some(reach),
                step if step > (to - reach).abs() => break,
                step => reach += step * (to - from).signum(),
            }
        }
        None
    }

    /// How far along `ray` its last point within `level` of the pad is.
    fn exit(&self, ray: &Transform, level: Nm) -> Option<Nm> {
        self.approach(ray, self.bounds.width() + self.bounds.height() + 2 * level, 0, level)
    }
}

fn along(ray: &Transform, reach: Nm) -> Point {
    ray.apply(Point::new(reach, 0))
}

/// The spokes of all the sheet's reliefs, clear of `walls`.
pub fn spokes(sheet: &Sheet, walls: &[Shape]) -> Vec<Spoke> {
    if sheet.reliefs.is_empty() {
        return Vec::new();
    }
    let finder = Finder {
        sheet,
        walls: Index::new(walls.iter().map(|wall| (wall.bounds(), wall))),
        reliefs: Index::new(sheet.reliefs.iter().map(|relief| relief.bounds).zip(0..)),
    };
    let mut found = vec![Vec::new(); sheet.reliefs.len()];
    for (relief, spokes) in found.iter_mut().enumerate() {
        USUAL_TURNS.iter().for_each(|&turn| finder.add(relief, turn, spokes, |_| true));
    }

    // For each piece, two of the items that it joins: a spoke is of use if one is not its pad.
    let mut joins = vec![[None; 2]; sheet.field.pieces.len()];
    let landings = found.iter().flatten().filter_map(|spoke| match spoke.landing {
        Landing::Piece(piece) => Some((piece, sheet.reliefs[spoke.relief].pad)),
        Landing::Relief(_) => None,
    });
    for (piece, item) in landings.chain(sheet.contacts.iter().copied()) {
        let slot = usize::from(joins[piece][0].is_some_and(|first| first != item));
        joins[piece][slot] = Some(item);
    }
    for (relief, spokes) in found.iter_mut().enumerate() {
        let useful = |spoke: &Spoke| {
            matches!(spoke.landing, Landing::Piece(piece)
                if joins[piece].iter().flatten().any(|&item| item != sheet.reliefs[relief].pad))
        };
        let usual = spokes.len();
        for turn in FURTHER_TURNS.iter().flat_map(|more| USUAL_TURNS.map(|turn| turn + more)) {
            if spokes.iter().filter(|spoke| useful(spoke)).count() >= WANTED_SPOKES {
                break;
            }
            finder.add(relief, turn, spokes, useful);
        }
        let alone = spokes.iter().filter(|spoke| useful(spoke)).count() == 1;
        let role = if alone { Role::LastResort } else { Role::Further };
        spokes[usual..].iter_mut().for_each(|spoke| spoke.role = role);
    }
    found.concat()
}

struct Finder<'a> {
    sheet: &'a Sheet,
    walls: Index<&'a Shape>,
    reliefs: Index<usize>,
}

impl Finder<'_> {
    /// Adds the spoke at `turn` to a relief's `spokes`, if it fits and is `wanted`.
    fn add(
        &self,
        index: usize,
        turn: f64,
        spokes: &mut Vec<Spoke>,
        wanted: impl Fn(&Spoke) -> bool,
    ) {
        let relief = &self.sheet.reliefs[index];
        let ray = Transform::new(relief.centre, relief.angle + turn);
        let Some(spoke) = self.spoke(index, &ray).filter(wanted) else { return };
        if spokes.iter().all(|other| relief.parts(&spoke, other)) {
            spokes.push(spoke);
        }
    }

    fn spoke(&self, index: usize, ray: &Transform) -> Option<Spoke> {
        let (relief, pen) = (&self.sheet.reliefs[index], self.sheet.pen);
        let edge = relief.exit(ray, 0)?;
        let (landing, tip) = self.landing(index, ray, edge)?;
        let full = (relief.width / 2).max(pen);
        // Between close neighbours, a spoke fits only if it starts further out.
        let starts = [(edge - full).max(0), edge, edge + pen / 2];
        let options = starts.into_iter().rev().map(|start| {
            let line = Segment::new(along(ray, start), along(ray, tip));
            Spoke { relief: index, landing, line, radius: self.room(line, full), role: Role::Usual }
        });
        let fitting = options.filter(|spoke| spoke.radius >= pen);
        fitting.max_by_key(|spoke| spoke.radius - relief.distance(spoke.line.a).max(0.0) as Nm * 4)
    }

    /// What the ray meets after it leaves the pad at `edge`, and how far along it that is.
    fn landing(&self, index: usize, ray: &Transform, edge: Nm) -> Option<(Landing, Nm)> {
        let (relief, pen) = (&self.sheet.reliefs[index], self.sheet.pen);
        let limit = relief.exit(ray, relief.gap + pen + CURVE_ERROR)? + relief.gap.max(2 * pen);
        let probe = Segment::new(along(ray, edge), along(ray, limit));
        let piece = self.sheet.field.first_hit(probe).map(|(piece, share)| {
            (Landing::Piece(piece), edge + (share * (limit - edge) as f64) as Nm)
        });
        let neighbours = self.reliefs.query(probe.bounds()).filter(|&&other| other != index);
        let pads = neighbours.filter_map(|&other| {
            Some((Landing::Relief(other), self.sheet.reliefs[other].approach(ray, edge, limit, 0)?))
        });
        let inside = || self.sheet.covers(along(ray, edge));
        piece.or_else(|| pads.min_by_key(|&(_, reach)| reach).filter(|_| inside()))
    }

    /// The largest radius, up to `full`, that keeps a stroke along `line` off the walls.
    fn room(&self, line: Segment, full: Nm) -> Nm {
        let stroke = Shape::capsule(line.a, line.b, 0);
        let walls = self.walls.query(line.bounds().grown(full));
        // The tip lies on the field's border, exactly a pen from some wall but for rounding.
        walls.map(|wall| wall.distance(&stroke) as Nm + MARGIN / 10).fold(full, Nm::min)
    }
}
