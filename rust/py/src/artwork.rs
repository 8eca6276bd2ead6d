//! Lettering, and the board as it is drawn in files.

use board::Text;
use geom::{Nm, Transform};
use pyo3::prelude::*;

use crate::seam::from_json;

#[pyfunction]
fn text_extent(text: &[u8]) -> PyResult<(Nm, Nm, Nm, Nm)> {
    let extent = from_json::<Text>(text)?.extent(&Transform::IDENTITY);
    Ok((extent.min.x, extent.min.y, extent.max.x, extent.max.y))
}

#[pyfunction]
fn text_strokes(text: &[u8]) -> PyResult<Vec<Vec<(Nm, Nm)>>> {
    let strokes = from_json::<Text>(text)?.strokes(&Transform::IDENTITY);
    Ok(strokes.iter().map(|stroke| stroke.iter().map(|p| (p.x, p.y)).collect()).collect())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(text_extent, module)?)?;
    module.add_function(wrap_pyfunction!(text_strokes, module)?)
}
