//! Boards that are solvable by construction, after the method of ernop's coil-levels: lay a legal
//! path, keep pushing stretches of it sideways into unused cells, and wall whatever is left.
//!
//! Only cells that may still grow are tried, and times are renumbered locally, so the work is
//! about linear in the cells.

use std::sync::atomic::{AtomicBool, Ordering};

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::frame::Frame;
use crate::{Board, BoardError, Direction, Solution};

/// A detour replaces up to this many steps and is up to this deep, which gives the share of open
/// cells and of each degree that the game's own levels have.
const LARGEST_DETOUR: usize = 3;

/// Times of cells off the path. Both are before every time on it, since either stops a slide.
const UNUSED: u64 = 0;
const BORDER: u64 = 1;

pub struct Generated {
    pub board: Board,
    pub solution: Solution,
}

/// The board for a seed. Its path's ends are `span` steps apart, or as near as the board allows;
/// by default the seed picks the span, mostly a short one as in the game's levels.
pub fn generate(
    width: usize,
    height: usize,
    seed: u64,
    span: Option<usize>,
) -> Result<Generated, BoardError> {
    generate_until(width, height, seed, span, &AtomicBool::new(false))
}

/// `generate`, but the path grows no further once `stop` is raised.
pub fn generate_until(
    width: usize,
    height: usize,
    seed: u64,
    span: Option<usize>,
    stop: &AtomicBool,
) -> Result<Generated, BoardError> {
    Board::area(width, height)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let first = first_path(width, height, span, &mut random);
    let mut path = Path::new(Frame::new(width, height), &first);
    path.grow(&mut random, stop);
    let open = path.frame.inside().map(|cell| path.time[cell] != UNUSED).collect();
    let steps = path.cells_from(path.start).filter_map(|cell| path.exit[cell]);
    let solution = Solution::from_steps(first.x, first.y, steps);
    Ok(Generated { board: Board::new(width, height, open)?, solution })
}

/// Draws the same on 32-bit and 64-bit machines.
fn between(random: &mut Xoshiro256PlusPlus, least: usize, most: usize) -> usize {
    random.random_range(least as u32..=most as u32) as usize
}

struct FirstPath {
    x: usize,
    y: usize,
    steps: Vec<Direction>,
}

/// A staircase, which is always legal: it never comes back to a cell that one of its turns faces.
fn first_path(
    width: usize,
    height: usize,
    span: Option<usize>,
    random: &mut Xoshiro256PlusPlus,
) -> FirstPath {
    let longest = width + height - 2;
    let span = span.unwrap_or_else(|| {
        let scale = 2 << between(random, 0, longest.max(1).ilog2() as usize);
        between(random, 1, scale.min(longest * 3 / 4).max(1))
    });
    let span = span.max(1).min(longest);
    let across = between(random, span.saturating_sub(height - 1), span.min(width - 1));
    let down = span - across;
    let (left, top) =
        (between(random, 0, width - 1 - across), between(random, 0, height - 1 - down));
    let (x, sideways) =
        if random.random() { (left, Direction::Right) } else { (left + across, Direction::Left) };
    let (y, upright) =
        if random.random() { (top, Direction::Down) } else { (top + down, Direction::Up) };
    let mut steps = [vec![sideways; across], vec![upright; down]].concat();
    steps.shuffle(random);
    FirstPath { x, y, steps }
}

#[derive(Clone, Copy)]
struct Detour {
    length: usize,
    depth: usize,
    to_the_right: bool,
}

struct Path {
    frame: Frame,
    start: usize,
    /// Rises along the path, with gaps for cells to come.
    time: Vec<u64>,
    entry: Vec<Option<Direction>>,
    exit: Vec<Option<Direction>>,
    /// The cells from which a detour may be possible, and whether each cell is among them.
    growing: Vec<usize>,
    is_growing: Vec<bool>,
}

impl Path {
    fn new(frame: Frame, first: &FirstPath) -> Self {
        let (size, start) = (frame.size(), frame.cell(first.x, first.y));
        let mut path = Self {
            frame,
            start,
            time: vec![BORDER; size],
            entry: vec![None; size],
            exit: vec![None; size],
            growing: Vec::new(),
            is_growing: vec![false; size],
        };
        frame.inside().for_each(|cell| path.time[cell] = UNUSED);
        path.time[start] = BORDER + 1;
        path.lay(start, &first.steps, u64::MAX / (first.steps.len() as u64 + 2));
        path
    }

