//! One test on the pages of its column, for some rows.

use super::column::Column;
use super::matcher::Matcher;
use super::test::Test;
use crate::error::{Error, Result};
use crate::kernel::gather::{self, Bits};
use crate::memory::Lease;
use crate::parquet::column::{IndexCursor, PrefixCursor, SelectedPage};
use crate::parquet::fetch::{Feed, Fetcher, Wanted};
use crate::parquet::page::{Entries, ValuesView};
use crate::parquet::plan::Purpose;
use crate::selection::{Selection, SelectionWriter};

/// More codes than a cursor unpacks at a time.
const MOST_CODES: usize = 4096;

struct Evaluation<'a> {
    test: &'a Test,
    column: &'a Column,
    matcher: Matcher<'a>,
    /// For the dictionary of the row group that it is in.
    dictionary: Option<Verdicts>,
    passed: SelectionWriter,
}

struct Verdicts {
    flags: Vec<u8>,
    /// The flag of every entry, if they agree.
    common: Option<bool>,
    _lease: Lease,
}

/// The rows of `rows` that pass.
pub(super) fn evaluate(
    test: &Test,
    column: &Column,
    rows: &Selection,
    fetcher: &mut Fetcher,
) -> Result<Selection> {
    let mut evaluation = Evaluation {
        matcher: Matcher::new(&test.keys, column, fetcher.budget().lease())?,
        dictionary: None,
        passed: SelectionWriter::default(),
        test,
        column,
    };
    let wanted = Wanted {
        selection: rows,
        leaves: std::slice::from_ref(&column.leaf),
        purpose: match test.needs_values() {
            true => Purpose::TestOfValues,
            false => Purpose::TestOfNulls,
        },
    };
    let mut next = rows.first();
    while let Some(row) = next {
        let mut feeds = wanted.enter(fetcher, row)?;
        evaluation.chunk(&mut feeds.each[0], row, fetcher)?;
        next = rows.select(rows.rank(feeds.rows.end));
    }
    evaluation.passed.finish()
}

impl Evaluation<'_> {
    /// Tests the wanted rows of a column chunk, of which `row` is the first.
    fn chunk(&mut self, feed: &mut Feed, mut row: u64, fetcher: &mut Fetcher) -> Result<()> {
        self.dictionary = None;
        let chunk = feed.chunk.clone();
        let (mut unbegun, mut before) = (chunk.rows.start, (Vec::new(), chunk.budget().lease()));
        while row < chunk.rows.end {
            if !feed.has_ready() {
                feed.claim_needed()?;
                fetcher.round(std::slice::from_mut(feed), fetcher.policy.read_ahead)?;
            }
            for fetched in feed.take_ready() {
                if row >= chunk.rows.end {
                    break;
                }
                let found = fetched.page?;
                let mut page = SelectedPage::open(&found, &chunk, row..unbegun, &before.0)?;
                if page.wanted.rows.len() > 0 {
                    let passed = self.page(&page, &mut chunk.budget().lease());
                    passed.map_err(|error| chunk.in_page(found.bytes.start, error))?;
                }
                (row, unbegun) = (chunk.next_wanted(row.max(page.rows.end)), page.rows.end);
                if let (Some(last), (before, lease)) = (page.last_value(), &mut before) {
                    before.clear();
                    lease.reserve(before, last.len())?;
                    before.extend_from_slice(last);
                }
            }
        }
        Ok(())
    }

    fn page(&mut self, page: &SelectedPage, lease: &mut Lease) -> Result<()> {
        let (origin, wanted) = (page.wanted.origin, &page.wanted.rows);
        let mut present = self.valid_rows(page, lease)?;
        present.intersect(wanted);
        let mut passed = lease.bits(wanted.len())?;
        match self.values(page, lease)? {
            Some(verdicts) => gather::deposit(verdicts.all(), present.all(), &mut passed),
            None if self.test.keys.starts_inside => passed.extend(present.all()),
            None => passed.push_run(false, wanted.len()),
        }
        if self.test.passes_null {
            present.invert();
            present.intersect(wanted);
            passed.unite(&present);
        }
        (self.passed).push_mask(page.rows.start + origin.row as u64, passed.all())
    }

    /// A bit for each row of the page's mask, set where the column is not null.
    fn valid_rows(&self, page: &SelectedPage, lease: &mut Lease) -> Result<Bits> {
        let (first, len) = (page.wanted.origin.row, page.wanted.rows.len());
        let mut valid = lease.bits(len)?;
        match (
            page.page.levels.reaching(self.column.valid_level),
            &page.page.starts,
        ) {
            (None, _) => valid.push_run(true, len),
            (Some(entries), None) => valid.extend(entries.slice(first..first + len)),
            (Some(entries), Some(starts)) => {
                let mut rows = lease.bits(page.page.rows)?;
                gather::extract(entries.all(), starts.all(), &mut rows);
                valid.extend(rows.slice(first..first + len));
            }
        }
        Ok(valid)
    }

    /// A bit for each wanted value, set if it passes. `None` if none has to be looked at.
    fn values(&mut self, page: &SelectedPage, lease: &mut Lease) -> Result<Option<Bits>> {
        let (first, mask) = (page.wanted.origin.value, page.wanted.values().all());
        let Some(values) = page
            .values()
            .filter(|_| self.test.needs_values() && mask.len() > 0)
        else {
            return Ok(None);
        };
        let mut out = lease.bits(mask.len())?;
        match values {
            ValuesView::Plain(plain) => {
                (self.matcher).each_block(plain, first, mask, |flags| {
                    gather::above(flags, 0, &mut out)
                })?;
            }
            ValuesView::Indices(indices, entries) => {
                let (verdicts, mut flags) = (self.verdicts(entries, lease)?, [0; MOST_CODES]);
                if let Some(passes) = verdicts.common {
                    out.push_run(passes, mask.len());
                    return Ok(Some(out));
                }
                IndexCursor::new(indices).each_block(indices, first, mask, |codes| {
                    if !gather::are_below(codes, verdicts.flags.len()) {
                        return Err(Error::corrupt("an index is past the end of the dictionary"));
                    }
                    gather::look_up(&verdicts.flags, codes, &mut flags);
                    gather::above(&flags[..codes.len()], 0, &mut out);
                    Ok(true)
                })?;
            }
            ValuesView::Prefixed(prefixed) => {
                let mut cursor = PrefixCursor::new(prefixed, lease)?;
                for at in mask.ones() {
                    out.push_run(
                        self.matcher
                            .passes(cursor.advance_to(prefixed, first + at))?,
                        1,
                    );
                }
            }
        }
        Ok(Some(out))
    }

    /// Tests the row group's dictionary the first time.
    fn verdicts(&mut self, entries: &Entries, lease: &Lease) -> Result<&Verdicts> {
        if self.dictionary.is_none() {
            let mut lease = lease.budget().lease();
            let flags = self.matcher.of_entries(entries, &mut lease)?;
            let first = flags
                .first()
                .filter(|&first| flags.iter().all(|flag| flag == first));
            self.dictionary = Some(Verdicts {
                common: first.map(|&flag| flag == 1),
                flags,
                _lease: lease,
            });
        }
        Ok(self.dictionary.as_ref().expect("it was just tested"))
    }
}
