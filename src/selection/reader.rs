//! A place in a selection that moves forward in batches, and jumps without walking.

use std::fmt;
use std::sync::Arc;

use super::bookmark::Bookmark;
use super::store::Store;
use crate::error::{Error, Result};
use crate::kernel::{self, Output, Position, Range, RangeWriter};
use crate::memory::Charge;

/// Reads a [`Selection`](crate::Selection) in ascending order, for a reader of any file format.
///
/// Each call goes on from where the last one left off, and they can be mixed freely. A call may
/// write anywhere in its buffer, also past the count that it returns.
pub struct SelectionReader {
    store: Arc<Store>,
    /// The container that `bookmark` is in. Past the last one at the end.
    index: usize,
    bookmark: Bookmark,
    _charge: Charge,
}

impl SelectionReader {
    pub(super) fn new(store: Arc<Store>) -> Self {
        Self {
            store,
            index: 0,
            bookmark: Bookmark::default(),
            _charge: Charge::new(size_of::<Self>()),
        }
    }

    /// Fills `out` with the next positions, and returns how many: fewer only at the end.
    pub fn next_positions(&mut self, out: &mut [u64]) -> usize {
        self.write_positions(out.into())
    }

    /// Fills `out` with the next ranges, and returns how many: fewer only at the end.
    ///
    /// A range is never split between calls, but the first starts where the reader stands.
    pub fn next_ranges(&mut self, out: &mut [Range]) -> usize {
        self.write_ranges(out.into())
    }

    /// Passes `count` selected positions, and returns how many it passed: fewer only at the end.
    pub fn skip(&mut self, count: u64) -> u64 {
        let Some(keyed) = self.store.get(self.index) else {
            return 0;
        };
        let Err(passed) = self.bookmark.skip(keyed.container, count) else {
            return count;
        };
        let from = self.store.entries[self.index].through() - u64::from(passed);
        let to = from.saturating_add(count).min(self.store.cardinality());
        self.enter(self.store.find_ordinal(self.index, to));
        if let Some(keyed) = self.store.get(self.index) {
            let within = to - self.store.entries[self.index].before;
            let found = self.bookmark.skip(keyed.container, within);
            found.expect("the counts are right");
        }
        to - from
    }

    /// Moves, in either direction, to the first selected position at or after `position`.
    pub fn seek(&mut self, position: u64) {
        self.enter(self.store.find_position(self.index, position));
        if let Some(keyed) = self.store.get(self.index) {
            let low = position.saturating_sub(keyed.key << 16);
            self.bookmark = Bookmark::at(keyed.container, low as u32);
        }
    }

    /// Writes the selected positions in the window of `len` from `start`, each less `start`, and
    /// returns how many the window has. Room for `len` is always enough.
    ///
    /// The window may be anywhere, and the reader moves to its end. But if the count is more than
    /// `out.len()`, nothing is written and the reader stays.
    pub fn window_offsets(&mut self, start: u64, len: u32, out: &mut [u32]) -> usize {
        self.write_offsets(start, len, out.into())
    }

    /// Writes the window of `len` from `start` as an Arrow bit mask, and returns how many bits are
    /// set. Bit `i % 8` of byte `i / 8` says whether `start + i` is selected; spare bits are 0.
    ///
    /// The window may be anywhere, and the reader moves to its end.
    ///
    /// # Errors
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if `out` is under `len.div_ceil(8)` bytes.
    pub fn window_mask(&mut self, start: u64, len: u32, out: &mut [u8]) -> Result<usize> {
        self.write_mask(start, len, out.into())
    }

    /// [`Self::next_positions`] into room that need not be initialized.
    pub(crate) fn write_positions(&mut self, out: Output<'_, u64>) -> usize {
        self.write_relative(0, out)
    }

    /// [`Self::next_ranges`] into room that need not be initialized.
    pub(crate) fn write_ranges(&mut self, out: Output<'_, Range>) -> usize {
        let room = out.len();
        let mut writer = RangeWriter::new(out);
        let mut bookmark = self.bookmark;
        for keyed in self.store.iter_from(self.index) {
            let (rest, from) = std::mem::take(&mut bookmark).ahead(keyed.container);
            if writer.push(keyed.key << 16, rest, from) == room {
                break;
            }
        }
        if let Some(range) = writer.latest() {
            self.seek_past(range.last, 1);
        }
        writer.len()
    }

    /// [`Self::window_offsets`] into room that need not be initialized.
    pub(crate) fn write_offsets(
        &mut self,
        start: u64,
        len: u32,
        mut out: Output<'_, u32>,
    ) -> usize {
        let parts = self.store.window(self.index, start, len.into());
        let count = parts.map(|part| part.count() as usize).sum();
        if count <= out.len() {
            self.seek(start);
            self.write_relative(start, out.part(..count));
        }
        count
    }

    /// [`Self::window_mask`] into room that need not be initialized.
    pub(crate) fn write_mask(
        &mut self,
        start: u64,
        len: u32,
        mut out: Output<'_, u8>,
    ) -> Result<usize> {
        const STEP: usize = 8192;
        let needed = len.div_ceil(8) as usize;
        if out.len() < needed {
            return Err(Error::invalid_argument(format_args!(
                "a mask of {len} rows needs {needed} bytes, and there is room for {}",
                out.len()
            )));
        }
        let mut words = [0; STEP / 64];
        let mut count = 0;
        for done in (0..len as usize).step_by(STEP) {
            let bits = STEP.min(len as usize - done);
            let words = &mut words[..bits.div_ceil(64)];
            match start.checked_add(done as u64) {
                Some(start) => {
                    self.index = self.store.find_position(self.index, start);
                    self.store.fill_mask(self.index, start, bits, words);
                }
                None => words.fill(0),
            }
            words.iter_mut().for_each(|word| *word = word.to_le());
            count += kernel::count_bits(bytemuck::cast_slice(words)) as usize;
            out.copy_in(done / 8, &bytemuck::cast_slice(words)[..bits.div_ceil(8)]);
        }
        self.seek_past(start, len.into());
        Ok(count)
    }

    /// Writes the next positions, each less `origin`.
    fn write_relative<T: Position>(&mut self, origin: u64, mut out: Output<'_, T>) -> usize {
        let mut written = 0;
        while let Some(keyed) = self.store.get(self.index) {
            let base = (keyed.key << 16).wrapping_sub(origin);
            written += self
                .bookmark
                .read(keyed.container, base, out.part(written..));
            if written == out.len() {
                break;
            }
            self.enter(self.index + 1);
        }
        written
    }

    fn seek_past(&mut self, start: u64, len: u64) {
        match start.checked_add(len) {
            Some(end) => self.seek(end),
            None => self.enter(self.store.entries.len()),
        }
    }

    fn enter(&mut self, index: usize) {
        self.index = index;
        self.bookmark = Bookmark::default();
    }
}

impl fmt::Debug for SelectionReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SelectionReader").finish_non_exhaustive()
    }
}
