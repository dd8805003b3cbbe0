//! Finding, counting and stepping within one container.

use super::store::Part;
use crate::kernel::{
    self, Container, Le64, Output, Position, Run, UNIVERSE, intervals_below, run_bounds,
};

/// A place in a container: before every value that is at least `low`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bookmark {
    /// In an array, the index of the next value. In runs, of the first run that ends after `low`.
    slot: usize,
    /// Not kept up in an array, where `slot` says it all.
    low: u32,
}

impl Bookmark {
    /// `low` may be [`UNIVERSE`], the container's end.
    pub(super) fn at(container: Container<'_>, low: u32) -> Self {
        let slot = match container {
            _ if low == 0 => 0,
            Container::Array(values) => intervals_below(values, low),
            Container::Bitset(_) => 0,
            Container::Runs(runs) => intervals_below(runs, low),
        };
        Self { slot, low }
    }

    /// The container without the values and runs that lie wholly behind, and the lowest value ahead.
    pub(super) fn ahead(self, container: Container<'_>) -> (Container<'_>, u32) {
        let rest = match container {
            Container::Array(values) => Container::Array(&values[self.slot..]),
            Container::Bitset(_) => container,
            Container::Runs(runs) => Container::Runs(&runs[self.slot..]),
        };
        (rest, self.low)
    }

    /// Passes `n` values and returns the next. If there is none, returns how many it passed, and
    /// the bookmark is of no more use.
    pub(super) fn skip(&mut self, container: Container<'_>, n: u64) -> Result<u32, u32> {
        let n = n.min(UNIVERSE.into()) as u32;
        self.low = match self.ahead(container).0 {
            Container::Array(values) => {
                let &value = values.get(n as usize).ok_or(values.len() as u32)?;
                self.slot += n as usize;
                u16::from_le_bytes(value).into()
            }
            Container::Bitset(words) => kernel::nth_bit(words, self.low, n)?,
            Container::Runs(runs) => {
                let (slot, value) = nth_in_runs(runs, self.low, n)?;
                self.slot += slot;
                value
            }
        };
        Ok(self.low)
    }

    /// Writes `base` plus each next value. It leaves room in `out` only at the container's end.
    #[inline]
    pub(super) fn read<T: Position>(
        &mut self,
        container: Container<'_>,
        base: u64,
        out: Output<'_, T>,
    ) -> usize {
        let (written, slots, low) = match self.ahead(container).0 {
            Container::Array(values) => {
                let written = kernel::array_positions(values, base, out);
                (written, written, 0)
            }
            Container::Bitset(words) => {
                let (written, low) = kernel::bitset_positions(words, self.low, base, out);
                (written, 0, low)
            }
            Container::Runs(runs) => kernel::run_positions(runs, self.low, base, out),
        };
        self.slot += slots;
        self.low = low;
        written
    }
}

/// Like [`kernel::nth_bit`], and also gives the index of the value's run.
fn nth_in_runs(runs: &[Run], from: u32, n: u32) -> Result<(usize, u32), u32> {
    const STRIDE: usize = 64;
    let (mut at, mut left) = (0, n);
    while let Some(&run) = runs.get(at) {
        let (start, end) = run_bounds(run);
        let start = start.max(from);
        if left < end - start {
            return Ok((at, start + left));
        }
        left -= end - start;
        at += 1;
        if at == STRIDE / 8 {
            // The way is long, so go by strides.
            for block in runs[at..].chunks(STRIDE) {
                let Some(rest) = left.checked_sub(kernel::count_in_runs(block)) else {
                    break;
                };
                left = rest;
                at += block.len();
            }
        }
    }
    Err(n - left)
}

pub(super) fn contains(container: Container<'_>, low: u32) -> bool {
    match Bookmark::at(container, low).ahead(container).0 {
        Container::Array(values) => values.first() == Some(&(low as u16).to_le_bytes()),
        Container::Bitset(words) => words.as_flattened()[low as usize / 8] >> (low % 8) & 1 != 0,
        Container::Runs(runs) => runs.first().is_some_and(|&run| run_bounds(run).0 <= low),
    }
}

impl<'a> Part<'a> {
    /// The container without the values and runs that lie wholly outside the part.
    pub(super) fn trimmed(self) -> Container<'a> {
        let container = self.keyed.container;
        match Bookmark::at(container, self.from).ahead(container).0 {
            rest if self.to == UNIVERSE => rest,
            Container::Array(values) => {
                Container::Array(&values[..intervals_below(values, self.to)])
            }
            Container::Bitset(_) => container,
            Container::Runs(runs) => {
                Container::Runs(&runs[..runs.partition_point(|&run| run_bounds(run).0 < self.to)])
            }
        }
    }

    pub(super) fn is_whole(self) -> bool {
        self.to - self.from == UNIVERSE
    }

    pub(super) fn count(self) -> u32 {
        if self.is_whole() {
            return self.keyed.cardinality;
        }
        match self.trimmed() {
            Container::Array(values) => values.len() as u32,
            Container::Bitset(words) => {
                let whole = &words[self.from as usize / 64..self.to as usize / 64];
                kernel::count_bits(whole) as u32 + bits_of_word_below(words, self.to)
                    - bits_of_word_below(words, self.from)
            }
            Container::Runs(runs) => {
                let (Some(&first), Some(&last)) = (runs.first(), runs.last()) else {
                    return 0;
                };
                kernel::count_in_runs(runs)
                    - self.from.saturating_sub(run_bounds(first).0)
                    - run_bounds(last).1.saturating_sub(self.to)
            }
        }
    }
}

/// How many bits are set below `bit` in its own word.
fn bits_of_word_below(words: &[Le64], bit: u32) -> u32 {
    let word = words.get(bit as usize / 64).copied().unwrap_or_default();
    (u64::from_le_bytes(word) & !(!0 << (bit % 64))).count_ones()
}
