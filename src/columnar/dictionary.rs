//! The strings or binaries that a column's codes stand for.

use std::sync::OnceLock;

use arrow_buffer::MutableBuffer;

use crate::memory::Charge;

/// It never changes, so any number of batches may share it.
#[derive(Debug)]
pub(crate) struct Dictionary {
    /// They start with a 0.
    pub(crate) offsets: Vec<i32>,
    pub(crate) data: MutableBuffer,
    /// Set once the reader that made it no longer counts it.
    pub(crate) charge: OnceLock<Charge>,
}

impl Dictionary {
    pub(crate) fn new(offsets: Vec<i32>, data: MutableBuffer) -> Self {
        Self {
            offsets,
            data,
            charge: OnceLock::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    pub(crate) fn get(&self, code: usize) -> &[u8] {
        &self.data[self.offsets[code] as usize..self.offsets[code + 1] as usize]
    }
}
