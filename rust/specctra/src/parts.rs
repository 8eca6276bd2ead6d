//! A design's images and their placement, as footprints.

use std::collections::hash_map::Entry;

use board::{Footprint, Pad};
use geom::{Nm, Point, Transform};
use rustc_hash::FxHashMap;

use crate::frame::Frame;
use crate::padstack::Library;
use crate::structure::keepouts;
use crate::syntax::{List, Result};

/// In all the placed pads and keep-outs: some ten times what the largest boards have.
const MAX_CORNERS: usize = 20_000_000;
/// What a pad weighs, in corners.
const PAD_CORNERS: usize = 20;

pub struct Parts<'a> {
    pub frame: Frame<'a>,
    pub library: &'a Library,
    /// What keep-outs are grown by.
    pub clearance: Nm,
}

impl Parts<'_> {
    /// The placed parts, their pads on no net.
    pub fn place(&self, design: &List) -> Result<Vec<Footprint>> {
        let mut images = FxHashMap::default();
        for library in design.all("library") {
            for image in library.all("image") {
                images.entry(image.word(0)?).or_insert((image, self.frame.within(library)?));
            }
        }
        let controls = design.lists.iter().flat_map(|section| section.all("place_control"));
        let rotate_first = controls.into_iter().any(|list| list.says("flip_style", "rotate_first"));
        let (mut footprints, mut corners) = (Vec::new(), 0);
        let mut built = FxHashMap::default();
        for placement in design.all("placement") {
            let frame = self.frame.within(placement)?;
            let components = placement.all("component");
            for (component, place) in components.flat_map(|c| c.all("place").map(move |p| (c, p))) {
                let (name, reference) = (component.word(0)?, place.word(0)?);
                let unknown = || component.error(format!("unknown image {name}"));
                let &(image, image_frame) = images.get(name).ok_or_else(unknown)?;
                if place.words.len() == 1 {
                    return Err(place.error(format!("{reference} is not placed")));
                }
                let back = place.word(3)?.eq_ignore_ascii_case("back");
                // An image may itself be drawn as it lies on the back.
                let mirrored = back != image.says("side", "back");
                let part: &Footprint = match built.entry((name, mirrored)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(slot) => slot.insert(self.image(image, image_frame, mirrored)?),
                };
                corners += weight(part);
                if corners > MAX_CORNERS {
                    return Err(place.error("the parts have more pads than any real board"));
                }
                let angle = place.number(4)?;
                footprints.push(Footprint {
                    reference: reference.into(),
                    value: place.word_of("pn").unwrap_or_default().into(),
                    at: frame.point(place, 1)?,
                    angle: if mirrored && rotate_first { -angle } else { angle },
                    back,
                    ..part.clone()
                });
            }
        }
        Ok(footprints)
    }

    fn image(&self, image: &List, frame: Frame, mirrored: bool) -> Result<Footprint> {
        let frame = frame.within(image)?;
        let facing = |p: Point| if mirrored { Point::new(-p.x, p.y) } else { p };
        let (mut pads, mut shaped) = (Vec::new(), FxHashMap::default());
        for pin in image.all("pin") {
            let (padstack, number) = (self.library.named(pin, 0)?, pin.word(1)?);
            let turn = pin.get("rotate").map_or(Ok(0.0), |rotate| rotate.number(0))?;
            let turn = if mirrored { -turn } else { turn };
            let place = Transform::new(facing(frame.point(pin, 2)?), turn);
            let shapes = shaped.entry(&padstack.name);
            let shapes = shapes.or_insert_with(|| padstack.pads(frame.stack, mirrored));
            pads.extend(shapes.iter().map(|pad| Pad {
                number: number.into(),
                at: place.apply(pad.at),
                angle: pad.angle + turn,
                ..pad.clone()
            }));
        }
        let mut zones = keepouts(image, frame, |_| self.clearance)?;
        for zone in zones.iter_mut().filter(|_| mirrored) {
            zone.layers = frame.stack.flipped(zone.layers);
            zone.rings.iter_mut().flatten().for_each(|point| *point = facing(*point));
        }
        Ok(Footprint { name: image.word(0)?.into(), pads, zones, ..Footprint::default() })
    }
}

fn weight(part: &Footprint) -> usize {
    let primitives = part.pads.iter().flat_map(|pad| &pad.primitives).map(|g| g.points.len());
    let rings = part.zones.iter().flat_map(|zone| &zone.rings).map(Vec::len);
    PAD_CORNERS * part.pads.len() + primitives.chain(rings).sum::<usize>()
}
