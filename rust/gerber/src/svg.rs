//! Images as SVG. Apertures and blocks are defined once and used, so the picture stays as small
//! as the file. A layer with clear objects is painted in white and black into a mask.

use std::f64::consts::PI;
use std::fmt::{self, Display, Write};

use rustc_hash::FxHashSet;

use crate::extent::of_contour;
use crate::{
    Bounds, Edge, Error, Figure, Form, Image, Linear, Object, Place, Primitive, Xy, limits,
};

/// How far, in mm, a chord may stray where a pen that is not round follows an arc.
const CHORD_ERROR: f64 = 0.002;
/// In mm, so that a line drawn with no width, as outlines often are, can be seen.
const HAIRLINE: f64 = 0.02;
/// In mm, around the picture.
const MARGIN: f64 = 0.5;

/// One picture of the layers, the first at the bottom, each with a colour and an opacity.
pub fn svg(layers: &[(&Image, [u8; 3], f64)]) -> Result<String, Error> {
    let mut out = String::new();
    // Writing to a string cannot fail, so only the painter's limit can.
    write_picture(&mut out, layers).map(|()| out).map_err(|_| {
        Error::of_file(format!(
            "the picture needs more than {} copies and corners",
            limits::PICTURE_EXTRAS
        ))
    })
}

