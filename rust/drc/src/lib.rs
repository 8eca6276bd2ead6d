//! Checks a board against its design rules.
