//! An array's values against another container: filtering them, and merging two arrays.
//!
//! A block of values is compared with every value or run of the other side that can reach it. That
//! is more comparisons than a merge makes, but they are vectors, and none decides a branch.

use std::collections::TryReserveError;

use super::comparisons::{BLOCK, Comparisons, STRIDE};
use crate::kernel::container::{Container, Interval, Le16, intervals_below};

/// With over so many of the others for each value, a binary search is quicker than a walk.
const SEARCH: usize = 32;
/// With up to so many of the others for each value, a merging network is quicker than inserting them.
const LIKE: usize = 16;
/// How far past their values the loops may write.
const SLACK: usize = 4 * BLOCK;

/// Room for the loops.
#[derive(Default)]
pub(crate) struct MergeSpace {
    answers: Vec<u16>,
    out: Vec<Le16>,
}

impl MergeSpace {
    /// Makes room for arrays of `values` in all, so that the loops allocate nothing.
    #[inline]
    pub(crate) fn reserve(&mut self, values: usize) -> Result<(), TryReserveError> {
        let more = |len: usize| (values + SLACK).saturating_sub(len);
        self.answers.try_reserve(more(self.answers.len()))?;
        self.out.try_reserve(more(self.out.len()))
    }

    #[inline(always)]
    fn room(&mut self, values: usize, out: usize) -> (&mut [u16], &mut [Le16]) {
        self.answers
            .resize(self.answers.len().max(values + SLACK), 0);
        self.out.resize(self.out.len().max(out + SLACK), [0; 2]);
        (&mut self.answers, &mut self.out)
    }

    /// The first `len` values of the latest result.
    pub(crate) fn values(&self, len: usize) -> &[Le16] {
        &self.out[..len]
    }
}

/// Answers whether `others` hold each value, as 0 or 1; or with `RANK`, how many are below it.
#[inline(always)]
fn locate<const RANK: bool, T: Interval>(
    cpu: impl Comparisons,
    values: &[Le16],
    others: &[T],
    answers: &mut [u16],
) {
    if others.len() > SEARCH * values.len() {
        for (answer, &value) in answers.iter_mut().zip(values) {
            let value = u32::from(u16::from_le_bytes(value));
            let below = intervals_below(others, value);
            let is_held = others
                .get(below)
                .is_some_and(|other| other.bounds().0 <= value);
            *answer = if RANK { below as u16 } else { is_held.into() };
        }
        return;
    }
    let mut ahead = others;
    for (block, answers) in values.chunks(BLOCK).zip(answers.as_chunks_mut().0) {
        let highest = u16::from_le_bytes(block[block.len() - 1]);
        let mut hits = [0; BLOCK];
        let compared = loop {
            let Some((stride, later)) = ahead.split_first_chunk::<STRIDE>() else {
                for &other in ahead {
                    cpu.add_hits::<RANK, T, 1>(block, &[other], &mut hits);
                }
                break others.len();
            };
            cpu.add_hits::<RANK, T, STRIDE>(block, stride, &mut hits);
            if stride[STRIDE - 1].highest() >= highest {
                break others.len() - later.len();
            }
            ahead = later;
        };
        *answers = hits.map(|hits| if RANK { compared as u16 - hits } else { hits });
    }
}

/// Leaves in `space` the values that `other` has, or those that it lacks, and returns how many.
#[inline(always)]
pub(super) fn sift_array(
    cpu: impl Comparisons,
    values: &[Le16],
    other: Container<'_>,
    has: bool,
    space: &mut MergeSpace,
) -> usize {
    let (found, out) = space.room(values.len(), values.len());
    match other {
        Container::Array(others) => locate::<false, _>(cpu, values, others, found),
        Container::Runs(others) => locate::<false, _>(cpu, values, others, found),
        Container::Bitset(words) => {
            for (found, &value) in found.iter_mut().zip(values) {
                let value = u16::from_le_bytes(value);
                let word = u64::from_le_bytes(words[usize::from(value / 64)]);
                *found = (word >> (value % 64)) as u16 & 1;
            }
        }
    }
    let (eights, rest) = values.as_chunks::<STRIDE>();
    let mut len = 0;
    for (values, found) in eights.iter().zip(found.as_chunks().0) {
        let to = out[len..].first_chunk_mut().expect("a step fits");
        let found = bytemuck::cast_ref::<[u16; STRIDE], _>(found);
        len += cpu.keep(values, [found, &[[0; 2]; STRIDE]], !has, to);
    }
    for (&value, &found) in rest.iter().zip(&found[eights.len() * STRIDE..]) {
        out[len] = value;
        len += usize::from(found == u16::from(has));
    }
    len
}

/// Leaves in `space` the values that are in either array, and returns how many.
#[inline(always)]
pub(super) fn unite_arrays(
    cpu: impl Comparisons,
    few: &[Le16],
    many: &[Le16],
    space: &mut MergeSpace,
) -> usize {
    let both = few.len() + many.len();
    if few.len() >= BLOCK && (few.len()..=LIKE * few.len()).contains(&many.len()) {
        let (scratch, out) = space.room(both, both);
        if let Some(len) = cpu.weave([few, many], bytemuck::cast_slice_mut(scratch), out) {
            return len;
        }
    }
    let (ranks, out) = space.room(few.len(), both);
    locate::<true, _>(cpu, few, many, ranks);
    let (mut copied, mut len) = (0, 0);
    for (&value, &rank) in few.iter().zip(&*ranks) {
        let rank = usize::from(rank);
        let between = rank - copied;
        // Mostly one vector is enough, and the next write covers its excess.
        let vector = many[copied..].first_chunk::<BLOCK>();
        if let Some(vector) = vector {
            out[len..][..BLOCK].copy_from_slice(vector);
        }
        if vector.is_none() || between > BLOCK {
            out[len..][..between].copy_from_slice(&many[copied..rank]);
        }
        out[len + between] = value;
        len += between + 1;
        copied = rank + usize::from(many.get(rank) == Some(&value));
    }
    let rest = &many[copied..];
    out[len..][..rest.len()].copy_from_slice(rest);
    len + rest.len()
}
