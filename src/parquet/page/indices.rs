//! A page's dictionary indices, which stay packed until a cursor asks for some.

use bytes::Bytes;

use super::body::truncated;
use super::hybrid::{HybridRun, next_run};
use crate::error::{Error, Result};
use crate::memory::Lease;

const WHAT: &str = "dictionary indices";
/// How many values lie between two marks.
pub(super) const STRIDE: usize = 512;

pub(crate) struct Indices {
    /// The width, then the runs.
    pub(crate) bytes: Bytes,
    /// In bits.
    pub(crate) width: usize,
    /// For every [`STRIDE`]th value, the first value of its run and where that run starts. Only a
    /// page that is kept has any.
    marks: Vec<[u32; 2]>,
}

impl Indices {
    pub(super) fn new(bytes: Bytes) -> Result<Self> {
        let width = usize::from(*bytes.first().ok_or_else(|| truncated(WHAT))?);
        if width > 32 {
            return Err(Error::corrupt(format_args!(
                "{WHAT} cannot be {width} bits wide"
            )));
        }
        let marks = Vec::new();
        Ok(Self {
            bytes,
            width,
            marks,
        })
    }

    /// Goes through the runs of `count` values, so that no cursor has to again.
    pub(super) fn mark(&mut self, count: usize, lease: &mut Lease) -> Result<()> {
        let (run, mut at) = self.start();
        let (mut first, wanted) = (run.len, count.div_ceil(STRIDE));
        self.marks = lease.vec(wanted)?;
        while first < count {
            let mark = [first as u32, at as u32];
            first += self.next_run(&mut at)?.len;
            self.marks.resize(first.div_ceil(STRIDE).min(wanted), mark);
        }
        Ok(())
    }

    /// The first value of a run that is at or shortly before `value`, and where that run starts.
    #[inline(always)]
    pub(crate) fn run_near(&self, value: usize) -> Option<(usize, usize)> {
        let [first, at] = *self.marks.get(value / STRIDE)?;
        Some((first as usize, at as usize))
    }

    /// A run that comes before all the stored ones, and where the first of those starts.
    pub(crate) fn start(&self) -> (HybridRun, usize) {
        // With no bits every index is 0, and some writers then leave out the runs.
        let len = if self.width == 0 { usize::MAX } else { 0 };
        let (repeated, offset) = (Some(0), 0);
        (
            HybridRun {
                len,
                repeated,
                offset,
            },
            1,
        )
    }

    /// Reads the header of the run at `at`, and moves past the run.
    #[inline(always)]
    pub(crate) fn next_run(&self, at: &mut usize) -> Result<HybridRun> {
        next_run(&self.bytes, at, self.width, WHAT)
    }
}
