//! The loops that are compiled once per instruction set, and the choice between them.
//!
//! Each folder is a family of loops. An algorithm is written once, in portable code, over the few
//! primitives that gain from hand-picked instructions, and each instruction set has those in a file
//! of its own. No kernel relies on its input being valid to stay inside its buffers, and none
//! imports anything from the rest of the crate.

mod bit_indexes;
mod container;
mod dispatch;
mod features;
pub(crate) mod gather;
mod level;
mod merge;
#[cfg(target_arch = "aarch64")]
mod neon;
mod ranges;
pub(crate) mod snappy;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;

pub(crate) use self::container::{
    Container, Interval, Le16, Le64, Run, UNIVERSE, WORDS, intervals_below, run_bounds, run_of,
};
#[cfg(any(test, fuzzing))]
pub use self::level::for_each_kernel;
pub use self::level::kernel_name;
pub(crate) use self::level::level;
pub(crate) use self::merge::{MergeSpace, sift_array, unite_arrays};
pub use self::ranges::Range;
pub(crate) use self::ranges::{
    Output, Position, RangeWriter, array_ascends, array_positions, bitset_positions, count_bits,
    count_in_runs, count_ranges, count_ranges_up_to, nth_bit, run_positions, survey_runs,
};
