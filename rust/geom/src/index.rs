//! Finds values by where their boxes lie.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::{Nm, Rect};

type Entry<T> = GeomWithData<Rectangle<[Nm; 2]>, T>;

#[derive(Clone)]
pub struct Index<T>(RTree<Entry<T>>);

fn entry<T>(bounds: Rect, value: T) -> Entry<T> {
    GeomWithData::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), value)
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
        let window = AABB::from_corners(window.min.into(), window.max.into());
        self.0.locate_in_envelope_intersecting(window).map(|entry| &entry.data)
    }
}
