//! Lettering.

use geom::{Nm, Point, Shape, Transform};
use serde::{Deserialize, Serialize};

use crate::Layer;

/// Which side of the text is at its anchor: `Start` is the left or the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    Start,
    #[default]
    Centre,
    End,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub text: String,
    /// In a footprint, local to it.
    pub at: Point,
    /// As drawn on the board: a footprint's angle is not added to it.
    pub angle: f64,
    pub layer: Layer,
    /// A letter's width and height.
    pub size: Point,
    pub thickness: Nm,
    pub horizontal: Align,
    pub vertical: Align,
    pub mirrored: bool,
    pub italic: bool,
}

impl Text {
    /// The ink on the board, where `parent` places the text's footprint.
    pub fn shapes(&self, parent: &Transform) -> Vec<Shape> {
        let letters = self.text.lines().map(|line| line.chars().count()).max().unwrap_or(0) as Nm;
        let size = Point::new(letters * self.size.x, self.text.lines().count() as Nm * self.size.y);
        let shift = |align, length: Nm| match align {
            Align::Start => length / 2,
            Align::Centre => 0,
            Align::End => -length / 2,
        };
        let x = shift(self.horizontal, size.x);
        let centre = Point::new(if self.mirrored { -x } else { x }, shift(self.vertical, size.y));
        let around = Shape { radius: self.thickness, ..Shape::rounded_box(size, 0) };
        let place = Transform::new(parent.apply(self.at), self.angle);
        vec![around.placed(&Transform::new(centre, 0.0)).placed(&place)]
    }
}
