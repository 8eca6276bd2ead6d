//! How hard a net's current works its copper.
//!
//! The current divides among tracks, pours and vias as their resistances make it. Its heat then
//! spreads along that copper, so that a short neck is cooled by what lies to either side. The
//! result is scaled to IPC-2221: a long, even track comes out exactly as that standard has it.

use board::{Board, Copper, Source};
use geom::{Nm, Point, to_mm};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::mesh::{Link, Mesh, Way};
use crate::sparse::{Factors, Network};

/// How far heat runs along copper. IPC-2221's own cooling implies 4.6 mm at 1 A and 13 mm at 15 A.
const SPREAD_MM: f64 = 4.0;
/// By IPC-2221, an inner track needs this many times the section of an outer one.
const INNER_TRACK: f64 = 2.6;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Load {
    pub net: String,
    /// The one with the most amps first. Any two may pass the lesser of their currents.
    pub terminals: Vec<Terminal>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terminal {
    /// Each as its footprint, its index in that, and its share of the current.
    pub pads: Vec<(usize, usize, f64)>,
    pub amps: f64,
    /// Of a long outer track of 1 oz that those amps would just not overheat.
    pub width: Nm,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Flow {
    /// How many times too narrow a long track would be that grew as hot as the hottest place.
    pub strain: f64,
    pub at: Point,
    /// Indices into the board's vias, each with the most amps that it passes.
    pub vias: Vec<(usize, f64)>,
}

/// `None` for a load whose terminals no copper worth the name joins.
pub fn flows(board: &Board, loads: &[Load]) -> Vec<Option<Flow>> {
    let copper = Copper::new(board);
    let each = |load: &Load| {
        let &(footprint, pad, _) = load.terminals.first()?.pads.first()?;
        flow(&Mesh::of(board, &copper, &load.net, Some(Source::Pad { footprint, pad }))?, load)
    };
    loads.par_iter().map(each).collect()
}

fn flow(mesh: &Mesh, load: &Load) -> Option<Flow> {
    let (drain, network) = (mesh.pads[0].1, Network::new(mesh));
    let cooling = mesh.nodes.iter().map(|node| node.copper / SPREAD_MM.powi(2)).enumerate();
    let (worst, thermal) = rayon::join(
        || worst_drops(mesh, load, &network.factors([(drain, 1.0)])),
        || network.factors(cooling),
    );
    let (mut heat, mut vias) = (Vec::new(), Vec::<(usize, f64)>::new());
    for (&Link { ends, conductance, way }, worst) in mesh.links.iter().zip(worst?) {
        let drop = worst.by_width * if way == Way::InnerTrack { INNER_TRACK } else { 1.0 };
        heat.extend(ends.map(|node| (node, conductance * (drop / SPREAD_MM).powi(2) / 2.0)));
        match (way, vias.last_mut()) {
            (Way::Barrel(via), Some(last)) if last.0 == via => {
                last.1 = last.1.max(conductance * worst.by_amps);
            }
            (Way::Barrel(via), _) => vias.push((via, conductance * worst.by_amps)),
            _ => {}
        }
    }
    let warmth = thermal.potentials(heat).into_iter().zip(&mesh.nodes);
    let (hottest, node) = warmth.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Flow { strain: hottest.sqrt(), at: node.at, vias })
}

/// A link's largest drop for one amp between any two terminals, times their width and their amps.
#[derive(Clone, Copy, Default)]
struct Worst {
    by_width: f64,
    by_amps: f64,
}

/// The flow between two terminals is the difference of their flows to a common drain, so it is
/// enough to know the least and the greatest drop that the terminals before each have made.
fn worst_drops(mesh: &Mesh, load: &Load, electric: &Factors) -> Option<Vec<Worst>> {
    let mut worst = vec![Worst::default(); mesh.links.len()];
    let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); mesh.links.len()];
    for &Terminal { ref pads, amps, width } in &load.terminals {
        let inflow =
            |&(footprint, pad, share)| Some((mesh.pad(Source::Pad { footprint, pad })?, share));
        let potentials = electric.potentials(pads.iter().map(inflow).collect::<Option<Vec<_>>>()?);
        for ((link, worst), (least, most)) in mesh.links.iter().zip(&mut worst).zip(&mut ranges) {
            let drop = potentials[link.ends[0]] - potentials[link.ends[1]];
            (*least, *most) = (least.min(drop), most.max(drop));
            let across = (drop - *least).max(*most - drop);
            worst.by_width = worst.by_width.max(across * to_mm(width));
            worst.by_amps = worst.by_amps.max(across * amps);
        }
    }
    Some(worst)
}
