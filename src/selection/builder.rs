//! Assembles a [`Store`] from containers in ascending order of key.
//!
//! A container that is made here takes the smallest of the three forms.

use std::collections::TryReserveError;
use std::sync::Arc;

use super::intervals::append_run;
use super::mask::set_interval;
use super::set::Selection;
use super::store::{Entry, Store};
use crate::bitmap::Keyed;
use crate::error::{Error, Result};
use crate::kernel::{self, Container, Interval, Le16, Le64, Range, RangeWriter, Run, WORDS};
use crate::kernel::{run_bounds, run_of};

pub(super) const BITSET_BYTES: usize = WORDS * 8;

#[derive(Default)]
pub(super) struct Builder {
    entries: Vec<Entry>,
    data: Vec<u8>,
    /// Scratch, kept between containers.
    values: Vec<Le16>,
}

impl Builder {
    /// Makes room ahead, so that a size that memory cannot hold fails at once.
    pub(super) fn reserve(&mut self, containers: usize, bytes: usize) -> Result<()> {
        self.entries
            .try_reserve(containers)
            .map_err(out_of_memory)?;
        self.data.try_reserve(bytes).map_err(out_of_memory)
    }

    /// Copies a container as it is, unless it is runs that outweigh a bitset.
    #[inline]
    pub(super) fn push(&mut self, keyed: Keyed<'_>) -> Result<()> {
        let bytes = keyed.container.bytes();
        match keyed.container {
            Container::Runs(runs) if bytes.len() > BITSET_BYTES => self.push_runs(keyed.key, runs),
            _ => {
                self.reserve(1, bytes.len())?;
                let before = self.entries.last().map_or(0, Entry::through);
                self.entries
                    .push(Entry::new(keyed, before, self.data.len()));
                self.data.extend_from_slice(bytes);
                Ok(())
            }
        }
    }

    fn push_as(&mut self, key: u64, container: Container<'_>, cardinality: u32) -> Result<()> {
        self.push(Keyed {
            key,
            container,
            cardinality,
        })
    }

    /// Adds ascending runs that do not touch. There may be none.
    pub(super) fn push_runs(&mut self, key: u64, runs: &[Run]) -> Result<()> {
        let cardinality = kernel::count_in_runs(runs);
        let bounds = runs.iter().map(|&run| run_bounds(run));
        if cardinality == 0 {
            Ok(())
        } else if runs_are_smallest(runs.len(), cardinality) {
            self.push_as(key, Container::Runs(runs), cardinality)
        } else if cardinality as usize <= Container::MAX_ARRAY {
            let mut values = std::mem::take(&mut self.values);
            clear_for(&mut values, cardinality as usize)?;
            for (start, end) in bounds {
                values.extend((start..end).map(|value| (value as u16).to_le_bytes()));
            }
            self.push_as(key, Container::Array(&values), cardinality)?;
            self.values = values;
            Ok(())
        } else {
            let mut words = [0; WORDS];
            bounds.for_each(|(start, end)| set_interval(&mut words, start as usize, end as usize));
            self.push_as(key, Container::Bitset(to_stored(&mut words)), cardinality)
        }
    }

    /// Adds as many ascending values as an array can hold. There may be none.
    pub(super) fn push_values(&mut self, key: u64, values: &[Le16]) -> Result<()> {
        let (array, cardinality) = (Container::Array(values), values.len() as u32);
        if cardinality == 0 {
            return Ok(());
        }
        let ranges = kernel::count_ranges(array) as usize;
        if runs_are_smallest(ranges, cardinality) {
            let mut runs = Vec::new();
            clear_for(&mut runs, ranges)?;
            for (start, end) in values.iter().map(|value| value.bounds()) {
                append_run(&mut runs, start, end);
            }
            self.push_as(key, Container::Runs(&runs), cardinality)
        } else {
            self.push_as(key, array, cardinality)
        }
    }

    /// Adds the set bits of `words`, and leaves them unspecified. There may be none.
    pub(super) fn push_words(&mut self, key: u64, words: &mut [u64; WORDS]) -> Result<()> {
        let words = to_stored(words);
        let cardinality = kernel::count_bits(words) as u32;
        let ranges = kernel::count_ranges_up_to(words, BITSET_BYTES / size_of::<Run>());
        if cardinality == 0 {
            Ok(())
        } else if runs_are_smallest(ranges, cardinality) {
            let mut ranges = zeros::<Range>(ranges)?;
            RangeWriter::new(ranges[..].as_mut().into()).push(0, Container::Bitset(words), 0);
            let run = |range: &Range| run_of(range.first as u32, range.last as u32 + 1);
            let mut runs = Vec::new();
            clear_for(&mut runs, ranges.len())?;
            runs.extend(ranges.iter().map(run));
            self.push_as(key, Container::Runs(&runs), cardinality)
        } else if cardinality as usize <= Container::MAX_ARRAY {
            let mut values = zeros::<u16>(cardinality as usize)?;
            kernel::bitset_positions::<u16>(words, 0, 0, values[..].as_mut().into());
            values.iter_mut().for_each(|value| *value = value.to_le());
            self.push_as(
                key,
                Container::Array(bytemuck::cast_slice(&values)),
                cardinality,
            )
        } else {
            self.push_as(key, Container::Bitset(words), cardinality)
        }
    }

    pub(super) fn finish(mut self) -> Selection {
        release_excess(&mut self.entries);
        release_excess(&mut self.data);
        Selection(Arc::new(Store::new(self.entries, self.data)))
    }
}

fn runs_are_smallest(runs: usize, cardinality: u32) -> bool {
    2 + 4 * runs < BITSET_BYTES.min(2 * cardinality as usize)
}

fn to_stored(words: &mut [u64; WORDS]) -> &[Le64; WORDS] {
    words.iter_mut().for_each(|word| *word = word.to_le());
    bytemuck::cast_ref(words)
}

/// A selection may live long, but a little slack is not worth a reallocation.
fn release_excess<T>(list: &mut Vec<T>) {
    if (list.capacity() - list.len()) * size_of::<T>() > 1024 + size_of_val(&list[..]) / 8 {
        list.shrink_to_fit();
    }
}

/// Empties `list`, and makes room in it for `len` items.
#[inline]
pub(super) fn clear_for<T>(list: &mut Vec<T>, len: usize) -> Result<()> {
    list.clear();
    list.try_reserve(len).map_err(out_of_memory)
}

fn zeros<T: Clone + Default>(len: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    clear_for(&mut list, len)?;
    list.resize(len, T::default());
    Ok(list)
}

#[cold]
pub(super) fn out_of_memory(error: TryReserveError) -> Error {
    Error::limit_exceeded(format_args!(
        "the selection does not fit in memory: {error}"
    ))
}
