//! The tracks and vias that a net may be drawn with, and how far each keeps from other things.

use board::{Copper, Item, Kind, NetId, Source};
use geom::{Nm, Point, Shape, mm};

/// Where the rules would allow anything, necks and vias still stay within every fab's reach.
const NECK_FLOOR: Nm = mm(0.15);
const DRILL_FLOOR: Nm = mm(0.2);
const RING_FLOOR: Nm = mm(0.05);

pub type PenId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pen {
    /// A track's width or a via's diameter.
    pub width: Nm,
    /// Only a via has one.
    pub drill: Option<Nm>,
    pub clearance: Nm,
}

/// One net's pens: its class's size first, then the smallest that the rules allow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kit {
    pub track: [PenId; 2],
    pub via: [PenId; 2],
}

pub struct Pens {
    pub all: Vec<Pen>,
    /// By net; the default for nets that are not being routed.
    pub kits: Vec<Kit>,
    /// Some of the nets that use each pen, to ask the rules with.
    users: Vec<Vec<NetId>>,
    /// By pair of pens: the least distance between their centre lines on different nets.
    spacings: Vec<Nm>,
}

impl Pens {
    pub fn new(copper: &Copper, nets: impl Iterator<Item = NetId>) -> Self {
        let kits = vec![Kit::default(); copper.nets.len()];
        let mut pens = Self { all: Vec::new(), kits, users: Vec::new(), spacings: Vec::new() };
        for net in nets {
            let [track, via] = sizes(copper, net).map(|pair| pair.map(|pen| pens.intern(pen, net)));
            pens.kits[net.index()] = Kit { track, via };
        }
        let count = pens.all.len();
        pens.spacings =
            (0..count * count).map(|i| pens.measure(copper, i / count, i % count)).collect();
        pens
    }

    pub fn kit(&self, net: NetId) -> Kit {
        self.kits[net.index()]
    }

    pub fn spacing(&self, a: PenId, b: PenId) -> Nm {
        self.spacings[a * self.all.len() + b]
    }

    pub fn widest_spacing(&self) -> Nm {
        self.spacings.iter().copied().max().unwrap_or(0)
    }

    /// How far the pen's centre line keeps from `item`, when drawing the item's own net or another.
    /// `None` if it may pass over it.
    pub fn reach(&self, copper: &Copper, pen: PenId, item: &Item, own: bool) -> Option<Nm> {
        let stranger = self.users[pen].iter().copied().find(|&net| Some(net) != item.net);
        let probes = self.probes(copper, pen, if own { item.net } else { stranger }, 0);
        probes.filter_map(|probe| Some(copper.clearance(&probe, item)? + radius(&probe))).max()
    }

    fn intern(&mut self, pen: Pen, net: NetId) -> PenId {
        let id = self.all.iter().position(|&known| known == pen).unwrap_or_else(|| {
            self.all.push(pen);
            self.users.push(Vec::new());
            self.all.len() - 1
        });
        if self.users[id].len() < 2 && !self.users[id].contains(&net) {
            self.users[id].push(net);
        }
        id
    }

    fn measure(&self, copper: &Copper, a: PenId, b: PenId) -> Nm {
        let one_way = |a: PenId, b: PenId| {
            let probes = self.probes(copper, b, Some(self.users[b][0]), 1);
            probes
                .filter_map(|item| Some(self.reach(copper, a, &item, false)? + radius(&item)))
                .max()
        };
        one_way(a, b).max(one_way(b, a)).unwrap_or(0)
    }

    /// A dot of the pen as the board's rules see it: a track, or a via and its hole.
    fn probes(
        &self,
        copper: &Copper,
        pen: PenId,
        net: Option<NetId>,
        serial: usize,
    ) -> impl Iterator<Item = Item> {
        let Pen { width, drill, .. } = self.all[pen];
        let (source, layers) = (Source::Via(usize::MAX - serial), copper.layers);
        let copper = (if drill.is_some() { Kind::Via } else { Kind::Track }, width);
        let hole = drill.map(|drill| (Kind::Hole { plated: true }, drill));
        [copper].into_iter().chain(hole).map(move |(kind, width)| {
            let shapes = vec![Shape::disc(Point::default(), width / 2)];
            Item { kind, source, net, layers, shapes, clearance: None }
        })
    }
}

fn radius(probe: &Item) -> Nm {
    probe.shapes[0].radius
}

/// A net's two tracks and two vias.
fn sizes(copper: &Copper, net: NetId) -> [[Pen; 2]; 2] {
    let rules = &copper.rules;
    let class = rules.class(&copper.nets[net.index()]);
    let clearance = copper.class_clearance(Some(net));
    let track = |width| Pen { width, drill: None, clearance };
    let neck = match rules.min_track_width {
        0 if class.track_width > 0 => NECK_FLOOR.min(class.track_width),
        0 => NECK_FLOOR,
        stated => stated.max(NECK_FLOOR / 2),
    };
    let via = |diameter: Nm, drill: Nm| {
        let (width, drill) = rules.legal_via(diameter, drill);
        Pen { width, drill: Some(drill), clearance }
    };
    let least_drill = DRILL_FLOOR.min(class.via_drill).max(rules.min_drill).max(RING_FLOOR);
    let (usual, least) =
        (via(class.via_diameter, class.via_drill), via(least_drill + 2 * RING_FLOOR, least_drill));
    let usual = if class.via_drill > 0 { usual } else { least };
    [
        [track(class.track_width.max(neck)), track(neck)],
        [usual, if least.width < usual.width { least } else { usual }],
    ]
}
