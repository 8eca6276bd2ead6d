//! The numbers, points, flags and layers in a list.

use std::borrow::Cow;

use board::{Layer, LayerSet};
use geom::{MAX_COORDINATE, Nm, Point, Transform, mm, to_mm};

use crate::Node;
use crate::error::{Error, Result};

impl<'a> Node<'a> {
    pub(crate) fn need(self, head: &str) -> Result<Self> {
        self.get(head).ok_or_else(|| self.error(format!("({}) has no ({head})", self.head())))
    }

    /// The text of an atom after the head; empty if there are too few.
    pub(crate) fn word(self, index: usize) -> Cow<'a, str> {
        self.atoms().nth(index).map(Self::text).unwrap_or_default()
    }

    /// The `value` of a `(head value)` in this list; empty without one.
    pub(crate) fn word_of(self, head: &str) -> Cow<'a, str> {
        self.get(head).map(|list| list.word(0)).unwrap_or_default()
    }

    /// Whether a flag is on, in any of its spellings: `name`, `(name)` or `(name yes)`.
    pub(crate) fn flag(self, name: &str) -> bool {
        self.items().skip(1).any(|item| {
            item.source() == name
                || (item.head() == name && !matches!(&*item.word(0), "no" | "false"))
        })
    }

    pub(crate) fn number(self, index: usize) -> Result<f64> {
        let number = self.atoms().nth(index).and_then(|atom| atom.text().parse::<f64>().ok());
        let missing = || self.error(format!("({}) lacks a number", self.head()));
        number.filter(|number| number.is_finite()).ok_or_else(missing)
    }

    pub(crate) fn number_of(self, head: &str) -> Result<Option<f64>> {
        self.get(head).map(|list| list.number(0)).transpose()
    }

    pub(crate) fn length(self, index: usize) -> Result<Nm> {
        let length = mm(self.number(index)?);
        (-MAX_COORDINATE..=MAX_COORDINATE)
            .contains(&length)
            .then_some(length)
            .ok_or_else(|| self.too_far())
    }

    pub(crate) fn length_of(self, head: &str) -> Result<Option<Nm>> {
        self.get(head).map(|list| list.length(0)).transpose()
    }

    /// A length that cannot be negative.
    pub(crate) fn extent(self, index: usize) -> Result<Nm> {
        match self.length(index)? {
            ..0 => Err(self.error(format!("({}) is negative", self.head()))),
            extent => Ok(extent),
        }
    }

    pub(crate) fn point(self) -> Result<Point> {
        Ok(Point::new(self.length(0)?, self.length(1)?))
    }

    pub(crate) fn point_of(self, head: &str) -> Result<Point> {
        self.need(head)?.point()
    }

    pub(crate) fn size(self) -> Result<Point> {
        Ok(Point::new(self.extent(0)?, self.extent(1)?))
    }

    /// The point and angle of this list's `(at x y angle)`.
    pub(crate) fn position(self) -> Result<(Point, f64)> {
        let Some(at) = self.get("at") else { return Ok(Default::default()) };
        let turned = !matches!(&*at.word(2), "" | "unlocked");
        Ok((at.point()?, if turned { at.number(2)? % 360.0 } else { 0.0 }))
    }

    /// Those that this list's `(layer)` or `(layers)` names, less any that bear on nothing made.
    pub(crate) fn layers(self) -> LayerSet {
        let lists = self.items().filter(|item| matches!(item.head(), "layer" | "layers"));
        let names = lists.flat_map(Self::atoms);
        names.fold(LayerSet::default(), |set, name| set | LayerSet::named(&name.text()))
    }

    pub(crate) fn copper_layer(self) -> Result<Layer> {
        let layer = self.layers().iter().next().filter(|layer| layer.is_copper());
        layer.ok_or_else(|| self.error(format!("({}) is on no copper layer", self.head())))
    }

    /// Refuses points that `place` takes beyond the range of exact geometry.
    pub(crate) fn check_range(self, points: &[Point], place: &Transform) -> Result<()> {
        let within = |p: Point| p.x.abs().max(p.y.abs()) <= MAX_COORDINATE;
        points.iter().all(|&p| within(place.apply(p))).then_some(()).ok_or_else(|| self.too_far())
    }

    pub(crate) fn too_far(self) -> Error {
        let limit = to_mm(MAX_COORDINATE).floor();
        self.error(format!(
            "({}) reaches beyond the limit of {limit} mm from the origin",
            self.head()
        ))
    }
}
