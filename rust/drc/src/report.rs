//! Findings, and the severity that each is given.

use std::collections::BTreeMap;

use board::{Checks, Layer, Severity};
use geom::{Nm, Point, to_mm};
use serde::Serialize;

/// More of one kind help nobody; the rest are counted.
const MOST_OF_A_KIND: usize = 1000;

/// The checks that warn unless a project says otherwise. All others give errors.
const WARNINGS: [&str; 8] = [
    "fill_edge_clearance",
    "holes_co_located",
    "isolated_copper",
    "npth_inside_courtyard",
    "pth_inside_courtyard",
    "slot_to_hole",
    "track_dangling",
    "via_dangling",
];

/// KiCad's checks that are not made here, and that give no error unless a project says so.
const NOT_MADE: [&str; 13] = [
    "connection_width",
    "copper_sliver",
    "footprint_type_mismatch",
    "lib_footprint_issues",
    "lib_footprint_mismatch",
    "mirrored_text_on_front_layer",
    "nonmirrored_text_on_back_layer",
    "padstack",
    "silk_edge_clearance",
    "silk_over_copper",
    "silk_overlap",
    "text_height",
    "text_thickness",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    #[default]
    Error,
    /// A rule whose breach would be an error could not be checked.
    NotChecked,
    Warning,
    Note,
}

/// Field for field as `soldermask.model.finding.Finding`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Finding {
    pub code: String,
    pub severity: Level,
    pub message: String,
    /// References (`U1`), pads (`U1.3`) and net names.
    pub subjects: Vec<String>,
    pub place: Option<Point>,
    pub layer: Option<Layer>,
    pub measured: Option<f64>,
    pub required: Option<f64>,
    pub unit: &'static str,
}

impl Finding {
    pub(crate) fn new(message: String, subjects: Vec<String>, place: Point) -> Self {
        Self { message, subjects, place: Some(place), ..Self::default() }
    }

    pub(crate) fn on(self, layer: Option<Layer>) -> Self {
        Self { layer, ..self }
    }

    pub(crate) fn lengths(self, measured: Nm, required: Nm) -> Self {
        Self {
            measured: Some(to_mm(measured)),
            required: Some(to_mm(required)),
            unit: "mm",
            ..self
        }
    }

    pub(crate) fn counts(self, measured: usize, required: usize, unit: &'static str) -> Self {
        Self { measured: Some(measured as f64), required: Some(required as f64), unit, ..self }
    }
}

/// A length in a message: to a tenth of a micron, which shows any breach.
pub(crate) fn spelled(length: Nm) -> String {
    format!("{} mm", (length as f64 / 100.0).round() / 1e4)
}

pub(crate) struct Report<'a> {
    pub cut_short: bool,
    checks: &'a Checks,
    findings: Vec<Finding>,
    counts: BTreeMap<(&'static str, Level), usize>,
}

impl<'a> Report<'a> {
    pub fn new(checks: &'a Checks) -> Self {
        Self { cut_short: false, checks, findings: Vec::new(), counts: BTreeMap::new() }
    }

    /// Of the check that KiCad calls `name`.
    pub fn severity(&self, name: &str) -> Severity {
        let warns = WARNINGS.contains(&name) || NOT_MADE.contains(&name);
        let usual = if warns { Severity::Warning } else { Severity::Error };
        self.checks.severities.get(name).copied().unwrap_or(usual)
    }

    pub fn wants(&self, name: &str) -> bool {
        self.severity(name) != Severity::Ignore
    }

    pub fn add(&mut self, name: &'static str, finding: Finding) {
        self.add_ruled(name, None, finding);
    }

    /// A custom rule's severity replaces the check's, unless the check is switched off.
    pub fn add_ruled(&mut self, name: &'static str, ruled: Option<Severity>, finding: Finding) {
        let severity = match ruled.filter(|_| self.wants(name)).unwrap_or(self.severity(name)) {
            Severity::Ignore => return,
            Severity::Warning => Level::Warning,
            Severity::Error => Level::Error,
        };
        let count = self.counts.entry((name, severity)).or_default();
        *count += 1;
        if *count <= MOST_OF_A_KIND || name == "unconnected_items" {
            self.findings.push(Finding { code: code(name), severity, ..finding });
        }
    }

    /// Says something about the check itself.
    pub fn remark(&mut self, name: &str, severity: Level, message: String, subjects: Vec<String>) {
        self.findings.push(Finding {
            code: code(name),
            severity,
            message,
            subjects,
            ..Finding::default()
        });
    }

    pub fn finish(mut self) -> Vec<Finding> {
        for ((name, _), count) in std::mem::take(&mut self.counts) {
            if count > MOST_OF_A_KIND && name != "unconnected_items" {
                let message =
                    format!("{} more of {} are not listed", count - MOST_OF_A_KIND, code(name));
                self.remark("more", Level::Note, message, Vec::new());
            }
        }
        let raised = NOT_MADE.into_iter().filter(|name| self.severity(name) == Severity::Error);
        if let names @ [_, ..] = &raised.collect::<Vec<_>>()[..] {
            let message = format!(
                "only KiCad makes these checks, which the project counts as errors: {}",
                names.join(", ")
            );
            self.remark("left_to_kicad", Level::Note, message, Vec::new());
        }
        if self.cut_short {
            self.remark("stopped", Level::NotChecked, "the check was cut short".into(), Vec::new());
        }
        self.findings.sort_by_key(|finding| finding.severity);
        self.findings
    }
}

fn code(name: &str) -> String {
    format!("drc.{}", if name == "unconnected_items" { "unconnected" } else { name })
}
