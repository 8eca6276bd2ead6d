//! Solutions, and the validator that plays them. It shares no state with any search.

use std::fmt;

use thiserror::Error;

use crate::{Board, Direction};

/// A start cell and one direction for each slide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub x: usize,
    pub y: usize,
    pub slides: Vec<Direction>,
}

impl Solution {
    /// The solution that starts at (`x`, `y`) and takes these steps of one cell each.
    pub fn from_steps(x: usize, y: usize, steps: impl IntoIterator<Item = Direction>) -> Self {
        let mut slides: Vec<_> = steps.into_iter().collect();
        slides.dedup();
        Self { x, y, slides }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path: String = self.slides.iter().map(|slide| slide.letter()).collect();
        write!(out, "x={}&y={}&path={path}", self.x, self.y)
    }
}

/// Where a solution goes wrong. Slides count from 1, and coordinates from 0.
#[derive(Debug, Error, PartialEq, Eq)]
pub enum Fault {
    #[error("the start ({x}, {y}) is not an open cell")]
    Start { x: usize, y: usize },
    #[error("slide {slide} ({}) is blocked at ({x}, {y})", direction.letter())]
    Blocked { slide: usize, direction: Direction, x: usize, y: usize },
    #[error("the path leaves {count} cells unvisited, the first at ({x}, {y})")]
    Unvisited { count: usize, x: usize, y: usize },
}

/// A game in play.
struct Walk<'a> {
    board: &'a Board,
    free: Vec<bool>,
    head: (usize, usize),
}

impl<'a> Walk<'a> {
    fn start(board: &'a Board, x: usize, y: usize) -> Result<Self, Fault> {
        if !board.is_open(x, y) {
            return Err(Fault::Start { x, y });
        }
        let mut walk = Self { board, free: board.open().to_vec(), head: (x, y) };
        walk.visit((x, y));
        Ok(walk)
    }

    /// The direction of the next slide, if there is just one.
    fn forced(&self) -> Option<Direction> {
        let mut open = Direction::ALL.into_iter().filter(|&it| self.ahead(it).is_some());
        open.next().filter(|_| open.next().is_none())
    }

    /// Returns the number of cells entered.
    fn slide(&mut self, direction: Direction) -> usize {
        let mut cells = 0;
        while let Some(next) = self.ahead(direction) {
            self.visit(next);
            cells += 1;
        }
        cells
    }

    /// Succeeds if every open cell has been visited.
    fn finish(&self) -> Result<(), Fault> {
        let Some(first) = self.free.iter().position(|&free| free) else { return Ok(()) };
        let count = self.free.iter().filter(|&&free| free).count();
        Err(Fault::Unvisited {
            count,
            x: first % self.board.width(),
            y: first / self.board.width(),
        })
    }

    fn ahead(&self, direction: Direction) -> Option<(usize, usize)> {
        let (dx, dy) = direction.offset();
        let (x, y) = (self.head.0.checked_add_signed(dx)?, self.head.1.checked_add_signed(dy)?);
        (self.board.is_open(x, y) && self.free[y * self.board.width() + x]).then_some((x, y))
    }

    fn visit(&mut self, (x, y): (usize, usize)) {
        self.free[y * self.board.width() + x] = false;
        self.head = (x, y);
    }
}

pub fn validate(board: &Board, solution: &Solution) -> Result<(), Fault> {
    play(board, (solution.x, solution.y), &solution.slides, false, |_, _| {})
}

/// Validates `slides`, and tells `made` the direction and length of each slide on the way.
///
/// With `skips_forced` they are coilbench's `qpath`: after each, the slides that have no
/// alternative are made unasked. A fault counts only the slides that are written.
pub fn play(
    board: &Board,
    (x, y): (usize, usize),
    slides: &[Direction],
    skips_forced: bool,
    mut made: impl FnMut(Direction, usize),
) -> Result<(), Fault> {
    let mut walk = Walk::start(board, x, y)?;
    for (slide, &direction) in (1..).zip(slides) {
        let (x, y) = walk.head;
        match walk.slide(direction) {
            0 => return Err(Fault::Blocked { slide, direction, x, y }),
            cells => made(direction, cells),
        }
        while skips_forced && let Some(direction) = walk.forced() {
            made(direction, walk.slide(direction));
        }
    }
    walk.finish()
}
