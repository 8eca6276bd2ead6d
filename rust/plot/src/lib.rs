//! A board as Gerber files, drill files and pictures, all drawn from one list of marks a layer.
//!
//! Gerber and drill coordinates are the board's with y negated, which is how KiCad plots them.

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($text:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $text, format_args!($($format)*));
    }};
}

mod aperture;
mod drill;
mod gerber;
mod marks;
mod opening;
mod picture;
pub mod scene;

pub use drill::drill_file;
pub use gerber::gerber_file;
pub use marks::pad_middle;
pub use picture::picture;

/// How far a chord may stray from its curve: far below what a fab resolves.
const CHORD_ERROR: geom::Nm = 1_000;
const SOFTWARE: &str = concat!("soldermask,soldermask,", env!("CARGO_PKG_VERSION"));
