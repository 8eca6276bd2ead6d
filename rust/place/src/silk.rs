//! Finds room for lettering: on the board, off the pads and bodies, and clear of other ink.

use board::{Board, Layer, Text};
use geom::{Index, Nm, Point, Rect, Segment, Shape, Transform, mm, ring_edges};
use serde::Deserialize;

const CURVE_ERROR: Nm = mm(0.02);
/// What fabs ask between ink and a pad.
const PAD_GAP: Nm = mm(0.15);
const INK_GAP: Nm = mm(0.1);
const EDGE_GAP: Nm = mm(0.3);
/// Along their length, two texts need a word's gap to read as two.
const WORD_GAP: Nm = mm(0.35);
/// Every caption first tries for a place this close, before any goes further.
const SNUG: Nm = mm(0.6);
/// A caption may be this much further from its own part than from one that it could be taken for.
const DOUBT: f64 = mm(0.05) as f64;
const FINEST_STEP: Nm = mm(0.15);
const MOST_STEPS: Nm = 24;

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Label {
    /// The first of these sets of texts that fits whole.
    Set { choices: Vec<Vec<Text>> },
    /// A centred text, level or upright, as near to a box as there is room and within `reach`.
    /// It is never nearer to one of its `rivals`, the boxes that it could be taken to name.
    Caption { text: Text, beside: Rect, reach: Nm, rivals: Vec<Rect> },
}

/// The texts for each label, none where there is no room. Earlier labels get the better places.
///
/// `bodies` are the boxes that parts hide, each with the silkscreen layer of its side.
pub fn letter(board: &Board, bodies: &[(Rect, Layer)], labels: &[Label]) -> Vec<Vec<Text>> {
    let mut sheet = Sheet::new(board, bodies);
    let mut placed = vec![Vec::new(); labels.len()];
    for limit in [SNUG, Nm::MAX] {
        for (label, texts) in labels.iter().zip(&mut placed).filter(|(_, texts)| texts.is_empty()) {
            *texts = match label {
                Label::Set { choices } => {
                    let fits = |text: &Text| sheet.is_free(extent(text), text.layer);
                    choices.iter().find(|set| set.iter().all(fits)).cloned().unwrap_or_default()
                }
                Label::Caption { text, beside, reach, rivals } => {
                    Vec::from_iter(sheet.caption(text, *beside, limit.min(*reach), rivals))
                }
            };
            texts.iter().for_each(|text| sheet.add_text(text, &Transform::IDENTITY));
            // A caption between two labels of a set would read as one of them.
            for pair in texts.windows(2).filter(|pair| pair[0].horizontal == pair[1].horizontal) {
                let both = extent(&pair[0]).union(extent(&pair[1]));
                sheet.add(Shape::polygon(both.corners().to_vec()), 0, Some(pair[0].layer));
            }
        }
    }
    placed
}

fn extent(text: &Text) -> Rect {
    text.extent(&Transform::IDENTITY)
}

struct Sheet {
    outline: board::Outline,
    /// Each with the layer that it bars, or `None` for both.
    obstacles: Vec<(Shape, Option<Layer>)>,
    index: Index<usize>,
}

impl Sheet {
    fn new(board: &Board, bodies: &[(Rect, Layer)]) -> Self {
        let outline = board.outline(CURVE_ERROR);
        let edges = Vec::from_iter(outline.rings.iter().flat_map(|ring| ring_edges(ring)));
        let mut sheet = Self { outline, obstacles: Vec::new(), index: Index::new([]) };
        for Segment { a, b } in edges {
            sheet.add(Shape::capsule(a, b, 0), EDGE_GAP, None);
        }
        for &(body, layer) in bodies {
            sheet.add(Shape::polygon(body.corners().to_vec()), 0, Some(layer));
        }
        for footprint in &board.footprints {
            for pad in &footprint.pads {
                let place = footprint.pad_transform(pad);
                let gap = PAD_GAP + pad.mask_margin.or(footprint.mask_margin).unwrap_or(0).max(0);
                for (mask, silk) in [(Layer::F_MASK, Layer::F_SILK), (Layer::B_MASK, Layer::B_SILK)]
                {
                    if pad.layers.contains(mask) || pad.drill.is_some() {
                        let shapes = pad.shapes(CURVE_ERROR).into_iter().chain(pad.hole());
                        shapes.for_each(|shape| sheet.add(shape.placed(&place), gap, Some(silk)));
                    }
                }
            }
            let place = footprint.transform();
            for graphic in footprint.graphics.iter().filter(|graphic| is_silk(graphic.layer)) {
                for shape in graphic.shapes(CURVE_ERROR) {
                    sheet.add(shape.placed(&place), INK_GAP, Some(graphic.layer));
                }
            }
            footprint.texts.iter().for_each(|text| sheet.add_text(text, &place));
        }
        for graphic in board.graphics.iter().filter(|graphic| is_silk(graphic.layer)) {
            for shape in graphic.shapes(CURVE_ERROR) {
                sheet.add(shape, INK_GAP, Some(graphic.layer));
            }
        }
        board.texts.iter().for_each(|text| sheet.add_text(text, &Transform::IDENTITY));
        sheet
    }

