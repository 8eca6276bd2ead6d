//! One placement from start to end: a size, the rough placement, annealing, and no overlaps.

use std::sync::atomic::{AtomicBool, Ordering};

use rand::{RngExt, SeedableRng};

use crate::anneal::{STEPS, anneal, pressure};
use crate::area::{Xy, length, plus, point, xy};
use crate::congestion::Congestion;
use crate::floor::{Floor, Weights};
use crate::legalise::legalise;
use crate::moves::{SIZE_STEP, bulk};
use crate::pose::{Piece, Pose, pieces};
use crate::problem::{Block, Features, Fit, Placement, Problem, Start};
use crate::{Random, global};

/// The share of the first board that the blocks and their room take.
const FIRST_FILL: f32 = 0.75;
/// On a board that can grow, growing is better than sending a block further than this.
const NEAR: f32 = 4.0;
/// Each time, the board grows by this much more than the time before.
const GROWTH: f32 = 0.04;
const MOST_GROWTHS: usize = 8;
/// An earlier layout is annealed from here, which is too cool to lose its plan.
const WARM: usize = 55;
/// Annealing resumes here after the board has grown, and after the overlaps are gone.
const REHEAT: usize = 80;
const POLISH: usize = 92;

pub fn candidate(
    problem: &Problem,
    start: Option<&Start>,
    seed: u64,
    stop: &AtomicBool,
) -> Placement {
    let random = &mut Random::seed_from_u64(seed);
    let pieces = pieces(problem, problem.room * spare_room(problem));
    let mut size = first_size(problem, &pieces, random);
    let grown = problem.fit == Fit::Grown;
    if grown {
        let scale = (wanted_area(&pieces) / (size[0] * size[1])).sqrt().max(1.0);
        size = size.map(|side| stepped(side * scale));
    }
    let free = Vec::from_iter((0..2).filter(|&axis| grown || problem.size[axis].is_none()));
    if let Some(start) = start {
        let least = problem.size.map(|asked| asked.map_or(SIZE_STEP, length));
        free.iter().for_each(|&axis| size[axis] = xy(start.size)[axis].max(least[axis]));
    }
    let mut floor = Floor::new(problem, &pieces, size);
    global::place(&mut floor, start, random);
    let least = floor.least_size();
    free.iter().for_each(|&axis| floor.size[axis] = stepped(floor.size[axis].max(least[axis])));
    anneal(&mut floor, random, &free, start.map_or(0, |_| WARM)..STEPS, stop);
    settle(floor, random, &free, stop)
}

/// Removes the overlaps, growing the board along its `free` axes if need be.
fn settle(mut floor: Floor, random: &mut Random, free: &[usize], stop: &AtomicBool) -> Placement {
    if floor.problem.blocks.iter().any(|block| block.corner.is_some()) {
        // Mounting holes belong on a rectangle of whole millimetres.
        let whole = whole_millimetres(floor.size, free);
        stretch(&mut floor, whole);
    }
    let reach = if free.is_empty() { f32::MAX } else { NEAR };
    let mut stranded = legalise(&mut floor, reach);
    for round in 1..=if free.is_empty() { 0 } else { MOST_GROWTHS } {
        if stranded.is_empty() || stop.load(Ordering::Relaxed) {
            break;
        }
        let mut size = floor.size;
        free.iter().for_each(|&axis| size[axis] *= 1.0 + GROWTH * round as f32);
        stretch(&mut floor, whole_millimetres(size, free));
        anneal(&mut floor, random, &[], REHEAT..STEPS, stop);
        stranded = legalise(&mut floor, reach * (1 << round) as f32);
    }
    if stranded.is_empty() {
        let legal = floor.spots.clone();
        anneal(&mut floor, random, &[], POLISH..STEPS, stop);
        if !legalise(&mut floor, NEAR).is_empty() {
            floor.lay_all(&legal, |_, _| 0.0);
        }
    }
    finish(floor, stranded)
}

fn stepped(side: f32) -> f32 {
    (side / SIZE_STEP).ceil() * SIZE_STEP
}

fn whole_millimetres(size: Xy, free: &[usize]) -> Xy {
    [0, 1].map(|axis| if free.contains(&axis) { size[axis].ceil() } else { size[axis] })
}

fn stretch(floor: &mut Floor, size: Xy) {
    let mut spots = floor.spots.clone();
    for spot in &mut spots {
        spot.at = [0, 1].map(|axis| spot.at[axis] * size[axis] / floor.size[axis]);
    }
    floor.size = size;
    floor.lay_all(&spots, |_, _| 0.0);
}

fn wanted_area(pieces: &[Piece]) -> f32 {
    pieces.iter().map(|piece| piece.extent).sum::<f32>().max(25.0) / FIRST_FILL
}

/// On a board that is larger than it need be, the blocks spread out rather than huddle.
fn spare_room(problem: &Problem) -> f32 {
    let [Some(width), Some(height)] = problem.size else { return 1.0 };
    let ratio = length(width) * length(height) / wanted_area(&pieces(problem, problem.room));
    (2.0 * ratio - 1.0).clamp(1.0, 2.2)
}

/// The length of edge that the blocks with mouths take.
fn rim(pieces: &[Piece]) -> f32 {
    let along = |pose: &Pose| pose.wall.map(|side| pose.needs.size()[(side + 1) % 2]);
    pieces.iter().filter_map(|piece| along(&piece.poses[0])).sum()
}

fn first_size(problem: &Problem, pieces: &[Piece], random: &mut Random) -> Xy {
    let area = wanted_area(pieces).max((rim(pieces) / FIRST_FILL / 4.0).powi(2));
    let sides = pieces.iter().map(|piece| piece.poses[0].needs.size());
    let (long, short) = sides.fold((0.0, 0.0), |(long, short): (f32, f32), [x, y]| {
        (long.max(x.max(y)), short.max(x.min(y)))
    });
    let other = |side: f32| stepped((area / side).max(if side < long { long } else { short }));
    match problem.size.map(|asked| asked.map(length)) {
        [Some(width), Some(height)] => [width, height],
        [Some(width), None] => [width, other(width)],
        [None, Some(height)] => [other(height), height],
        [None, None] => {
            let width = stepped((area * random.random_range(1.1..1.8)).sqrt().max(long));
            [width, other(width)]
        }
    }
}

fn finish(mut floor: Floor, stranded: Vec<usize>) -> Placement {
    let spots = floor.spots.clone();
    floor.rewire();
    floor.swelling.fill(0.0);
    let cost = floor.total_cost(&spots) + pressure(&floor) * bulk(floor.size);
    let crossings = floor.lay_all(&spots, |floor, block| floor.crossings(block) as f32) as usize;
    let [bare, crowded] = [0.0, 1.0].map(|crowding| {
        floor.weights = Weights { crowding, ..Weights::default() };
        floor.total_cost(&spots)
    });
    let demand = Congestion::of(&floor).demand;
    let features = Features {
        crossings,
        peak_congestion: demand.iter().copied().fold(0.0, f32::max),
        mean_congestion: demand.iter().sum::<f32>() / demand.len() as f32,
        crowding: (crowded - bare) / wanted_area(floor.pieces),
    };
    let spot = |(block, rules): (usize, &Block)| {
        let pose = floor.pose(block);
        (rules.at.unwrap_or_else(|| point(plus(spots[block].at, pose.origin))), pose.turns)
    };
    let spots = floor.problem.blocks.iter().enumerate().map(spot).collect();
    Placement { size: point(floor.size), spots, stranded, cost, features }
}
