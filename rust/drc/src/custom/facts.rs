//! Whether a condition holds: yes, no, or `None` where that depends on copper still to be laid.

use std::borrow::Cow;

use board::{Kind, Layer, LayerSet, NetId, Pad, PadKind, PadShape, Source};
use rustc_hash::FxHashMap;
use wildmatch::WildMatch;

use super::condition::{Condition, Operand, Property, Test};
use crate::snapshot::{Snapshot, TOLERANCE};

/// What a condition's `A` or `B` stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Item(usize),
    /// A footprint.
    Part(usize),
    /// Something of which at most the type and the net are known.
    Planned {
        kind: Option<&'static str>,
        net: Option<NetId>,
    },
    /// The `B` of a rule about one item.
    Absent,
}

enum Value<'a> {
    Known(Cow<'a, str>),
    Lacking,
    Unknown,
}

/// The name of a differential pair and of the net's partner in it: `D_` and `D_N1` for `D_P1`.
pub(crate) fn partner(net: &str) -> Option<(&str, String)> {
    let stem = net.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
    let opposites = [('+', '-'), ('-', '+'), ('P', 'N'), ('N', 'P')];
    opposites.into_iter().find_map(|(ours, theirs)| {
        let base = stem.strip_suffix(ours)?;
        Some((base, format!("{base}{theirs}{}", &net[stem.len()..])))
    })
}

fn shape_name(pad: &Pad) -> &'static str {
    match pad.shape {
        _ if !pad.primitives.is_empty() => "Custom",
        _ if pad.chamfers.contains(&true) => "Chamfered rectangle",
        PadShape::Circle => "Circle",
        PadShape::Rect => "Rectangle",
        PadShape::Oval => "Oval",
        PadShape::Roundrect => "Rounded rectangle",
        PadShape::Trapezoid => "Trapezoid",
    }
}

impl<'a> Snapshot<'a> {
    pub(super) fn holds(
        &self,
        condition: &Condition,
        pair: [Subject; 2],
        layer: Option<Layer>,
    ) -> Option<bool> {
        let settled_by = |parts: &[Condition], decisive: bool| {
            let mut answer = Some(!decisive);
            for part in parts {
                match self.holds(part, pair, layer) {
                    Some(holds) if holds == decisive => return Some(decisive),
                    holds => answer = answer.and(holds),
                }
            }
            answer
        };
        match condition {
            Condition::All(parts) => settled_by(parts, false),
            Condition::Any(parts) => settled_by(parts, true),
            Condition::Not(part) => self.holds(part, pair, layer).map(|holds| !holds),
            Condition::Call { test: Test::CoupledPair, .. } => {
                self.compare(pair, Property::Net, |a, b| {
                    partner(a).is_some_and(|(_, other)| other == b)
                })
            }
            &Condition::Call { who, ref test } => self.passes(pair[who], test, layer),
            &Condition::Compare { who, property, equal, ref to } => match to {
                Operand::Same(other) => {
                    self.compare([pair[who], pair[*other]], property, |a, b| (a == b) == equal)
                }
                Operand::Pattern(pattern) => self.ask(pair[who], property, |value| {
                    let in_class = property == Property::NetClass
                        && value.split(',').any(|class| pattern.matches(class));
                    (in_class || pattern.matches(value)) == equal
                }),
            },
        }
    }

    fn ask(
        &self,
        subject: Subject,
        property: Property,
        test: impl Fn(&str) -> bool,
    ) -> Option<bool> {
        self.compare([subject; 2], property, |value, _| test(value))
    }

    fn compare(
        &self,
        pair: [Subject; 2],
        property: Property,
        test: impl Fn(&str, &str) -> bool,
    ) -> Option<bool> {
        match pair.map(|subject| self.value(subject, property)) {
            [Value::Known(a), Value::Known(b)] => Some(test(&a, &b)),
            [Value::Lacking, _] | [_, Value::Lacking] => Some(false),
            _ => None,
        }
    }

