//! Points, straight and circular edges, and the maps that place them.

use std::f64::consts::TAU;
use std::ops::{Add, Mul, Sub};

/// A point or a vector in millimetres, y up.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Xy {
    pub x: f64,
    pub y: f64,
}

impl Xy {
    pub const ZERO: Self = Self::new(0.0, 0.0);

    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(crate) fn polar(radius: f64, radians: f64) -> Self {
        let (sin, cos) = radians.sin_cos();
        Self::new(radius * cos, radius * sin)
    }

    #[inline]
    pub fn length(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    #[inline]
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// Turned a quarter anticlockwise.
    pub(crate) fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }
}

impl Add for Xy {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Xy {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Xy {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A mirror, turn and uniform scale about the origin, as the images of the two unit vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Linear {
    pub x: Xy,
    pub y: Xy,
}

impl Linear {
    pub const IDENTITY: Self = Self { x: Xy::new(1.0, 0.0), y: Xy::new(0.0, 1.0) };

    pub(crate) fn turn(degrees: f64) -> Self {
        let x = Xy::polar(1.0, degrees.to_radians());
        Self { x, y: x.left() }
    }

    #[inline]
    pub fn apply(self, point: Xy) -> Xy {
        self.x * point.x + self.y * point.y
    }

    /// The map that applies `inner` first.
    pub(crate) fn after(self, inner: Self) -> Self {
        Self { x: self.apply(inner.x), y: self.apply(inner.y) }
    }

    pub fn scale(self) -> f64 {
        self.x.length()
    }
}

/// A step from the point before. In a contour, the first edge only gives the start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    Line(Xy),
    /// A whole circle if it ends where it starts.
    Arc {
        to: Xy,
        centre: Xy,
        clockwise: bool,
    },
}

impl Edge {
    #[inline]
    pub fn end(self) -> Xy {
        match self {
            Self::Line(to) | Self::Arc { to, .. } => to,
        }
    }

    #[inline]
    pub fn placed(self, map: Linear, shift: Xy) -> Self {
        match self {
            Self::Line(to) => Self::Line(map.apply(to) + shift),
            Self::Arc { to, centre, clockwise } => Self::Arc {
                to: map.apply(to) + shift,
                centre: map.apply(centre) + shift,
                clockwise: clockwise != (map.x.cross(map.y) < 0.0),
            },
        }
    }

    /// The angle turned on the way from `from`, positive anticlockwise.
    pub(crate) fn sweep(self, from: Xy) -> f64 {
        let Self::Arc { to, centre, clockwise } = self else { return 0.0 };
        let (a, b) = (from - centre, to - centre);
        let sign = if clockwise { -1.0 } else { 1.0 };
        let turn = (sign * a.cross(b).atan2(a.x * b.x + a.y * b.y)).rem_euclid(TAU);
        sign * if from == to { TAU } else { turn }
    }

    /// Appends the points after `from`, so that no chord strays further than `error`.
    pub(crate) fn flatten(self, from: Xy, error: f64, points: &mut Vec<Xy>) {
        const MAX_CHORDS: f64 = 256.0;
        if let Self::Arc { to, centre, .. } = self {
            let (start, sweep) = (from - centre, self.sweep(from));
            let (radius, growth) = (start.length(), (to - centre).length() - start.length());
            let widest = 2.0 * (1.0 - error / radius).max(0.7).acos();
            let chords = (sweep.abs() / widest).ceil().min(MAX_CHORDS);
            let first = start.y.atan2(start.x);
            points.extend((1..chords as usize).map(|i| {
                let share = i as f64 / chords;
                centre + Xy::polar(radius + growth * share, first + sweep * share)
            }));
        }
        points.push(self.end());
    }
}

/// An upright box. The empty one adds nothing to a union.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Xy,
    pub max: Xy,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self {
        min: Xy::new(f64::INFINITY, f64::INFINITY),
        max: Xy::new(f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    #[inline]
    pub(crate) fn of(point: Xy) -> Self {
        Self { min: point, max: point }
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        // Plain comparisons compile to single instructions; `f64::min` also sorts out NaN.
        let low = |a: f64, b: f64| if b < a { b } else { a };
        let high = |a: f64, b: f64| if b > a { b } else { a };
        Self {
            min: Xy::new(low(self.min.x, other.min.x), low(self.min.y, other.min.y)),
            max: Xy::new(high(self.max.x, other.max.x), high(self.max.y, other.max.y)),
        }
    }

    /// What `self` covers as its origin moves all over `path`.
    #[inline]
    pub(crate) fn swept(self, path: Self) -> Self {
        Self { min: self.min + path.min, max: self.max + path.max }
    }

    /// Around the edge, with an arc's true sweep.
    #[inline]
    pub(crate) fn of_edge(from: Xy, edge: Edge) -> Self {
        let ends = Self::of(from).union(Self::of(edge.end()));
        match edge {
            Edge::Line(_) => ends,
            Edge::Arc { to, centre, clockwise } => ends.with_arc(from, to, centre, clockwise),
        }
    }

    fn with_arc(self, from: Xy, to: Xy, centre: Xy, clockwise: bool) -> Self {
        let radius = (from - centre).length();
        let chord = if clockwise { from - to } else { to - from };
        // An anticlockwise arc is the part of its circle to the right of its chord.
        [(radius, 0.0), (0.0, radius), (-radius, 0.0), (0.0, -radius)]
            .into_iter()
            .map(|(x, y)| centre + Xy::new(x, y))
            .filter(|&extreme| from == to || chord.cross(extreme - from) < 0.0)
            .fold(self, |bounds, extreme| bounds.union(Self::of(extreme)))
    }
}
