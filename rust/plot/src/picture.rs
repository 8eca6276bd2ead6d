//! One side of the bare board as it comes from the fab, in SVG.

use std::collections::BTreeMap;

use board::{Board, Layer};
use geom::{Nm, Point, Rect, Shape, Transform, ring_area};

use crate::CHORD_ERROR;
use crate::drill::{Purpose, holes};
use crate::marks::{Ink, marks};

/// Nanometres to the picture's unit.
const UNIT: f64 = 1_000.0;
const BORDER: Nm = 500_000;
const LONGER_SIDE_PIXELS: f64 = 1200.0;
const MASK: &str = "#0c4a2b";
const COPPER_UNDER_MASK: &str = "#187443";
const VIA_HOLE: &str = "#07301b";
const SILK: &str = "#f4f6f1";
const LAMINATE: &str = "#6f6a3a";
const FINISH: &str = "#e2c275";

/// The front, or the back as it looks once the board is turned over left to right.
pub fn picture(board: &Board, back: bool) -> String {
    let (side, [copper, mask, silk]) = match back {
        false => ("front", [Layer::F_CU, Layer::F_MASK, Layer::F_SILK]),
        true => ("back", [Layer::B_CU, Layer::B_MASK, Layer::B_SILK]),
    };
    let [copper, mask, silk] = [copper, mask, silk].map(|layer| layer_paths(board, layer));
    let (mut drilled, mut vias) = (Paths::default(), Paths::default());
    for (purpose, hole) in holes(board) {
        if purpose == Purpose::Via { &mut vias } else { &mut drilled }.add_shape(hole);
    }
    let (drilled, vias) = (drilled.elements(), vias.elements());

    let rings = board.outline(CHORD_ERROR).rings;
    let mut outline = String::new();
    rings.iter().for_each(|ring| trace(&mut outline, ring, true));
    let view = Rect::around(rings.into_iter().flatten()).unwrap_or_default().grown(BORDER);
    let [x, y, right, width, height] =
        [view.min.x, view.min.y, view.max.x, view.width(), view.height()].map(units);
    let area = format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#);
    let [wide, high] = [width, height]
        .map(|length| (LONGER_SIDE_PIXELS * length as f64 / width.max(height) as f64).ceil());
    let turn = if back { format!("matrix(-1 0 0 1 {} 0)", x + right) } else { "scale(1)".into() };
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{wide}" height="{high}" viewBox="{x} {y} {width} {height}" stroke-linecap="round" stroke-linejoin="round">
<title>The {side} of the board</title>
<defs>
<g id="{side}-copper">{copper}<g stroke="{VIA_HOLE}">{vias}</g></g>
<mask id="{side}-body" maskUnits="userSpaceOnUse" {area}><path fill="#fff" fill-rule="evenodd" d="{outline}"/><g fill="#000" stroke="#000">{drilled}</g></mask>
<mask id="{side}-bare" maskUnits="userSpaceOnUse" {area}><g fill="#fff" stroke="#fff">{mask}</g></mask>
</defs>
<g transform="{turn}"><g mask="url(#{side}-body)">
<rect {area} fill="{MASK}"/>
<use href="#{side}-copper" fill="{COPPER_UNDER_MASK}" stroke="{COPPER_UNDER_MASK}"/>
<g fill="{SILK}" stroke="{SILK}">{silk}</g>
<g mask="url(#{side}-bare)"><rect {area} fill="{LAMINATE}"/><use href="#{side}-copper" fill="{FINISH}" stroke="{FINISH}"/></g>
</g></g>
</svg>
"##
    )
}

fn layer_paths(board: &Board, layer: Layer) -> String {
    let mut paths = Paths::default();
    marks(board, layer).into_iter().for_each(|mark| paths.add_ink(mark.ink));
    paths.elements()
}

/// Path data by whether it is filled and by pen width, so that a layer is a handful of elements.
#[derive(Default)]
pub struct Paths(BTreeMap<(bool, i64), String>);

impl Paths {
    pub fn add_ink(&mut self, ink: Ink) {
        match ink {
            Ink::Flash(at, shapes) => {
                let place = Transform::new(at, 0.0);
                shapes.into_iter().for_each(|shape| self.add_shape(shape.placed(&place)));
            }
            Ink::Stroke(path, width) | Ink::Arc(path, width) => self.add(&path, width, false),
            Ink::Area(ring) => self.add_shape(Shape::polygon(ring)),
        }
    }

    pub fn into_list(self) -> Vec<(bool, i64, String)> {
        self.0.into_iter().map(|((filled, width), data)| (filled, width, data)).collect()
    }

    pub fn add_shape(&mut self, mut shape: Shape) {
        // Overlapping rings of one path cancel unless they run the same way round.
        if ring_area(&shape.core) < 0.0 {
            shape.core.reverse();
        }
        self.add(&shape.core, shape.radius * 2, shape.core.len() > 2);
    }

    fn add(&mut self, points: &[Point], width: Nm, filled: bool) {
        trace(self.0.entry((filled, units(width))).or_default(), points, filled);
    }

    fn elements(&self) -> String {
        let mut text = String::new();
        for (&(filled, width), data) in &self.0 {
            let fill = if filled { "" } else { r#" fill="none""# };
            put!(text, "\n<path{fill} stroke-width=\"{width}\" d=\"{data}\"/>");
        }
        text
    }
}

pub fn trace(mut data: &mut String, points: &[Point], closed: bool) {
    let Some(first) = points.first() else { return };
    put!(data, "M{} {}l", units(first.x), units(first.y));
    // A lone point is a line of no length, which a round pen draws as a disc.
    for (from, to) in points.iter().zip(&points[usize::from(points.len() > 1)..]) {
        put!(data, " {} {}", units(to.x) - units(from.x), units(to.y) - units(from.y));
    }
    data.push_str(if closed { "z" } else { "" });
}

fn units(length: Nm) -> i64 {
    (length as f64 / UNIT).round() as i64
}
