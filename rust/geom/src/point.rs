//! Lengths, points and boxes.

use std::ops::{Add, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

/// A length in nanometres.
pub type Nm = i64;

/// About 1.07 m. Within it, a cross product fits an `i64` and its square an `i128`.
pub const MAX_COORDINATE: Nm = (1 << 30) - 1;

pub const fn mm(millimetres: f64) -> Nm {
    (millimetres * 1e6).round() as Nm
}

pub const fn to_mm(length: Nm) -> f64 {
    length as f64 / 1e6
}

/// A point or a vector; `[x, y]` in JSON.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "[Nm; 2]", into = "[Nm; 2]")]
pub struct Point {
    pub x: Nm,
    pub y: Nm,
}

impl Point {
    pub const fn new(x: Nm, y: Nm) -> Self {
        Self { x, y }
    }

    pub fn rounded(x: f64, y: f64) -> Self {
        Self::new(x.round() as Nm, y.round() as Nm)
    }

    pub fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> i64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        (self.dot(self) as f64).sqrt()
    }

    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self::rounded(self.x as f64 * factor, self.y as f64 * factor)
    }

    pub fn midpoint(self, other: Self) -> Self {
        Self::new(self.x.midpoint(other.x), self.y.midpoint(other.y))
    }
}

impl From<[Nm; 2]> for Point {
    fn from([x, y]: [Nm; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [Nm; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<Nm> for Point {
    type Output = Self;
    fn mul(self, factor: Nm) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// An upright box that includes its border.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn spanning(a: Point, b: Point) -> Self {
        Self {
            min: Point::new(a.x.min(b.x), a.y.min(b.y)),
            max: Point::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    /// The smallest box around the points, if there are any.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        points.into_iter().map(|p| Self { min: p, max: p }).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Point::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub fn grown(self, by: Nm) -> Self {
        Self { min: self.min - Point::new(by, by), max: self.max + Point::new(by, by) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    pub fn contains(self, point: Point) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    pub fn width(self) -> Nm {
        self.max.x - self.min.x
    }

    pub fn height(self) -> Nm {
        self.max.y - self.min.y
    }

    pub fn centre(self) -> Point {
        self.min.midpoint(self.max)
    }

    pub fn corners(self) -> [Point; 4] {
        [self.min, Point::new(self.max.x, self.min.y), self.max, Point::new(self.min.x, self.max.y)]
    }
}
