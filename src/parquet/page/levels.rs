//! Repetition and definition levels, as one mask for each level.
//!
//! In this form selecting entries, finding nulls and building offsets all go a word at a time,
//! at any depth of nesting.

use std::ops::Range;

use super::body::{Body, truncated};
use super::hybrid;
use super::opener::Opener;
use crate::error::{Error, Result};
use crate::kernel::gather::{self, BitSlice, Bits};
use crate::memory::Lease;
use crate::parquet::format::{Encoding, LevelLayout};

pub(super) const REPETITION: usize = 0;
pub(super) const DEFINITION: usize = 1;
const NAMES: [&str; 2] = ["repetition levels", "definition levels"];

pub(crate) struct Levels {
    /// A value, a null and an empty list each take an entry.
    entries: usize,
    /// `opens[r]` marks the entries with a repetition level of at most `r`, and `defined[d]` those
    /// with a definition level above `d`. Neither has a mask for the highest level.
    masks: [Vec<Bits>; 2],
    /// A definition level that every entry is known to reach.
    lowest: usize,
    lease: Lease,
}

impl Levels {
    pub(crate) fn new(opener: &Opener) -> Self {
        Self {
            entries: 0,
            lowest: 0,
            masks: opener
                .leaf
                .highest
                .map(|highest| vec![Bits::default(); highest.into()]),
            lease: opener.budget().lease(),
        }
    }

    /// The levels of a page, of which each kind is still to be [read](Self::read).
    pub(super) fn unread(entries: usize, opener: &Opener) -> Result<Self> {
        let mut levels = Self::new(opener);
        levels.reserve(entries)?;
        levels.entries = entries;
        Ok(levels)
    }

    /// Reads one kind of levels, [`REPETITION`] first: from the start of `body` in a version 1 page,
    /// and from `stored` in a version 2 page.
    pub(super) fn read(
        &mut self,
        kind: usize,
        layout: LevelLayout,
        stored: &[u8],
        body: &mut Body<'_>,
    ) -> Result<()> {
        if self.masks[kind].is_empty() {
            return Ok(());
        }
        match layout {
            LevelLayout::Inside(encodings) => self.read_inside(kind, encodings[kind], body)?,
            LevelLayout::Ahead { lens, .. } => {
                let start = if kind == REPETITION {
                    0
                } else {
                    lens[REPETITION]
                };
                self.decode_hybrid(kind, &stored[start..][..lens[kind]])?;
            }
        }
        if kind == REPETITION {
            self.masks[kind].iter_mut().for_each(Bits::invert);
        } else {
            let is_full = |mask: &&Bits| gather::count(mask.all()) == self.entries;
            self.lowest = self.masks[kind].iter().take_while(is_full).count();
        }
        Ok(())
    }

    pub(crate) fn entries(&self) -> usize {
        self.entries
    }

    /// The entries that start an element `depth` lists down, or a row. `None` is all of them.
    pub(crate) fn opens(&self, depth: usize) -> Option<&Bits> {
        self.masks[0].get(depth)
    }

    /// The entries that reach a definition level. `None` is all of them.
    pub(crate) fn reaching(&self, level: usize) -> Option<&Bits> {
        Some(&self.masks[1][level.checked_sub(1)?])
    }

    /// The entries that have a value. `None` is all of them.
    pub(crate) fn present(&self) -> Option<&Bits> {
        self.masks[1].last()
    }

    pub(crate) fn reserve(&mut self, entries: usize) -> Result<()> {
        let mut masks = self.masks.iter_mut().flatten();
        masks.try_for_each(|mask| self.lease.reserve_bits(mask, entries))
    }

    /// Appends the `count` entries that `mask` names among those of `from` that begin at `first`.
    pub(crate) fn push(
        &mut self,
        from: &Self,
        first: usize,
        mask: BitSlice<'_>,
        count: usize,
    ) -> Result<()> {
        self.reserve(count)?;
        for kind in [REPETITION, DEFINITION] {
            for (level, (out, bits)) in self.masks[kind]
                .iter_mut()
                .zip(&from.masks[kind])
                .enumerate()
            {
                match kind == DEFINITION && level < from.lowest {
                    true => out.push_run(true, count),
                    false => gather::extract(bits.slice(first..first + mask.len()), mask, out),
                }
            }
        }
        self.entries += count;
        Ok(())
    }

