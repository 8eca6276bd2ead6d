//! What the router refuses before it starts, and which nets a user means.

use std::collections::BTreeSet;

use board::Board;
use route::{Config, MAX_NETS};

use crate::has_zone;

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
    if let Some(name) = stitch.iter().find(|net| !has_zone(board, net)) {
        return Err(Refusal::NoZone(name.clone()));
    }
    let copper = board::Copper::new(board);
    if let Some(name) = config.pairs.iter().flatten().find(|name| copper.net_id(name).is_none()) {
        return Err(Refusal::UnknownNet(name.clone(), String::new()));
    }
    match copper.nets.len() {
        _ if board.layers.is_empty() => Err(Refusal::NoLayers),
        nets if nets > MAX_NETS => Err(Refusal::TooManyNets(nets)),
        _ => Ok(()),
    }
}

/// Each request is a net's exact name, or else names and `*` or `?` wildcards between commas.
pub fn chosen_nets(board: &Board, requests: &[String]) -> Result<BTreeSet<String>, Refusal> {
    let pads = board.footprints.iter().flat_map(|footprint| &footprint.pads);
    let nets: BTreeSet<&str> =
        pads.map(|pad| pad.net.as_str()).filter(|net| !net.is_empty()).collect();
    let patterns = requests.iter().flat_map(|request| match nets.contains(request.as_str()) {
        true => vec![request.as_str()],
        false => request.split(',').map(str::trim).collect(),
    });
    let mut chosen = BTreeSet::new();
    for pattern in patterns {
        let wildcard = wildmatch::WildMatch::new(pattern);
        let exact = nets.contains(pattern);
        let found: Vec<_> = nets
            .iter()
            .filter(|&&net| if exact { net == pattern } else { wildcard.matches(net) })
            .collect();
        if found.is_empty() {
            let bare = |name: &str| name.rsplit('/').next().unwrap_or(name).to_lowercase();
            let meant = nets.iter().find(|net| bare(net) == bare(pattern));
            let hint = meant.map_or(String::new(), |net| format!("; did you mean {net:?}?"));
            return Err(Refusal::UnknownNet(pattern.to_owned(), hint));
        }
        chosen.extend(found.into_iter().map(|net| net.to_string()));
    }
    Ok(chosen)
}
