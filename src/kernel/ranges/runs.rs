//! The loops over a run container. Those that write stop when their output is full, and return how
//! much they wrote.

use std::mem::MaybeUninit;

use super::output::{Output, Position};
use super::steps::{LANES, Steps, run_range};
use super::widen::{LINE, by_blocks};
use crate::kernel::container::{Run, UNIVERSE, run_bounds};

/// What a valid run container holds.
#[derive(Clone, Copy)]
pub(crate) struct RunSurvey {
    pub(crate) cardinality: u32,
    /// Whether any run starts where the one before it ends.
    pub(crate) touching: bool,
}

/// `None` unless there are runs, and they ascend without overlap inside the container.
#[inline(always)]
pub(super) fn survey_runs(steps: impl Steps, runs: &[Run]) -> Option<RunSurvey> {
    let (last_start, last_end) = run_bounds(*runs.last()?);
    let (earlier, least_gap) = steps.measure_runs(runs);
    let cardinality = earlier.wrapping_add(last_end - last_start);
    (least_gap >= 0 && last_end <= UNIVERSE).then_some(RunSurvey {
        cardinality,
        touching: least_gap == 0,
    })
}

#[inline(always)]
pub(super) fn count_in_runs(_: impl Steps, runs: &[Run]) -> u32 {
    let extra = |&run| u32::from_le_bytes(run) >> 16;
    runs.iter().map(extra).fold(0, u32::wrapping_add) + runs.len() as u32
}

/// Firsts and lasts in turn. `out` has an even length.
#[inline(always)]
pub(super) fn run_edges(
    steps: impl Steps,
    runs: &[Run],
    base: u64,
    out: &mut [MaybeUninit<u64>],
) -> usize {
    let runs = &runs[..runs.len().min(out.len() / 2)];
    if runs.len() < LANES {
        return few_run_edges(runs, base, out);
    }
    by_blocks(
        runs,
        out.as_chunks_mut().0,
        #[inline(always)]
        |runs, _, to| steps.run_ranges(runs, base, to),
    );
    2 * runs.len()
}

/// [`run_edges`], one run at a time.
#[inline(always)]
pub(super) fn few_run_edges(runs: &[Run], base: u64, out: &mut [MaybeUninit<u64>]) -> usize {
    let ranges = out.as_chunks_mut().0;
    for (range, &run) in ranges.iter_mut().zip(runs) {
        *range = run_range(run, base);
    }
    2 * ranges.len().min(runs.len())
}

/// Starts no lower than `from`. Also returns how many runs it finished, and the value to go on from.
#[inline(always)]
pub(super) fn run_positions<T: Position>(
    steps: impl Steps,
    runs: &[Run],
    from: u32,
    base: u64,
    out: Output<'_, T>,
) -> (usize, usize, u32) {
    let mut written = 0;
    for (finished, &run) in runs.iter().enumerate() {
        let (start, end) = run_bounds(run);
        let start = start.max(from);
        let room = &mut out.0[written..];
        let len = room.len().min((end - start) as usize);
        let first = base.wrapping_add(start.into());
        let position = |at: usize| MaybeUninit::new(T::truncate(first.wrapping_add(at as u64)));
        if len > 4 * LANES {
            // The first and last vectors overlap the aligned ones between them.
            let aligned = LANES - (room.as_ptr().addr() % LINE / size_of::<T>()) % LANES;
            for (from, to) in [(0, LANES), (aligned, len), (len - LANES, len)] {
                steps.count_up(
                    first.wrapping_add(from as u64),
                    room[from..to].as_chunks_mut().0,
                );
            }
        } else if let Some(room) = room.get_mut(..len.next_multiple_of(LANES)) {
            // Whole vectors where there is room, since the next run overwrites the excess.
            steps.count_up(first, room.as_chunks_mut().0);
        } else {
            for (at, slot) in room[..len].iter_mut().enumerate() {
                *slot = position(at);
            }
        }
        written += len;
        if start + (len as u32) < end {
            return (written, finished, start + len as u32);
        }
    }
    (written, runs.len(), UNIVERSE)
}
