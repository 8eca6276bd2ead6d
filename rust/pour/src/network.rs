//! What the pieces of all the sheets would join, and so which are worth keeping.

use board::{Connectivity, Kind};
use geom::{DisjointSets, Nm, Shape, ring_edges};

use crate::relief::{Landing, Role, Spoke, WANTED_SPOKES};
use crate::scene::Scene;
use crate::sheet::Sheet;

/// Two pieces of a field count as one within this many pens of each other, where the neck that
/// the pen draws between them is still seven tenths of the minimum width.
const NECK_PENS: f64 = 1.4;

#[derive(Default)]
pub struct Kept {
    pub pieces: Vec<usize>,
    pub spokes: Vec<Spoke>,
    /// The relief whose pad is all that the sheet joins, if that is so.
    pub alone: Option<usize>,
}

/// Its nodes are the copper's items, and then each sheet's pieces.
pub struct Network<'a> {
    sheets: &'a [Sheet],
    /// Each sheet's first node.
    firsts: Vec<usize>,
    /// What is joined electrically.
    clusters: DisjointSets,
    /// The pieces that are drawn as one fragment.
    fragments: DisjointSets,
    /// For each cluster, its pads.
    pads: Vec<usize>,
    /// For each fragment, one thing that it joins.
    anchors: Vec<Option<usize>>,
    /// For each fragment, whether it is more than a dead end on one pad's spokes.
    useful: Vec<bool>,
    /// For each sheet, the spokes in use, each with the piece that it lands on.
    spokes: Vec<Vec<(usize, Spoke)>>,
}

impl<'a> Network<'a> {
    pub fn new(scene: &Scene, sheets: &'a [Sheet]) -> Self {
        let items = &scene.copper.items;
        let (mut firsts, mut nodes) = (Vec::new(), items.len());
        for sheet in sheets {
            firsts.push(nodes);
            nodes += sheet.field.pieces.len();
        }
        let mut pads = Vec::from_iter(items.iter().map(|item| usize::from(item.kind == Kind::Pad)));
        pads.resize(nodes, 0);
        let mut network = Self {
            sheets,
            firsts,
            clusters: DisjointSets::new(nodes),
            fragments: DisjointSets::new(nodes),
            pads,
            anchors: vec![None; nodes],
            useful: vec![false; nodes],
            spokes: vec![Vec::new(); sheets.len()],
        };
        for (item, first) in Connectivity::new(&scene.copper).piece.into_iter().enumerate() {
            network.join(item, first);
        }
        (0..sheets.len()).for_each(|sheet| network.join_necks(sheet));
        (0..sheets.len()).for_each(|sheet| network.join_contacts(sheet));
        for last_resort in [false, true] {
            (0..sheets.len()).for_each(|sheet| network.join_spokes(sheet, last_resort));
        }
        network
    }

    pub fn node(&self, sheet: usize, piece: usize) -> usize {
        self.firsts[sheet] + piece
    }

    pub fn cluster(&mut self, node: usize) -> usize {
        self.clusters.root(node)
    }

    /// How many pads the node is joined to.
    pub fn pads(&mut self, node: usize) -> usize {
        self.pads[self.clusters.root(node)]
    }

    pub fn is_useful(&mut self, node: usize) -> bool {
        self.useful[self.fragments.root(node)] && self.pads(node) > 0
    }

    /// Records that a piece covers `other`.
    pub fn cover(&mut self, piece: usize, other: usize) {
        self.useful[self.fragments.root(piece)] = true;
        self.join(piece, other);
    }

    /// Whether they were apart.
    fn join(&mut self, a: usize, b: usize) -> bool {
        let pads = self.pads(a) + self.pads(b);
        let apart = self.clusters.join(a, b);
        if apart {
            self.pads[self.clusters.root(a)] = pads;
        }
        apart
    }

    fn join_necks(&mut self, index: usize) {
        let sheet = &self.sheets[index];
        let neck = (NECK_PENS * sheet.pen as f64) as Nm;
        for (piece, polygon) in sheet.field.pieces.iter().enumerate() {
            for ring in &polygon.rings {
                // Two pieces come closest at a corner that juts out.
                let corners = ring_edges(ring).zip(ring_edges(ring).cycle().skip(1));
                for (side, _) in corners.filter(|(a, b)| (a.b - a.a).cross(b.b - b.a) > 0) {
                    for other in sheet.field.bordering(&Shape::disc(side.b, 0), neck) {
                        self.fragments.join(self.node(index, piece), self.node(index, other));
                        self.join(self.node(index, piece), self.node(index, other));
                    }
                }
            }
        }
    }

