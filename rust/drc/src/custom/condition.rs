//! The part of KiCad's expression language that is understood.

use std::cell::OnceCell;

use board::LayerSet;
use rustc_hash::FxHashMap;
use wildmatch::WildMatch;

use super::Subject;

/// Real conditions nest two or three deep.
const MAX_DEPTH: usize = 50;

pub(crate) enum Condition<'a> {
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    /// Of `A` (0) or `B` (1). Neither `==` nor `!=` holds for what lacks the property.
    Compare {
        who: usize,
        property: Property,
        equal: bool,
        to: Operand,
    },
    Call {
        who: usize,
        test: Test<'a>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Property {
    Type,
    Net,
    NetClass,
    Layer,
    PadType,
    PadShape,
    ViaType,
    Reference,
    Name,
}

pub(crate) enum Operand {
    Pattern(WildMatch),
    /// The same property of `A` or `B`.
    Same(usize),
}

pub(crate) enum Test<'a> {
    Plated,
    MicroVia,
    BuriedVia,
    CoupledPair,
    InPair(WildMatch),
    HasClass(&'a str),
    OnLayer(LayerSet),
    InFootprint(WildMatch),
    InArea(WildMatch, Found),
    InCourtyard(WildMatch, Found),
}

/// What lies in the places that a test names, and on which layers: searched for once.
pub(crate) type Found = OnceCell<FxHashMap<Subject, LayerSet>>;

impl<'a> Condition<'a> {
    /// The error is the piece that is not understood.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self::All(Vec::new()));
        }
        let mut parser = Parser(text);
        let condition = parser.all(0)?;
        if parser.0.trim().is_empty() { Ok(condition) } else { Err(parser.stuck()) }
    }
}

/// The copper layers whose standard names match a pattern.
pub(crate) fn copper_layers(pattern: &str) -> Result<LayerSet, String> {
    let matcher = WildMatch::new(pattern);
    let layers: LayerSet =
        LayerSet::ALL_COPPER.iter().filter(|layer| matcher.matches(&layer.to_string())).collect();
    if layers.is_empty() { Err(format!("the layer name {pattern}")) } else { Ok(layers) }
}

/// What is left to read.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn stuck(&self) -> String {
        format!("the condition at `{}`", self.0.trim().chars().take(30).collect::<String>())
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.0.trim_start().strip_prefix(sign).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<(), String> {
        if self.eat(sign) { Ok(()) } else { Err(self.stuck()) }
    }

    /// In KiCad, unlike in C, `||` binds tighter than `&&`.
    fn all(&mut self, depth: usize) -> Result<Condition<'a>, String> {
        let mut all = vec![self.any(depth)?];
        while self.eat("&&") {
            all.push(self.any(depth)?);
        }
        Ok(Condition::All(all))
    }

    fn any(&mut self, depth: usize) -> Result<Condition<'a>, String> {
        let mut any = vec![self.term(depth)?];
        while self.eat("||") {
            any.push(self.term(depth)?);
        }
        Ok(Condition::Any(any))
    }

    fn term(&mut self, depth: usize) -> Result<Condition<'a>, String> {
        if depth > MAX_DEPTH {
            return Err(self.stuck());
        }
        if self.eat("!") {
            return match self.term(depth + 1)? {
                Condition::Compare { .. } => Err("`!` before a comparison without brackets".into()),
                term => Ok(Condition::Not(Box::new(term))),
            };
        }
        if self.eat("(") {
            let inner = self.all(depth + 1)?;
            return self.expect(")").map(|()| inner);
        }
        let (who, name) = self.member()?;
        if self.eat("(") {
            let argument = self.quoted().unwrap_or("");
            self.expect(")")?;
            return Ok(Condition::Call { who, test: test(name, argument)? });
        }
        self.comparison(who, property(name)?)
    }

    fn comparison(&mut self, who: usize, property: Property) -> Result<Condition<'a>, String> {
        let equal = self.eat("==");
        if !equal {
            self.expect("!=")?;
        }
        let to = match self.quoted() {
            Some(name) if property == Property::Layer => {
                copper_layers(name).map(|_| Operand::Pattern(WildMatch::new(name)))?
            }
            Some(pattern) => Operand::Pattern(WildMatch::new_case_insensitive(pattern)),
            None => match self.member()? {
                (other, name) if self::property(name)? == property => Operand::Same(other),
                (_, name) => return Err(format!("comparing another property with {name}")),
            },
        };
        Ok(Condition::Compare { who, property, equal, to })
    }

    /// Such as `A.NetClass`.
    fn member(&mut self) -> Result<(usize, &'a str), String> {
        let who = ["A.", "B.", "AB."]
            .iter()
            .position(|prefix| self.eat(prefix))
            .ok_or_else(|| self.stuck())?;
        let end = self.0.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let (name, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        self.0 = rest;
        Ok((who % 2, name))
    }

    fn quoted(&mut self) -> Option<&'a str> {
        let (text, rest) = self.0.trim_start().strip_prefix('\'')?.split_once('\'')?;
        self.0 = rest;
        Some(text)
    }
}

fn property(name: &str) -> Result<Property, String> {
    Ok(match name.to_ascii_lowercase().as_str() {
        "type" => Property::Type,
        "net" | "netname" => Property::Net,
        "netclass" => Property::NetClass,
        "layer" => Property::Layer,
        "pad_type" => Property::PadType,
        "pad_shape" => Property::PadShape,
        "via_type" => Property::ViaType,
        "reference" => Property::Reference,
        "name" => Property::Name,
        _ => return Err(format!("the property {name}")),
    })
}

fn test<'a>(name: &str, argument: &'a str) -> Result<Test<'a>, String> {
    let pattern = WildMatch::new(argument);
    // These arguments name the other item, a library's footprint, a class or an identifier.
    let is_uuid = argument.len() == 36 && argument.matches('-').count() == 4;
    let by_name = !matches!(argument, "" | "A" | "B") && !argument.contains([':', '$']) && !is_uuid;
    Ok(match name.to_ascii_lowercase().as_str() {
        "isplated" => Test::Plated,
        "ismicrovia" => Test::MicroVia,
        "isblindburiedvia" => Test::BuriedVia,
        "iscoupleddiffpair" => Test::CoupledPair,
        "indiffpair" => Test::InPair(pattern),
        "hasnetclass" => Test::HasClass(argument),
        "existsonlayer" => Test::OnLayer(copper_layers(argument)?),
        "memberoffootprint" if by_name => Test::InFootprint(pattern),
        "insidearea" | "intersectsarea" if by_name => Test::InArea(pattern, Found::new()),
        "insidecourtyard" | "intersectscourtyard" if by_name => {
            Test::InCourtyard(pattern, Found::new())
        }
        _ => return Err(format!("the function {name}('{argument}')")),
    })
}
