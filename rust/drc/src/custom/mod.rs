//! Custom rules: which limit holds for which items, and which rules cannot be checked.

mod condition;
mod facts;
mod routing;

use board::{CustomRule, Kind, Layer, LayerSet, Severity, Source};
use geom::Nm;

pub(crate) use facts::{Subject, partner};
pub use routing::rules_for_routing;

use crate::report::{Finding, Level, Report};
use crate::snapshot::{Snapshot, reference};
use condition::Condition;

const GAPS: [&str; 4] = ["clearance", "hole_clearance", "hole_to_hole", "edge_clearance"];
const OTHER_LENGTHS: [&str; 5] =
    ["annular_width", "courtyard_clearance", "hole_size", "track_width", "via_diameter"];
const DISALLOWED: [&str; 8] =
    ["track", "via", "micro_via", "buried_via", "pad", "zone", "hole", "footprint"];

/// A custom rule that can be checked.
pub(crate) struct Rule<'a> {
    given: &'a CustomRule,
    constraint: &'a str,
    min: Option<Nm>,
    layers: LayerSet,
    condition: Condition<'a>,
}

impl<'a> Rule<'a> {
    /// The error says what stands in the way.
    pub fn new(given: &'a CustomRule) -> Result<Self, String> {
        let constraint = if given.constraint == "hole" { "hole_size" } else { &given.constraint };
        let min = match (constraint, &given.words[..]) {
            ("disallow", kinds) => {
                match kinds.iter().find(|kind| !DISALLOWED.contains(&kind.as_str())) {
                    Some(kind) => return Err(format!("disallowing {kind}")),
                    None => None,
                }
            }
            ("min_resolved_spokes", [count]) => {
                Some(count.parse::<u8>().map_err(|_| format!("the count {count}"))?.into())
            }
            _ if !GAPS.contains(&constraint) && !OTHER_LENGTHS.contains(&constraint) => {
                return Err(format!("the constraint {constraint}"));
            }
            (_, [limit, ..]) => return Err(format!("the limit {limit}")),
            _ => given.min,
        };
        let outer = LayerSet::named("F&B.Cu");
        let layers = match given.layer.as_str() {
            "" => LayerSet::ALL_COPPER,
            "outer" => outer,
            "inner" => LayerSet::ALL_COPPER - outer,
            name => condition::copper_layers(name)?,
        };
        Ok(Self { given, constraint, min, layers, condition: Condition::parse(&given.condition)? })
    }
}

/// The bounds on one length, and the custom rule that set them.
#[derive(Clone, Copy)]
pub(crate) struct Limit<'a> {
    pub min: Nm,
    pub max: Option<Nm>,
    rule: Option<&'a CustomRule>,
}

impl Limit<'_> {
    pub fn at_least(min: Nm) -> Self {
        Self { min, max: None, rule: None }
    }

    pub fn severity(&self) -> Option<Severity> {
        self.rule?.severity
    }

    /// What a message ends with.
    pub fn source(&self) -> String {
        self.rule.map(|rule| format!(" (rule '{}')", rule.name)).unwrap_or_default()
    }
}

impl<'a> Snapshot<'a> {
    /// A condition holds for two subjects if it does with either as `A`.
    fn applies(&self, rule: &Rule, [a, b]: [Subject; 2], layer: Option<Layer>) -> bool {
        let holds = |pair| self.holds(&rule.condition, pair, layer) == Some(true);
        layer.is_none_or(|layer| rule.layers.contains(layer))
            && (holds([a, b]) || (b != Subject::Absent && holds([b, a])))
    }

