//! And, or and and-not of ascending values or runs, as runs.

use crate::kernel::{Interval, Run, run_bounds, run_of};

/// Appends the values `start..end` to runs that start no later, joining where they meet.
#[inline]
pub(super) fn append_run(runs: &mut Vec<Run>, start: u32, end: u32) {
    match runs.last_mut().map(|last| (run_bounds(*last), last)) {
        Some(((first, reached), last)) if start <= reached => {
            *last = run_of(first, end.max(reached))
        }
        _ => runs.push(run_of(start, end)),
    }
}

pub(super) fn intersect(out: &mut Vec<Run>, mut left: &[Run], mut right: &[Run]) {
    while let ([one, ..], [other, ..]) = (left, right) {
        let (one, other) = (one.bounds(), other.bounds());
        let (start, end) = (one.0.max(other.0), one.1.min(other.1));
        if start < end {
            out.push(run_of(start, end));
        }
        left = &left[usize::from(one.1 == end)..];
        right = &right[usize::from(other.1 == end)..];
    }
}

pub(super) fn unite(out: &mut Vec<Run>, runs: &[Run], others: &[impl Interval]) {
    let mut others = others.iter().map(|other| other.bounds()).peekable();
    for (start, end) in runs.iter().map(|run| run.bounds()) {
        while let Some(before) = others.next_if(|other| other.0 < start) {
            append_run(out, before.0, before.1);
        }
        append_run(out, start, end);
    }
    others.for_each(|(start, end)| append_run(out, start, end));
}

pub(super) fn subtract(out: &mut Vec<Run>, runs: &[Run], mut holes: &[impl Interval]) {
    for (mut start, end) in runs.iter().map(|run| run.bounds()) {
        while let [hole, later @ ..] = holes
            && let (from, to) = hole.bounds()
            && from < end
        {
            if start < from {
                out.push(run_of(start, from));
            }
            start = start.max(to);
            // A hole that passes this run may reach the next.
            if to > end {
                break;
            }
            holes = later;
        }
        if start < end {
            out.push(run_of(start, end));
        }
    }
}
