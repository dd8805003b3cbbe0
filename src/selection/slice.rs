//! A window of a selection, moved down to start at 0.

use super::builder::{Builder, out_of_memory};
use super::intervals::append_run;
use super::set::Selection;
use crate::bitmap::Keyed;
use crate::error::Result;
use crate::kernel::{Container, Interval, Le16, Run, UNIVERSE, WORDS};

/// Up to this many bytes of a container, going through its runs beats going through a bitset.
const SMALL: usize = 512;

impl Selection {
    /// The positions in the window of `len` from `start`, each less `start`: so a file's own
    /// positions, from a table's row ids. A window that passes 2^64 stops there.
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if memory runs out.
    pub fn slice(&self, start: u64, len: u64) -> Result<Self> {
        let mut builder = Builder::default();
        let mut runs = Vec::new();
        let mut next_key = 0;
        for part in self.0.window(0, start, len) {
            // Unless `start` is a multiple of 65,536, a container lands in two of the new ones.
            let base = part.keyed.key << 16;
            let key_of = |low: u32| (base + u64::from(low) - start) >> 16;
            let last_key = key_of(part.to - 1);
            for key in next_key.max(key_of(part.from))..=last_key {
                let len = (len - (key << 16)).min(UNIVERSE.into());
                self.move_container(&mut builder, &mut runs, key, start + (key << 16), len)?;
            }
            next_key = last_key + 1;
        }
        Ok(builder.finish())
    }

    /// Makes the container `key` from a window that is no longer than one.
    fn move_container(
        &self,
        builder: &mut Builder,
        runs: &mut Vec<Run>,
        key: u64,
        start: u64,
        len: u64,
    ) -> Result<()> {
        runs.clear();
        for part in self.0.window(0, start, len) {
            if part.is_whole() {
                return builder.push(Keyed { key, ..part.keyed });
            }
            let container = part.trimmed();
            if container.bytes().len() > SMALL {
                let mut words = [0; WORDS];
                self.fill_mask(start, len as usize, &mut words);
                return builder.push_words(key, &mut words);
            }
            let most = container.bytes().len() / size_of::<Le16>();
            runs.try_reserve(most).map_err(out_of_memory)?;
            let shift = (part.keyed.key << 16).wrapping_sub(start) as u32;
            let moved = |low: u32| low.clamp(part.from, part.to).wrapping_add(shift);
            let append = |(first, end)| append_run(runs, moved(first), moved(end));
            match container {
                Container::Array(values) => values.iter().map(|v| v.bounds()).for_each(append),
                Container::Runs(old) => old.iter().map(|run| run.bounds()).for_each(append),
                Container::Bitset(_) => unreachable!("a bitset is not small"),
            }
        }
        builder.push_runs(key, runs)
    }
}
