//! The holes in the drill files, and how they differ from the board's.

use std::ops::Range;

use board::{Board, Copper, Kind};
use geom::{Index, Nm, Shape};
use gerber::{Edge, Figure, Image};

use crate::nets::pad_name;
use crate::{Fault, check_size, middle, on_board, spoken};

/// Drill files are rounded to a micrometre, or to a tenth of a mil.
const ROUNDING: Nm = 3_000;

pub struct Hole {
    pub shape: Shape,
    pub plated: bool,
    /// The copper layers that it passes, counted from the front.
    pub span: Range<usize>,
}

pub fn drilled(images: &[&Image], layers: usize) -> Result<Vec<Hole>, String> {
    let mut holes = Vec::new();
    for image in images {
        check_size(image)?;
        // Such as `Plated,1,4,PTH`.
        let function = image.file_attributes.get(".FileFunction").map_or("", String::as_str);
        let ends: Vec<usize> = function.split(',').filter_map(|end| end.parse().ok()).collect();
        let span = match ends[..] {
            [a, b] => a.min(b).saturating_sub(1)..a.max(b).min(layers),
            _ => 0..layers,
        };
        image.expand(|object, place| {
            let (aperture, from, to) = match object.figure {
                Figure::Flash { aperture, at } => (aperture, at, at),
                Figure::Stroke { aperture, from, edge: Edge::Line(to) } => (aperture, from, to),
                _ => return Err("a drill file routes an arc, and no pad has one"),
            };
            let tool = image.aperture(aperture);
            let own = image.attributes(tool.attributes).find(|(name, _)| *name == ".AperFunction");
            let plated = match own.map_or(function, |(_, value)| value).split(',').next() {
                Some("Plated") => true,
                Some("NonPlated") => false,
                _ => return Err("a drill file does not say whether its holes are plated"),
            };
            let [from, to] = [from, to].map(|end| on_board(place.map.apply(end) + place.shift));
            let radius = geom::mm(tool.diameter().unwrap_or_default() / 2.0);
            holes.push(Hole {
                shape: Shape::capsule(from, to, radius),
                plated,
                span: span.clone(),
            });
            Ok(())
        })?;
    }
    Ok(holes)
}

fn same_size_and_place(a: &Shape, b: &Shape) -> bool {
    let has_ends_of = |a: &Shape, b: &Shape| {
        b.core.iter().all(|end| a.core.iter().any(|own| own.distance(*end) <= ROUNDING as f64))
    };
    (a.radius - b.radius).abs() <= ROUNDING && has_ends_of(a, b) && has_ends_of(b, a)
}

pub fn faults(board: &Board, copper: &Copper, holes: &[Hole]) -> Vec<Fault> {
    let index = Index::new(holes.iter().enumerate().map(|(i, hole)| (hole.shape.bounds(), i)));
    let (mut wanted, mut faults) = (vec![false; holes.len()], Vec::new());
    for item in &copper.items {
        let (Kind::Hole { plated }, shape) = (item.kind, &item.shapes[0]) else { continue };
        let mut found = false;
        for &i in index.query(shape.bounds()) {
            if holes[i].plated == plated && same_size_and_place(&holes[i].shape, shape) {
                (found, wanted[i]) = (true, true);
            }
        }
        if !found {
            let subjects = pad_name(board, item.source).into_iter().collect();
            faults.push(Fault { subjects, ..fault("missing_hole", "lack the", shape, plated) });
        }
    }
    let strays = holes.iter().zip(wanted).filter(|(_, wanted)| !wanted);
    faults.extend(strays.map(|(hole, _)| fault("extra_hole", "add a", &hole.shape, hole.plated)));
    faults
}

fn fault(code: &'static str, verb: &str, shape: &Shape, plated: bool) -> Fault {
    let (size, place) = (geom::to_mm(2 * shape.radius), middle(shape));
    let kind = if plated { "plated" } else { "unplated" };
    let message = format!("the drill files {verb} {size:.3} mm {kind} hole at {}", spoken(place));
    Fault { code, message, subjects: Vec::new(), place: Some(place) }
}
