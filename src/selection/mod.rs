//! Immutable sets of row positions.
