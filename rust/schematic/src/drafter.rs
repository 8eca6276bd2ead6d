//! Where each symbol goes.

use std::rc::Rc;

use crate::paper::Pen;
use crate::search::{BEND, STEP};
use crate::sketch::{Piece, Pin, Sketch};
use crate::{Cost, Drawing, Pose, Role, Spot, Step, Symbol, Task};

/// Grid steps of paper around the first symbol.
const ROOM: i32 = 100;
/// The dearest wire that reads better than a pair of labels, and than a second supply symbol.
const SIGNAL_REACH: Cost = 80 * STEP;
const SUPPLY_REACH: Cost = 22 * STEP;
/// With no more than this, as an amplifier has, a wire may go right round the symbol.
const FEW_PINS: usize = 5;
/// A symbol that would cost more than this is better drawn apart, with labels.
const LEFT_OUT: Cost = 95 * STEP;
/// For a symbol with less than one, two or three half steps of air around it.
const CRAMPED: [Cost; 3] = [170, 100, 45];
/// For a symbol that leads back towards the first.
const BACKWARDS: Cost = 50;
/// How much dearer than the most promising place another may look and still be tried; then the
/// same for a second, wider round. With each, the most places to try.
const ROUNDS: [(Cost, usize); 2] = [(25 * STEP, 60), (SIGNAL_REACH, 50)];

struct Place {
    /// No more than it will really cost, as a rule.
    promise: Cost,
    /// The part of that which is not wire.
    fixed: Cost,
    pose: usize,
    origin: Spot,
}

/// The drawing that this order gives, if it costs less than `to_beat`.
pub fn draft(task: &Task, order: &[Step], to_beat: Cost) -> Option<(Cost, Drawing)> {
    let (first, rest) = order.split_first()?;
    let areas = task.symbols[first.symbol].poses.iter().flat_map(|pose| &pose.areas);
    let tags = task.nets.iter().flat_map(|net| &net.styles).map(|style| style.area.reach());
    let reach = areas.map(|area| area.reach()).max()? + tags.max().unwrap_or(0) + ROOM;
    let mut drafter = Drafter { symbols: &task.symbols, sketch: Sketch::new(&task.nets, reach) };

    let mut places = vec![None; task.symbols.len()];
    places[first.symbol] = Some((drafter.anchor(first.symbol)?, Spot(0, 0)));
    let mut total = 0;
    for &step in rest {
        let added = drafter.add(step);
        total += added.as_ref().map_or(LEFT_OUT, |(cost, _)| *cost);
        places[step.symbol] = added.map(|(_, place)| (place.pose, place.origin));
        if total >= to_beat {
            return None;
        }
    }
    for _ in 0..2 {
        drafter.tidy_tags(|_| true);
    }
    total += drafter.cost_of_tags();
    (total < to_beat).then(|| (total, Drawing { places, ..drafter.sketch.drawing() }))
}

struct Drafter<'a> {
    symbols: &'a [Symbol],
    sketch: Sketch<'a>,
}

