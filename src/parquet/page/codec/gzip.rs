//! Gzip, with its state counted.

use std::sync::Arc;

use flate2::bufread::{GzDecoder, ZlibDecoder};

use super::output::read_to_end;
use crate::error::Result;
use crate::memory::Budget;
use crate::parquet::format::Codec;

/// A window and the decoding tables, and the three texts of a gzip header at their longest.
const INFLATE_BYTES: usize = 48 << 10;
const GZIP_TEXT_BYTES: usize = 3 * (128 << 10);

/// Any number of members, each with a gzip header or, as Arrow C++ allows, a zlib one.
pub(super) fn decompress(mut input: &[u8], out: &mut [u8], budget: &Arc<Budget>) -> Result<usize> {
    let _state = budget.lease_of(INFLATE_BYTES + GZIP_TEXT_BYTES.min(2 * input.len()))?;
    let mut written = 0;
    while written < out.len() && !input.is_empty() {
        let rest = &mut out[written..];
        written += match input.starts_with(&[0x1f, 0x8b]) {
            true => read_to_end(Codec::Gzip, GzDecoder::new(&mut input), rest)?,
            false => read_to_end(Codec::Gzip, ZlibDecoder::new(&mut input), rest)?,
        };
    }
    Ok(written)
}