    /// Appends the entries of `from` that are in `range`.
    pub(crate) fn extend(&mut self, from: &Self, range: Range<usize>) -> Result<()> {
        self.reserve(range.len())?;
        let pairs = self
            .masks
            .iter_mut()
            .flatten()
            .zip(from.masks.iter().flatten());
        pairs.for_each(|(out, bits)| out.extend(bits.slice(range.clone())));
        self.entries += range.len();
        Ok(())
    }

    pub(crate) fn truncate(&mut self, entries: usize) {
        self.masks
            .iter_mut()
            .flatten()
            .for_each(|bits| bits.truncate(entries));
        self.entries = entries;
    }

    fn read_inside(&mut self, kind: usize, encoding: Encoding, body: &mut Body<'_>) -> Result<()> {
        match encoding {
            Encoding::Rle => self.decode_hybrid(kind, body.take_prefixed(NAMES[kind])?),
            Encoding::BitPacked => {
                let len = (self.entries * self.width(kind)).div_ceil(8);
                self.decode_packed(kind, body.take(len, NAMES[kind])?)
            }
            other => Err(Error::corrupt(format_args!(
                "{} cannot have the encoding {other:?}",
                NAMES[kind]
            ))),
        }
    }

    /// The bits that a level of this kind takes.
    fn width(&self, kind: usize) -> usize {
        self.masks[kind].len().ilog2() as usize + 1
    }

    fn decode_hybrid(&mut self, kind: usize, bytes: &[u8]) -> Result<()> {
        let (width, entries) = (self.width(kind), self.entries);
        if let [only] = &mut self.masks[kind][..] {
            let highest = hybrid::decode_bits(bytes, entries, only, NAMES[kind])?;
            return self.check_highest(kind, highest as u8);
        }
        // Lists with no nulls, such as vectors, have one run of definition levels.
        if let Ok(run) = hybrid::next_run(bytes, &mut 0, width, NAMES[kind])
            && let Some(level) = run.repeated.filter(|_| run.len >= entries && entries > 0)
        {
            for (threshold, mask) in (0..).zip(&mut self.masks[kind]) {
                mask.push_run(level > threshold, entries);
            }
            return self.check_highest(kind, level as u8);
        }
        let mut levels = self.lease.budget().buffer(entries + hybrid::OVERRUN)?;
        hybrid::decode_bytes(bytes, width, entries, levels.as_mut(), NAMES[kind])?;
        self.fill_masks(kind, &levels.as_ref()[..entries])
    }

    /// The deprecated encoding, which puts the highest bit first.
    fn decode_packed(&mut self, kind: usize, bytes: &[u8]) -> Result<()> {
        let width = self.width(kind);
        let mut levels = self.lease.budget().buffer(self.entries)?;
        let mut bits = (bytes.iter()).flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1));
        for level in levels.as_mut() {
            let read = (0..width).try_fold(0, |level, _| Some(level << 1 | bits.next()?));
            *level = read.ok_or_else(|| truncated(NAMES[kind]))?;
        }
        self.fill_masks(kind, levels.as_ref())
    }

    fn fill_masks(&mut self, kind: usize, levels: &[u8]) -> Result<()> {
        for (threshold, mask) in self.masks[kind].iter_mut().enumerate() {
            gather::above(levels, threshold as u8, mask);
        }
        self.check_highest(
            kind,
            levels.iter().fold(0, |highest, &level| level.max(highest)),
        )
    }

    fn check_highest(&self, kind: usize, found: u8) -> Result<()> {
        let highest = self.masks[kind].len();
        if usize::from(found) > highest {
            return Err(Error::corrupt(format_args!(
                "the {} reach {found}, and the schema allows {highest}",
                NAMES[kind]
            )));
        }
        Ok(())
    }
}
