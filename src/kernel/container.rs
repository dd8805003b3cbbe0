//! A Roaring container as it is stored: little-endian, at any alignment.
//!
//! The caller's bytes and a selection's own copy have this one layout, so one kernel serves both.

/// How many positions a container covers.
pub(crate) const UNIVERSE: u32 = 1 << 16;
/// How many words a bitset has.
pub(crate) const WORDS: usize = UNIVERSE as usize / 64;

/// A value of an array.
pub(crate) type Le16 = [u8; 2];
/// A word of a bitset.
pub(crate) type Le64 = [u8; 8];
/// A run: its first value, then its length less one.
pub(crate) type Run = [u8; 4];

/// The low 16 bits of the positions that share their high 48.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Container<'a> {
    Array(&'a [Le16]),
    Bitset(&'a [Le64; WORDS]),
    Runs(&'a [Run]),
}

impl<'a> Container<'a> {
    /// The most values that an array holds. A bitset holds more.
    pub(crate) const MAX_ARRAY: usize = 4096;

    pub(crate) fn bitset(bytes: &'a [u8]) -> Self {
        let words = bytes.as_chunks().0.try_into();
        Self::Bitset(words.expect("a bitset is 8 KiB"))
    }

    pub(crate) fn bytes(self) -> &'a [u8] {
        match self {
            Self::Array(values) => values.as_flattened(),
            Self::Bitset(words) => words.as_flattened(),
            Self::Runs(runs) => runs.as_flattened(),
        }
    }

    /// Whether it holds 0, and so continues a range that fills the container before to its end.
    #[inline]
    pub(crate) fn touches_start(self) -> bool {
        match self {
            Self::Array(values) => values.first() == Some(&[0, 0]),
            Self::Bitset(words) => words[0][0] & 1 != 0,
            Self::Runs(runs) => matches!(runs.first(), Some([0, 0, ..])),
        }
    }

    /// Whether it holds 65535.
    #[inline]
    pub(crate) fn touches_end(self) -> bool {
        match self {
            Self::Array(values) => values.last() == Some(&[0xff, 0xff]),
            Self::Bitset(words) => words[WORDS - 1][7] & 0x80 != 0,
            Self::Runs(runs) => runs
                .last()
                .is_some_and(|&run| run_bounds(run).1 == UNIVERSE),
        }
    }
}

/// A run's first value, and the value after its last.
#[inline(always)]
pub(crate) fn run_bounds(run: Run) -> (u32, u32) {
    let run = u32::from_le_bytes(run);
    let start = run & 0xffff;
    (start, start + (run >> 16) + 1)
}

/// The run of the values in `start..end`.
#[inline]
pub(crate) fn run_of(start: u32, end: u32) -> Run {
    (start | (end - start - 1) << 16).to_le_bytes()
}

/// Consecutive values: one of an array, or a run.
pub(crate) trait Interval: Copy {
    /// The first value, and the value after the last.
    fn bounds(self) -> (u32, u32);

    /// The first value, and how many follow it.
    #[inline(always)]
    fn start_and_extra(self) -> [u16; 2] {
        let (start, end) = self.bounds();
        [start as u16, (end - start - 1) as u16]
    }

    #[inline(always)]
    fn highest(self) -> u16 {
        (self.bounds().1 - 1) as u16
    }
}

impl Interval for Le16 {
    #[inline(always)]
    fn bounds(self) -> (u32, u32) {
        let value = u32::from(u16::from_le_bytes(self));
        (value, value + 1)
    }
}

impl Interval for Run {
    #[inline(always)]
    fn bounds(self) -> (u32, u32) {
        run_bounds(self)
    }
}

/// How many of the ascending `intervals` lie wholly below `low`.
#[inline]
pub(crate) fn intervals_below(intervals: &[impl Interval], low: u32) -> usize {
    intervals.partition_point(|interval| interval.bounds().1 <= low)
}
