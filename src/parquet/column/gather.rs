//! Takes the values that a mask names from an open page, in any encoding.

use super::dense::Dense;
use super::indices::IndexCursor;
use super::prefixed::PrefixCursor;
use crate::error::Result;
use crate::kernel::gather::BitSlice;
use crate::memory::Lease;
use crate::parquet::page::{PageValues, Plain, ValuesView};

/// A place among one page's values, for the encodings that can only be read forwards.
#[derive(Default)]
pub(super) struct ValueCursor {
    indices: IndexCursor,
    prefixed: PrefixCursor,
}

impl ValueCursor {
    pub(super) fn new(values: Option<&PageValues>, lease: &mut Lease) -> Result<Self> {
        let mut cursor = Self::default();
        match values {
            Some(PageValues::Indices(indices)) => cursor.indices = IndexCursor::new(indices),
            Some(PageValues::Prefixed(page)) => cursor.prefixed = PrefixCursor::new(page, lease)?,
            Some(PageValues::Plain(_)) | None => {}
        }
        Ok(cursor)
    }

    /// The bytes that the values named by `mask` take, or some number above `enough`.
    pub(super) fn bytes(
        &self,
        values: ValuesView<'_>,
        first: usize,
        mask: BitSlice<'_>,
        enough: usize,
    ) -> Result<usize> {
        let sum = |len_of: &dyn Fn(usize) -> usize| {
            let mut lens = mask.ones().map(|at| len_of(first + at));
            lens.try_fold(0, |sum, len| Some(sum + len).filter(|&sum| sum <= enough))
        };
        let bytes = match values {
            ValuesView::Plain(Plain::Spans(spans)) => sum(&|value| spans.len_of(value)),
            ValuesView::Plain(_) => Some(0),
            ValuesView::Prefixed(prefixed) => sum(&|value| prefixed.len_of(value)),
            ValuesView::Indices(indices, entries) => {
                return self
                    .indices
                    .bytes(indices, &entries.values, first, mask, enough);
            }
        };
        Ok(bytes.unwrap_or(enough.saturating_add(1)))
    }

    /// Appends the `count` values that `mask` names among those from `first` on, which is past any
    /// that an earlier call looked at.
    pub(super) fn gather(
        &mut self,
        values: ValuesView<'_>,
        first: usize,
        mask: BitSlice<'_>,
        count: usize,
        out: &mut Dense,
    ) -> Result<()> {
        out.reserve(count, 0)?;
        match values {
            ValuesView::Plain(plain) => out.push_masked(plain, first, mask, count),
            ValuesView::Indices(indices, entries) => {
                self.indices
                    .gather(indices, &entries.values, first, mask, out)
            }
            ValuesView::Prefixed(prefixed) => self.prefixed.gather(prefixed, first, mask, out),
        }
    }

    /// The last value, if the next page can borrow from it. No more can be gathered afterwards.
    pub(super) fn last(&mut self, values: &PageValues) -> Option<&[u8]> {
        match values {
            PageValues::Prefixed(page) => Some(self.prefixed.last(page)),
            _ => None,
        }
    }
}
