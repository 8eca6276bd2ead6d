//! Openings in the solder mask that are drawn, not those that copper pads make.

use geom::{Shape, Transform};

use crate::{ARC_ERROR, Board, Footprint, Graphic, Layer, LayerSet, Pad, PadKind, Text};

pub struct Window {
    pub shapes: Vec<Shape>,
    pub footprint: Option<usize>,
}

impl Footprint {
    pub fn allows_mask_bridges(&self) -> bool {
        self.attributes.iter().any(|word| word == "allow_soldermask_bridges")
    }
}

impl Board {
    /// The windows in one mask that must not lay bare two nets.
    pub fn windows(&self, mask: Layer) -> Vec<Window> {
        let own = drawn(&self.graphics, &self.texts, Transform::IDENTITY, mask);
        let mut windows: Vec<_> = own.map(|shapes| Window { shapes, footprint: None }).collect();
        let parts = self.footprints.iter().enumerate();
        for (index, part) in parts.filter(|(_, part)| !part.allows_mask_bridges()) {
            let pads = part.pads.iter().filter(|pad| pad.layers.contains(mask) && is_window(pad));
            let pads = pads.map(|pad| placed(pad.shapes(ARC_ERROR), part.pad_transform(pad)));
            let all = drawn(&part.graphics, &part.texts, part.transform(), mask).chain(pads);
            windows.extend(all.map(|shapes| Window { shapes, footprint: Some(index) }));
        }
        windows
    }
}

fn drawn(
    graphics: &[Graphic],
    texts: &[Text],
    place: Transform,
    mask: Layer,
) -> impl Iterator<Item = Vec<Shape>> {
    let graphics = graphics.iter().filter(move |graphic| graphic.layer == mask);
    let texts = texts.iter().filter(move |text| text.layer == mask);
    graphics
        .map(move |graphic| placed(graphic.shapes(ARC_ERROR), place))
        .chain(texts.map(move |text| text.shapes(&place)))
}

fn placed(shapes: Vec<Shape>, place: Transform) -> Vec<Shape> {
    shapes.into_iter().map(|shape| shape.placed(&place)).collect()
}

/// A pad that is only an opening, and more than the bare hole.
fn is_window(pad: &Pad) -> bool {
    let with_copper = || Pad { layers: LayerSet::ALL_COPPER, ..pad.clone() };
    !pad.layers.intersects(LayerSet::ALL_COPPER)
        && (pad.kind != PadKind::NpThruHole || with_copper().has_copper())
}
