//! A set of keys, as the keys at which it starts and stops.
//!
//! A key is a string of bytes. Every test of one column is such a set, and so is any AND, OR or NOT
//! of them.

pub(super) type Key = Box<[u8]>;

/// A place among the keys.
#[derive(Clone)]
pub(super) enum Cut {
    Start,
    /// Just below this key, which is not the lowest.
    Below(Key),
    End,
}

pub(super) struct KeySet {
    /// Whether it holds the lowest key.
    pub(super) starts_inside: bool,
    /// Ascending. Each is in the set if the key below it is not, and the other way round.
    pub(super) edges: Vec<Key>,
}

impl KeySet {
    /// The keys in any of these stretches, none of which ends before it starts.
    pub(super) fn covering(stretches: impl IntoIterator<Item = [Cut; 2]>) -> Self {
        let (mut depth, mut changes) = (0, Vec::new());
        for (cut, change) in stretches
            .into_iter()
            .flat_map(|ends| ends.into_iter().zip([1, -1]))
        {
            match cut {
                Cut::Start => depth += change,
                Cut::Below(key) => changes.push((key, change)),
                Cut::End => {}
            }
        }
        Self::sweep(depth, changes, 1)
    }

    /// The keys that are in at least `needed` of the sets.
    pub(super) fn shared_by(sets: impl IntoIterator<Item = Self>, needed: usize) -> Self {
        let (mut depth, mut changes) = (0, Vec::new());
        for set in sets {
            depth += isize::from(set.starts_inside);
            let turns = [1, -1].into_iter().cycle().skip(set.starts_inside.into());
            changes.extend(set.edges.into_iter().zip(turns));
        }
        Self::sweep(depth, changes, needed as isize)
    }

    fn sweep(mut depth: isize, mut changes: Vec<(Key, isize)>, needed: isize) -> Self {
        changes.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        let mut set = Self {
            starts_inside: depth >= needed,
            edges: Vec::new(),
        };
        let mut changes = changes.into_iter().peekable();
        while let Some((key, change)) = changes.next() {
            depth += change;
            let is_last = changes.peek().is_none_or(|(next, _)| *next != key);
            if is_last && (depth >= needed) != set.is_inside_after(set.edges.len()) {
                set.edges.push(key);
            }
        }
        set
    }

    /// Whether the keys that have passed this many edges are in it.
    #[inline]
    pub(super) fn is_inside_after(&self, edges: usize) -> bool {
        self.starts_inside ^ (edges % 2 == 1)
    }

    /// How many edges are at or below a key.
    #[inline]
    pub(super) fn edges_through(&self, key: &[u8]) -> usize {
        self.edges.partition_point(|edge| **edge <= *key)
    }

    #[inline]
    pub(super) fn contains(&self, key: &[u8]) -> bool {
        self.is_inside_after(self.edges_through(key))
    }
}
