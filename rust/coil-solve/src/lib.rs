//! The Mortal Coil solver for large boards.
