//! What an edge between two open cells can be, and a cell's four edges packed in 16 bits.
//!
//! Every edge is oriented by time, whether or not the path uses it. Seen from one of its cells it
//! has one of four values, a bit each. What is known of an edge is the set of values that it may
//! still have; the side of a wall has none. Sides count clockwise from the top.

pub type Values = u16;

/// The path steps out of the cell along this edge.
pub const OUT: Values = 1;
/// The neighbour is visited later, but not next.
pub const LATER: Values = 2;
/// The neighbour is visited earlier, but not just before.
pub const EARLIER: Values = 4;
/// The path steps into the cell along this edge.
pub const IN: Values = 8;

/// The cell is visited before its neighbour.
pub const BEFORE: Values = OUT | LATER;
pub const AFTER: Values = EARLIER | IN;
pub const ANY: Values = BEFORE | AFTER;

/// The same values as the neighbour sees them: the four bits in reverse.
pub fn mirrored(values: Values) -> Values {
    (0xF7B3_D591_E6A2_C480_u64 >> (4 * values)) as Values & ANY
}

pub fn opposite(side: usize) -> usize {
    side ^ 2
}

/// The values of a cell's four edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides(pub u16);

impl Sides {
    pub fn only(side: usize, values: Values) -> Self {
        Self(values << (4 * side))
    }

    pub fn get(self, side: usize) -> Values {
        (self.0 >> (4 * side)) & ANY
    }

    pub fn set(&mut self, side: usize, values: Values) {
        self.0 = self.0 & !Self::only(side, ANY).0 | Self::only(side, values).0;
    }

    /// The same edges with nothing known of them.
    pub fn blank(self) -> Self {
        let pairs = self.0 | self.0 >> 2;
        Self(((pairs | pairs >> 1) & 0x1111) * ANY)
    }

    /// The edges that have more than one value left.
    pub fn undecided(self) -> Self {
        let bits = self.0;
        let below_another = bits & (bits >> 1 & 0x7777 | bits >> 2 & 0x3333 | bits >> 3 & 0x1111);
        Self(bits & Self(below_another).blank().0)
    }

    pub fn is_decided(self) -> bool {
        self.undecided().0 == 0
    }

    /// The sides that have a value.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let side = (left != 0).then(|| left.trailing_zeros() as usize / 4)?;
            left &= !Self::only(side, ANY).0;
            Some(side)
        })
    }
}

/// An edge as seen from one of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge(u32);

impl Edge {
    pub fn new(cell: usize, side: usize) -> Self {
        Self((cell * 4 + side) as u32)
    }

    pub fn cell(self) -> usize {
        self.0 as usize / 4
    }

    pub fn side(self) -> usize {
        self.0 as usize % 4
    }
}
