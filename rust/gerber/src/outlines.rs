//! An image as plain polygons, with blocks and repeats expanded.

use crate::{Edge, Error, Figure, Form, Image, Linear, Object, Primitive, Xy, limits};

/// One object: rings that are filled or, if not dark, erased from the object, in order.
pub struct Outline {
    pub dark: bool,
    pub rings: Vec<(bool, Vec<Xy>)>,
}

/// Where a block's objects land.
#[derive(Clone, Copy)]
pub struct Place {
    pub map: Linear,
    pub shift: Xy,
    /// Whether dark and clear change places.
    pub inverted: bool,
}

impl Place {
    pub(crate) const TOP: Self = Self { map: Linear::IDENTITY, shift: Xy::ZERO, inverted: false };
}

impl Image {
    /// Calls `visit` with each flash, stroke and region in drawing order, blocks and repeats
    /// expanded, until it returns an error.
    pub fn expand<E>(
        &self,
        mut visit: impl FnMut(&Object, Place) -> Result<(), E>,
    ) -> Result<(), E> {
        self.expand_within(&self.objects, Place::TOP, &mut visit)
    }

    fn expand_within<E>(
        &self,
        objects: &[Object],
        outer: Place,
        visit: &mut impl FnMut(&Object, Place) -> Result<(), E>,
    ) -> Result<(), E> {
        for object in objects {
            let (aperture, at, columns, rows, step) = match object.figure {
                Figure::Flash { aperture, at } => (aperture, at, 1, 1, Xy::ZERO),
                Figure::Repeat { aperture, columns, rows, step } => {
                    (aperture, Xy::ZERO, columns, rows, step)
                }
                _ => {
                    visit(object, outer)?;
                    continue;
                }
            };
            let Form::Block { objects, counts, .. } = &self.aperture(aperture).form else {
                visit(object, outer)?;
                continue;
            };
            for copy in (0..columns * rows).take_while(|_| counts.total() > 0) {
                let along =
                    Xy::new(step.x * f64::from(copy / rows), step.y * f64::from(copy % rows));
                let inner = Place {
                    map: outer.map.after(self.maps[object.map as usize]),
                    shift: outer.map.apply(at + along) + outer.shift,
                    inverted: outer.inverted ^ !object.dark,
                };
                self.expand_within(objects, inner, visit)?;
            }
        }
        Ok(())
    }

    /// Every object as polygons whose chords stray no further than `error` from the true arcs.
    pub fn outlines(&self, error: f64) -> Result<Vec<Outline>, Error> {
        let (mut outlines, mut corners) = (Vec::new(), 0);
        self.expand(|object, place| {
            let outline = self.outline(object, place, error);
            corners += 1 + outline.rings.iter().map(|(_, ring)| ring.len()).sum::<usize>();
            outlines.push(outline);
            match corners > limits::TRACED_EDGES {
                true => Err(Error::of_file(format!("more than {} edges", limits::TRACED_EDGES))),
                false => Ok(()),
            }
        })?;
        Ok(outlines)
    }

    /// One of the objects that [`Image::expand`] visits, as polygons.
    pub fn outline(&self, object: &Object, place: Place, error: f64) -> Outline {
        let pen = place.map.after(self.maps[object.map as usize]);
        let rings = match object.figure {
            Figure::Flash { aperture, at } => {
                let at = place.map.apply(at) + place.shift;
                let ring = |p: &Primitive| (p.dark, flattened(&p.contour, pen, at, error));
                self.primitives(aperture).iter().map(ring).collect()
            }
            Figure::Stroke { aperture, from, edge } => {
                let path = flattened(&[Edge::Line(from), edge], place.map, place.shift, error);
                let rings = self.swept(aperture, pen, &path, error);
                rings.into_iter().map(|ring| (true, ring)).collect()
            }
            Figure::Region(ref edges) => {
                vec![(true, flattened(&self.edges[edges.clone()], place.map, place.shift, error))]
            }
            Figure::Repeat { .. } => Vec::new(),
        };
        Outline { dark: object.dark != place.inverted, rings }
    }

    fn primitives(&self, aperture: u32) -> &[Primitive] {
        match &self.aperture(aperture).form {
            Form::Shape { primitives, .. } => primitives,
            Form::Block { .. } => &[],
        }
    }

    /// What a pen covers along each piece of `path`. A hole in it leaves no trace.
    fn swept(&self, aperture: u32, pen: Linear, path: &[Xy], error: f64) -> Vec<Vec<Xy>> {
        if let Some(diameter) = self.aperture(aperture).diameter() {
            let radius = diameter * pen.scale() / 2.0;
            return path.windows(2).map(|ends| capsule(ends[0], ends[1], radius, error)).collect();
        }
        let solid = self.primitives(aperture).iter().filter(|primitive| primitive.dark);
        let nib = hull(solid.flat_map(|p| flattened(&p.contour, pen, Xy::ZERO, error)).collect());
        let piece =
            |ends: &[Xy]| hull(nib.iter().flat_map(|&c| [ends[0] + c, ends[1] + c]).collect());
        path.windows(2).map(piece).collect()
    }
}

fn flattened(contour: &[Edge], map: Linear, shift: Xy, error: f64) -> Vec<Xy> {
    let mut points = Vec::with_capacity(contour.len());
    for edge in contour {
        let edge = edge.placed(map, shift);
        edge.flatten(points.last().copied().unwrap_or(edge.end()), error, &mut points);
    }
    points
}

fn capsule(from: Xy, to: Xy, radius: f64, error: f64) -> Vec<Xy> {
    let along = if from == to { Xy::new(1.0, 0.0) } else { to - from };
    let side = along.left() * (radius / along.length());
    let cap = |centre: Xy, side: Xy| {
        [Edge::Line(centre - side), Edge::Arc { to: centre + side, centre, clockwise: false }]
    };
    flattened(
        [cap(to, side), cap(from, side * -1.0)].as_flattened(),
        Linear::IDENTITY,
        Xy::ZERO,
        error,
    )
}

/// The convex hull, by Andrew's monotone chain.
fn hull(mut points: Vec<Xy>) -> Vec<Xy> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let chain = |points: &mut dyn Iterator<Item = &Xy>| {
        let mut chain: Vec<Xy> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if (b - a).cross(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [chain(&mut points.iter()), chain(&mut points.iter().rev())].concat()
}
