//! LZ4_RAW, and the three things that writers have meant by the older LZ4.

use std::sync::Arc;

use lz4_flex::block::decompress_into;
use lz4_flex::frame::FrameDecoder;

use super::output::{failure, read_to_end};
use crate::error::Result;
use crate::memory::Budget;
use crate::parquet::format::Codec;

pub(super) fn raw(input: &[u8], out: &mut [u8]) -> Result<usize> {
    decompress_into(input, out).map_err(|why| failure(Codec::Lz4, why))
}

/// Hadoop's framing, LZ4's own frame, or a bare block.
pub(super) fn legacy(input: &[u8], out: &mut [u8], budget: &Arc<Budget>) -> Result<usize> {
    if hadoop(input, out).is_some() {
        return Ok(out.len());
    }
    let [0x04, 0x22, 0x4d, 0x18, _, descriptor, ..] = *input else {
        return raw(input, out);
    };
    // The decoder keeps a block as stored, and up to two and a window as decompressed.
    let block = 256 << (2 * (descriptor >> 4 & 7));
    let _state = budget.lease_of(3 * block + (64 << 10))?;
    read_to_end(Codec::Lz4Legacy, FrameDecoder::new(input), out)
}

/// A block is its decompressed size, then as many chunks as that takes, each after its stored size.
fn hadoop(mut input: &[u8], mut out: &mut [u8]) -> Option<()> {
    let size = |input: &mut &[u8]| {
        Some(u32::from_be_bytes(input.split_off(..4)?.try_into().ok()?) as usize)
    };
    while !out.is_empty() {
        let mut block = out.split_off_mut(..size(&mut input)?)?;
        while !block.is_empty() {
            let stored = size(&mut input)?;
            let written = decompress_into(input.split_off(..stored)?, block).ok()?;
            block.split_off_mut(..written)?;
        }
    }
    Some(())
}
