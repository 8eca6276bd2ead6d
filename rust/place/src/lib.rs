//! Places footprints on a board.
