//! The loops that are written once per instruction set.
