//! Mortal Coil boards, the reference search and the generator.

mod board;
mod frame;
mod generate;
pub mod search;
mod solution;

pub use board::{Board, BoardError, Direction, MAX_CELLS};
pub use frame::Frame;
pub use generate::{Generated, generate, generate_until};
pub use solution::{Fault, Solution, play, validate};
