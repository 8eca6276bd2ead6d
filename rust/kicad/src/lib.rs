//! Reads KiCad boards, footprints and projects, and adds copper to a board file.
