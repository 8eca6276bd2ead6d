//! Exact integer geometry in nanometres. Y points down; angles turn anticlockwise on screen.

mod arc;
mod boolean;
mod index;
mod offset;
mod point;
mod sets;
mod shape;
mod slit;
mod transform;

pub use arc::{arc_centre, arc_points, circle_points};
pub use boolean::{Cover, Polygon, Region};
pub use index::Index;
pub use offset::Curves;
pub use point::{MAX_COORDINATE, Nm, Point, Rect, mm, to_mm};
pub use sets::DisjointSets;
pub use shape::{Segment, Shape, ring_area, ring_contains, ring_edges};
pub use transform::Transform;
