//! What a search is given, and what it reports.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Direction, Solution};

/// The defaults are the reference search. No setting changes which boards can be solved.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub directions: DirectionOrder,
    pub starts: StartOrder,
    pub pruning: bool,
    pub parity: bool,
    pub connectivity: bool,
    pub cover: bool,
    pub rooms: bool,
    pub memory: bool,
    pub moves: MoveOrder,
    /// If not 0, the nodes that a start gets on its first turn; each further round doubles them.
    pub restarts: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            directions: DirectionOrder(Direction::ALL),
            starts: StartOrder::Natural,
            pruning: true,
            parity: false,
            connectivity: false,
            cover: false,
            rooms: false,
            memory: false,
            moves: MoveOrder::Fixed,
            restarts: 0,
        }
    }
}

/// Each direction once.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct DirectionOrder(pub(super) [Direction; 4]);

impl TryFrom<String> for DirectionOrder {
    type Error = &'static str;

    fn try_from(letters: String) -> Result<Self, Self::Error> {
        let order: Option<Vec<_>> = letters.chars().map(Direction::from_letter).collect();
        let order = order.and_then(|order| <[Direction; 4]>::try_from(order).ok());
        let order = order.filter(|order| Direction::ALL.iter().all(|it| order.contains(it)));
        order.map(Self).ok_or("directions must be a permutation of URDL")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StartOrder {
    Natural,
    Reverse,
    LowDegree,
    HighDegree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MoveOrder {
    Fixed,
    /// Towards the neighbour with the fewest ways on (Warnsdorff's rule). It makes no slide.
    Tightest,
}

/// Reaching any limit ends the whole search.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub nodes: u64,
    pub time: Duration,
    pub slides: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Solved,
    Unsolvable,
    NodeBudget,
    TimeLimit,
    DepthLimit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Counters {
    /// Slides made, forced or not, pruned or not.
    pub nodes: u64,
    pub branch_nodes: u64,
    pub forced_moves: u64,
    pub starts_tried: u64,
    pub candidate_starts: usize,
    pub best_visited: usize,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub status: Status,
    pub solution: Option<Solution>,
    pub counters: Counters,
    pub elapsed: Duration,
}