    fn join_contacts(&mut self, index: usize) {
        let sheet = &self.sheets[index];
        for &(piece, item) in &sheet.contacts {
            self.cover(self.node(index, piece), item);
        }
        for (earlier, other) in self.sheets[..index].iter().enumerate() {
            if other.layer != sheet.layer || other.item.net != sheet.item.net {
                continue;
            }
            let grip = sheet.grip() + other.grip();
            for (theirs, side) in other.field.sides(sheet.field.bounds.grown(grip)) {
                for ours in sheet.field.bordering(&Shape::capsule(side.a, side.b, 0), grip) {
                    let (ours, theirs) = (self.node(index, ours), self.node(earlier, theirs));
                    self.cover(ours, theirs);
                    self.cover(theirs, ours);
                }
            }
        }
    }

    fn join_spokes(&mut self, index: usize, last_resort: bool) {
        let sheet = &self.sheets[index];
        for spoke in
            sheet.spokes.iter().filter(|spoke| (spoke.role == Role::LastResort) == last_resort)
        {
            let Landing::Piece(piece) = spoke.landing else { continue };
            let (node, pad) = (self.node(index, piece), sheet.reliefs[spoke.relief].pad);
            if self.join(node, pad) || !last_resort {
                let fragment = self.fragments.root(node);
                self.useful[fragment] |= *self.anchors[fragment].get_or_insert(pad) != pad;
                self.spokes[index].push((piece, *spoke));
            }
        }
    }

    /// For each sheet, what is to be drawn.
    pub fn keep(mut self) -> Vec<Kept> {
        (0..self.sheets.len()).map(|sheet| self.keep_of(sheet)).collect()
    }

    fn keep_of(&mut self, index: usize) -> Kept {
        let (sheet, first) = (&self.sheets[index], self.firsts[index]);
        let pieces = 0..sheet.field.pieces.len();
        // A zone on no net joins nothing by design.
        let wanted = |piece| sheet.item.net.is_none() || self.is_useful(first + piece);
        let mut wanted: Vec<_> = pieces.clone().map(wanted).collect();
        let landed = std::mem::take(&mut self.spokes[index]);
        let mut kept = Kept::default();
        // A zone drawn for one pad, such as a heat spreader, is a dead end on purpose.
        let area = |&&(piece, _): &&(usize, Spoke)| sheet.field.pieces[piece].area() as i64;
        if !wanted.contains(&true) {
            kept.alone = landed.iter().max_by_key(area).map(|(_, spoke)| spoke.relief);
        }
        // KiCad counts no spoke to a dead end, so only a pad with enough others may keep one.
        let mut counts = vec![0; sheet.reliefs.len()];
        landed
            .iter()
            .for_each(|&(piece, spoke)| counts[spoke.relief] += usize::from(wanted[piece]));
        for &(piece, Spoke { relief, .. }) in &landed {
            wanted[piece] |= counts[relief] >= WANTED_SPOKES || kept.alone == Some(relief);
        }
        kept.pieces = pieces.filter(|&piece| wanted[piece]).collect();
        let landed = landed.into_iter().filter(|&(piece, _)| wanted[piece]);
        kept.spokes = landed.map(|(_, spoke)| spoke).collect();
        self.add_bridges(sheet, &mut kept.spokes);
        kept
    }

    /// Adds the spokes from pad to pad: where nothing else joins them, or as a real second spoke.
    fn add_bridges(&mut self, sheet: &Sheet, spokes: &mut Vec<Spoke>) {
        let mut counts = vec![0; sheet.reliefs.len()];
        spokes.iter().for_each(|spoke| counts[spoke.relief] += 1);
        for spoke in &sheet.spokes {
            let Landing::Relief(other) = spoke.landing else { continue };
            let (ours, theirs) = (&sheet.reliefs[spoke.relief], &sheet.reliefs[other]);
            let second = counts[spoke.relief] == 1 && counts[other] > 0;
            if self.join(ours.pad, theirs.pad)
                || (second && ours.distance(spoke.line.b) > ours.gap as f64)
            {
                spokes.push(*spoke);
            }
        }
    }
}
