//! Reads the boards, footprints and projects of KiCad 6 to 10, and adds copper to a board file.

mod drawing;
mod error;
mod footprint;
mod lettering;
mod net_classes;
mod pad;
mod project;
mod reader;
mod sexpr;
mod values;
mod zone;

pub use error::Error;
pub use reader::{read_board, read_footprint};
pub use sexpr::{MAX_BYTES, MAX_DEPTH, Node, Tree};
