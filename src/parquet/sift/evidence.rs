//! What a file's metadata proves about a test, in some row groups: its footer, its column indexes, its
//! Bloom filters and its dictionaries.
//!
//! Each kind is fetched only for the row groups that are still in doubt, in as few calls as memory
//! allows, and is kept for the next test. One that is damaged or too large proves nothing.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use bytes::Bytes;
use parquet::bloom_filter::Sbbf;

use super::bounds::{Verdict, judge};
use super::column::Column;
use super::matcher::Matcher;
use super::test::Test;
use crate::error::Result;
use crate::memory::Lease;
use crate::parquet::fetch::{Fetcher, Located, checked_chunks, fetch_indexes};
use crate::parquet::format::{BLOOM_HEADER_BYTES, Statistics, bloom_bits};
use crate::parquet::page::Dictionary;
use crate::selection::Selection;

/// What is known of one chunk takes this much, beside what was fetched for it.
pub(super) const CHUNK_BYTES: usize = 640;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sources {
    Footer,
    All,
}

/// Consecutive rows of one row group, some or all of which pass.
pub(super) struct Stretch {
    group: usize,
    pub(super) rows: Range<u64>,
    pub(super) verdict: Verdict,
}

/// By row group and stored column.
#[derive(Default)]
pub(super) struct Evidence(HashMap<(usize, usize), Known>);

struct Known {
    located: Located,
    /// Each is `None` until it has been looked for.
    column_index: Option<Option<Bytes>>,
    bloom: Option<Option<Sbbf>>,
    lease: Lease,
}

/// One test, and the rows that it is asked about.
struct Inquiry<'a> {
    evidence: &'a mut Evidence,
    fetcher: &'a mut Fetcher,
    test: &'a Test,
    column: &'a Column,
    rows: &'a Selection,
}

impl Evidence {
    /// The stretches, in order, outside which none of `rows` passes.
    pub(super) fn judge(
        &mut self,
        (test, column): (&Test, &Column),
        rows: &Selection,
        sources: Sources,
        fetcher: &mut Fetcher,
    ) -> Result<Vec<Stretch>> {
        let mut inquiry = Inquiry {
            evidence: self,
            fetcher,
            test,
            column,
            rows,
        };
        let mut stretches = inquiry.by_footer()?;
        if sources == Sources::All && !column.is_group {
            stretches = inquiry.by_column_indexes(stretches)?;
            if test.needs_values() && !test.passes_null {
                inquiry.by_blooms(&mut stretches)?;
                inquiry.by_dictionaries(&mut stretches)?;
            }
        }
        Ok(stretches)
    }

    /// Lets go of what was fetched once it takes a quarter of the memory limit.
    pub(super) fn make_room(&mut self, fetcher: &mut Fetcher) {
        let budget = fetcher.budget();
        if budget.available() < budget.limit() / 4 * 3 {
            fetcher.dictionaries.clear();
            for known in self.0.values_mut() {
                (known.column_index, known.bloom) = (None, None);
                known.lease.shrink_to(CHUNK_BYTES);
            }
        }
    }
}

