//! What bears on whether a placement can be routed.

use serde::Serialize;

use crate::area::Area;
use crate::congestion::Congestion;
use crate::floor::Floor;

/// A track needs about this much room to leave a pin and turn.
const ESCAPE: f32 = 1.6;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Features {
    /// Weighed by what the nets mind them.
    pub crossings: f32,
    /// The share of the track layers that tracks need in the fullest square.
    pub peak_congestion: f32,
    /// The mm² that other bodies take around the pins of fine chips, by their tracks' widths.
    pub escape_congestion: f32,
}

impl Features {
    pub fn of(floor: &mut Floor) -> Self {
        let spots = floor.spots.clone();
        let crossings = floor.lay_all(&spots, |floor, block| floor.crossings(block));
        let demand = Congestion::of(floor).demand;
        Self {
            crossings,
            peak_congestion: demand.iter().copied().fold(0.0, f32::max),
            escape_congestion: (0..spots.len()).map(|block| escape_congestion(floor, block)).sum(),
        }
    }
}

fn escape_congestion(floor: &mut Floor, block: usize) -> f32 {
    if floor.problem.blocks[block].bodies.iter().all(|body| body.lane == [0; 4]) {
        return 0.0;
    }
    floor.lift(block);
    let wires = floor.wires_of[block].iter().map(|&wire| &floor.wires[wire]);
    let taken = wires.map(|wire| {
        let pin = floor.pins[wire.pins[usize::from(wire.blocks[1] == block)]];
        wire.pitch * floor.taken(Area([ESCAPE; 4]).moved(pin))
    });
    let taken = taken.sum();
    floor.lay(block);
    taken
}
