//! Reads Gerber and Excellon files.
