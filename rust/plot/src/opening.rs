//! A pad on the mask and paste layers, where margins grow or shrink it as they do in KiCad.

use board::{Board, Footprint, Layer, LayerSet, Pad, PadShape};
use geom::{Curves, Point, Region, Shape};

use crate::CHORD_ERROR;

/// The pad's shapes on `layer`, about its own position; none if the margin leaves nothing.
pub fn pad_shapes(board: &Board, footprint: &Footprint, pad: &Pad, layer: Layer) -> Vec<Shape> {
    let margin = margin(board, footprint, pad, layer);
    let size = pad.size + margin * 2;
    let chamfered = pad.chamfer_ratio > 0.0 && pad.chamfers.contains(&true);
    let custom = !pad.primitives.is_empty();
    if !custom && size.x.min(size.y) <= 0 {
        return Vec::new();
    }
    // Other pads are offset all round, by the margin across their width.
    let resized = match pad.shape {
        _ if custom => false,
        _ if chamfered => margin.x <= 0,
        PadShape::Trapezoid => false,
        PadShape::Rect => margin.x <= 0,
        _ => true,
    };
    if resized {
        return Pad { size, ..pad.clone() }.shapes(CHORD_ERROR);
    }
    let shapes = pad.shapes(CHORD_ERROR);
    match margin.x {
        0.. => shapes.into_iter().map(|s| Shape { radius: s.radius + margin.x, ..s }).collect(),
        _ => {
            let curves = Curves::Inside(CHORD_ERROR);
            let shrunk = Region::from_shapes(&shapes, 0, CHORD_ERROR).offset(margin.x, curves);
            shrunk.polygons.iter().map(|piece| Shape::polygon(piece.slit())).collect()
        }
    }
}

/// What each side moves out by. A pad with no copper is itself the opening, and has none.
fn margin(board: &Board, footprint: &Footprint, pad: &Pad, layer: Layer) -> Point {
    let even = |margin| Point::new(margin, margin);
    match layer {
        _ if !pad.layers.intersects(LayerSet::ALL_COPPER) => Point::default(),
        Layer::F_MASK | Layer::B_MASK => even(
            pad.mask_margin.or(footprint.mask_margin).unwrap_or(board.rules.checks.mask_margin),
        ),
        Layer::F_PASTE | Layer::B_PASTE => {
            let ratio = pad.paste_ratio.or(footprint.paste_ratio).unwrap_or(0.0);
            even(pad.paste_margin.or(footprint.paste_margin).unwrap_or(0)) + pad.size.scaled(ratio)
        }
        _ => Point::default(),
    }
}
