//! Gerber and Excellon images.

use std::collections::BTreeMap;

use gerber::{Edge, Figure, Kind, Object, Place, Xy};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::seam::{from_json, to_json, value_error};

/// More dictionaries than this would take gigabytes.
const MAX_LISTED_OBJECTS: u64 = 2_000_000;

/// What one Gerber or drill file draws.
#[pyclass(frozen, module = "soldermask_base._native.gerber_reader")]
struct Image(gerber::Image);

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Gerber => "gerber",
        Kind::Excellon => "excellon",
    }
}

/// To the nanometre, which drops the noise of converting inches.
fn tidy(mm: f64) -> f64 {
    (mm * 1e6).round() / 1e6 + 0.0
}

#[pymethods]
impl Image {
    #[getter]
    fn kind(&self) -> &'static str {
        kind_name(self.0.kind)
    }

    #[getter]
    fn counts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let gerber::Counts { flashes, draws, arcs, regions } = self.0.counts;
        let counts: &[_] = match self.0.kind {
            Kind::Gerber => {
                &[("flashes", flashes), ("draws", draws), ("arcs", arcs), ("regions", regions)]
            }
            Kind::Excellon => &[("holes", flashes), ("slots", draws + arcs)],
        };
        pyo3::types::IntoPyDict::into_py_dict(counts, py)
    }

    #[getter]
    fn bbox_mm(&self) -> Option<(f64, f64, f64, f64)> {
        self.0.bounds.map(|b| [b.min.x, b.min.y, b.max.x, b.max.y].map(tidy).into())
    }

    #[getter]
    fn diameters_mm(&self) -> Vec<f64> {
        self.0.diameters().into_iter().map(tidy).collect()
    }

    #[getter]
    fn negative(&self) -> bool {
        self.0.negative
    }

    #[getter]
    fn attributes(&self) -> &BTreeMap<String, String> {
        &self.0.file_attributes
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings.iter().map(ToString::to_string).collect()
    }

    fn objects<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        if self.0.counts.total() > MAX_LISTED_OBJECTS {
            return Err(value_error(format!("more than {MAX_LISTED_OBJECTS} objects to list")));
        }
        let mut objects = Vec::new();
        self.0.expand(|object, place| self.describe(py, object, place).map(|d| objects.push(d)))?;
        Ok(objects)
    }
}

impl Image {
    fn describe<'py>(
        &self,
        py: Python<'py>,
        object: &Object,
        place: Place,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (image, entry) = (&self.0, PyDict::new(py));
        let (kind, aperture, path) = match object.figure {
            Figure::Flash { aperture, at } => ("flash", Some(aperture), vec![Edge::Line(at)]),
            Figure::Stroke { aperture, from, edge } => {
                let kind = if let Edge::Line(_) = edge { "draw" } else { "arc" };
                (kind, Some(aperture), vec![Edge::Line(from), edge])
            }
            Figure::Region(ref edges) => ("region", None, image.edges[edges.clone()].to_vec()),
            Figure::Repeat { .. } => unreachable!("repeats are expanded"),
        };
        let aperture = aperture.map(|index| image.aperture(index));
        let pair = |point: Xy| (tidy(point.x), tidy(point.y));
        let path: Vec<Edge> = path.iter().map(|edge| edge.placed(place.map, place.shift)).collect();
        let arcs = path.iter().enumerate().filter_map(|(index, edge)| match *edge {
            Edge::Arc { centre, clockwise, .. } => Some((index, (pair(centre), clockwise))),
            Edge::Line(_) => None,
        });
        let scale = place.map.scale() * image.maps[object.map as usize].scale();
        let sets =
            aperture.map(|aperture| aperture.attributes).into_iter().chain([object.attributes]);
        entry.set_item("kind", kind)?;
        entry.set_item("dark", object.dark != place.inverted)?;
        entry.set_item("points", path.iter().map(|edge| pair(edge.end())).collect::<Vec<_>>())?;
        entry.set_item("arcs", arcs.collect::<BTreeMap<_, _>>())?;
        entry.set_item("aperture", aperture.map(|aperture| aperture.number))?;
        entry.set_item(
            "diameter_mm",
            aperture.and_then(|a| a.diameter()).map(|d| tidy(d * scale)),
        )?;
        entry.set_item(
            "attributes",
            sets.flat_map(|set| image.attributes(set)).collect::<BTreeMap<_, _>>(),
        )?;
        Ok(entry)
    }
}

#[pyfunction]
fn kind(data: &[u8]) -> Option<&'static str> {
    gerber::kind(data).map(kind_name)
}

#[pyfunction]
fn parse(py: Python<'_>, data: &[u8], drill_format: &[u8]) -> PyResult<Image> {
    py.detach(|| gerber::read(data, drill_format)).map(Image).map_err(value_error)
}

#[pyfunction]
fn svg(py: Python<'_>, layers: Vec<(Py<Image>, [u8; 3], f64)>) -> PyResult<String> {
    let layers: Vec<_> =
        layers.iter().map(|(image, rgb, opacity)| (&image.get().0, *rgb, *opacity)).collect();
    py.detach(|| gerber::svg(&layers)).map_err(value_error)
}

/// How the copper (front to back) and the drills differ from the board, as JSON.
#[pyfunction]
fn read_back(
    py: Python<'_>,
    board: &[u8],
    layers: Vec<Py<Image>>,
    drills: Vec<Py<Image>>,
) -> PyResult<Vec<u8>> {
    let [layers, drills] = [&layers, &drills]
        .map(|images| images.iter().map(|image| &image.get().0).collect::<Vec<_>>());
    py.detach(|| {
        to_json(&readback::faults(&from_json(board)?, &layers, &drills).map_err(value_error)?)
    })
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Image>()?;
    module.add_function(wrap_pyfunction!(kind, module)?)?;
    module.add_function(wrap_pyfunction!(parse, module)?)?;
    module.add_function(wrap_pyfunction!(read_back, module)?)?;
    module.add_function(wrap_pyfunction!(svg, module)?)
}
