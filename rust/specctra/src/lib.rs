//! Specctra designs (`.dsn`) and sessions (`.ses`), by which layout programs talk to routers.
//!
//! As a router: [`Design::read`], then [`Design::session`]. As a layout program: [`write_design`],
//! then [`add_session`]. Specctra's y points up, and its angles turn anticlockwise.

mod design;
mod export;
mod frame;
mod network;
mod padstack;
mod parts;
mod session;
mod structure;
mod syntax;
mod wiring;
mod writer;

pub use design::Design;
pub use export::write_design;
pub use session::add_session;
pub use syntax::{Error, MAX_BYTES};

/// How far a chord may stray from its curve, always on the safe side.
const CURVE_ERROR: geom::Nm = geom::mm(0.005);
