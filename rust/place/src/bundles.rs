//! Boxes that move all the time, in bundles of neighbours so that a search can skip most of them.

use crate::area::{Area, Xy};

pub const BUNDLE: usize = 16;

#[derive(Default)]
pub struct Bundles {
    boxes: Vec<[Area; BUNDLE]>,
    /// Around each bundle, and perhaps around boxes that have since been taken from it.
    bounds: Vec<Area>,
}

impl Bundles {
    pub fn empty(count: usize) -> Self {
        let bundles = count.div_ceil(BUNDLE);
        Self { boxes: vec![[Area::NOWHERE; BUNDLE]; bundles], bounds: vec![Area::NOWHERE; bundles] }
    }

    pub fn take(&mut self, index: usize) {
        self.boxes[index / BUNDLE][index % BUNDLE] = Area::NOWHERE;
    }

    pub fn put(&mut self, index: usize, area: Area) {
        let boxes = &mut self.boxes[index / BUNDLE];
        if std::mem::replace(&mut boxes[index % BUNDLE], area) != area {
            self.bounds[index / BUNDLE] = boxes.iter().copied().fold(Area::NOWHERE, Area::union);
        }
    }

    pub fn each_bundle_met(&self, area: Area, visit: impl FnMut(usize)) {
        area.each_met(&self.bounds, visit);
    }

    pub fn each_met(&self, area: Area, mut visit: impl FnMut(usize)) {
        self.each_bundle_met(area, |bundle| {
            area.each_met(&self.boxes[bundle], |lane| visit(bundle * BUNDLE + lane));
        });
    }
}

/// Orders items so that each bundle holds neighbours, by halving them again and again.
pub fn gather<T>(items: &mut [T], place: &impl Fn(&T) -> Xy, axis: usize) {
    if items.len() > BUNDLE {
        items.sort_by(|a, b| place(a)[axis].total_cmp(&place(b)[axis]));
        let (first, second) = items.split_at_mut((items.len() / 2).next_multiple_of(BUNDLE));
        gather(first, place, 1 - axis);
        gather(second, place, 1 - axis);
    }
}
