//! What a file draws. Blocks and repeats stay folded, so an image is no larger than its file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::error::Fault;
use crate::{Bounds, Edge, Linear, Remark, Xy, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Gerber,
    /// Tools are round apertures, holes are flashes, and slots are strokes.
    Excellon,
}

#[derive(Clone, Debug)]
pub struct Image {
    pub kind: Kind,
    /// In drawing order.
    pub objects: Vec<Object>,
    pub apertures: Vec<Aperture>,
    /// The contours of all regions, end to end.
    pub edges: Vec<Edge>,
    /// The aperture transformations; the first is the identity.
    pub maps: Vec<Linear>,
    /// Each attribute as `name,value,...`; the first set is empty.
    pub attribute_sets: Vec<Vec<Arc<str>>>,
    pub file_attributes: BTreeMap<String, String>,
    /// Whether dark and clear change places over the whole plane.
    pub negative: bool,
    pub counts: Counts,
    /// Around all objects, dark or clear.
    pub bounds: Option<Bounds>,
    /// What was skipped or assumed.
    pub warnings: Vec<Remark>,
    /// How many objects have been moved into blocks.
    pub(crate) folded: usize,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub figure: Figure,
    pub dark: bool,
    /// Index into [`Image::maps`].
    pub map: u32,
    /// Index into [`Image::attribute_sets`].
    pub attributes: u32,
}

#[derive(Clone, Debug)]
pub enum Figure {
    Flash {
        aperture: u32,
        at: Xy,
    },
    Stroke {
        aperture: u32,
        from: Xy,
        edge: Edge,
    },
    /// One contour, as a range of [`Image::edges`].
    Region(Range<usize>),
    /// A block, copied up each column and then column by column.
    Repeat {
        aperture: u32,
        columns: u32,
        rows: u32,
        step: Xy,
    },
}

#[derive(Clone, Debug)]
pub struct Aperture {
    /// The D code or tool number.
    pub number: u32,
    pub form: Form,
    /// Index into [`Image::attribute_sets`].
    pub attributes: u32,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// A clear primitive erases only the primitives before it. A circle has a `diameter`.
    Shape {
        primitives: Vec<Primitive>,
        diameter: Option<f64>,
    },
    Block {
        objects: Vec<Object>,
        counts: Counts,
        depth: u32,
    },
}

/// A filled contour.
#[derive(Clone, Debug)]
pub struct Primitive {
    pub dark: bool,
    pub contour: Vec<Edge>,
}

/// Objects after blocks and repeats are expanded, dark and clear alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub flashes: u64,
    pub draws: u64,
    pub arcs: u64,
    pub regions: u64,
}

impl Counts {
    pub fn total(self) -> u64 {
        self.flashes + self.draws + self.arcs + self.regions
    }
}

impl Primitive {
    pub(crate) fn polygon(corners: impl IntoIterator<Item = Xy>) -> Self {
        Self { dark: true, contour: corners.into_iter().map(Edge::Line).collect() }
    }

    pub(crate) fn circle(centre: Xy, diameter: f64) -> Self {
        let to = centre + Xy::new(diameter / 2.0, 0.0);
        Self {
            dark: true,
            contour: vec![Edge::Line(to), Edge::Arc { to, centre, clockwise: false }],
        }
    }
}

impl Form {
    /// How many edges a shape has; none for a block.
    pub(crate) fn edges(&self) -> Option<usize> {
        match self {
            Self::Shape { primitives, .. } => {
                Some(primitives.iter().map(|p| p.contour.len()).sum())
            }
            Self::Block { .. } => None,
        }
    }
}

impl Aperture {
    pub fn diameter(&self) -> Option<f64> {
        match self.form {
            Form::Shape { diameter, .. } => diameter,
            Form::Block { .. } => None,
        }
    }
}

impl Object {
    #[inline]
    pub(crate) fn plain(figure: Figure) -> Self {
        Self { figure, dark: true, map: 0, attributes: 0 }
    }
}

