//! Arranges a symbol and its companions on a grid, and wires them.
//!
//! Symbols are added one at a time, each where its wires are shortest and straightest. After every
//! step each piece of each net carries a tag (a label or a supply symbol), so a wire that cannot be
//! drawn well is simply left out, and the drawing is right whatever else fails.

mod drafter;
mod grid;
mod paper;
mod places;
mod queue;
mod search;
mod sketch;

use serde::{Deserialize, Serialize};

pub use drafter::draw;
pub use grid::{Area, Heading, Spot};

/// In tenths of a grid step of wire.
pub type Cost = u32;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    pub symbols: Vec<Symbol>,
    pub nets: Vec<Net>,
    /// Orders in which to add the symbols; the cheapest drawing is kept. Each starts with the same
    /// symbol, which is put at the origin.
    pub orders: Vec<Vec<Step>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Symbol {
    /// The net of each pin that has one.
    pub nets: Vec<usize>,
    pub poses: Vec<Pose>,
}

/// One way to turn a symbol and set its texts.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pose {
    pub areas: Vec<Area>,
    /// Each pin's end, and the way that a wire leaves it.
    pub pins: Vec<(Spot, Heading)>,
    pub cost: Cost,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Net {
    /// On the whole sheet.
    pub pins: usize,
    /// A supply's pins each take a symbol rather than a long wire.
    pub supply: bool,
    pub styles: Vec<Style>,
}

/// One way to tag a piece of a net.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Style {
    pub heading: Heading,
    pub area: Area,
    pub cost: Cost,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A label, which fits between neighbouring pins.
    Link,
    /// A small label, for a piece that is the whole net.
    Name,
    Supply,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub symbol: usize,
    /// The pin to wire first, and the earlier symbol and pin to wire it to.
    pub lead: Option<(usize, usize, usize)>,
}

#[derive(Default, Serialize)]
pub struct Drawing {
    /// Each symbol's pose and origin; none if it found no room.
    pub places: Vec<Option<(usize, Spot)>>,
    /// They meet only at their ends.
    pub wires: Vec<(Spot, Spot)>,
    pub junctions: Vec<Spot>,
    /// Each with its net and style.
    pub tags: Vec<(usize, usize, Spot)>,
}
