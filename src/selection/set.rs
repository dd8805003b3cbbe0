//! The selection itself, and the questions that it answers without a reader.

use std::fmt;
use std::sync::Arc;

use super::bookmark::{self, Bookmark};
use super::reader::SelectionReader;
use super::store::{Part, Store};

/// An immutable set of 64-bit row positions. Clones share one copy, and any thread may use it.
///
/// ```
/// use rowsift::{Range, Selection};
///
/// let hits = Selection::from_ranges(&[Range { first: 100, last: 104 }])?;
/// let live = hits.and_not(&Selection::from_positions(&[102])?)?;
/// let mut positions = [0; 8];
/// let count = live.slice(100, 1000)?.reader().next_positions(&mut positions);
/// assert_eq!(positions[..count], [0, 1, 3, 4]);
/// # Ok::<(), rowsift::Error>(())
/// ```
#[derive(Clone)]
pub struct Selection(pub(super) Arc<Store>);

impl Selection {
    /// How many positions are selected.
    pub fn cardinality(&self) -> u64 {
        self.0.cardinality()
    }

    /// The lowest position, unless the selection is empty.
    pub fn first(&self) -> Option<u64> {
        self.select(0)
    }

    /// The highest position, unless the selection is empty.
    pub fn last(&self) -> Option<u64> {
        self.select(self.cardinality().checked_sub(1)?)
    }

    /// Whether `position` is selected.
    pub fn contains(&self, position: u64) -> bool {
        let part = self.0.window(0, position, 1).next();
        part.is_some_and(|part| bookmark::contains(part.keyed.container, part.from))
    }

    /// A reader that stands before the first position. It keeps the selection alive.
    pub fn reader(&self) -> SelectionReader {
        SelectionReader::new(Arc::clone(&self.0))
    }

    /// How many selected positions are below `position`.
    pub(crate) fn rank(&self, position: u64) -> u64 {
        let index = self.0.find_position(0, position);
        let Some(keyed) = self.0.get(index) else {
            return self.cardinality();
        };
        let before = self.0.entries[index].before;
        match position.saturating_sub(keyed.key << 16) as u32 {
            0 => before,
            to => before + u64::from(Part { keyed, from: 0, to }.count()),
        }
    }

    /// The selected position that has `ordinal` others below it.
    pub(crate) fn select(&self, ordinal: u64) -> Option<u64> {
        let index = self.0.find_ordinal(0, ordinal);
        let keyed = self.0.get(index)?;
        let within = ordinal - self.0.entries[index].before;
        let low = Bookmark::default().skip(keyed.container, within);
        Some(keyed.key << 16 | u64::from(low.expect("the counts are right")))
    }

    /// Overwrites `len.div_ceil(64)` words: bit `i` says whether `start + i` is selected, and the
    /// bits past `len` are 0.
    pub(crate) fn fill_mask(&self, start: u64, len: usize, words: &mut [u64]) {
        self.0.fill_mask(0, start, len, words);
    }
}

impl fmt::Debug for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Selection")
            .field("cardinality", &self.cardinality())
            .field("first", &self.first())
            .field("last", &self.last())
            .finish()
    }
}
