//! A turn followed by a shift.

use crate::Point;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    origin: Point,
    sin: f64,
    cos: f64,
}

impl Transform {
    pub const IDENTITY: Self = Self { origin: Point::new(0, 0), sin: 0.0, cos: 1.0 };

    /// Turns by `degrees`, anticlockwise on screen, then moves the origin to `origin`.
    pub fn new(origin: Point, degrees: f64) -> Self {
        let (sin, cos) = degrees.rem_euclid(360.0).to_radians().sin_cos();
        Self { origin, sin, cos }
    }

    pub fn apply(&self, local: Point) -> Point {
        let (x, y) = (local.x as f64, local.y as f64);
        self.origin + Point::rounded(x * self.cos + y * self.sin, y * self.cos - x * self.sin)
    }

    /// The local point that `apply` takes to `placed`.
    pub fn undo(&self, placed: Point) -> Point {
        Self { origin: Point::default(), sin: -self.sin, cos: self.cos }.apply(placed - self.origin)
    }
}
