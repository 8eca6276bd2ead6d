//! A design's nets, classes and rules.

use std::collections::BTreeSet;

use board::{Footprint, NetClass, Rules};
use geom::{Nm, Point};
use rustc_hash::FxHashMap;

use crate::frame::Frame;
use crate::padstack::{Library, Padstack};
use crate::syntax::{List, Result};

/// Lists that bind a router, and that a board has no place for.
const UNHONOURED: [&str; 14] = [
    "class_class",
    "region",
    "layer_rule",
    "use_layer",
    "pair",
    "fromto",
    "order",
    "length",
    "total_length",
    "match_net_length",
    "limit_vias",
    "max_total_vias",
    "shield",
    "bend_keepout",
];

/// Puts each pin that the network lists on its net.
pub fn connect(network: &List, footprints: &mut [Footprint]) -> Result<()> {
    let mut pads: FxHashMap<String, Vec<&mut String>> = FxHashMap::default();
    for part in footprints {
        for pad in &mut part.pads {
            pads.entry(format!("{}-{}", part.reference, pad.number))
                .or_default()
                .push(&mut pad.net);
        }
    }
    for net in network.all("net") {
        let name = net.word(0)?;
        for pin in net.all("pins").chain(net.all("order")).flat_map(|pins| &pins.words) {
            let unknown = || net.error(format!("net {name} has the pin {pin}, which no part has"));
            for slot in pads.get_mut(&**pin).ok_or_else(unknown)? {
                if !slot.is_empty() && *slot != name {
                    return Err(net.error(format!("the pin {pin} is on both {slot} and {name}")));
                }
                **slot = name.into();
            }
        }
    }
    Ok(())
}

/// The kinds of rule under `list` that routing will not keep to.
pub fn unhonoured(list: &List, frame: Frame, found: &mut BTreeSet<String>) {
    for inner in &list.lists {
        let everywhere = inner.head == "use_layer" && inner.words.len() >= frame.stack.layers.len();
        if UNHONOURED.contains(&inner.head.as_str()) && !everywhere {
            found.insert(inner.head.clone());
        } else if list.head == "layer" && inner.head == "rule" {
            found.insert("layer_rule".into());
        }
        unhonoured(inner, frame, found);
    }
}

pub struct RuleReader<'a> {
    pub frame: Frame<'a>,
    pub library: &'a Library,
    /// The padstacks that a router may use as vias.
    pub vias: Vec<Padstack>,
    /// The clearance to the boundary, if the design gives one.
    pub edge: Option<Nm>,
}

impl RuleReader<'_> {
    /// A design sets no least sizes, so nothing may be smaller than in the smallest class.
    pub fn rules(&mut self, design: &List) -> Result<Rules> {
        let (structure, frame) = (design.need("structure")?, self.frame);
        let unset = Rules::default();
        let default_class =
            self.class(structure, frame.within(structure)?, &unset.default_class)?;
        let mut rules = Rules { default_class, ..unset };
        for network in design.all("network") {
            let frame = frame.within(network)?;
            for list in network.all("class") {
                let class = self.class(list, frame, &rules.default_class)?;
                let class = NetClass { name: list.word(0)?.into(), ..class };
                let nets = list.words[1..].iter().filter(|net| !net.is_empty());
                rules.net_classes.extend(nets.map(|net| (net.to_string(), class.clone())));
            }
            for list in network.all("net") {
                let class = self.class(list, frame, rules.class(list.word(0)?))?;
                rules.net_classes.insert(list.word(0)?.into(), class);
            }
        }
        rules.net_classes.retain(|_, class| *class != rules.default_class);
        let least = |size: fn(&NetClass) -> Nm| {
            rules.net_classes.values().map(size).fold(size(&rules.default_class), Nm::min)
        };
        Ok(Rules {
            min_track_width: least(|class| class.track_width),
            min_via_diameter: least(|class| class.via_diameter),
            min_drill: least(|class| class.via_drill),
            min_annular_ring: least(|class| (class.via_diameter - class.via_drill) / 2),
            hole_clearance: 0,
            ..rules
        })
    }

    /// `base`, with what the rules and vias in `list` change.
    fn class(&mut self, list: &List, frame: Frame, base: &NetClass) -> Result<NetClass> {
        let mut class = base.clone();
        let mut typed = 0;
        for rule in list.all("rule").flat_map(|rules| &rules.lists) {
            match (rule.head.as_str(), rule.get("type")) {
                ("width", _) if frame.size(rule, 0)? > 0 => {
                    class.track_width = frame.size(rule, 0)?
                }
                ("clearance" | "clear", None) => class.clearance = frame.size(rule, 0)?,
                ("clearance" | "clear", Some(kinds)) => {
                    for kind in kinds.words.iter().map(|kind| kind.to_ascii_lowercase()) {
                        let has = |words: &[&str]| words.iter().any(|word| kind.contains(word));
                        if has(&["boundary", "outline", "pcb"]) {
                            self.edge = self.edge.max(Some(frame.size(rule, 0)?));
                        } else if has(&["wire", "via", "default"]) && !has(&["same_net", "gap"]) {
                            typed = typed.max(frame.size(rule, 0)?);
                        }
                    }
                }
                _ => {}
            }
        }
        // A class has one clearance here: the widest that bears on new copper.
        class.clearance = class.clearance.max(typed);

        let first = self.vias.len();
        for names in list.all("via").chain(list.all("circuit").flat_map(|c| c.all("use_via"))) {
            for index in 0..names.words.len() {
                self.vias.push(self.library.named(names, index)?.clone());
            }
        }
        let all = frame.stack.all();
        if let Some(through) = self.vias[first..].iter().find(|via| via.span() & all == all) {
            let via = through.via("", Point::default());
            (class.via_diameter, class.via_drill) = (via.diameter, via.drill);
        }
        Ok(class)
    }
}
