//! Snappy's raw format, decompressed only as far as it is wanted.
//!
//! The `snap` crate cannot stop early, and on Parquet pages, whose elements average three bytes, it
//! is slower than the AVX2 loop here. docs/benchmarks/parquet.md has it as the floor.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod elements;

/// How far decompression has got, in the elements that follow the stream's leading length.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    pub(crate) read: usize,
    pub(crate) written: usize,
}

/// Goes on until `wanted` bytes are written or the input ends. It may write anywhere past them.
pub(crate) fn decompress(
    input: &[u8],
    out: &mut [u8],
    mut at: Progress,
    wanted: usize,
) -> Result<Progress, &'static str> {
    #[cfg(target_arch = "x86_64")]
    if super::level() == super::Level::Avx2 {
        // SAFETY: the level proves that the processor has these features.
        return unsafe { avx2::decompress(input, out, at, wanted) };
    }
    while at.read < input.len() && at.written < wanted {
        at = match elements::short(input, out, at) {
            Some(after) => after,
            None => elements::any(input, out, at)?,
        };
    }
    Ok(at)
}

#[cfg(test)]
mod tests;
