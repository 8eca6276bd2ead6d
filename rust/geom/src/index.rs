//! Finds values by where their boxes lie.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::{Point, Rect};

/// The tree adds up areas, which would overflow integers. A float holds any coordinate exactly.
type Entry<T> = GeomWithData<Rectangle<[f64; 2]>, T>;

fn corner(point: Point) -> [f64; 2] {
    [point.x as f64, point.y as f64]
}

#[derive(Clone)]
pub struct Index<T>(RTree<Entry<T>>);

fn entry<T>(bounds: Rect, value: T) -> Entry<T> {
    GeomWithData::new(Rectangle::from_corners(corner(bounds.min), corner(bounds.max)), value)
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self(RTree::new())
    }
}

impl<T> Index<T> {
    pub fn new(entries: impl IntoIterator<Item = (Rect, T)>) -> Self {
        Self(RTree::bulk_load(entries.into_iter().map(|(r, value)| entry(r, value)).collect()))
    }

    pub fn insert(&mut self, bounds: Rect, value: T) {
        self.0.insert(entry(bounds, value));
    }

    /// The values whose boxes touch `window`, in a repeatable order.
    pub fn query(&self, window: Rect) -> impl Iterator<Item = &T> {
        let window = AABB::from_corners(corner(window.min), corner(window.max));
        self.0.locate_in_envelope_intersecting(window).map(|entry| &entry.data)
    }
}
