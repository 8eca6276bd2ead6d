//! The standard apertures, and the shapes that macros share with them.

use std::f64::consts::TAU;

use crate::error::{Fault, quoted};
use crate::{Edge, Form, Primitive, Xy};

/// The specification allows 12; some CAM programs draw circles with more.
const MAX_CORNERS: f64 = 360.0;

pub fn standard(name: &[u8], values: &[f64], unit: f64) -> Result<Form, Fault> {
    let size = |x: f64, y: f64| Xy::new(x.abs(), y.abs()) * unit;
    let (solid, hole) = match (name, values) {
        (b"C", [diameter, hole @ ..]) => (Primitive::circle(Xy::ZERO, diameter.abs() * unit), hole),
        // Visula gives a square one size.
        (b"R", &[side]) => (rectangle(Xy::ZERO, size(side, side)), &[][..]),
        (b"R", [x, y, hole @ ..]) => (rectangle(Xy::ZERO, size(*x, *y)), hole),
        (b"O", &[side]) => (obround(size(side, side)), &[][..]),
        (b"O", [x, y, hole @ ..]) => (obround(size(*x, *y)), hole),
        (b"P", [diameter, corners, rest @ ..]) => {
            let (degrees, hole) = rest.split_first().unwrap_or((&0.0, &[]));
            (regular_polygon(Xy::ZERO, diameter * unit, *corners, *degrees)?, hole)
        }
        (b"C" | b"R" | b"O" | b"P", _) => return Err("its size is missing".into()),
        _ => return Err(format!("no macro is named {}", quoted(name))),
    };
    let hole = match *hole {
        [x, y, ..] if x > 0.0 && y > 0.0 => Some(rectangle(Xy::ZERO, size(x, y))),
        [diameter, ..] if diameter > 0.0 => Some(Primitive::circle(Xy::ZERO, diameter * unit)),
        _ => None,
    };
    let hole = hole.map(|hole| Primitive { dark: false, ..hole });
    Ok(Form::Shape {
        primitives: [solid].into_iter().chain(hole).collect(),
        diameter: (name == b"C").then(|| values[0].abs() * unit),
    })
}

pub fn rectangle(centre: Xy, size: Xy) -> Primitive {
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
    Primitive::polygon(corners.map(|(x, y)| centre + Xy::new(size.x * x, size.y * y)))
}

pub fn regular_polygon(
    centre: Xy,
    diameter: f64,
    corners: f64,
    degrees: f64,
) -> Result<Primitive, Fault> {
    if !(3.0..=MAX_CORNERS).contains(&corners) {
        return Err(format!("a polygon cannot have {corners} corners"));
    }
    let angle = |i: u32| degrees.to_radians() + TAU * f64::from(i) / corners.floor();
    Ok(Primitive::polygon(
        (0..corners as u32).map(|i| centre + Xy::polar(diameter / 2.0, angle(i))),
    ))
}

fn obround(size: Xy) -> Primitive {
    let radius = size.x.min(size.y) / 2.0;
    let end = size * 0.5 - Xy::new(radius, radius);
    let side = if size.x >= size.y { Xy::new(0.0, radius) } else { Xy::new(-radius, 0.0) };
    let half = |sign: f64| {
        let (centre, side) = (end * sign, side * sign);
        [Edge::Line(centre - side), Edge::Arc { to: centre + side, centre, clockwise: false }]
    };
    Primitive { dark: true, contour: [half(1.0), half(-1.0)].concat() }
}