impl Inquiry<'_> {
    fn by_footer(&mut self) -> Result<Vec<Stretch>> {
        let (file, leaf) = (self.fetcher.file(), &self.column.leaf);
        let (mut stretches, mut next) = (Vec::new(), self.rows.first());
        while let Some(row) = next {
            let group = file.row_group_of(row);
            let rows = file.row_groups()[group].positions();
            next = self.rows.select(self.rows.rank(rows.end));
            let known = match self.evidence.0.entry((group, leaf.column)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => {
                    let chunk = checked_chunks(file, group, std::slice::from_ref(leaf))?.remove(0);
                    place.insert(Known {
                        lease: self.fetcher.budget().lease_of(CHUNK_BYTES)?,
                        located: Located::new(self.fetcher, group, leaf.column, chunk),
                        column_index: None,
                        bloom: None,
                    })
                }
            };
            let (footer, chunk) = (&file.known.footer, &known.located.chunk);
            let mut statistics = footer.statistics(chunk);
            if footer.habits().orders_by_dictionary && chunk.lists_dictionary() {
                statistics = Statistics::default();
            }
            match judge(self.test, self.column, &statistics, rows.end - rows.start) {
                Verdict::None => {}
                verdict => stretches.push(Stretch {
                    group,
                    rows,
                    verdict,
                }),
            }
        }
        Ok(stretches)
    }

    fn by_column_indexes(&mut self, whole_groups: Vec<Stretch>) -> Result<Vec<Stretch>> {
        if !self.fetcher.uses_indexes {
            return Ok(whole_groups);
        }
        let mut doubtful = in_doubt(&whole_groups);
        doubtful.retain(|&group| self.known(group).located.chunk.column_index.is_some());
        let column = self.column.leaf.column;
        let mut taken = Vec::from_iter(
            doubtful
                .iter()
                .filter_map(|&group| self.evidence.0.remove(&(group, column))),
        );
        let unread = taken
            .iter_mut()
            .filter(|known| known.column_index.is_none());
        fetch_indexes(self.fetcher, unread.map(|known| &mut known.located))?;
        (self.evidence.0).extend(
            taken
                .into_iter()
                .map(|known| ((known.located.group, column), known)),
        );

        let place = |known: &Known| {
            let is_wanted = known.column_index.is_none() && known.located.index.is_some();
            known
                .located
                .chunk
                .column_index
                .clone()
                .filter(|_| is_wanted)
        };
        let mut pages = HashMap::new();
        self.with_fetched(&doubtful, place, |inquiry, group, bytes| {
            inquiry.known(group).column_index.get_or_insert(bytes);
            pages.extend(inquiry.pages(group).map(|found| (group, found)));
            Ok(())
        })?;
        let refine = |whole: Stretch| pages.remove(&whole.group).unwrap_or_else(|| vec![whole]);
        Ok(whole_groups.into_iter().flat_map(refine).collect())
    }

    /// The pages of a row group that hold one of the rows, and may pass.
    fn pages(&self, group: usize) -> Option<Vec<Stretch>> {
        let known = &self.evidence.0[&(group, self.column.leaf.column)];
        let (bytes, index) = (
            known.column_index.as_ref()?.as_ref()?,
            known.located.index.as_ref()?,
        );
        let (mut stretches, mut page) = (Vec::<Stretch>::new(), 0);
        Statistics::of_pages(bytes, index.len(), |statistics| {
            let rows = index.rows(page);
            page += 1;
            match (
                judge(self.test, self.column, &statistics, rows.end - rows.start),
                stretches.last_mut(),
            ) {
                (Verdict::None, _) => {}
                (verdict, Some(last)) if (last.verdict, last.rows.end) == (verdict, rows.start) => {
                    last.rows.end = rows.end
                }
                (verdict, _) => stretches.push(Stretch {
                    group,
                    rows,
                    verdict,
                }),
            }
        })?;
        stretches.retain(|it| self.rows.rank(it.rows.start) < self.rows.rank(it.rows.end));
        Some(stretches)
    }

    fn by_blooms(&mut self, stretches: &mut Vec<Stretch>) -> Result<()> {
        let mut doubtful = in_doubt(stretches);
        doubtful.retain(|&group| self.known(group).located.chunk.bloom.is_some());
        let points = (!doubtful.is_empty()).then(|| self.test.points(self.column.coding));
        let Some(points) = points.flatten() else {
            return Ok(());
        };
        // Older writers do not state a filter's length, so its header is fetched first.
        let size = self.fetcher.file().size();
        let header = |known: &Known| match (known.located.chunk.bloom?, &known.bloom) {
            ((offset, None), None) => Some(offset..size.min(offset + BLOOM_HEADER_BYTES)),
            _ => None,
        };
        self.with_fetched(&doubtful, header, |inquiry, group, bytes| {
            if let (Some(bytes), Some((_, len))) =
                (bytes, &mut inquiry.known(group).located.chunk.bloom)
            {
                *len = Some(bloom_bits(&bytes).map_or(0, |bits| bits.end as u32));
            }
            Ok(())
        })?;
        let whole = |known: &Known| {
            let (offset, len) = known
                .located
                .chunk
                .bloom
                .filter(|_| known.bloom.is_none())?;
            Some(offset..offset + u64::from(len?))
        };
        let mut ruled_out = Vec::new();
        self.with_fetched(&doubtful, whole, |inquiry, group, bytes| {
            let known = inquiry.known(group);
            let bits = bytes
                .as_ref()
                .and_then(|bytes| bytes.get(bloom_bits(bytes)?));
            let bloom = (known.bloom).get_or_insert_with(|| {
                bits.filter(|bits| known.lease.grow(bits.len()).is_ok())
                    .map(Sbbf::new)
            });
            if (bloom.as_ref())
                .is_some_and(|bloom| !points.iter().any(|point| bloom.check(&**point)))
            {
                ruled_out.push(group);
            }
            Ok(())
        })?;
        rule_out(stretches, ruled_out);
        Ok(())
    }

    fn by_dictionaries(&mut self, stretches: &mut Vec<Stretch>) -> Result<()> {
        let (column, leaf) = (self.column, &self.column.leaf);
        let mut doubtful = in_doubt(stretches);
        doubtful.retain(|&group| self.known(group).located.chunk.whole_dictionary().is_some());
        if doubtful.is_empty() {
            return Ok(());
        }
        let mut held = HashMap::new();
        for &group in &doubtful {
            let chunk = &self.evidence.0[&(group, leaf.column)].located.chunk;
            let (dictionary, opener) = (
                Dictionary::default(),
                self.fetcher.opener(leaf, chunk.codec),
            );
            let opened = self
                .fetcher
                .dictionaries
                .get(&(group, leaf.column))
                .cloned();
            let cached = || {
                dictionary
                    .find(chunk.bytes.start, &opener)
                    .then(|| dictionary.entries(&opener).ok())?
            };
            held.extend(opened.or_else(cached).map(|entries| (group, entries)));
        }
        let place = |known: &Known| {
            (known.located.chunk.whole_dictionary())
                .filter(|_| !held.contains_key(&known.located.group))
        };
        let mut matcher = Matcher::new(&self.test.keys, column, self.fetcher.budget().lease())?;
        let mut ruled_out = Vec::new();
        self.with_fetched(&doubtful, place, |inquiry, group, bytes| {
            let chunk = &inquiry.evidence.0[&(group, leaf.column)].located.chunk;
            let open = || {
                let dictionary = Dictionary::default();
                dictionary.fill(chunk.bytes.start, &bytes?);
                dictionary
                    .entries(&inquiry.fetcher.opener(leaf, chunk.codec))
                    .ok()
            };
            let Some(entries) = held.get(&group).cloned().or_else(open) else {
                return Ok(());
            };
            let flags = matcher.of_entries(&entries, &mut inquiry.fetcher.budget().lease());
            if flags.is_ok_and(|flags| !flags.contains(&1)) {
                ruled_out.push(group);
            }
            inquiry
                .fetcher
                .dictionaries
                .insert((group, leaf.column), entries);
            inquiry.evidence.make_room(inquiry.fetcher);
            Ok(())
        })?;
        rule_out(stretches, ruled_out);
        Ok(())
    }

    /// Calls `take` once for each group, with the bytes that `place` names for it if there are any and
    /// they can be fetched. Groups that need none come first.
    fn with_fetched(
        &mut self,
        groups: &[usize],
        place: impl Fn(&Known) -> Option<Range<u64>>,
        mut take: impl FnMut(&mut Self, usize, Option<Bytes>) -> Result<()>,
    ) -> Result<()> {
        let (size, most) = (
            self.fetcher.file().size(),
            self.fetcher.budget().limit() as u64 / 16,
        );
        let (mut owners, mut ranges) = (Vec::new(), Vec::new());
        for &group in groups {
            let fits = |range: &Range<u64>| {
                !range.is_empty() && range.end <= size && range.end - range.start <= most
            };
            match place(self.known(group)).filter(fits) {
                Some(range) => {
                    owners.push(group);
                    ranges.push(range);
                }
                None => take(self, group, None)?,
            }
        }
        let mut done = 0;
        while done < ranges.len() {
            self.evidence.make_room(self.fetcher);
            let mut bytes = 0;
            let fitting = ranges[done..].iter().take_while(|range| {
                bytes += range.end - range.start;
                bytes <= most
            });
            let call = done..done + fitting.count();
            done = call.end;
            for (&group, bytes) in owners[call.clone()]
                .iter()
                .zip(self.fetcher.metadata(&ranges[call])?)
            {
                take(self, group, Some(bytes))?;
            }
        }
        Ok(())
    }

    fn known(&mut self, group: usize) -> &mut Known {
        let known = self.evidence.0.get_mut(&(group, self.column.leaf.column));
        known.expect("the footer was asked first")
    }
}

fn in_doubt(stretches: &[Stretch]) -> Vec<usize> {
    let doubtful = stretches
        .iter()
        .filter(|stretch| stretch.verdict == Verdict::Some);
    let mut groups = Vec::from_iter(doubtful.map(|stretch| stretch.group));
    groups.dedup();
    groups
}

fn rule_out(stretches: &mut Vec<Stretch>, mut groups: Vec<usize>) {
    groups.sort_unstable();
    stretches.retain(|stretch| groups.binary_search(&stretch.group).is_err());
}
