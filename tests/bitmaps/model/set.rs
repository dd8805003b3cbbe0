//! A set of positions as a sorted list of ranges.

use rowsift::Range;

/// Maximal ranges, in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Set(Vec<Range>);

/// From firsts and lasts in any order.
impl FromIterator<(u64, u64)> for Set {
    fn from_iter<I: IntoIterator<Item = (u64, u64)>>(bounds: I) -> Self {
        let mut bounds = Vec::from_iter(bounds);
        bounds.sort();
        let mut ranges: Vec<Range> = Vec::new();
        for (first, last) in bounds {
            match ranges.last_mut() {
                Some(open) if first <= open.last.saturating_add(1) => {
                    open.last = open.last.max(last);
                }
                _ => ranges.push(Range { first, last }),
            }
        }
        Self(ranges)
    }
}

impl Set {
    pub fn ranges(&self) -> &[Range] {
        &self.0
    }

    pub fn cardinality(&self) -> u64 {
        self.0.iter().map(|one| one.last - one.first + 1).sum()
    }

    pub fn first(&self) -> Option<u64> {
        self.0.first().map(|range| range.first)
    }

    pub fn last(&self) -> Option<u64> {
        self.0.last().map(|range| range.last)
    }

    pub fn contains(&self, position: u64) -> bool {
        self.positions_from(position.into()).next() == Some(position)
    }

    /// The ranges cut to start no lower than `start`, which may be past the last position.
    pub fn ranges_from(&self, start: u128) -> impl Iterator<Item = Range> {
        let behind = self.0.partition_point(|one| u128::from(one.last) < start);
        self.0[behind..].iter().map(move |range| Range {
            first: range.first.max(start as u64),
            last: range.last,
        })
    }

    pub fn positions_from(&self, start: u128) -> impl Iterator<Item = u64> {
        self.ranges_from(start).flat_map(|one| one.first..=one.last)
    }

    pub fn slice(&self, start: u64, len: u64) -> Self {
        let moved = self.ranges_from(start.into());
        let moved = moved.map(|range| (range.first - start, range.last - start));
        let inside = moved.take_while(|&(first, _)| first < len);
        inside
            .map(|(first, last)| (first, last.min(len - 1)))
            .collect()
    }

    /// Asks `keep` about each stretch in which neither set changes.
    pub fn combine(&self, other: &Self, keep: fn(bool, bool) -> bool) -> Self {
        let ranges = self.0.iter().chain(&other.0);
        let cuts = ranges.flat_map(|one| [one.first.into(), u128::from(one.last) + 1]);
        let mut cuts = Vec::from_iter(cuts);
        cuts.sort();
        cuts.dedup();
        let stretches = cuts.windows(2);
        let stretches = stretches.map(|cut| (cut[0] as u64, (cut[1] - 1) as u64));
        let kept = stretches.filter(|&(at, _)| keep(self.contains(at), other.contains(at)));
        kept.collect()
    }
}
