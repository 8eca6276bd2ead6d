//! The board, and the four directions of a slide.

use std::fmt;

use thiserror::Error;

/// 25 times the game's last level. Even a board one cell wide has 32-bit indices with its border.
pub const MAX_CELLS: usize = 100_000_000;

/// Clockwise from the top; `Up` lowers y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub fn letter(self) -> char {
        ['U', 'R', 'D', 'L'][self as usize]
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.letter() == letter)
    }

    pub fn offset(self) -> (isize, isize) {
        [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize]
    }

    pub fn clockwise(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

#[derive(Debug, Error, PartialEq, Eq)]
pub enum BoardError {
    #[error("a board has sides of at least 1 and at most {MAX_CELLS} cells, not {0}x{1}")]
    Size(usize, usize),
    #[error("the board should have {expected} cells, but has {found}")]
    Length { expected: usize, found: usize },
    #[error("cell {0} is neither '.' nor 'X'")]
    Cell(usize),
}

/// A rectangle of open cells and walls. Cell `y * width + x` counts from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    width: usize,
    height: usize,
    open: Vec<bool>,
}

impl Board {
    pub fn new(width: usize, height: usize, open: Vec<bool>) -> Result<Self, BoardError> {
        let expected = Self::area(width, height)?;
        if open.len() != expected {
            return Err(BoardError::Length { expected, found: open.len() });
        }
        Ok(Self { width, height, open })
    }

    /// From the cells as files have them: row by row, `.` open and `X` wall.
    pub fn from_cells(width: usize, height: usize, cells: &str) -> Result<Self, BoardError> {
        match cells.bytes().position(|cell| cell != b'.' && cell != b'X') {
            Some(index) => Err(BoardError::Cell(index)),
            None => Self::new(width, height, cells.bytes().map(|cell| cell == b'.').collect()),
        }
    }

    pub(crate) fn area(width: usize, height: usize) -> Result<usize, BoardError> {
        let area = width.checked_mul(height).filter(|area| (1..=MAX_CELLS).contains(area));
        area.ok_or(BoardError::Size(width, height))
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// Whether each cell is open, row by row.
    pub fn open(&self) -> &[bool] {
        &self.open
    }

    /// False beyond the border too.
    pub fn is_open(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.open[y * self.width + x]
    }

    pub fn open_cells(&self) -> usize {
        self.open.iter().filter(|&&open| open).count()
    }

    /// The inverse of `from_cells`.
    pub fn cells(&self) -> String {
        self.open.iter().map(|&open| if open { '.' } else { 'X' }).collect()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "x={}&y={}&board={}", self.width, self.height, self.cells())
    }
}
