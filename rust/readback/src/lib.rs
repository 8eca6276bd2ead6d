//! Whether fabrication files make the board that they are meant to.
//!
//! The copper is rebuilt from the files' geometry alone; their net attributes are not consulted.
//! The board supplies only where its pads and holes are, and each pad's net.

mod etched;
mod holes;
mod nets;
mod probes;

use board::{Board, Copper};
use geom::{Point, Shape};
use gerber::Image;
use serde::Serialize;

use etched::Etched;

/// One way in which the files differ from the board.
#[derive(Debug, Serialize)]
pub struct Fault {
    pub code: &'static str,
    pub message: String,
    pub subjects: Vec<String>,
    pub place: Option<Point>,
}

/// `layers` are the copper images from front to back, one for each of the board's.
pub fn faults(board: &Board, layers: &[&Image], drills: &[&Image]) -> Result<Vec<Fault>, String> {
    if layers.len() != board.layers.len() {
        return Err(format!("{} copper files for {} layers", layers.len(), board.layers.len()));
    }
    let (copper, holes) = (Copper::new(board), holes::drilled(drills, layers.len())?);
    let etched = Etched::new(layers, &holes)?;
    let mut faults = holes::faults(board, &copper, &holes);
    faults.extend(nets::faults(board, &copper, etched));
    Ok(faults)
}

/// A point of a file, on the board: the files have y up.
fn on_board(point: gerber::Xy) -> Point {
    Point::new(geom::mm(point.x), -geom::mm(point.y))
}

/// A point inside the shape, if it is convex.
fn middle(shape: &Shape) -> Point {
    let sum = shape.core.iter().fold(Point::default(), |sum, &corner| sum + corner);
    sum.scaled(1.0 / shape.core.len() as f64)
}

/// Refuses an image too large for exact arithmetic, or for any real board.
fn check_size(image: &Image) -> Result<(), String> {
    const MAX_OBJECTS: u64 = 2_000_000;
    let sides = image.bounds.iter().flat_map(|b| [b.min.x, b.min.y, b.max.x, b.max.y]);
    if sides.map(f64::abs).any(|side| side > geom::to_mm(geom::MAX_COORDINATE)) {
        return Err("a file draws more than a metre from the origin".into());
    }
    if image.counts.total() > MAX_OBJECTS {
        return Err(format!("a file draws more than {MAX_OBJECTS} objects"));
    }
    Ok(())
}

fn spoken(place: Point) -> String {
    format!("({:.3}, {:.3}) mm", geom::to_mm(place.x), geom::to_mm(place.y))
}
