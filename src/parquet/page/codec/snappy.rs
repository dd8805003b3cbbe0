//! Snappy, which can stop after any element.

use super::output::{check_size, failure};
use crate::error::Result;
use crate::kernel::snappy::{self, Progress};
use crate::parquet::format::{Codec, read_varint};

pub(crate) struct SnappyStream<'a> {
    input: &'a [u8],
    at: Progress,
}

impl<'a> SnappyStream<'a> {
    pub(super) fn new(input: &'a [u8], len: usize) -> Result<Self> {
        let mut start = 0;
        let stated = read_varint(input, &mut start);
        let stated = stated.ok_or_else(|| failure(Codec::Snappy, "it has no length"))?;
        check_size(stated as usize, len)?;
        Ok(Self {
            input,
            at: Progress {
                read: start,
                written: 0,
            },
        })
    }

    pub(super) fn fill(&mut self, out: &mut [u8], wanted: usize) -> Result<usize> {
        // Going to the end of the input finds any element too many.
        let wanted = if wanted < out.len() {
            wanted
        } else {
            usize::MAX
        };
        let done = snappy::decompress(self.input, out, self.at, wanted);
        self.at = done.map_err(|why| failure(Codec::Snappy, why))?;
        if self.at.read == self.input.len() {
            check_size(self.at.written, out.len())?;
        }
        Ok(self.at.written)
    }
}