impl Drafter<'_> {
    /// Puts the first symbol at the origin in its best pose.
    fn anchor(&mut self, symbol: usize) -> Option<usize> {
        let blank = self.sketch.snapshot();
        let costs = (0..self.symbols[symbol].poses.len()).filter_map(|pose| {
            let cost = self.try_anchor(symbol, pose);
            self.sketch.restore(&blank);
            Some((cost?, pose))
        });
        let (_, pose) = costs.min()?;
        self.try_anchor(symbol, pose).map(|_| pose)
    }

    /// Labels every pin first, which keeps a way out open for each while the others are improved.
    fn try_anchor(&mut self, symbol: usize, pose: usize) -> Option<Cost> {
        let pieces = self.set_down(symbol, pose, Spot(0, 0));
        for piece in pieces.clone() {
            self.sketch.tag_as(piece, Cost::MAX, |role| role == Role::Link)?;
        }
        let signal_reach = if pieces.len() <= FEW_PINS { SIGNAL_REACH } else { SIGNAL_REACH / 2 };
        for piece in pieces {
            let net = self.sketch.pieces[piece].net;
            let limit = if self.sketch.nets[net].supply { SUPPLY_REACH } else { signal_reach };
            let earlier = self.sketch.pieces_of(net).into_iter().filter(|&other| other < piece);
            earlier.rev().any(|other| self.merge(piece, other, limit));
        }
        for _ in 0..2 {
            self.tidy_tags(|supply| supply);
        }
        Some(self.symbols[symbol].poses[pose].cost + self.cost_of_tags())
    }

    /// Wires two tagged pieces together, or leaves them as they are.
    fn merge(&mut self, piece: usize, into: usize, limit: Cost) -> bool {
        let before = self.sketch.snapshot();
        self.sketch.untag(piece);
        self.sketch.untag(into);
        let joined = self.sketch.join(piece, into, limit);
        let done =
            joined.and_then(|_| self.sketch.tag_as(into, Cost::MAX, |role| role == Role::Link));
        if done.is_none() {
            self.sketch.restore(&before);
        }
        done.is_some()
    }

    fn tidy_tags(&mut self, of_kind: impl Fn(bool) -> bool) {
        for piece in 0..self.sketch.pieces.len() {
            let Piece { net, tag, .. } = &*self.sketch.pieces[piece];
            if tag.is_some() && of_kind(self.sketch.nets[*net].supply) {
                let before = self.sketch.snapshot();
                self.sketch.untag(piece);
                if self.sketch.tag(piece, Cost::MAX).is_none() {
                    self.sketch.restore(&before);
                }
            }
        }
    }

    fn cost_of_tags(&self) -> Cost {
        self.sketch.pieces.iter().filter_map(|piece| piece.tag.as_ref()).map(|tag| tag.cost).sum()
    }

    /// Draws a symbol, and returns the pieces that its pins start as.
    fn set_down(&mut self, symbol: usize, pose: usize, origin: Spot) -> std::ops::Range<usize> {
        let (Symbol { nets, poses }, first) = (&self.symbols[symbol], self.sketch.pieces.len());
        poses[pose]
            .areas
            .iter()
            .for_each(|area| self.sketch.paper.area(area.at(origin), Pen::Draw));
        for (number, (&net, &(spot, heading))) in nets.iter().zip(&poses[pose].pins).enumerate() {
            let pin = Pin { symbol, number, spot: origin + spot, heading };
            self.sketch.pieces.push(Rc::new(Piece::of(net, pin)));
        }
        first..self.sketch.pieces.len()
    }

    /// Adds a symbol in the best place found, or changes nothing.
    fn add(&mut self, step: Step) -> Option<(Cost, Place)> {
        let (lead, to_symbol, to_pin) = step.lead?;
        let target = self.sketch.piece_with(to_symbol, to_pin)?;
        let before = self.sketch.snapshot();
        self.sketch.untag(target);
        for &net in &self.symbols[step.symbol].nets {
            if !self.sketch.nets[net].supply {
                self.sketch.pieces_of(net).into_iter().for_each(|piece| self.sketch.untag(piece));
            }
        }
        let opened = self.sketch.snapshot();
        let mut tried = 0;
        for (slack, most) in ROUNDS {
            let mut best: Option<(Cost, Place)> = None;
            for place in
                self.places(step.symbol, lead, target, slack).into_iter().skip(tried).take(most)
            {
                let limit = best.as_ref().map_or(LEFT_OUT, |(cost, _)| cost - 1);
                tried += 1;
                if place.promise <= limit {
                    let cost = self.try_place(step.symbol, lead, target, &place, limit);
                    self.sketch.restore(&opened);
                    best = cost.map(|cost| (cost, place)).or(best);
                }
            }
            if let Some((_, place)) = &best {
                self.try_place(step.symbol, lead, target, place, Cost::MAX);
                return best;
            }
        }
        self.sketch.restore(&before);
        None
    }

    /// Where the symbol fits with its lead pin at the end of a wire from `target`, best first.
    fn places(&mut self, symbol: usize, lead: usize, target: usize, slack: Cost) -> Vec<Place> {
        let Symbol { nets, poses } = &self.symbols[symbol];
        let ends: Vec<_> = nets.iter().map(|&net| self.ends_of(net)).collect();
        let Sketch { paper, search, pieces, .. } = &mut self.sketch;
        let survey = paper.survey();
        search.start(paper, &pieces[target].exits(paper), None);
        let (mut places, mut least) = (Vec::new(), LEFT_OUT);
        while let Some(tip) = search.next(paper, SIGNAL_REACH.min(least + slack)) {
            let facing = |(_, pose): &(usize, &Pose)| pose.pins[lead].1 == tip.heading.reversed();
            for (index, pose) in poses.iter().enumerate().filter(facing) {
                if tip.cost + pose.cost > least + slack {
                    continue;
                }
                let origin = tip.spot - pose.pins[lead].0;
                let has_air =
                    |air| pose.areas.iter().all(|a| survey.is_blank(a.at(origin).grown(air)));
                if !has_air(0) {
                    continue;
                }
                let cramped =
                    (1..).zip(CRAMPED).find(|&(air, _)| !has_air(air)).map_or(0, |(_, cost)| cost);
                let (mut fixed, mut wire) = (pose.cost + cramped, tip.cost);
                for (pin, &(spot, heading)) in
                    pose.pins.iter().enumerate().filter(|(pin, _)| *pin != lead)
                {
                    let out = origin + spot + heading;
                    let estimate = |&end: &Spot| {
                        let bends = Cost::from(end.0 != out.0 && end.1 != out.1)
                            + Cost::from(end != out && out.heading_to(end) != heading);
                        STEP * out.steps_to(end) + BEND * bends
                    };
                    match ends[pin].iter().map(estimate).min() {
                        Some(cost) => wire += cost.min(SIGNAL_REACH),
                        None => fixed += BACKWARDS * Cost::from(heading.0 * out.0 < 0),
                    }
                }
                least = least.min(fixed + wire);
                if fixed + wire <= LEFT_OUT.min(least + slack) {
                    places.push(Place { promise: fixed + wire, fixed, pose: index, origin });
                }
            }
        }
        places.sort_by_key(|place| place.promise);
        places
    }

    /// Where a wire could join a signal that is already drawn.
    fn ends_of(&self, net: usize) -> Vec<Spot> {
        let Sketch { nets, pieces, paper, .. } = &self.sketch;
        let drawn = self.sketch.pieces_of(net).into_iter().filter(|_| !nets[net].supply);
        drawn.flat_map(|piece| pieces[piece].exits(paper)).map(|(spot, way)| spot + way).collect()
    }

    /// Draws the symbol with its wires and tags, unless that costs more than `limit`.
    fn try_place(
        &mut self,
        symbol: usize,
        lead: usize,
        target: usize,
        place: &Place,
        limit: Cost,
    ) -> Option<Cost> {
        let own = self.set_down(symbol, place.pose, place.origin);
        let mut left = limit.checked_sub(place.fixed)?;
        left -= self.sketch.join(own.start + lead, target, left.min(SIGNAL_REACH))?;
        for piece in own.clone().filter(|&piece| piece != own.start + lead) {
            let net = self.sketch.pieces[piece].net;
            let supply = self.sketch.nets[net].supply;
            let (reach, apart) =
                if supply { (SUPPLY_REACH, 0) } else { (SIGNAL_REACH, SIGNAL_REACH) };
            let mut others = self.sketch.pieces_of(net);
            others.retain(|&other| other < piece && self.sketch.pieces[other].tag.is_none());
            if !others.is_empty() {
                let cost = others
                    .iter()
                    .find_map(|&other| self.sketch.join(piece, other, left.min(reach)));
                left = left.checked_sub(cost.unwrap_or(apart))?;
            }
        }
        for piece in (0..self.sketch.pieces.len()).rev() {
            if self.sketch.pieces[piece].tag.is_none() && !self.sketch.pieces[piece].pins.is_empty()
            {
                left -= self.sketch.tag(piece, left)?;
            }
        }
        Some(limit - left)
    }
}
