//! Joins a board's nets with tracks and vias.
