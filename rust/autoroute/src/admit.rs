//! What the router refuses before it starts.

use std::collections::BTreeSet;

use board::Board;
use route::{Config, MAX_NETS};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("no pad is on a net named {0:?}{1}")]
    UnknownNet(String, String),
    #[error("the net {0:?} has no zone to stitch")]
    NoZone(String),
    #[error("the board has {0} nets; the limit is {MAX_NETS}")]
    TooManyNets(usize),
    #[error("the board has no copper layer")]
    NoLayers,
}

pub fn admit(board: &Board, config: &Config, stitch: &[String]) -> Result<(), Refusal> {
    let pads = board.footprints.iter().flat_map(|footprint| &footprint.pads);
    let on_pads: BTreeSet<&String> =
        pads.map(|pad| &pad.net).filter(|net| !net.is_empty()).collect();
    if let Some(name) = config.nets.iter().flatten().find(|name| !on_pads.contains(name)) {
        let bare = |name: &str| name.rsplit('/').next().unwrap_or(name).to_lowercase();
        let meant = on_pads.iter().find(|net| bare(net) == bare(name));
        let hint = meant.map_or(String::new(), |net| format!("; did you mean {net:?}?"));
        return Err(Refusal::UnknownNet(name.clone(), hint));
    }
    if let Some(name) =
        stitch.iter().find(|net| board.all_zones().all(|(zone, ..)| zone.net != **net))
    {
        return Err(Refusal::NoZone(name.clone()));
    }
    match board::Copper::new(board).nets.len() {
        _ if board.layers.is_empty() => Err(Refusal::NoLayers),
        nets if nets > MAX_NETS => Err(Refusal::TooManyNets(nets)),
        _ => Ok(()),
    }
}
