//! Snappy's raw format, decompressed only as far as it is wanted where there is AVX2.
//!
//! The `snap` crate cannot stop early, and on Parquet pages, whose elements average three bytes, it
//! is slower than the AVX2 loop here. docs/benchmarks/parquet.md has it as the floor. Other
//! processors use it all the same, since a portable loop of our own is slower still on whole pages.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
mod progress;

pub(crate) use self::progress::Progress;

/// Whether [`decompress`] can do without the input after the wanted bytes.
pub(crate) fn can_stop_early() -> bool {
    #[cfg(target_arch = "x86_64")]
    return super::level::level().avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// Goes on until at least `wanted` bytes are written or the input ends. It may write anywhere past
/// them, and may fail on damage that lies past them.
///
/// `input` is a whole stream, and `out` is as long as its leading length says. The first `at` is
/// just after that length.
pub(crate) fn decompress(
    input: &[u8],
    out: &mut [u8],
    at: Progress,
    wanted: usize,
) -> Result<Progress, &'static str> {
    if at.read == input.len() || at.written >= wanted {
        return Ok(at);
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = super::level::level().avx2() {
        // SAFETY: `cpu` proves the features that the function is compiled with.
        return unsafe { avx2::decompress(cpu, input, out, at, wanted) };
    }
    portable::decompress(input, out)
}

#[cfg(test)]
mod tests;
