//! The loops that combine an array container with another container.

mod arrays;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod comparisons;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod weave;

pub(crate) use self::arrays::MergeSpace;
use super::container::{Container, Le16};
use super::dispatch::dispatch;

dispatch! {
    [avx2: Avx2, neon: Neon]
    pub(crate) fn arrays::sift_array(values: &[Le16], other: Container<'_>, has: bool,
        space: &mut MergeSpace) -> usize;
    pub(crate) fn arrays::unite_arrays(few: &[Le16], many: &[Le16], space: &mut MergeSpace) -> usize;
}
