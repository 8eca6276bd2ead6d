//! Gerber apertures: a standard one where it fits, otherwise a macro with no parameters.

use geom::{Nm, Point, Shape, ring_edges, to_mm};
use rustc_hash::FxHashMap;

/// The format reserves the codes below it.
const FIRST_CODE: usize = 10;
/// gerbv 2.9 garbles an outline of more corners than this.
const MOST_CORNERS: usize = 48;

/// Each shape's core and radius.
type Form = Vec<(Vec<Point>, Nm)>;

pub fn fits_aperture(shapes: &[Shape]) -> bool {
    shapes.iter().map(|shape| shape.core.len()).sum::<usize>() <= MOST_CORNERS
}

#[derive(Default)]
pub struct Apertures {
    /// The commands that define them, in order of first use.
    pub definitions: String,
    codes: FxHashMap<(&'static str, Form), usize>,
}

impl Apertures {
    /// The D code that stamps `shapes`, defined if it is new.
    pub fn code(&mut self, shapes: &[Shape], function: &'static str) -> usize {
        let next = FIRST_CODE + self.codes.len();
        let key = shapes.iter().map(|shape| (shape.core.clone(), shape.radius)).collect();
        let code = *self.codes.entry((function, key)).or_insert(next);
        if code == next {
            self.define(code, shapes, function);
        }
        code
    }

    fn define(&mut self, code: usize, shapes: &[Shape], function: &str) {
        let template = standard(shapes).unwrap_or_else(|| {
            put!(self.definitions, "%AMPad{code}*");
            shapes.iter().for_each(|shape| self.definitions += &primitives(shape));
            self.definitions += "%\n";
            format!("Pad{code}")
        });
        match function {
            "" => put!(self.definitions, "%ADD{code}{template}*%\n"),
            _ => put!(
                self.definitions,
                "%TA.AperFunction,{function}*%\n%ADD{code}{template}*%\n%TD*%\n"
            ),
        }
    }
}

fn standard(shapes: &[Shape]) -> Option<String> {
    let [shape] = shapes else { return None };
    let bounds = shape.bounds();
    let (width, height) = (to_mm(bounds.width()), to_mm(bounds.height()));
    let upright = shape.edges().all(|edge| edge.a.x == edge.b.x || edge.a.y == edge.b.y);
    match (shape.core.len(), shape.radius) {
        _ if !upright || bounds.centre() != Point::default() => None,
        (1, _) => Some(format!("C,{width:.6}")),
        (2, _) => Some(format!("O,{width:.6}X{height:.6}")),
        (4, 0) => Some(format!("R,{width:.6}X{height:.6}")),
        _ => None,
    }
}

/// An outline for the core, then a disc on each corner and a line on each side for the radius.
fn primitives(shape: &Shape) -> String {
    let xy = |point: Point| format!("{:.6},{:.6}", to_mm(point.x), to_mm(-point.y));
    let mut text = String::new();
    if shape.core.len() > 2 {
        put!(text, "\n4,1,{},{}", shape.core.len(), xy(shape.core[0]));
        ring_edges(&shape.core).for_each(|edge| put!(text, ",\n{}", xy(edge.b)));
        text += ",0*";
    }
    if shape.radius > 0 {
        let width = to_mm(shape.radius * 2);
        shape.core.iter().for_each(|&corner| put!(text, "\n1,1,{width:.6},{}*", xy(corner)));
        for edge in shape.edges().filter(|edge| edge.a != edge.b) {
            put!(text, "\n20,1,{width:.6},{},{},0*", xy(edge.a), xy(edge.b));
        }
    }
    text
}