    /// The limit that the custom rules put in place of the `usual` least length.
    pub fn limit(
        &self,
        constraint: &str,
        pair: [Subject; 2],
        layer: Option<Layer>,
        usual: Nm,
    ) -> Limit<'a> {
        let rules = self
            .rules
            .iter()
            .filter(|rule| rule.constraint == constraint && self.applies(rule, pair, layer));
        rules.fold(Limit::at_least(usual), |limit, rule| Limit {
            min: rule.min.unwrap_or(limit.min),
            max: rule.given.max.or(limit.max),
            rule: Some(rule.given),
        })
    }

    /// In spokes, between a pad and a zone.
    pub fn spoke_limit(&self, items: [usize; 2], layer: Layer) -> Limit<'a> {
        let usual = self.board.rules.checks.min_spokes.into();
        self.limit("min_resolved_spokes", items.map(Subject::Item), Some(layer), usual)
    }

    pub fn widest_custom(&self, constraints: &[&str]) -> Nm {
        let rules = self.rules.iter().filter(|rule| constraints.contains(&rule.constraint));
        rules.filter_map(|rule| rule.min).fold(0, Nm::max)
    }

    pub fn widest_custom_gap(&self) -> Nm {
        self.widest_custom(&GAPS)
    }

    /// The last rule that disallows the subject, which is of the `kinds`.
    fn disallowed(
        &self,
        subject: Subject,
        kinds: &[&str],
        layers: LayerSet,
    ) -> Option<&'a CustomRule> {
        let bans = |rule: &&Rule| {
            rule.constraint == "disallow"
                && rule.given.words.iter().any(|kind| kinds.contains(&kind.as_str()))
                && rule.layers.intersects(layers)
                && self.applies(rule, [subject, Subject::Absent], None)
        };
        self.rules.iter().rfind(bans).map(|rule| rule.given)
    }
}

pub(crate) fn check(snapshot: &Snapshot, report: &mut Report) {
    if snapshot.rules.iter().any(|rule| rule.constraint == "disallow") {
        check_disallowed(snapshot, report);
    }
    for rule in &snapshot.board.rules.checks.custom {
        let Err(obstacle) = Rule::new(rule) else { continue };
        let usual = report.severity(match rule.constraint.as_str() {
            "silk_clearance" => "silk_overlap",
            "length" => "length_out_of_range",
            "skew" => "skew_out_of_range",
            "via_count" => "too_many_vias",
            other => other,
        });
        let level = match rule.severity.unwrap_or(usual) {
            Severity::Error => Level::NotChecked,
            Severity::Warning | Severity::Ignore => Level::Note,
        };
        let message =
            format!("custom rule '{}' was not checked: {obstacle} is not supported", rule.name);
        report.remark("rule_not_checked", level, message, vec![rule.name.clone()]);
    }
}

fn check_disallowed(snapshot: &Snapshot, report: &mut Report) {
    for (index, item) in snapshot.items.iter().enumerate() {
        let kinds: &[&str] = match (item.kind, item.source) {
            (Kind::Track, _) => &["track"],
            (Kind::Via, _) if snapshot.is_microvia(index) => &["via", "micro_via"],
            (Kind::Via, _) if item.layers != snapshot.copper.layers => &["via", "buried_via"],
            (Kind::Via, _) => &["via"],
            (Kind::Pad, _) => &["pad"],
            (Kind::Fill, _) => &["zone"],
            (Kind::Hole { .. }, Source::Pad { .. }) if snapshot.whole[index] == index => {
                &["hole", "pad"]
            }
            (Kind::Hole { .. }, _) => &["hole"],
            _ => continue,
        };
        if let Some(rule) = snapshot.disallowed(Subject::Item(index), kinds, item.layers) {
            let finding = snapshot.fault(index, &format!("is not allowed (rule '{}')", rule.name));
            report.add_ruled("items_not_allowed", rule.severity, finding);
        }
    }
    for (index, part) in snapshot.board.footprints.iter().enumerate() {
        let side = if part.back { Layer::B_CU } else { Layer::F_CU };
        if let Some(rule) = snapshot.disallowed(Subject::Part(index), &["footprint"], side.into()) {
            let message = format!("{} is not allowed (rule '{}')", reference(part), rule.name);
            report.add_ruled(
                "items_not_allowed",
                rule.severity,
                Finding::new(message, vec![reference(part).into()], part.at),
            );
        }
    }
}