    fn cells_from(&self, cell: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(cell), |&cell| self.next(cell))
    }

    fn next(&self, cell: usize) -> Option<usize> {
        self.exit[cell].map(|direction| self.frame.step(cell, direction))
    }

    fn grow(&mut self, random: &mut Xoshiro256PlusPlus, stop: &AtomicBool) {
        let mut detours = Vec::new();
        for length in 1..=LARGEST_DETOUR {
            for depth in 1..=LARGEST_DETOUR {
                detours.extend([false, true].map(|it| Detour { length, depth, to_the_right: it }));
            }
        }
        let mut steps = Vec::new();
        while !self.growing.is_empty() && !stop.load(Ordering::Relaxed) {
            let cell = self.growing.swap_remove(between(random, 0, self.growing.len() - 1));
            self.is_growing[cell] = false;
            for tried in 0..detours.len() {
                let Some(along) = self.exit[cell] else { break };
                let pick = between(random, tried, detours.len() - 1);
                detours.swap(tried, pick);
                let Detour { length, depth, to_the_right } = detours[tried];
                let side = if to_the_right { along } else { along.opposite() }.clockwise();
                if self.time[self.frame.step(cell, side)] != UNUSED
                    || !self.cells_from(cell).take(length).all(|it| self.exit[it] == Some(along))
                {
                    continue;
                }
                steps.clear();
                for (direction, count) in [(side, depth), (along, length), (side.opposite(), depth)]
                {
                    steps.extend(std::iter::repeat_n(direction, count));
                }
                if self.allows(cell, along, &steps) {
                    self.divert(cell, length, &steps);
                    break;
                }
            }
        }
    }

    /// Whether every turn still faces a wall or an earlier cell if `steps` replace the straight
    /// run that leaves `from` heading `along`.
    fn allows(&self, from: usize, along: Direction, steps: &[Direction]) -> bool {
        let now = self.time[from];
        let ahead_is_later = |cell, heading| self.time[self.frame.step(cell, heading)] > now;
        let mut cell = from;
        for turn in steps.windows(2) {
            cell = self.frame.step(cell, turn[0]);
            let faced_too_early = |heading: Direction| {
                let behind = self.frame.step(cell, heading.opposite());
                self.entry[behind] == Some(heading) && self.time[behind] < now
            };
            if self.time[cell] != UNUSED
                || (turn[0] != turn[1] && ahead_is_later(cell, turn[0]))
                || Direction::ALL.into_iter().any(faced_too_early)
            {
                return false;
            }
        }
        let (out, back) = (steps[0], steps[0].opposite());
        let (second, to) = (self.frame.step(from, along), self.frame.step(cell, back));
        let leaves = match self.entry[from] {
            // The cell ahead becomes a wall, unless it is where the detour ends.
            Some(heading) if heading == along => second != to,
            Some(heading) => heading == out || !ahead_is_later(from, heading),
            None => true,
        };
        leaves && (self.exit[to] == Some(back) || !ahead_is_later(to, back))
    }

    /// Replaces the `length` steps after `from` with `steps`.
    fn divert(&mut self, from: usize, length: usize, steps: &[Direction]) {
        let mut cell = self.next(from).expect("a run has a step");
        for _ in 1..length {
            let released = cell;
            cell = self.next(released).expect("the run was measured");
            (self.time[released], self.entry[released], self.exit[released]) = (UNUSED, None, None);
            (0..8).for_each(|place| self.wake(self.frame.around(released, place)));
        }
        let count = steps.len() as u64;
        let gap = self.make_room(from, cell, count) / count;
        self.lay(from, steps, gap);
    }

    /// Moves `to` and as few cells after it as will do, so that at least `needed` ticks lie between
    /// `from` and `to`; returns how many do. This is Dietz and Sleator's order maintenance: spread
    /// the next n cells evenly once their span is over n squared.
    fn make_room(&mut self, from: usize, to: usize, needed: u64) -> u64 {
        let now = self.time[from];
        let times = self.cells_from(to).map(|cell| self.time[cell]).chain([u64::MAX]);
        let Some((count, end)) = (1..).zip(times).find(|&(n, end)| end - now >= n * n * needed)
        else {
            return self.renumber(from, to);
        };
        let gap = (end - now) / count;
        let mut cell = to;
        for place in 1..count {
            self.time[cell] = now + place * gap;
            cell = self.next(cell).unwrap_or(cell);
        }
        gap
    }

    /// Spreads all times evenly, for when none are left after `from`, and returns the gap.
    fn renumber(&mut self, from: usize, to: usize) -> u64 {
        let before = self.cells_from(self.start).take_while(|&cell| cell != from);
        let cells: Vec<_> = before.chain([from]).chain(self.cells_from(to)).collect();
        let gap = u64::MAX / (cells.len() as u64 + 1);
        (1..).zip(cells).for_each(|(place, cell)| self.time[cell] = place * gap);
        gap
    }

    fn lay(&mut self, from: usize, steps: &[Direction], gap: u64) {
        let mut cell = from;
        for &direction in steps {
            let next = self.frame.step(cell, direction);
            (self.exit[cell], self.entry[next]) = (Some(direction), Some(direction));
            if self.time[next] == UNUSED {
                self.time[next] = self.time[cell] + gap;
            }
            self.wake(cell);
            cell = next;
        }
        self.wake(cell);
    }

    fn wake(&mut self, cell: usize) {
        if self.exit[cell].is_some() && !std::mem::replace(&mut self.is_growing[cell], true) {
            self.growing.push(cell);
        }
    }
}
