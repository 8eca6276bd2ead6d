//! Aperture macros and their primitives.

use super::apertures::{rectangle, regular_polygon};
use super::expression::{Expressions, variable};
use crate::error::{Fault, quoted};
use crate::{Edge, Form, Linear, Primitive, Xy};

/// More than any moiré target has.
const MAX_RINGS: f64 = 100.0;
/// The most values that a primitive other than an outline takes.
const MAX_VALUES: usize = 9;

pub struct Macro(Vec<Statement>);

struct Statement {
    /// The variable that takes the value; without one, the values are a primitive.
    target: Option<usize>,
    values: Expressions,
}

impl Macro {
    /// From the words of its body, without blanks.
    pub fn parse(words: impl Iterator<Item = Vec<u8>>) -> Result<Self, Fault> {
        let statement = |word: Vec<u8>| match word.iter().position(|&byte| byte == b'=') {
            Some(equals) if word[0] == b'$' => Ok(Statement {
                target: Some(variable(&word[1..equals])?),
                values: Expressions::parse(&word[equals + 1..])?,
            }),
            Some(_) => Err(format!("cannot read {}", quoted(&word))),
            None => Ok(Statement { target: None, values: Expressions::parse(&word)? }),
        };
        let is_code = |word: &Vec<u8>| !matches!(word[..], [] | [b'0', ..]);
        words.filter(is_code).map(statement).collect::<Result<_, _>>().map(Self)
    }

    /// The shape for these arguments. Its cost is added to `work`.
    pub fn expand(&self, arguments: &[f64], unit: f64, work: &mut usize) -> Result<Form, Fault> {
        let (mut variables, mut primitives) = (arguments.to_vec(), Vec::new());
        for statement in &self.0 {
            *work += 1 + statement.values.steps();
            if *work > crate::limits::APERTURE_WORK {
                break;
            }
            let mut values = statement.values.evaluate(&variables)?;
            if let Some(index) = statement.target {
                *work += index.saturating_sub(variables.len());
                variables.resize(variables.len().max(index + 1), 0.0);
                variables[index] = values.first().copied().unwrap_or_default();
                continue;
            }
            // A rotation, or any other value left off the end, is zero.
            values.extend([0.0; MAX_VALUES]);
            let (shapes, dark, degrees) = primitive(values[0], &values[1..])?;
            let turn = Linear::turn(degrees);
            let map = Linear { x: turn.x * unit, y: turn.y * unit };
            for mut shape in shapes {
                *work += shape.contour.len();
                shape.contour.iter_mut().for_each(|edge| *edge = edge.placed(map, Xy::ZERO));
                primitives.push(Primitive { dark, ..shape });
            }
        }
        Ok(Form::Shape { primitives, diameter: None })
    }
}

/// A primitive's shapes, its exposure, and its turn about the macro's origin.
fn primitive(code: f64, v: &[f64]) -> Result<(Vec<Primitive>, bool, f64), Fault> {
    let xy = |i: usize| Xy::new(v[i], v[i + 1]);
    let (shape, degrees) = match code as u32 {
        1 => (Primitive::circle(xy(2), v[1].abs()), v[4]),
        2 | 20 => (vector_line(xy(2), xy(4), v[1]), v[6]),
        21 => (rectangle(xy(3), xy(1)), v[5]),
        22 => (rectangle(xy(3) + xy(1) * 0.5, xy(1)), v[5]),
        4 => {
            let end = 4 + 2 * v[1] as usize;
            if end + MAX_VALUES > v.len() + 2 {
                return Err(format!("an outline has fewer than its {} corners", v[1]));
            }
            // Some writers count the closing point among the corners, and so come two short.
            let end = if end + MAX_VALUES > v.len() { end - 2 } else { end };
            (Primitive::polygon((2..end).step_by(2).map(xy)), v[end])
        }
        5 => (regular_polygon(xy(2), v[4], v[1], 0.0)?, v[5]),
        6 => return Ok((moire(xy(0), &v[2..]), true, v[8])),
        7 => return Ok((thermal(xy(0), v[2] / 2.0, v[3] / 2.0, v[4] / 2.0), true, v[5])),
        _ => return Err(format!("{code} is not a macro primitive")),
    };
    Ok((vec![shape], v[0] != 0.0, degrees))
}

fn vector_line(from: Xy, to: Xy, width: f64) -> Primitive {
    let along = to - from;
    let side = along.left() * (width / 2.0 / along.length().max(f64::EPSILON));
    Primitive::polygon([from - side, to - side, to + side, from + side])
}

fn moire(centre: Xy, v: &[f64]) -> Vec<Primitive> {
    let (diameter, thickness, gap, rings, hair, length) = (v[0], v[1], v[2], v[3], v[4], v[5]);
    let outer = |ring: u32| diameter - 2.0 * f64::from(ring) * (thickness + gap);
    let ring = |outer: f64| {
        let mut ring = Primitive::circle(centre, outer);
        let to = centre + Xy::new(outer / 2.0 - thickness, 0.0);
        if to.x > centre.x {
            ring.contour.extend([Edge::Line(to), Edge::Arc { to, centre, clockwise: true }]);
        }
        ring
    };
    let rings = (0..rings.min(MAX_RINGS) as u32).map(outer).filter(|&d| d > 0.0).map(ring);
    let hairs = [Xy::new(length, hair), Xy::new(hair, length)].map(|size| rectangle(centre, size));
    rings.chain(hairs).collect()
}

/// A ring between two radii, less a cross whose arms reach `gap` to each side of the axes.
fn thermal(centre: Xy, outer: f64, inner: f64, gap: f64) -> Vec<Primitive> {
    let reach = |radius: f64| (radius * radius - gap * gap).max(0.0).sqrt();
    let (far, near) = (reach(outer), reach(inner));
    if far <= gap {
        return Vec::new();
    }
    let arc = |x, y, clockwise| Edge::Arc { to: Xy::new(x, y), centre: Xy::ZERO, clockwise };
    let mut quarter = vec![Edge::Line(Xy::new(far, gap)), arc(gap, far, false)];
    quarter.push(Edge::Line(Xy::new(gap, near.max(gap))));
    if near > gap {
        quarter.push(arc(near, gap, true));
    }
    let turned = |degrees| Primitive {
        dark: true,
        contour: quarter.iter().map(|edge| edge.placed(Linear::turn(degrees), centre)).collect(),
    };
    [0.0, 90.0, 180.0, 270.0].map(turned).into()
}
