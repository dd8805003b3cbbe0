//! Rows in the caller's order.
//!
//! A pass reads the distinct rows of the next positions in ascending order, and holds them in a
//! quarter of the memory limit. Its batches are then copied from those.

use super::in_order::{InOrder, Rows};
use crate::columnar::{Column, Picker, Span};
use crate::error::{Remedy, Result};
use crate::memory::{Charge, Lease};
use crate::selection::Selection;

/// The most rows that are read at a time.
const STAGED_ROWS: usize = 1 << 16;
/// What a position takes in a pass: sorted, and in its selection.
const POSITION_BYTES: usize = 48;
/// What a held column takes beside its buffers.
const COLUMN_BYTES: usize = 2 * size_of::<Column>();

pub(super) struct Take {
    pub(super) positions: Vec<u64>,
    /// How many have been returned or skipped.
    next: usize,
    pass: Option<Pass>,
    /// How many positions are likely to fit in a pass, and in a batch.
    pass_len: usize,
    batch_len: usize,
    _charge: Charge,
}

struct Pass {
    /// The index after that of its last position.
    end: usize,
    /// Its distinct positions, ascending.
    sorted: Vec<u64>,
    /// Their rows, each batch with the index in `sorted` of its first.
    staged: Vec<(usize, Vec<Column>)>,
    /// How many rows have been read.
    len: usize,
    lease: Lease,
}

impl Take {
    pub(super) fn new(positions: Vec<u64>) -> Self {
        Self {
            _charge: Charge::new(size_of_val(&positions[..])),
            positions,
            next: 0,
            pass: None,
            pass_len: usize::MAX,
            batch_len: usize::MAX,
        }
    }

    pub(super) fn rows_left(&self) -> u64 {
        (self.positions.len() - self.next) as u64
    }

    /// Passes over no more rows than are left.
    pub(super) fn skip(&mut self, rows: u64) {
        self.next += rows as usize;
        self.pass.take_if(|pass| pass.end <= self.next);
    }

    pub(super) fn close(&mut self) {
        self.pass = None;
    }

    /// Up to `most` of the rows that are left, of which there is at least one.
    pub(super) fn read(&mut self, most: usize, source: &mut InOrder) -> Result<Rows> {
        let pass = match self.pass.take() {
            Some(pass) => pass,
            None => self.stage(source)?,
        };
        let limit = source.fetcher.budget().limit();
        let mut len = (source.projection.most_rows(most, limit))
            .min(pass.end - self.next)
            .min(self.batch_len);
        let rows = loop {
            // One row goes out whether it fits a batch's share or not.
            let room = if len > 1 { limit / 8 } else { usize::MAX };
            match pass.pick(&self.positions[self.next..][..len], room, source) {
                Err(error) if len > 1 && error.remedy() == Some(Remedy::MoreMemory) => len /= 2,
                rows => break rows?,
            }
            self.batch_len = len;
        };
        if rows.lease.bytes() < limit / 32 {
            self.batch_len = self.batch_len.saturating_mul(2);
        }
        self.pass = Some(pass);
        self.skip(len as u64);
        Ok(rows)
    }

    /// Reads the rows of as many of the next positions as fit.
    fn stage(&mut self, source: &mut InOrder) -> Result<Pass> {
        let limit = source.fetcher.budget().limit();
        loop {
            let len = (self.pass_len)
                .min(self.rows_left() as usize)
                .min(limit / 16 / POSITION_BYTES)
                .max(1);
            let mut pass = Pass::new(&self.positions[self.next..][..len], self.next + len, source)?;
            match pass.fill(limit / 4, source) {
                Err(error) if pass.len == 0 || error.remedy() != Some(Remedy::MoreMemory) => {
                    return Err(error);
                }
                Ok(()) if pass.len == pass.sorted.len() => {
                    let growth = (limit / 5) as f64 / pass.lease.bytes() as f64;
                    self.pass_len = (len as f64 * growth.clamp(0.5, 4.0)) as usize;
                    return Ok(pass);
                }
                _ => self.pass_len = pass.len * 3 / 4,
            }
        }
    }
}

impl Pass {
    fn new(positions: &[u64], end: usize, source: &mut InOrder) -> Result<Self> {
        let mut lease = source.fetcher.budget().lease();
        let mut sorted = lease.vec(positions.len())?;
        sorted.extend_from_slice(positions);
        sorted.sort_unstable();
        sorted.dedup();
        source.restart(Selection::from_positions(&sorted)?);
        Ok(Self {
            staged: Vec::new(),
            len: 0,
            end,
            sorted,
            lease,
        })
    }

    /// Reads its rows, unless they take more than `room`.
    fn fill(&mut self, room: usize, source: &mut InOrder) -> Result<()> {
        while source.rows_left() > 0 && (self.len == 0 || self.lease.bytes() <= room) {
            let mut rows = source.read(STAGED_ROWS)?;
            self.lease.absorb(&mut rows.lease);
            (self.lease).grow(source.projection.fields.count() * COLUMN_BYTES)?;
            self.lease.reserve(&mut self.staged, 1)?;
            self.staged.push((self.len, rows.columns));
            self.len += rows.len;
        }
        Ok(())
    }

    fn pick(&self, positions: &[u64], room: usize, source: &InOrder) -> Result<Rows> {
        let (budget, fields) = (source.fetcher.budget(), &source.projection.fields);
        let mut scratch = budget.lease();
        let mut spans = scratch.vec(positions.len())?;
        for position in positions {
            let row = self.sorted.partition_point(|other| other < position);
            let batch = self.staged.partition_point(|(first, _)| *first <= row) - 1;
            Span::new(batch, row - self.staged[batch].0, 1).append_to(&mut spans);
        }
        let mut picker = Picker::new(budget.lease(), room);
        let columns = fields.walk(|| {
            let column = |(index, field)| {
                let sources = Vec::from_iter(self.staged.iter().map(|(_, all)| &all[index]));
                picker.column(field, &sources, &spans)
            };
            fields.iter().enumerate().map(column).collect()
        })?;
        Ok(Rows {
            len: positions.len(),
            lease: picker.into_lease(),
            columns,
        })
    }
}