impl Image {
    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            kind,
            objects: Vec::new(),
            apertures: Vec::new(),
            edges: Vec::new(),
            maps: vec![Linear::IDENTITY],
            attribute_sets: vec![Vec::new()],
            file_attributes: BTreeMap::new(),
            negative: false,
            counts: Counts::default(),
            bounds: None,
            warnings: Vec::new(),
            folded: 0,
        }
    }

    #[inline]
    pub fn aperture(&self, index: u32) -> &Aperture {
        &self.apertures[index as usize]
    }

    /// The attributes of one set, as names and values.
    pub fn attributes(&self, set: u32) -> impl Iterator<Item = (&str, &str)> {
        self.attribute_sets[set as usize].iter().map(|text| crate::attributes::split(text))
    }

    /// The distinct diameters of the round apertures or tools in use, ascending.
    pub fn diameters(&self) -> Vec<f64> {
        let mut used = vec![false; self.apertures.len()];
        for object in self.all_objects() {
            if let Figure::Flash { aperture, .. } | Figure::Stroke { aperture, .. } = object.figure
            {
                used[aperture as usize] = true;
            }
        }
        let in_use = self.apertures.iter().zip(used).filter(|(_, used)| *used);
        let mut diameters: Vec<f64> = in_use.filter_map(|(tool, _)| tool.diameter()).collect();
        diameters.sort_by(f64::total_cmp);
        diameters.dedup();
        diameters
    }

    /// Each object once, as stored: at the top level or in a block.
    pub(crate) fn all_objects(&self) -> impl Iterator<Item = &Object> {
        let in_blocks = self.apertures.iter().flat_map(|aperture| match &aperture.form {
            Form::Block { objects, .. } => objects.as_slice(),
            Form::Shape { .. } => &[],
        });
        self.objects.iter().chain(in_blocks)
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.objects.len() + self.edges.len() + self.folded > limits::STORED
    }

    pub(crate) fn add_aperture(&mut self, number: u32, form: Form, attributes: u32) -> u32 {
        self.apertures.push(Aperture { number, form, attributes });
        self.apertures.len() as u32 - 1
    }

    /// Makes an aperture of the objects from `first` on, and takes them out of the image.
    pub(crate) fn fold(&mut self, first: usize, number: u32) -> Result<u32, Fault> {
        let objects = self.objects.split_off(first);
        self.folded += objects.len();
        let (counts, depth) = self.tally(&objects)?;
        Ok(self.add_aperture(number, Form::Block { objects, counts, depth: depth + 1 }, 0))
    }

    /// What `objects` expand to, and how deep their blocks lie; a fault if past a limit.
    pub(crate) fn tally(&self, objects: &[Object]) -> Result<(Counts, u32), Fault> {
        let (mut sum, mut deepest) = (Counts::default(), 0);
        for object in objects {
            let (aperture, copies) = match object.figure {
                Figure::Flash { aperture, .. } => (aperture, 1),
                Figure::Repeat { aperture, columns, rows, .. } => {
                    (aperture, u64::from(columns) * u64::from(rows))
                }
                Figure::Stroke { edge, .. } => {
                    *(if let Edge::Line(_) = edge { &mut sum.draws } else { &mut sum.arcs }) += 1;
                    continue;
                }
                Figure::Region(_) => {
                    sum.regions += 1;
                    continue;
                }
            };
            let Form::Block { counts, depth, .. } = self.aperture(aperture).form else {
                sum.flashes += 1;
                continue;
            };
            sum.flashes += counts.flashes * copies;
            sum.draws += counts.draws * copies;
            sum.arcs += counts.arcs * copies;
            sum.regions += counts.regions * copies;
            deepest = deepest.max(depth);
            if sum.total() > limits::OBJECTS {
                return Err(format!("repeats make more than {} objects", limits::OBJECTS));
            }
        }
        if deepest > limits::NESTING {
            return Err(too_deep());
        }
        Ok((sum, deepest))
    }
}

pub(crate) fn too_many() -> Fault {
    format!("more than {} objects and edges are written out", limits::STORED)
}

pub(crate) fn too_deep() -> Fault {
    format!("nested more than {} deep", limits::NESTING)
}

/// A count of copies, within the limit.
pub(crate) fn repeats(count: f64) -> Result<u32, Fault> {
    match (0.0..=f64::from(limits::REPEATS)).contains(&count) {
        true => Ok(count as u32),
        false => Err(format!("a repeat count of {count} is outside 0 to {}", limits::REPEATS)),
    }
}
