//! The loops that check a container, count in it, and turn it into ranges or positions.

mod arrays;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bitsets;
mod compiled;
mod count;
mod entry;
#[cfg(target_arch = "aarch64")]
mod neon;
mod output;
mod packed;
mod runs;
mod steps;
mod widen;
mod writer;

pub(crate) use self::compiled::{
    array_positions, bitset_positions, count_bits, count_in_runs, count_ranges_up_to, nth_bit,
    run_positions,
};
pub(crate) use self::entry::{array_ascends, count_ranges, survey_runs};
pub use self::output::Range;
pub(crate) use self::output::{Output, Position};
pub(crate) use self::writer::RangeWriter;
