//! Makes a selection from masks and other selections that come in ascending order.

use super::builder::Builder;
use super::set::Selection;
use crate::error::Result;
use crate::kernel::gather::{BitSlice, Bits};
use crate::kernel::{UNIVERSE, WORDS};

#[derive(Default)]
pub(crate) struct SelectionWriter {
    builder: Builder,
    /// The container that may still grow, and its bits so far.
    key: u64,
    bits: Bits,
}

impl SelectionWriter {
    /// Selects `start` plus the index of each set bit. `start` is past all that came before.
    pub(crate) fn push_mask(&mut self, mut start: u64, mut mask: BitSlice<'_>) -> Result<()> {
        while mask.len() > 0 {
            if start >> 16 != self.key {
                self.flush()?;
                self.key = start >> 16;
            }
            let low = usize::from(start as u16);
            let len = mask.len().min(UNIVERSE as usize - low);
            self.bits.push_run(false, low - self.bits.len());
            self.bits.extend(mask.slice(0..len));
            (start, mask) = (start + len as u64, mask.slice(len..mask.len()));
        }
        Ok(())
    }

    /// Selects its positions, which are past all that came before.
    pub(crate) fn push_selection(&mut self, selection: &Selection) -> Result<()> {
        let Some((first, last)) = selection.first().zip(selection.last()) else {
            return Ok(());
        };
        for keyed in selection.0.iter_from(0) {
            // Only the two at its ends can share a container with a neighbour.
            if ![first >> 16, last >> 16].contains(&keyed.key) {
                self.flush()?;
                self.builder.push(keyed)?;
                continue;
            }
            let start = first.max(keyed.key << 16);
            let len = (last.min(start | 0xffff) - start) as usize + 1;
            let mut words = [0; WORDS];
            selection.fill_mask(start, len, &mut words);
            self.push_mask(start, BitSlice::of(&words).slice(0..len))?;
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Selection> {
        self.flush()?;
        Ok(self.builder.finish())
    }

    fn flush(&mut self) -> Result<()> {
        if self.bits.words().iter().any(|&word| word != 0) {
            let mut words = [0; WORDS];
            words[..self.bits.words().len()].copy_from_slice(self.bits.words());
            self.builder.push_words(self.key, &mut words)?;
        }
        self.bits.truncate(0);
        Ok(())
    }
}
