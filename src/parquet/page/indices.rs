//! A page's dictionary indices, which stay packed until a cursor asks for some.

use std::sync::Arc;

use bytes::Bytes;

use super::body::truncated;
use super::dictionary::{Dictionary, Entries};
use super::hybrid::{HybridRun, next_run};
use super::opener::Opener;
use super::plain::Plain;
use crate::error::{Error, Result};

const WHAT: &str = "dictionary indices";

pub(crate) struct Indices {
    entries: Arc<Entries>,
    /// The width, then the runs.
    pub(crate) bytes: Bytes,
    /// In bits.
    pub(crate) width: usize,
}

impl Indices {
    pub(super) fn new(bytes: Bytes, dictionary: &Dictionary, opener: &Opener) -> Result<Self> {
        let width = usize::from(*bytes.first().ok_or_else(|| truncated(WHAT))?);
        if width > 32 {
            return Err(Error::corrupt(format_args!(
                "{WHAT} cannot be {width} bits wide"
            )));
        }
        let entries = dictionary.entries(opener);
        Ok(Self {
            entries: entries.map_err(|error| error.within("its dictionary"))?,
            bytes,
            width,
        })
    }

    /// The values that the indices refer to.
    pub(crate) fn dictionary(&self) -> &Plain {
        &self.entries.values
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
