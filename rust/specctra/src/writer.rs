//! Writes lists, names and figures.

use board::{LayerSet, Track, Via};
use geom::{Nm, Point, Shape};

use crate::frame::{Drawn, Stack};
use crate::padstack::Padstack;

/// Some readers have a limit on a line's length.
const POINTS_PER_LINE: usize = 8;
/// Arcs are written as paths, which every reader takes, to within this.
const ARC_ERROR: Nm = 100;

pub struct Writer<'a> {
    text: String,
    depth: usize,
    pub stack: &'a Stack,
    /// The nanometres that the number 1 stands for.
    scale: f64,
    /// Numbers are rounded to one part in this many.
    parts: f64,
}

/// A name as a word. The format has no escapes, so a quote mark or control code becomes `_`.
pub fn quoted(name: &str) -> String {
    let plain = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter);
    match !name.is_empty() && name.chars().all(plain) {
        true => name.into(),
        false => format!("\"{}\"", writable(name)),
    }
}

pub fn writable(name: &str) -> String {
    name.replace(|letter: char| letter == '"' || letter.is_control(), "_")
}

impl<'a> Writer<'a> {
    pub fn new(stack: &'a Stack, scale: f64, parts: f64) -> Self {
        Self { text: String::new(), depth: 0, stack, scale, parts }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// Writes `(content)` on a line.
    pub fn item(&mut self, content: &str) {
        self.text += &format!("{:1$}({content})\n", "", 2 * self.depth);
    }

    /// Writes a list that starts with `head` and goes on with what `body` writes.
    pub fn list(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        let indent = "  ".repeat(self.depth);
        self.text += &format!("{indent}({head}\n");
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.text += &format!("{indent})\n");
    }

    pub fn parser(&mut self) {
        self.list("parser", |out| {
            out.item("string_quote \"");
            out.item("space_in_quoted_tokens on");
            out.item("host_cad soldermask");
            out.item(concat!("host_version \"", env!("CARGO_PKG_VERSION"), "\""));
        });
    }

    pub fn number(&self, length: Nm) -> f64 {
        // Adding zero turns -0 into 0.
        (length as f64 / self.scale * self.parts).round() / self.parts + 0.0
    }

    pub fn points(&self, points: &[Point]) -> String {
        let point = |p: &Point| format!("{} {}", self.number(p.x), self.number(-p.y));
        let line = |points: &[Point]| points.iter().map(point).collect::<Vec<_>>().join("  ");
        let lines: Vec<_> = points.chunks(POINTS_PER_LINE).map(line).collect();
        lines.join(&format!("\n{:1$}", "", 2 * self.depth + 4))
    }

    /// The shape on each of `layers`.
    pub fn figures(&self, layers: LayerSet, shape: &Shape) -> Vec<String> {
        let head = ["circle", "path"].get(shape.core.len() - 1).unwrap_or(&"polygon");
        let rest = format!("{} {}", self.number(2 * shape.radius), self.points(&shape.core));
        self.stack.names(layers).map(|layer| format!("({head} {} {rest})", quoted(layer))).collect()
    }

    pub fn padstack(&mut self, name: &str, copper: &[Drawn]) {
        self.list(&format!("padstack {}", quoted(name)), |out| {
            for (layers, shape) in
                copper.iter().flat_map(|d| d.shapes.iter().map(|s| (d.layers, s)))
            {
                out.figures(layers, shape).iter().for_each(|f| out.item(&format!("shape {f}")));
            }
            out.item("attach off");
        });
    }

    /// Tracks that go on from one another become one wire; `tail` follows its path.
    pub fn wires(&mut self, tracks: &[&Track], tail: &str) {
        let goes_on =
            |a: &&Track, b: &&Track| (a.end, a.layer, a.width) == (b.start, b.layer, b.width);
        for run in tracks.chunk_by(goes_on) {
            let mut path: Vec<_> = run.iter().flat_map(|track| track.path(ARC_ERROR)).collect();
            path.dedup();
            path.resize(path.len().max(2), path[0]);
            let (width, points) = (self.number(run[0].width), self.points(&path));
            for layer in self.stack.names(run[0].layer.into()) {
                self.item(&format!("wire (path {} {width} {points}){tail}", quoted(layer)));
            }
        }
    }

    pub fn via(&mut self, via: &Via, padstack: &Padstack, tail: &str) {
        self.item(&format!("via {} {}{tail}", quoted(&padstack.name), self.points(&[via.at])));
    }
}