    fn value(&self, subject: Subject, property: Property) -> Value<'a> {
        let of_net = |net: &'a str| {
            if property == Property::Net { net } else { &self.board.rules.class(net).name }
        };
        let known = match (subject, property) {
            (Subject::Planned { net: Some(net), .. }, Property::Net | Property::NetClass) => {
                Some(of_net(&self.copper.nets[net.index()]))
            }
            (Subject::Planned { kind: Some(kind), .. }, Property::Type) => Some(kind),
            (
                Subject::Planned { kind: Some(_), .. },
                Property::PadType | Property::PadShape | Property::Reference,
            ) => None,
            (Subject::Planned { kind: Some("Via"), .. }, Property::ViaType) => Some("Through"),
            (Subject::Planned { .. }, _) => return Value::Unknown,
            (Subject::Part(_), Property::Type) => Some("Footprint"),
            (Subject::Part(part), Property::Reference) => {
                Some(&*self.board.footprints[part].reference)
            }
            (Subject::Part(part), Property::Layer) => {
                Some(if self.board.footprints[part].back { "B.Cu" } else { "F.Cu" })
            }
            (Subject::Item(item), Property::Net | Property::NetClass) => {
                let in_class = self.items[item].has_class() && self.items[item].kind != Kind::Edge;
                in_class.then(|| of_net(self.net(item)))
            }
            (Subject::Item(item), Property::Layer) => {
                let first = self.items[item]
                    .layers
                    .iter()
                    .next()
                    .filter(|_| self.items[item].kind != Kind::Edge);
                return Value::Known(first.unwrap_or(Layer::EDGE_CUTS).to_string().into());
            }
            (Subject::Item(item), _) => self.sort_of(item, property),
            _ => None,
        };
        known.map_or(Value::Lacking, |text| Value::Known(text.into()))
    }

    fn sort_of(&self, index: usize, property: Property) -> Option<&'a str> {
        let item = &self.items[index];
        Some(match (property, item.source) {
            (Property::Type, Source::Pad { .. }) => "Pad",
            (Property::Type, Source::Track(_)) => "Track",
            (Property::Type, Source::Via(_)) => "Via",
            (Property::Type, Source::Zone { .. }) => "Zone",
            (Property::Type, _) if item.is_text() => "Text",
            (Property::Type, _) => "Graphic",
            (Property::ViaType, Source::Via(_)) if self.is_microvia(index) => "Micro",
            (Property::ViaType, Source::Via(_)) if item.layers == self.copper.layers => "Through",
            (Property::ViaType, Source::Via(_)) => "Blind/buried",
            (Property::PadType, _) => match self.pad(index)?.1.kind {
                PadKind::Smd => "SMD",
                PadKind::ThruHole => "Through-hole",
                PadKind::NpThruHole => "NPTH, mechanical",
                PadKind::Connect => "Edge connector",
            },
            (Property::PadShape, _) => shape_name(self.pad(index)?.1),
            (Property::Name, _) => &self.zone(index)?.name,
            _ => return None,
        })
    }

    fn passes(&self, subject: Subject, test: &Test, layer: Option<Layer>) -> Option<bool> {
        let is = |property, wanted: &str| self.ask(subject, property, |value| value == wanted);
        let lies_in = |found: &FxHashMap<Subject, LayerSet>| {
            let subject = if let Subject::Item(item) = subject {
                Subject::Item(self.whole[item])
            } else {
                subject
            };
            found
                .get(&subject)
                .is_some_and(|layers| layer.is_none_or(|layer| layers.contains(layer)))
        };
        Some(match (test, subject) {
            (Test::Plated, _) => {
                is(Property::Type, "Via")? || is(Property::PadType, "Through-hole")?
            }
            (Test::MicroVia, _) => is(Property::ViaType, "Micro")?,
            (Test::BuriedVia, _) => is(Property::ViaType, "Blind/buried")?,
            (Test::HasClass(name), _) => self.ask(subject, Property::NetClass, |classes| {
                classes.split(',').any(|class| class == *name)
            })?,
            (Test::InPair(pattern), _) => self.ask(subject, Property::Net, |net| {
                partner(net).is_some_and(|(base, other)| {
                    self.copper.net_id(&other).is_some()
                        && (pattern.matches(base)
                            || base.strip_suffix('_').is_some_and(|base| pattern.matches(base)))
                })
            })?,
            (Test::InFootprint(_), Subject::Planned { kind: Some(_), .. }) => false,
            (_, Subject::Planned { .. }) => return None,
            (Test::OnLayer(layers), Subject::Item(item)) => {
                self.items[item].layers.intersects(*layers)
            }
            (Test::OnLayer(layers), _) => {
                self.ask(subject, Property::Layer, |side| layers.intersects(LayerSet::named(side)))?
            }
            (Test::InFootprint(pattern), Subject::Item(item)) => {
                let part = self.items[item].source.footprint();
                part.is_some_and(|part| pattern.matches(&self.board.footprints[part].reference))
            }
            (Test::InArea(pattern, found), _) => {
                lies_in(found.get_or_init(|| self.in_areas(pattern)))
            }
            (Test::InCourtyard(pattern, found), _) => {
                lies_in(found.get_or_init(|| self.in_courtyards(pattern)))
            }
            _ => false,
        })
    }

    fn in_areas(&self, names: &WildMatch) -> FxHashMap<Subject, LayerSet> {
        let mut found = FxHashMap::default();
        for (index, (zone, ..)) in
            self.zones.iter().enumerate().filter(|(_, (zone, ..))| names.matches(&zone.name))
        {
            let area = self.area(index, TOLERANCE);
            let itself = |item| self.zone(item).is_some_and(|other| std::ptr::eq(*zone, other));
            let items = self.overlapping(&area, |item| {
                self.items[item].layers.intersects(zone.layers) && !itself(item)
            });
            let parts =
                (0..self.courtyards.len()).filter(|&part| self.part_in_area(part, index, &area));
            for subject in items
                .into_keys()
                .map(|item| Subject::Item(self.whole[item]))
                .chain(parts.map(Subject::Part))
            {
                let layers = found.entry(subject).or_default();
                *layers = zone.layers | *layers;
            }
        }
        found
    }

    fn in_courtyards(&self, references: &WildMatch) -> FxHashMap<Subject, LayerSet> {
        let parts = self.board.footprints.iter().zip(&self.courtyards);
        let named = parts.filter(|(part, _)| references.matches(&part.reference));
        let mut found = Vec::new();
        for area in named.flat_map(|(_, sides)| sides).map(|side| &side.shapes) {
            found.extend(
                self.overlapping(area, |_| true)
                    .into_keys()
                    .map(|item| Subject::Item(self.whole[item])),
            );
        }
        let with_parts = found.iter().filter_map(|subject| match *subject {
            Subject::Item(item) => self.items[item].source.footprint().map(Subject::Part),
            _ => None,
        });
        with_parts
            .chain(found.iter().copied())
            .map(|subject| (subject, LayerSet::ALL_COPPER))
            .collect()
    }
}
