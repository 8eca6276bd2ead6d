//! Finding an arc's centre.

use std::f64::consts::FRAC_PI_2;

use crate::{Edge, Xy};

#[derive(Clone, Copy, PartialEq)]
pub enum Quadrants {
    /// `G74`: offsets have no sign, and an arc turns a quarter at most.
    Single,
    /// `G75`.
    Multiple,
    /// Readers differ on the default, so each arc's own numbers decide.
    Unstated,
}

/// How far, in mm, rounding to a coarse format can make an arc's two radii differ.
const RADIUS_SLACK: f64 = 0.05;

pub fn edge(from: Xy, to: Xy, offset: Xy, clockwise: bool, quadrants: Quadrants) -> Edge {
    let arc = |offset: Xy| Edge::Arc { to, centre: from + offset, clockwise };
    let misfit = |offset: Xy| ((to - from - offset).length() - offset.length()).abs();
    match quadrants {
        _ if offset == Xy::ZERO => Edge::Line(to),
        Quadrants::Multiple => arc(offset),
        Quadrants::Unstated if misfit(offset) <= RADIUS_SLACK => arc(offset),
        _ if from == to => Edge::Line(to),
        _ => {
            // Turning too far costs the length of the excess, which rounding keeps small.
            let cost = |offset: Xy| {
                let excess = (arc(offset).sweep(from).abs() - FRAC_PI_2).max(0.0);
                misfit(offset) + excess * offset.length()
            };
            let signs = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];
            let choices = signs.map(|(x, y)| Xy::new(offset.x * x, offset.y * y));
            let best = choices.map(|c| (cost(c), c)).into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
            arc(best.map_or(offset, |(_, offset)| offset))
        }
    }
}

/// A circular plot with no length is still an arc: one of no radius.
pub fn as_arc(from: Xy, edge: Edge) -> Edge {
    match edge {
        Edge::Line(to) if to == from => Edge::Arc { to, centre: to, clockwise: false },
        _ => edge,
    }
}
