//! Sizes past which a file is refused. Each is far above what a production panel needs.

/// Objects in an image, once repeats and blocks are expanded.
pub const OBJECTS: u64 = 100_000_000;
/// Objects and region edges as written in the file, which is what takes memory.
pub const STORED: usize = 25_000_000;
/// Copies along one axis of a step and repeat, or from one drill repeat code.
pub const REPEATS: u32 = 10_000;
/// Holes in a drill file that uses repeat codes, which are stored one by one.
pub const REPEATED_HOLES: usize = 2_000_000;
/// Blocks and repeats inside each other, and brackets in a macro expression.
pub const NESTING: u32 = 32;
/// Edges and arithmetic steps in all of a file's apertures together.
pub const APERTURE_WORK: usize = 5_000_000;
/// Edges measured to find the extent, or traced to make outlines.
pub const TRACED_EDGES: usize = 50_000_000;
/// Aperture or object attributes in force at once.
pub const LIVE_ATTRIBUTES: usize = 64;
/// Attributes in force, summed over every change to them.
pub const ATTRIBUTE_COPIES: usize = 30_000_000;
/// Edges of an aperture that is drawn with.
pub const PEN_EDGES: usize = 64;
/// Copies and corners that a picture spells out for repeats and for pens that are not round.
pub const PICTURE_EXTRAS: usize = 5_000_000;
/// Warnings kept; the rest would say the same.
pub const WARNINGS: usize = 100;
/// A kilometre, in millimetres: no length or scale may be larger.
pub const MAGNITUDE: f64 = 1e6;
