//! A selection's one normalized form.
//!
//! Containers ascend by key, none is empty or over 8 KiB, and no runs touch. Each knows how many
//! positions come before it, so that a position or an ordinal is found by binary search.

use crate::bitmap::Keyed;
use crate::kernel::{Container, UNIVERSE};
use crate::memory::Charge;

#[derive(Clone, Copy)]
enum Kind {
    Array,
    Bitset,
    Runs,
}

/// Where a container is, and what it holds.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    /// The high 48 bits of its positions.
    pub(super) key: u64,
    /// How many positions the containers before it hold.
    pub(super) before: u64,
    offset: usize,
    pub(super) cardinality: u32,
    size: u16,
    kind: Kind,
}

impl Entry {
    pub(super) fn new(keyed: Keyed<'_>, before: u64, offset: usize) -> Self {
        let size = keyed.container.bytes().len().try_into();
        Self {
            key: keyed.key,
            before,
            offset,
            cardinality: keyed.cardinality,
            size: size.expect("no container is over 8 KiB"),
            kind: match keyed.container {
                Container::Array(_) => Kind::Array,
                Container::Bitset(_) => Kind::Bitset,
                Container::Runs(_) => Kind::Runs,
            },
        }
    }

    /// How many positions this container and those before it hold.
    pub(super) fn through(&self) -> u64 {
        self.before + u64::from(self.cardinality)
    }
}

pub(super) struct Store {
    pub(super) entries: Vec<Entry>,
    /// The containers, back to back.
    pub(super) data: Vec<u8>,
    _charge: Charge,
}

/// The values `from..to` of a container.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub(super) keyed: Keyed<'a>,
    pub(super) from: u32,
    pub(super) to: u32,
}

impl Store {
    pub(super) fn new(entries: Vec<Entry>, data: Vec<u8>) -> Self {
        let bytes = size_of::<Self>() + entries.capacity() * size_of::<Entry>() + data.capacity();
        Self {
            entries,
            data,
            _charge: Charge::new(bytes),
        }
    }

    pub(super) fn cardinality(&self) -> u64 {
        self.entries.last().map_or(0, Entry::through)
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> Option<Keyed<'_>> {
        let entry = self.entries.get(index)?;
        count_visit();
        let bytes = &self.data[entry.offset..][..entry.size.into()];
        Some(Keyed {
            key: entry.key,
            cardinality: entry.cardinality,
            container: match entry.kind {
                Kind::Array => Container::Array(bytes.as_chunks().0),
                Kind::Bitset => Container::bitset(bytes),
                Kind::Runs => Container::Runs(bytes.as_chunks().0),
            },
        })
    }

    /// The containers from `index` on.
    pub(super) fn iter_from(&self, index: usize) -> impl Iterator<Item = Keyed<'_>> + Clone {
        (index..).map_while(|index| self.get(index))
    }

    /// The index of the first container that could hold `position` or a later one.
    pub(super) fn find_position(&self, near: usize, position: u64) -> usize {
        self.search(near, |entry| entry.key < position >> 16)
    }

    /// The index of the container that holds the position with this ordinal.
    pub(super) fn find_ordinal(&self, near: usize, ordinal: u64) -> usize {
        self.search(near, |entry| entry.through() <= ordinal)
    }

    /// Tries `near` and the index after it first, so that a walk in order never searches.
    fn search(&self, near: usize, is_before: impl Fn(&Entry) -> bool) -> usize {
        let is_before = |entry: &Entry| {
            count_visit();
            is_before(entry)
        };
        let (behind, ahead) = self.entries.split_at(near);
        if !behind.last().is_none_or(is_before) {
            return behind.partition_point(is_before);
        }
        match ahead.iter().take(2).position(|entry| !is_before(entry)) {
            Some(step) => near + step,
            None => near + ahead.partition_point(is_before),
        }
    }

    /// The parts of containers that lie in a window. One that passes 2^64 stops there.
    pub(super) fn window(
        &self,
        near: usize,
        start: u64,
        len: u64,
    ) -> impl Iterator<Item = Part<'_>> {
        let last = len.checked_sub(1).map(|extra| start.saturating_add(extra));
        self.iter_from(self.find_position(near, start))
            .map_while(move |keyed| {
                let base = keyed.key << 16;
                Some(Part {
                    keyed,
                    from: start.saturating_sub(base) as u32,
                    to: last?.checked_sub(base)?.min(u64::from(UNIVERSE - 1)) as u32 + 1,
                })
            })
    }
}

#[cfg(test)]
thread_local! {
    /// How many entries this thread has looked at, so that tests can count work.
    pub(super) static VISITS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

#[inline(always)]
fn count_visit() {
    #[cfg(test)]
    VISITS.set(VISITS.get() + 1);
}
