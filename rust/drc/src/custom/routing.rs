//! Custom rules, folded into the plain rules that the router and the pour work by.

use std::sync::atomic::AtomicBool;

use board::{Board, Copper, NetClass, NetId, Rules, Severity};
use geom::Nm;

use super::{Rule, Subject};
use crate::snapshot::Snapshot;

const ANYTHING: Subject = Subject::Planned { kind: None, net: None };

/// The board's rules, raised to every gap and size that a custom rule might ask of new copper.
///
/// A rule that only eases is left out. What these rules cannot say, such as a `disallow` or the
/// narrowest neck of one net, is left for the check to find.
pub fn rules_for_routing(board: &Board) -> Rules {
    let mut rules = board.rules.clone();
    if rules.checks.custom.is_empty() {
        return rules;
    }
    let (copper, never) = (Copper::new(board), AtomicBool::new(false));
    let snapshot = Snapshot::new(board, &copper, &never);
    for net in &copper.nets {
        rules.net_classes.insert(net.clone(), board.rules.class(net).clone());
    }
    for rule in snapshot.rules.iter().filter(|rule| rule.given.severity != Some(Severity::Ignore)) {
        Folding { snapshot: &snapshot, rule }.raise(&mut rules);
    }
    let mut net_classes = std::mem::take(&mut rules.net_classes);
    for class in net_classes.values_mut() {
        (class.via_diameter, class.via_drill) =
            rules.legal_via(class.via_diameter, class.via_drill);
    }
    Rules { net_classes, ..rules }
}

struct Folding<'a> {
    snapshot: &'a Snapshot<'a>,
    rule: &'a Rule<'a>,
}

impl Folding<'_> {
    fn may_hold(&self, pair: [Subject; 2]) -> bool {
        self.snapshot.holds(&self.rule.condition, pair, None) != Some(false)
    }

    /// Whether the rule may bear on new copper of one of the kinds.
    fn bears_on(&self, kinds: &[&'static str]) -> bool {
        let mut planned =
            kinds.iter().map(|&kind| Subject::Planned { kind: Some(kind), net: None });
        planned.any(|new| self.may_hold([new, ANYTHING]) || self.may_hold([ANYTHING, new]))
    }

    /// The nets for which the rule may hold, given how each is put to it.
    fn nets(&self, pair: impl Fn(Option<NetId>) -> [Subject; 2]) -> Vec<&str> {
        let nets = self.snapshot.copper.nets.iter().zip(0..);
        nets.filter(|&(_, id)| self.may_hold(pair(Some(NetId(id)))))
            .map(|(net, _)| net.as_str())
            .collect()
    }

    fn raise(&self, rules: &mut Rules) {
        let min = self.rule.min.unwrap_or(0);
        let alone =
            |kind| self.nets(|net| [Subject::Planned { kind: Some(kind), net }, Subject::Absent]);
        let on_copper = self.bears_on(&["Track", "Via", "Zone"]);
        let least = match self.rule.constraint {
            "clearance" if on_copper => {
                // The wider clearance of a pair holds, so one side of the condition is enough.
                let as_a = self.nets(|net| [Subject::Planned { kind: None, net }, ANYTHING]);
                let as_b = self.nets(|net| [ANYTHING, Subject::Planned { kind: None, net }]);
                let nets = if as_a.len() <= as_b.len() { as_a } else { as_b };
                return change(rules, &nets, |class| class.clearance = class.clearance.max(min));
            }
            "track_width" => {
                let (nets, max) = (alone("Track"), self.rule.given.max.unwrap_or(Nm::MAX));
                change(rules, &nets, |class| {
                    class.track_width = class.track_width.min(max).max(min)
                });
                if nets.len() < self.snapshot.copper.nets.len() {
                    return;
                }
                &mut rules.min_track_width
            }
            "edge_clearance" if on_copper => &mut rules.edge_clearance,
            "hole_clearance" if on_copper => &mut rules.hole_clearance,
            "hole_to_hole" if self.bears_on(&["Via"]) => &mut rules.hole_to_hole,
            "via_diameter" if !alone("Via").is_empty() => &mut rules.min_via_diameter,
            "hole_size" if !alone("Via").is_empty() => &mut rules.min_drill,
            "annular_width" if !alone("Via").is_empty() => &mut rules.min_annular_ring,
            _ => return,
        };
        *least = min.max(*least);
    }
}

fn change(rules: &mut Rules, nets: &[&str], change: impl Fn(&mut NetClass)) {
    for &net in nets {
        rules.net_classes.get_mut(net).map(&change);
    }
}
