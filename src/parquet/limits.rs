//! The sizes past which a file is refused. Each is far above what real writers produce.
//!
//! docs/formats-and-limits.md states them for users.

use std::fmt::Display;

use crate::error::{Error, Result};

pub(super) const FOOTER_BYTES: usize = 256 << 20;
pub(super) const SCHEMA_ELEMENTS: usize = 1_000_000;
/// A column and the groups above it, of which a list or a map takes two. It keeps a level in a byte.
pub(super) const SCHEMA_DEPTH: usize = 128;
pub(super) const ROW_GROUPS: usize = 1_000_000;
pub(super) const OFFSET_INDEX_BYTES: usize = 64 << 20;
pub(super) const PAGE_HEADER_BYTES: usize = 128 << 20;
/// Nulls included.
pub(super) const PAGE_VALUES: usize = 1 << 28;
pub(super) const DELTA_BLOCK_VALUES: usize = 1 << 20;
pub(super) const IDENTITY_BYTES: usize = 16 << 10;
pub(super) const THREADS: usize = 256;

/// Returns `size` if it is within `limit`. `what` names its unit and its owner.
pub(super) fn within(size: u64, limit: usize, what: impl Display) -> Result<usize> {
    if size > limit as u64 {
        return Err(Error::limit_exceeded(format_args!(
            "{size} {what} are past the limit of {limit}"
        )));
    }
    Ok(size as usize)
}
