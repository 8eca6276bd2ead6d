//! What the copper really joins.

use geom::DisjointSets;
use rustc_hash::FxHashMap;

use crate::{Copper, Item, Kind, NetId};

/// The pieces into which overlapping copper of one net falls.
pub struct Connectivity {
    /// For each of [`Copper::items`], the lowest index of an item in the same piece.
    pub piece: Vec<usize>,
}

/// A net that is in several pieces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenNet {
    pub net: NetId,
    /// The items of each piece, as indices into [`Copper::items`].
    pub pieces: Vec<Vec<usize>>,
}

impl Connectivity {
    pub fn new(copper: &Copper) -> Self {
        Self::from_contacts(copper, &copper.contacts(&copper.scene()))
    }

    /// From the pairs that [`Copper::contacts`] gives.
    pub fn from_contacts(copper: &Copper, contacts: &[(usize, usize)]) -> Self {
        let mut sets = DisjointSets::new(copper.items.len());
        for &(a, b) in contacts {
            sets.join(a, b);
        }
        Self { piece: (0..copper.items.len()).map(|item| sets.root(item)).collect() }
    }

    /// The nets whose `wanted` items lie in several pieces, each with those items piece by piece.
    pub fn split_nets(&self, copper: &Copper, wanted: impl Fn(&Item) -> bool) -> Vec<OpenNet> {
        let mut nets: Vec<Vec<Vec<usize>>> = vec![Vec::new(); copper.nets.len()];
        let mut places = FxHashMap::default();
        for (i, item) in copper.items.iter().enumerate() {
            if let Some(net) = item.net.filter(|_| wanted(item)) {
                let pieces = &mut nets[net.index()];
                let place = *places.entry(self.piece[i]).or_insert_with(|| {
                    pieces.push(Vec::new());
                    pieces.len() - 1
                });
                pieces[place].push(i);
            }
        }
        let open = nets.into_iter().enumerate().filter(|(_, pieces)| pieces.len() > 1);
        open.map(|(net, pieces)| OpenNet { net: NetId(net as u32), pieces }).collect()
    }

    /// The nets whose pads are not all joined.
    pub fn open_nets(&self, copper: &Copper) -> Vec<OpenNet> {
        self.split_nets(copper, |item| item.kind == Kind::Pad)
    }
}
