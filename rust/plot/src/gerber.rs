//! One layer as a Gerber X2 file.

use board::{Board, Layer};
use geom::{Nm, Point, Shape, arc_centre};

use crate::SOFTWARE;
use crate::aperture::{Apertures, fits_aperture};
use crate::marks::{Ink, Mark, marks};

/// An arc that fewer chords follow is nearly straight or tiny, and is drawn as those chords.
const FEWEST_CHORDS: usize = 6;

/// The file for `layer`. `None` if that is never made, or is silkscreen or paste and blank.
pub fn gerber_file(board: &Board, layer: Layer) -> Option<String> {
    let function = file_function(board, layer)?;
    let negative = matches!(layer, Layer::F_MASK | Layer::B_MASK);
    let polarity = if negative { "Negative" } else { "Positive" };
    let marks = marks(board, layer);
    if marks.is_empty() && !negative && !layer.is_copper() {
        return None;
    }
    let mut plotter = Plotter::default();
    // Readers take a file with no aperture for the obsolete RS-274-D.
    plotter.apertures.code(&[Shape::disc(Point::default(), 50_000)], "");
    marks.iter().for_each(|mark| plotter.plot(mark));
    plotter.label("", None);
    Some(format!(
        "%TF.GenerationSoftware,{SOFTWARE}*%\n%TF.SameCoordinates,Original*%\n\
         %TF.FileFunction,{function}*%\n%TF.FilePolarity,{polarity}*%\n\
         %FSLAX46Y46*%\n%MOMM*%\n%LPD*%\nG75*\nG01*\n{}{}M02*\n",
        plotter.apertures.definitions, plotter.body
    ))
}

fn file_function(board: &Board, layer: Layer) -> Option<String> {
    let number = board.layers.iter().position(|&copper| copper == layer).map(|index| index + 1);
    Some(match layer {
        Layer::F_CU => "Copper,L1,Top".into(),
        Layer::B_CU => format!("Copper,L{},Bot", number?),
        Layer::F_MASK => "Soldermask,Top".into(),
        Layer::B_MASK => "Soldermask,Bot".into(),
        Layer::F_PASTE => "Paste,Top".into(),
        Layer::B_PASTE => "Paste,Bot".into(),
        Layer::F_SILK => "Legend,Top".into(),
        Layer::B_SILK => "Legend,Bot".into(),
        Layer::EDGE_CUTS => "Profile,NP".into(),
        _ => format!("Copper,L{},Inr", number?),
    })
}

#[derive(Default)]
struct Plotter<'a> {
    apertures: Apertures,
    body: String,
    code: usize,
    labels: (&'a str, Option<(&'a str, &'a str)>),
}

impl<'a> Plotter<'a> {
    fn plot(&mut self, mark: &Mark<'a>) {
        self.label(mark.net, mark.pin);
        match &mark.ink {
            Ink::Flash(at, shapes) if fits_aperture(shapes) => {
                self.select(shapes, mark.function);
                self.operate(*at, 3);
            }
            Ink::Flash(at, shapes) => shapes.iter().for_each(|s| self.paint(*at, s, mark.function)),
            Ink::Arc(path, width) if path.len() > FEWEST_CHORDS => {
                self.arc(path, width / 2, mark.function);
            }
            Ink::Stroke(path, width) | Ink::Arc(path, width) => {
                self.stroke(path, width / 2, mark.function)
            }
            Ink::Area(ring) => self.region(ring, mark.function),
        }
    }

    /// Draws a shape that is not flashed: its core as a region, its radius as a stroke around that.
    fn paint(&mut self, at: Point, shape: &Shape, function: &'static str) {
        let mut core: Vec<Point> = shape.core.iter().map(|&point| at + point).collect();
        if core.len() > 2 {
            self.region(&core, function);
        }
        if core.len() != 2 {
            core.push(core[0]);
        }
        if shape.radius > 0 {
            self.stroke(&core, shape.radius, function);
        }
    }

    fn stroke(&mut self, path: &[Point], radius: Nm, function: &'static str) {
        self.select(&[Shape::disc(Point::default(), radius)], function);
        self.trace(path.iter());
    }

    /// In two halves, so that neither can be taken for a full turn or for none.
    fn arc(&mut self, path: &[Point], radius: Nm, function: &'static str) {
        let point = |sixths: usize| path[(path.len() - 1) * sixths / 6];
        let centre = arc_centre(point(0), point(2), point(4));
        let clockwise = (point(2) - point(0)).cross(point(4) - point(0)) > 0;
        self.select(&[Shape::disc(Point::default(), radius)], function);
        self.operate(point(0), 2);
        self.body += if clockwise { "G02*\n" } else { "G03*\n" };
        for (from, to) in [(point(0), point(3)), (point(3), point(6))] {
            let reach = centre - from;
            put!(self.body, "X{}Y{}I{}J{}D01*\n", to.x, -to.y, reach.x, -reach.y);
        }
        self.body += "G01*\n";
    }

    fn region(&mut self, ring: &[Point], function: &str) {
        if !function.is_empty() {
            put!(self.body, "%TA.AperFunction,{function}*%\n");
        }
        self.body += "G36*\n";
        self.trace(ring.iter().chain(ring.first()));
        self.body += if function.is_empty() { "G37*\n" } else { "G37*\n%TD.AperFunction*%\n" };
    }

    /// Sets the net and pin of what is drawn next.
    fn label(&mut self, net: &'a str, pin: Option<(&'a str, &'a str)>) {
        if self.labels == (net, pin) {
            return;
        }
        if self.labels != ("", None) {
            self.body += "%TD*%\n";
        }
        if let Some((reference, number)) = pin {
            put!(self.body, "%TO.P,{},{}*%\n", field(reference), field(number));
        }
        if !net.is_empty() {
            put!(self.body, "%TO.N,{}*%\n", field(net));
        }
        self.labels = (net, pin);
    }

    fn select(&mut self, shapes: &[Shape], function: &'static str) {
        let code = self.apertures.code(shapes, function);
        if std::mem::replace(&mut self.code, code) != code {
            put!(self.body, "D{code}*\n");
        }
    }

    fn trace<'p>(&mut self, path: impl Iterator<Item = &'p Point>) {
        path.enumerate().for_each(|(step, &to)| self.operate(to, if step == 0 { 2 } else { 1 }));
    }

    /// Operation 1 draws, 2 moves and 3 flashes.
    fn operate(&mut self, at: Point, operation: u8) {
        put!(self.body, "X{}Y{}D0{operation}*\n", at.x, -at.y);
    }
}

/// Text as an attribute's field, with whatever could end the field or the command escaped.
fn field(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match (letter, u32::from(letter)) {
            (' '..='~', _) if !"%*,\\".contains(letter) => escaped.push(letter),
            (_, code @ ..0x1_0000) => put!(escaped, "\\u{code:04X}"),
            (_, code) => put!(escaped, "\\U{code:08X}"),
        }
    }
    escaped
}
