//! What a parser hands on: each container, with its key.

use crate::error::Result;
use crate::kernel::Container;

/// A valid container in its place. It is not empty, and its runs do not touch.
#[derive(Clone, Copy)]
pub(crate) struct Keyed<'a> {
    /// The high 48 bits of its positions.
    pub(crate) key: u64,
    pub(crate) container: Container<'a>,
    pub(crate) cardinality: u32,
}

/// Takes each container.
pub(super) trait Visitor: FnMut(Keyed<'_>) -> Result<()> {}

impl<F: FnMut(Keyed<'_>) -> Result<()>> Visitor for F {}

/// The visitor of a parse that only checks.
pub(super) fn ignore(_: Keyed<'_>) -> Result<()> {
    Ok(())
}
