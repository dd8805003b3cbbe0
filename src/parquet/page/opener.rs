//! What it takes to open a column chunk's pages, beside their own bytes.

use std::sync::Arc;

use bytes::Bytes;

use super::codec::ZstdContexts;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::parquet::cache::Shelf;
use crate::parquet::format::{Codec, Encoding, PageHeader};
use crate::parquet::leaf::Leaf;

/// The memory and the codec state that pages are opened with. Any number of chunks may share it.
pub(crate) struct Workspace {
    pub(crate) budget: Arc<Budget>,
    pub(super) zstd: ZstdContexts,
    pub(crate) verifies_checksums: bool,
    #[cfg(test)]
    pub(crate) before_page: Option<Box<dyn Fn() + Send + Sync>>,
}

impl Workspace {
    pub(crate) fn new(budget: Arc<Budget>, verifies_checksums: bool) -> Self {
        Self {
            budget,
            zstd: ZstdContexts::default(),
            verifies_checksums,
            #[cfg(test)]
            before_page: None,
        }
    }

    /// Offers its idle buffers and contexts to whatever opens pages next.
    pub(crate) fn leave_spares(&self) {
        self.budget.leave_spares();
        self.zstd.leave();
    }
}

/// The same for all the pages of a column chunk.
pub(crate) struct Opener {
    pub(crate) workspace: Arc<Workspace>,
    /// The budget of a page that goes into a cache. Any other is in the workspace's.
    pub(crate) own_budget: Option<Arc<Budget>>,
    pub(crate) shelf: Option<Shelf>,
    pub(crate) leaf: Arc<Leaf>,
    pub(crate) codec: Codec,
    /// Whether the writer compressed version 2 pages without marking them.
    pub(crate) hides_compression: bool,
}

impl Opener {
    pub(crate) fn budget(&self) -> &Arc<Budget> {
        self.own_budget.as_ref().unwrap_or(&self.workspace.budget)
    }

    /// The opener of one page that goes into a cache.
    pub(super) fn lasting(&self, budget: Arc<Budget>) -> Self {
        Self {
            workspace: Arc::clone(&self.workspace),
            own_budget: Some(budget),
            shelf: None,
            leaf: Arc::clone(&self.leaf),
            ..*self
        }
    }

    /// Stored bytes that an open page goes on using. One in a cache must not keep the bytes that were
    /// fetched with it, nor the host's memory.
    pub(super) fn hold(&self, stored: Bytes) -> Result<Bytes> {
        match &self.own_budget {
            Some(budget) => budget.copy_of(&stored),
            None => Ok(stored),
        }
    }

    /// Checks the stored bytes that follow a header, if the caller asked for that.
    pub(super) fn verify(&self, header: &PageHeader, stored: &[u8]) -> Result<()> {
        let expected = header.crc.filter(|_| self.workspace.verifies_checksums);
        match expected.map(|expected| (expected, crc32fast::hash(stored))) {
            Some((expected, found)) if expected != found => Err(Error::corrupt(format_args!(
                "the page's checksum is {found:08x}, and its header says {expected:08x}"
            ))),
            _ => Ok(()),
        }
    }

    pub(super) fn bad_encoding(&self, encoding: Encoding) -> Error {
        match encoding {
            Encoding::Unknown(code) => {
                Error::unsupported(format_args!("encoding {code} is unknown"))
            }
            _ => Error::corrupt(format_args!(
                "{:?} values cannot have the encoding {encoding:?}",
                self.leaf.physical
            )),
        }
    }
}
