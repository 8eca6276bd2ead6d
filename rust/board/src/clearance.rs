//! The one answer to "what clearance applies?", as KiCad gives it.

use geom::{Nm, Shape};

use crate::{Copper, Footprint, Item, Kind, NetId, Source};

/// Pads that one footprint joins on purpose.
pub(crate) struct NetTie {
    footprint: usize,
    pads: Vec<Source>,
    nets: Vec<NetId>,
    /// The first shape of each drawing that touches one of the pads.
    drawings: Vec<Shape>,
}

impl NetTie {
    /// The ties of a footprint, from its own items.
    pub fn all(index: usize, footprint: &Footprint, items: &[Item]) -> Vec<Self> {
        let touch = |a: &Item, b: &Item| {
            a.layers.intersects(b.layers)
                && a.shapes.iter().any(|ours| b.shapes.iter().any(|theirs| ours.near(theirs, 0)))
        };
        let tie = |group: &Vec<String>| {
            let pads = items.iter().filter(|item| {
                matches!((item.kind, item.source), (Kind::Pad, Source::Pad { pad, .. })
                    if group.contains(&footprint.pads[pad].number))
            });
            let drawings = items.iter().filter(|item| {
                item.kind == Kind::Artwork && pads.clone().any(|pad| touch(pad, item))
            });
            Self {
                footprint: index,
                pads: pads.clone().map(|pad| pad.source).collect(),
                nets: pads.clone().filter_map(|pad| pad.net).collect(),
                drawings: drawings.map(|item| item.shapes[0].clone()).collect(),
            }
        };
        footprint.net_ties.iter().map(tie).collect()
    }

    fn holds(&self, item: &Item) -> bool {
        item.source.footprint() == Some(self.footprint)
            && (self.pads.contains(&item.source) || self.drawings.contains(&item.shapes[0]))
    }
}

impl Item {
    /// Whether it is lettering on a copper layer.
    pub fn is_text(&self) -> bool {
        self.kind == Kind::Artwork && self.clearance.is_some()
    }

    /// Whether it is copper of a net. As in KiCad, a footprint's drawings join nothing.
    pub fn conducts(&self) -> bool {
        self.net.is_some() && self.kind.is_copper() && self.has_class()
    }

    /// Texts and a footprint's drawings are in no net class, not even the default one.
    pub fn has_class(&self) -> bool {
        !self.is_text() && !matches!(self.source, Source::Drawing { footprint: Some(_) })
    }

    /// The clearance that a pad has of its own, for its hole too.
    pub fn own_clearance(&self) -> Option<Nm> {
        self.clearance.filter(|_| matches!(self.source, Source::Pad { .. }))
    }
}

impl Copper {
    /// The gap that two items must keep on a layer they share, or `None` if they may overlap.
    pub fn clearance(&self, a: &Item, b: &Item) -> Option<Nm> {
        let (a, b) = if a.kind.is_copper() { (a, b) } else { (b, a) };
        let same_net = a.net.is_some() && a.net == b.net;
        let rules = &self.rules;
        match (a.kind, b.kind) {
            _ if a.source == b.source && !matches!(a.source, Source::Drawing { .. }) => None,
            (Kind::Hole { .. }, Kind::Hole { .. }) => Some(rules.hole_to_hole),
            (kind, _) if !kind.is_copper() => None,
            (_, Kind::Edge) => Some(rules.edge_clearance),
            (kind, Kind::Keepout(keepout)) => match kind {
                Kind::Track => keepout.tracks,
                Kind::Via => keepout.vias,
                Kind::Pad => keepout.pads,
                Kind::Fill => keepout.pour,
                _ => false,
            }
            .then_some(0),
            (_, Kind::Hole { plated: false }) if b.shapes[0].core.len() > 1 => {
                Some(self.hole_clearance(a, b).max(rules.edge_clearance))
            }
            _ if same_net => None,
            (_, Kind::Hole { plated: false }) => Some(self.hole_clearance(a, b)),
            // The plating is copper, even on a layer where the hole has no ring.
            (_, Kind::Hole { .. }) => {
                Some(self.hole_clearance(a, b).max(self.copper_clearance(a, b)))
            }
            _ if self.joins_on_purpose(a, b) || self.joins_on_purpose(b, a) => None,
            _ => {
                Some(self.copper_clearance(a, b).max(self.mask_gap(a, b)).max(self.mask_gap(b, a)))
            }
        }
    }

    /// The widest gap that a pad's mask opening asks of other copper.
    pub fn widest_mask_gap(&self) -> Nm {
        self.mask_openings.values().map(|&(_, gap)| gap).fold(0, Nm::max)
    }

    /// What keeps a track, via or fill out of the mask opening of a pad.
    fn mask_gap(&self, pad: &Item, other: &Item) -> Nm {
        let laid = matches!(other.kind, Kind::Track | Kind::Via | Kind::Fill);
        let opened = self
            .mask_openings
            .get(&pad.source)
            .filter(|(faces, _)| laid && faces.intersects(other.layers));
        opened.map_or(0, |&(_, gap)| gap)
    }

    /// From copper to the hole of another net. A pad's own clearance can only raise it.
    pub fn hole_clearance(&self, copper: &Item, hole: &Item) -> Nm {
        let of_copper = copper.own_clearance().filter(|_| hole.kind == Kind::Hole { plated: true });
        of_copper.max(hole.own_clearance()).unwrap_or(0).max(self.rules.hole_clearance)
    }

    /// Between the copper of two nets.
    pub fn copper_clearance(&self, a: &Item, b: &Item) -> Nm {
        let wanted = |item: &Item| {
            let class = if item.has_class() { self.class_clearance(item.net) } else { 0 };
            class.max(item.clearance.unwrap_or(0))
        };
        let own = a.own_clearance().max(b.own_clearance());
        own.unwrap_or_else(|| wanted(a).max(wanted(b))).max(self.rules.min_clearance)
    }

    /// Whether `part` is a pad or drawing of a net tie that joins `net`.
    pub fn ties_net(&self, part: &Item, net: Option<NetId>) -> bool {
        net.is_some_and(|net| {
            self.ties.iter().any(|tie| tie.nets.contains(&net) && tie.holds(part))
        })
    }

    /// Whether `part` is of a net tie, and `other` is of that tie or on its nets.
    pub fn ties(&self, part: &Item, other: &Item) -> bool {
        self.ties_net(part, other.net)
            || self.ties.iter().any(|tie| tie.holds(part) && tie.holds(other))
    }

    /// A tie's drawings may touch anything on its nets; its pads, only the rest of the footprint.
    fn joins_on_purpose(&self, part: &Item, other: &Item) -> bool {
        (part.kind == Kind::Artwork || part.source.footprint() == other.source.footprint())
            && self.ties(part, other)
    }
}
