//! The board's copper, without its fills, indexed.

use board::{Board, Copper, Item, Layer};
use geom::{Index, Nm, Rect, Shape};

use crate::MARGIN;

pub struct Scene {
    pub copper: Copper,
    /// No clearance on the board is larger.
    pub reach: Nm,
    index: Index<(usize, usize)>,
}

impl Scene {
    pub fn new(board: &Board) -> Self {
        let copper = Copper::new(board);
        let rules = &board.rules;
        let classes = rules.net_classes.values().chain([&rules.default_class]);
        let reach = (classes.map(|class| class.clearance))
            .chain([rules.min_clearance, rules.edge_clearance])
            .chain([rules.hole_clearance, rules.hole_to_hole, copper.widest_mask_gap()])
            .chain(copper.items.iter().filter_map(|item| item.clearance))
            .chain(board.all_zones().map(|(zone, ..)| zone.clearance))
            .fold(0, Nm::max);
        Self { index: copper.index(), copper, reach: reach + MARGIN }
    }

    /// The shapes whose boxes touch `window`, each with its item.
    pub fn around(&self, window: Rect) -> impl Iterator<Item = (&Item, &Shape)> {
        let items = &self.copper.items;
        self.index.query(window).map(|&(item, shape)| (&items[item], &items[item].shapes[shape]))
    }

    /// The indices of the items on `layer` near `window`, in order.
    pub fn items_in(&self, window: Rect, layer: Layer) -> Vec<usize> {
        let near = self.index.query(window).map(|&(item, _)| item);
        let mut items: Vec<_> =
            near.filter(|&i| self.copper.items[i].layers.contains(layer)).collect();
        items.sort_unstable();
        items.dedup();
        items
    }

    /// Whether a new item would keep every clearance.
    pub fn admits(&self, new: &Item) -> bool {
        !self.around(new.bounds().grown(self.reach)).any(|(item, shape)| {
            let gap =
                self.copper.clearance(new, item).filter(|_| item.layers.intersects(new.layers));
            gap.is_some_and(|gap| new.shapes.iter().any(|ours| ours.near(shape, gap)))
        })
    }
}
