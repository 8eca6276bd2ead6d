//! Areas that tracks should keep out of, but may cross at a price.

use board::{Copper, Layer, LayerSet, NetId};
use geom::{Point, Segment, ring_edges};
use serde::Deserialize;

use crate::lattice::Lattice;
use crate::prices::UNIT;
use crate::problem::Plane;

/// An area that costs more to cross. Where several overlap, the last one counts.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CostRegion {
    pub layers: LayerSet,
    /// The outline, then the holes in it.
    pub rings: Vec<Vec<Point>>,
    /// A track pays for this many times its length, on top of that length.
    pub price: u8,
    /// The nets that pay nothing.
    pub exempt: Vec<String>,
}

/// The cost regions on a lattice. A via pays that of any layer.
pub struct CostMap {
    lattice: Lattice,
    /// By node, counted from 1. Empty if there are none.
    numbers: Vec<u16>,
    /// By number, the added weight and who is exempt.
    terms: Vec<(u32, Vec<NetId>)>,
}

impl CostMap {
    pub fn new(regions: &[CostRegion], copper: &Copper, lattice: Lattice) -> Self {
        let layers: Vec<Layer> = copper.layers.iter().collect();
        let nodes = if regions.is_empty() { 0 } else { lattice.cells() * (layers.len() + 1) };
        let mut map = Self { lattice, numbers: vec![0; nodes], terms: vec![(0, Vec::new())] };
        for (region, number) in regions.iter().zip(1..=u16::MAX) {
            let exempt = region.exempt.iter().filter_map(|net| copper.net_id(net));
            map.terms.push((u32::from(region.price) * UNIT, exempt.collect()));
            let runs = lattice.inside(region.rings.iter().flat_map(|ring| ring_edges(ring)));
            for (plane, numbers) in map.numbers.chunks_mut(lattice.cells()).enumerate() {
                if layers.get(plane).is_none_or(|&layer| region.layers.contains(layer)) {
                    runs.iter().for_each(|run| numbers[run.clone()].fill(number));
                }
            }
        }
        map
    }

    /// What is added to a node's weight.
    #[inline(always)]
    pub fn weight(&self, node: usize, net: NetId) -> u32 {
        let Some(&number @ 1..) = self.numbers.get(node) else { return 0 };
        let (weight, exempt) = &self.terms[usize::from(number)];
        if exempt.contains(&net) { 0 } else { *weight }
    }

    /// What is added to a track's length.
    pub fn surcharge(&self, segment: Segment, plane: Plane, net: NetId) -> f64 {
        if self.numbers.is_empty() {
            return 0.0;
        }
        let (Segment { a, b }, lattice) = (segment, self.lattice);
        let steps = segment.length() as u32 / lattice.pitch as u32 + 1;
        let at = |step| a + (b - a).scaled((f64::from(step) + 0.5) / f64::from(steps));
        let nodes = (0..steps).map(|step| plane * lattice.cells() + lattice.nearest(at(step)));
        let weight: u32 = nodes.map(|node| self.weight(node, net)).sum();
        segment.length() * f64::from(weight) / f64::from(steps * UNIT)
    }
}
