//! The loops that are compiled once per instruction set, and the choice between them.
//!
//! Each algorithm is written once, in portable code, over the few [`steps::Steps`] that gain from
//! hand-picked instructions. No kernel relies on its input being valid to stay inside its buffers.

mod arrays;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx2_sparse;
mod bitsets;
mod container;
mod count;
mod dispatch;
mod entry;
pub(crate) mod gather;
mod level;
mod merge;
mod output;
mod packed;
mod runs;
pub(crate) mod snappy;
mod steps;
mod widen;

pub(crate) use self::container::{
    Container, Le16, Le64, Run, SPAN, Span, WORDS, run_bounds, run_of, spans_below,
};
pub(crate) use self::dispatch::{
    array_positions, bitset_positions, count_bits, count_in_runs, count_ranges_up_to, nth_bit,
    run_positions, sift_array, unite_arrays,
};
pub(crate) use self::entry::{array_ascends, count_ranges, survey_runs};
#[cfg(target_arch = "x86_64")]
use self::level::Level;
#[cfg(any(test, fuzzing))]
pub use self::level::for_each_kernel;
pub use self::level::kernel_name;
pub(crate) use self::level::level;
pub(crate) use self::merge::MergeSpace;
pub use self::output::Range;
pub(crate) use self::output::{Output, Position, RangeWriter};
