//! The ways into the loops that a stored bitmap takes once for each container.
//!
//! A sparse bitmap has a few values in each of many containers, and then a call would cost more
//! than the work. So those are done in line, and a single run, the commonest of all, with no loop.

use std::mem::MaybeUninit;

use super::runs::RunSurvey;
use super::steps::LANES;
use super::{arrays, compiled, runs};
use crate::kernel::container::{Container, Le16, Run, run_bounds};
use crate::kernel::features::Scalar;

/// Whether the values ascend strictly.
#[inline(always)]
pub(crate) fn array_ascends(values: &[Le16]) -> bool {
    match values.len() {
        ..=LANES => arrays::array_ascends(Scalar, values),
        _ => compiled::array_ascends(values),
    }
}

/// `None` unless there are runs, and they ascend without overlap inside the container.
#[inline(always)]
pub(crate) fn survey_runs(runs: &[Run]) -> Option<RunSurvey> {
    match runs.len() {
        1 => runs::survey_runs(Scalar, &runs[..1]),
        ..=4 => runs::survey_runs(Scalar, runs),
        _ => compiled::survey_runs(runs),
    }
}

/// How many maximal ranges a valid container has, whose runs do not touch.
#[inline]
pub(crate) fn count_ranges(container: Container<'_>) -> u32 {
    match container {
        Container::Array(values) => compiled::count_array_ranges(values),
        Container::Bitset(words) => compiled::count_bitset_ranges(words),
        Container::Runs(runs) => runs.len() as u32,
    }
}

/// Writes firsts and lasts in turn while there is room, and returns how many.
///
/// `out` has an even length that is not 0. The rest is as for `RangeWriter::push`.
#[inline(always)]
pub(super) fn edges(
    container: Container<'_>,
    from: u32,
    base: u64,
    out: &mut [MaybeUninit<u64>],
) -> usize {
    match container {
        Container::Array(values) => match values.len() {
            ..=LANES => arrays::few_array_edges(values, base, out),
            _ => compiled::array_edges(values, base, out),
        },
        Container::Bitset(words) => compiled::bitset_edges(words, from, base, out),
        Container::Runs(runs) => {
            let written = match runs.len() {
                1 => runs::few_run_edges(&runs[..1], base, out),
                ..=4 => runs::few_run_edges(runs, base, out),
                _ => compiled::run_edges(runs, base, out),
            };
            if runs.first().is_some_and(|&run| run_bounds(run).0 < from) {
                out[0].write(base | u64::from(from));
            }
            written
        }
    }
}