    fn add(&mut self, mut shape: Shape, gap: Nm, layer: Option<Layer>) {
        shape.radius += gap;
        self.index.insert(shape.bounds(), self.obstacles.len());
        self.obstacles.push((shape, layer));
    }

    fn add_text(&mut self, text: &Text, place: &Transform) {
        if is_silk(text.layer) {
            let Rect { min, max } = text.extent(place);
            let level = text.angle.rem_euclid(180.0) == 0.0;
            let ends = if level { Point::new(WORD_GAP, 0) } else { Point::new(0, WORD_GAP) };
            let corners = Rect { min: min - ends, max: max + ends }.corners();
            self.add(Shape::polygon(corners.to_vec()), INK_GAP, Some(text.layer));
        }
    }

    fn is_free(&self, ink: Rect, layer: Layer) -> bool {
        let shape = Shape::polygon(ink.corners().to_vec());
        let mut near = self.index.query(ink).map(|&index| &self.obstacles[index]);
        !near.any(|(other, side)| side.is_none_or(|side| side == layer) && other.near(&shape, 0))
            && self.outline.contains(ink.centre())
    }

    fn caption(&self, text: &Text, beside: Rect, reach: Nm, rivals: &[Rect]) -> Option<Text> {
        let step = FINEST_STEP.max(reach / MOST_STEPS);
        let mut places = Vec::new();
        for angle in [0.0, 90.0] {
            let ink = extent(&Text { at: Point::default(), angle, ..text.clone() });
            // Level text reads best, unless it would stick out far beyond a narrow part.
            let handicap = if angle == 0.0 { 0 } else { mm(0.25) };
            for (score, centre) in around(beside, ink, reach, step) {
                places.push((score + handicap, centre - ink.centre(), angle, ink));
            }
        }
        places.sort_by_key(|place| place.0);
        let (_, at, angle, _) = places.into_iter().find(|&(_, at, _, ink)| {
            let ink = Rect { min: ink.min + at, max: ink.max + at };
            let own = remoteness(ink, beside);
            rivals.iter().all(|&rival| own <= remoteness(ink, rival) + DOUBT)
                && self.is_free(ink, text.layer)
        })?;
        Some(Text { at, angle, ..text.clone() })
    }
}

/// From a text's middle to the nearest point of a part.
fn remoteness(ink: Rect, body: Rect) -> f64 {
    let at = ink.centre();
    at.distance(Point::new(at.x.clamp(body.min.x, body.max.x), at.y.clamp(body.min.y, body.max.y)))
}

fn is_silk(layer: Layer) -> bool {
    layer == Layer::F_SILK || layer == Layer::B_SILK
}

/// Centres for `ink` on each side of `body`, scored by how far out and how far off centre they are.
fn around(body: Rect, ink: Rect, reach: Nm, step: Nm) -> Vec<(Nm, Point)> {
    let mut centres = Vec::new();
    for out in [Point::new(0, -1), Point::new(0, 1), Point::new(-1, 0), Point::new(1, 0)] {
        let along = Point::new(out.y.abs(), out.x.abs());
        let measure =
            |rect: Rect, way: Point| Point::new(rect.width(), rect.height()).dot(way).abs();
        let touching = (measure(body, out) + measure(ink, out)) / 2;
        let overhang = (measure(ink, along) - measure(body, along)).max(0);
        let slide = (measure(body, along) - measure(ink, along)).abs() / 2 + reach;
        let stride = step.max(slide / MOST_STEPS);
        for gap in (0..=reach / step).map(|n| n * step) {
            for shift in (-slide / stride..=slide / stride).map(|n| n * stride) {
                let centre = body.centre() + out * (touching + gap) + along * shift;
                centres.push((gap + shift.abs() / 2 + overhang / 2, centre));
            }
        }
    }
    centres
}
