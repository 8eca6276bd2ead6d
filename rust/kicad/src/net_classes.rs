//! Which class each net is in.

use board::NetClass;
use geom::{Nm, mm};
use regex_lite::Regex;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::error::Result;
use crate::project::length;

const SIZES: [&str; 6] =
    ["clearance", "track_width", "via_diameter", "via_drill", "diff_pair_gap", "microvia_diameter"];

/// KiCad's default.
const MICROVIA_DIAMETER: Nm = mm(0.3);

/// A class as the project has it: a size that it leaves out falls to the net's next class.
struct Declared<'a> {
    name: &'a str,
    sizes: [Option<Nm>; SIZES.len()],
}

pub(crate) struct NetClasses<'a> {
    pub default: NetClass,
    default_sizes: [Option<Nm>; SIZES.len()],
    /// The others, the most binding first.
    classes: Vec<Declared<'a>>,
    /// Indices into `classes`, by a net's exact name and by pattern.
    named: FxHashMap<&'a str, Vec<usize>>,
    patterns: Vec<(Regex, usize)>,
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

impl<'a> NetClasses<'a> {
    pub fn new(settings: &'a Value, default: NetClass) -> Result<Self> {
        let mut all = Self {
            default,
            default_sizes: [None; SIZES.len()],
            classes: vec![],
            named: FxHashMap::default(),
            patterns: vec![],
        };
        let mut entries: Vec<&Value> = list(&settings["classes"]).collect();
        entries.sort_by_key(|entry| entry["priority"].as_i64());
        for entry in entries {
            let mut class =
                Declared { name: entry["name"].as_str().unwrap_or(""), sizes: [None; SIZES.len()] };
            for (size, name) in class.sizes.iter_mut().zip(SIZES) {
                *size = length(entry, name)?.map(|size| size.max(0));
            }
            if class.name == all.default.name {
                all.default = merged(&[&class], &all.default);
                all.default_sizes = class.sizes;
                continue;
            }
            for net in list(&entry["nets"]).filter_map(Value::as_str) {
                all.named.entry(net).or_default().push(all.classes.len());
            }
            all.classes.push(class);
        }
        all.assign(settings);
        Ok(all)
    }

    fn assign(&mut self, settings: &'a Value) {
        let indices: FxHashMap<&str, usize> =
            self.classes.iter().map(|c| c.name).zip(0..).collect();
        let index = |name: &Value| indices.get(name.as_str()?).copied();
        for (net, names) in settings["netclass_assignments"].as_object().into_iter().flatten() {
            self.named.entry(net).or_default().extend(list(names).chain([names]).filter_map(index));
        }
        for entry in list(&settings["netclass_patterns"]) {
            if let (Some(pattern), Some(class)) =
                (entry["pattern"].as_str(), index(&entry["netclass"]))
            {
                self.named.entry(pattern).or_default().push(class);
                self.patterns.extend(expressions(pattern).map(|regex| (regex, class)));
            }
        }
    }

    /// The net's class, unless it is the default one.
    pub fn of(&self, net: &str) -> Option<NetClass> {
        let classes = self.declared(net);
        (!classes.is_empty()).then(|| merged(&classes, &self.default))
    }

    /// The gap between the net and its partner in a pair, if that is below its clearance.
    pub fn pair_gap(&self, net: &str) -> Option<Nm> {
        let clearance = self.size(net, "clearance").unwrap_or(self.default.clearance);
        self.size(net, "diff_pair_gap").filter(|&gap| gap < clearance)
    }

    pub fn microvia_diameter(&self, net: &str) -> Nm {
        self.size(net, "microvia_diameter").unwrap_or(MICROVIA_DIAMETER)
    }

    fn size(&self, net: &str, name: &str) -> Option<Nm> {
        let index = SIZES.iter().position(|&size| size == name)?;
        self.declared(net).iter().find_map(|class| class.sizes[index]).or(self.default_sizes[index])
    }

    fn declared(&self, net: &str) -> Vec<&Declared<'a>> {
        let matched = self.patterns.iter().filter(|(regex, _)| regex.is_match(net));
        let mut indices: Vec<usize> = matched.map(|&(_, class)| class).collect();
        indices.extend(self.named.get(net).into_iter().flatten());
        indices.sort_unstable();
        indices.dedup();
        indices.iter().map(|&index| &self.classes[index]).collect()
    }
}

/// KiCad reads a pattern both as a wildcard and, if it is a valid one, as a regular expression.
fn expressions(pattern: &str) -> impl Iterator<Item = Regex> {
    let wild = pattern.contains(['*', '?']).then(|| wildcard(pattern));
    let special = pattern.contains(|letter| r".*+?^$|\([{".contains(letter));
    let regular = special.then(|| format!("^(?:{pattern}$)"));
    [wild, regular].into_iter().flatten().filter_map(|source| Regex::new(&source).ok())
}

/// The regular expression for a pattern with `*` and `?`.
fn wildcard(pattern: &str) -> String {
    format!("^{}$", regex_lite::escape(pattern).replace(r"\*", ".*").replace(r"\?", "."))
}

fn merged(classes: &[&Declared], default: &NetClass) -> NetClass {
    let size = |index: usize| classes.iter().find_map(|class| class.sizes[index]);
    let mut names: Vec<&str> = classes.iter().map(|class| class.name).collect();
    // As KiCad names it for the conditions of custom rules.
    if (0..SIZES.len()).any(|index| size(index).is_none()) && !names.contains(&&*default.name) {
        names.push(&default.name);
    }
    NetClass {
        name: names.join(","),
        clearance: size(0).unwrap_or(default.clearance),
        track_width: size(1).unwrap_or(default.track_width),
        via_diameter: size(2).unwrap_or(default.via_diameter),
        via_drill: size(3).unwrap_or(default.via_drill),
    }
}