fn write_picture(out: &mut String, layers: &[(&Image, [u8; 3], f64)]) -> fmt::Result {
    let all = layers.iter().filter_map(|(image, ..)| image.bounds).reduce(Bounds::union);
    let frame = Frame::around(all.unwrap_or(Bounds::of(Xy::ZERO)));
    let (width, height) = (Mm(frame.size.x), Mm(frame.size.y));
    let corner = Xy::new(frame.min.x, -frame.min.y - frame.size.y);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="{corner} {width} {height}">
<g transform="scale(1 -1)" stroke-linecap="round" stroke-linejoin="round">"#
    )?;
    for (layer, &(image, [r, g, b], opacity)) in layers.iter().enumerate() {
        let masked = image.negative || image.all_objects().any(|object| !object.dark);
        let mut painter = Painter {
            image,
            layer,
            masked,
            extras: 0,
            defs: String::new(),
            defined: FxHashSet::default(),
        };
        let body = painter.objects(&image.objects, image.negative)?;
        writeln!(out, "<defs>{}</defs>", painter.defs)?;
        writeln!(out, r##"<g color="#{r:02x}{g:02x}{b:02x}" opacity="{}">"##, Mm(opacity))?;
        if masked {
            let ground = paint(image.negative);
            writeln!(out, r#"<mask id="m{layer}" maskUnits="userSpaceOnUse" {frame}>"#)?;
            writeln!(out, r#"<rect {frame} fill="{ground}"/>{body}</mask>"#)?;
            writeln!(out, r#"<rect {frame} fill="currentColor" mask="url(#m{layer})"/>"#)?;
        } else {
            out.push_str(&body);
        }
        out.push_str("</g>\n");
    }
    out.write_str("</g>\n</svg>\n")
}

fn paint(dark: bool) -> &'static str {
    if dark { "#fff" } else { "#000" }
}

struct Painter<'a> {
    image: &'a Image,
    layer: usize,
    masked: bool,
    extras: usize,
    defs: String,
    defined: FxHashSet<String>,
}

impl Painter<'_> {
    fn spend(&mut self, extras: usize) -> fmt::Result {
        self.extras += extras;
        if self.extras > limits::PICTURE_EXTRAS { Err(fmt::Error) } else { Ok(()) }
    }

    fn objects(&mut self, objects: &[Object], inverted: bool) -> Result<String, fmt::Error> {
        let mut out = String::new();
        for run in objects.chunk_by(|a, b| a.dark == b.dark) {
            let dark = run[0].dark != inverted;
            let colour = if self.masked { paint(dark) } else { "currentColor" };
            writeln!(out, r#"<g fill="{colour}">"#)?;
            for group in run.chunk_by(|a, b| {
                self.image.round_pen(a).is_some_and(|pen| self.image.round_pen(b) == Some(pen))
            }) {
                match self.image.round_pen(&group[0]) {
                    Some(width) => strokes(&mut out, group, width, colour)?,
                    None => self.object(&mut out, &group[0], dark)?,
                }
            }
            out.push_str("</g>\n");
        }
        Ok(out)
    }

    fn object(&mut self, out: &mut String, object: &Object, dark: bool) -> fmt::Result {
        match object.figure {
            Figure::Flash { aperture, at } => {
                let id = self.aperture(aperture, !dark)?;
                match self.image.maps[object.map as usize] {
                    Linear::IDENTITY => place(out, &id, at),
                    Linear { x, y } => writeln!(
                        out,
                        r##"<use href="#{id}" transform="matrix({} {} {} {} {at})"/>"##,
                        x.x as f32, x.y as f32, y.x as f32, y.y as f32
                    ),
                }
            }
            Figure::Region(ref edges) => {
                writeln!(out, r#"<path d="{}z"/>"#, Path(&self.image.edges[edges.clone()]))
            }
            Figure::Stroke { .. } => {
                for (_, ring) in self.image.outline(object, Place::TOP, CHORD_ERROR).rings {
                    self.spend(ring.len())?;
                    writeln!(out, r#"<path d="{}z"/>"#, Path(&Primitive::polygon(ring).contour))?;
                }
                Ok(())
            }
            Figure::Repeat { aperture, columns, rows, step } => {
                self.spend((columns + rows) as usize)?;
                let block = self.aperture(aperture, !dark)?;
                let column = format!("{block}c");
                if self.defined.insert(column.clone()) {
                    write!(self.defs, r#"<g id="{column}">"#)?;
                    for row in 0..rows {
                        place(&mut self.defs, &block, Xy::new(0.0, step.y * f64::from(row)))?;
                    }
                    self.defs.push_str("</g>\n");
                }
                (0..columns)
                    .try_for_each(|i| place(out, &column, Xy::new(step.x * f64::from(i), 0.0)))
            }
        }
    }

    /// The id of the aperture's definition, which is written if it is new.
    fn aperture(&mut self, index: u32, inverted: bool) -> Result<String, fmt::Error> {
        let form = &self.image.aperture(index).form;
        let twin = if inverted && matches!(form, Form::Block { .. }) { "i" } else { "" };
        let id = format!("a{}-{index}{twin}", self.layer);
        if !self.defined.contains(&id) {
            let body = match form {
                Form::Block { objects, .. } => self.objects(objects, inverted)?,
                Form::Shape { primitives, .. } => shape(primitives, &id)?,
            };
            writeln!(self.defs, r#"<g id="{id}">{body}</g>"#)?;
            self.defined.insert(id.clone());
        }
        Ok(id)
    }
}

impl Image {
    /// The width of a stroke with a round aperture.
    fn round_pen(&self, object: &Object) -> Option<f64> {
        let Figure::Stroke { aperture, .. } = object.figure else { return None };
        Some(self.aperture(aperture).diameter()? * self.maps[object.map as usize].scale())
    }
}

fn place(out: &mut String, id: &str, at: Xy) -> fmt::Result {
    writeln!(out, r##"<use href="#{id}" x="{}" y="{}"/>"##, Mm(at.x), Mm(at.y))
}

fn strokes(out: &mut String, group: &[Object], width: f64, colour: &str) -> fmt::Result {
    /// XML parsers refuse very long attributes.
    const STROKES_A_PATH: usize = 2000;
    let width = Mm(if width > 0.0 { width } else { HAIRLINE });
    for chunk in group.chunks(STROKES_A_PATH) {
        write!(out, r#"<path fill="none" stroke="{colour}" stroke-width="{width}" d=""#)?;
        let mut pen = None;
        for object in chunk {
            let Figure::Stroke { from, edge, .. } = object.figure else { continue };
            if pen.replace(edge.end()) != Some(from) {
                write!(out, "M{from}")?;
            }
            step(out, from, edge)?;
        }
        out.push_str("\"/>\n");
    }
    Ok(())
}

/// An aperture's primitives. What lies below shows through its clear ones.
fn shape(primitives: &[Primitive], id: &str) -> Result<String, fmt::Error> {
    let mut out = String::new();
    if primitives.iter().all(|primitive| primitive.dark) {
        primitives.iter().try_for_each(|p| write!(out, r#"<path d="{}z"/>"#, Path(&p.contour)))?;
        return Ok(out);
    }
    let boxes = primitives.iter().map(|primitive| of_contour(&primitive.contour, Linear::IDENTITY));
    let frame = Frame::around(boxes.fold(Bounds::of(Xy::ZERO), Bounds::union));
    write!(out, r#"<mask id="{id}m" maskUnits="userSpaceOnUse" {frame}>"#)?;
    for Primitive { dark, contour } in primitives {
        write!(out, r#"<path fill="{}" d="{}z"/>"#, paint(*dark), Path(contour))?;
    }
    write!(out, r#"</mask><rect {frame} mask="url(#{id}m)"/>"#)?;
    Ok(out)
}

fn step(out: &mut impl Write, from: Xy, edge: Edge) -> fmt::Result {
    match edge {
        Edge::Arc { to, centre, clockwise } if from != centre => {
            // SVG finds a centre from the ends, which is ill-conditioned near a half or whole turn.
            let (start, sweep) = (from - centre, edge.sweep(from));
            let (radius, anticlockwise) = (Mm(start.length()), u8::from(!clockwise));
            let pieces = (sweep.abs() / (0.6 * PI)).ceil().max(1.0);
            for piece in 1..pieces as u8 {
                let turn = Linear::turn((sweep * f64::from(piece) / pieces).to_degrees());
                write!(
                    out,
                    "A{radius} {radius} 0 0 {anticlockwise} {}",
                    centre + turn.apply(start)
                )?;
            }
            write!(out, "A{radius} {radius} 0 0 {anticlockwise} {to}")
        }
        _ => write!(out, "L{}", edge.end()),
    }
}

struct Path<'a>(&'a [Edge]);

impl Display for Path<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "M{}", self.0.first().map_or(Xy::ZERO, |first| first.end()))?;
        self.0.windows(2).try_for_each(|pair| step(out, pair[0].end(), pair[1]))
    }
}

/// A box with a margin, which prints as a rectangle's attributes.
struct Frame {
    min: Xy,
    size: Xy,
}

impl Frame {
    fn around(bounds: Bounds) -> Self {
        let margin = Xy::new(MARGIN, MARGIN);
        Self { min: bounds.min - margin, size: bounds.max - bounds.min + margin * 2.0 }
    }
}

impl Display for Frame {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [x, y, width, height] = [self.min.x, self.min.y, self.size.x, self.size.y].map(Mm);
        write!(out, r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
    }
}

/// A length to a tenth of a micrometre, printed through integers, which is faster than a float.
struct Mm(f64);

impl Display for Mm {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let steps = (self.0.abs() * 1e4).round() as u64;
        let sign = if self.0 < 0.0 && steps > 0 { "-" } else { "" };
        let (mut fraction, mut places) = (steps % 10_000, 4);
        if fraction == 0 {
            return write!(out, "{sign}{}", steps / 10_000);
        }
        while fraction % 10 == 0 {
            (fraction, places) = (fraction / 10, places - 1);
        }
        write!(out, "{sign}{}.{fraction:0places$}", steps / 10_000)
    }
}

impl Display for Xy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", Mm(self.x), Mm(self.y))
    }
}
