//! The box around an image, found without expanding its repeats.

use crate::{Bounds, Edge, Error, Figure, Form, Image, Linear, Object, Xy, limits};

pub fn bounds(image: &Image) -> Result<Option<Bounds>, Error> {
    let mut ruler = Ruler { image, known: vec![None; image.apertures.len()], work: 0 };
    let bounds = ruler.objects(&image.objects, Linear::IDENTITY);
    if ruler.work > limits::TRACED_EDGES {
        let limit = limits::TRACED_EDGES;
        return Err(Error::of_file(format!("turned apertures hold more than {limit} edges")));
    }
    if bounds.min.x > bounds.max.x {
        return Ok(None);
    }
    let sides = [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y];
    match sides.iter().all(|side| side.abs() <= limits::MAGNITUDE) {
        true => Ok(Some(bounds)),
        false => Err(Error::of_file("the image reaches further than a kilometre")),
    }
}

pub fn of_contour(contour: &[Edge], map: Linear) -> Bounds {
    let mut edges = contour.iter().map(|edge| edge.placed(map, Xy::ZERO));
    let Some(mut from) = edges.next().map(Edge::end) else { return Bounds::EMPTY };
    edges.fold(Bounds::of(from), |bounds, edge| {
        bounds.union(Bounds::of_edge(std::mem::replace(&mut from, edge.end()), edge))
    })
}

struct Ruler<'a> {
    image: &'a Image,
    /// Each aperture's box under the map it was last measured with.
    known: Vec<Option<(Linear, Bounds)>>,
    work: usize,
}

impl Ruler<'_> {
    fn objects(&mut self, objects: &[Object], outer: Linear) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for object in objects {
            bounds = bounds.union(self.object(object, outer));
        }
        bounds
    }

    #[inline(always)]
    fn object(&mut self, object: &Object, outer: Linear) -> Bounds {
        let (aperture, path) = match object.figure {
            Figure::Flash { aperture, at } => (aperture, Bounds::of(outer.apply(at))),
            Figure::Stroke { aperture, from, edge } => {
                (aperture, Bounds::of_edge(outer.apply(from), edge.placed(outer, Xy::ZERO)))
            }
            Figure::Region(ref edges) => {
                return self.contour(&self.image.edges[edges.clone()], outer);
            }
            Figure::Repeat { aperture, columns, rows, step } => {
                let (x, y) = (step.x * f64::from(columns - 1), step.y * f64::from(rows - 1));
                let corners = [(0.0, 0.0), (x, 0.0), (x, y), (0.0, y)];
                (aperture, of_contour(&corners.map(|(x, y)| Edge::Line(Xy::new(x, y))), outer))
            }
        };
        let map = match object.map {
            0 => outer,
            own => outer.after(self.image.maps[own as usize]),
        };
        match self.known[aperture as usize] {
            Some((known, bounds)) if known == map => bounds.swept(path),
            _ => self.aperture(aperture, map).swept(path),
        }
    }

    fn contour(&mut self, contour: &[Edge], map: Linear) -> Bounds {
        self.work += contour.len();
        of_contour(contour, map)
    }

    #[inline(never)]
    fn aperture(&mut self, index: u32, map: Linear) -> Bounds {
        if self.work > limits::TRACED_EDGES {
            return Bounds::EMPTY;
        }
        let bounds = match &self.image.aperture(index).form {
            Form::Block { objects, .. } => {
                self.work += objects.len();
                self.objects(objects, map)
            }
            Form::Shape { primitives, .. } => {
                self.work += primitives.len();
                let dark = primitives.iter().filter(|primitive| primitive.dark);
                let boxes = dark.map(|primitive| self.contour(&primitive.contour, map));
                boxes.reduce(Bounds::union).unwrap_or(Bounds::of(Xy::ZERO))
            }
        };
        self.known[index as usize] = Some((map, bounds));
        bounds
    }
}
