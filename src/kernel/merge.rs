//! An array's values against another container: filtering them, and merging two arrays.
//!
//! A block of values is compared with every value or run of the other side that can reach it. That
//! is more comparisons than a merge makes, but they are vectors, and none decides a branch.

use super::container::{Container, Le16, Span, spans_below};
use super::steps::{LANES, Steps, WIDE};

/// With over so many of the others for each value, a binary search is quicker than a walk.
const SEARCH: usize = 32;

/// Room for the loops, which may write a vector past what they return.
#[derive(Default)]
pub(crate) struct MergeSpace {
    answers: Vec<u16>,
    out: Vec<Le16>,
}

impl MergeSpace {
    #[inline(always)]
    fn room(&mut self, values: usize, out: usize) -> (&mut [u16], &mut [Le16]) {
        self.answers
            .resize(self.answers.len().max(values + WIDE), 0);
        self.out.resize(self.out.len().max(out + WIDE), [0; 2]);
        (&mut self.answers, &mut self.out)
    }

    /// The first `len` values of the latest result.
    pub(crate) fn values(&self, len: usize) -> &[Le16] {
        &self.out[..len]
    }
}

/// Answers whether `others` hold each value, as 0 or 1; or with `RANK`, how many are below it.
#[inline(always)]
fn locate<const RANK: bool, T: Span>(
    steps: impl Steps,
    values: &[Le16],
    others: &[T],
    answers: &mut [u16],
) {
    if others.len() > SEARCH * values.len() {
        for (answer, &value) in answers.iter_mut().zip(values) {
            let value = u32::from(u16::from_le_bytes(value));
            let below = spans_below(others, value);
            let is_held = others
                .get(below)
                .is_some_and(|other| other.bounds().0 <= value);
            *answer = if RANK { below as u16 } else { is_held.into() };
        }
        return;
    }
    let mut ahead = others;
    for (block, answers) in values.chunks(WIDE).zip(answers.as_chunks_mut().0) {
        let highest = u16::from_le_bytes(block[block.len() - 1]);
        let mut hits = [0; WIDE];
        let compared = loop {
            let Some((stride, later)) = ahead.split_first_chunk::<LANES>() else {
                for &other in ahead {
                    steps.tally::<RANK, T, 1>(block, &[other], &mut hits);
                }
                break others.len();
            };
            steps.tally::<RANK, T, LANES>(block, stride, &mut hits);
            if stride[LANES - 1].highest() >= highest {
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
    steps: impl Steps,
    values: &[Le16],
    other: Container<'_>,
    has: bool,
    space: &mut MergeSpace,
) -> usize {
    let (found, out) = space.room(values.len(), values.len());
    match other {
        Container::Array(others) => locate::<false, _>(steps, values, others, found),
        Container::Runs(others) => locate::<false, _>(steps, values, others, found),
        Container::Bitset(words) => {
            for (found, &value) in found.iter_mut().zip(values) {
                let value = u16::from_le_bytes(value);
                let word = u64::from_le_bytes(words[usize::from(value / 64)]);
                *found = (word >> (value % 64)) as u16 & 1;
            }
        }
    }
    let (eights, rest) = values.as_chunks::<LANES>();
    let mut len = 0;
    for (values, found) in eights.iter().zip(found.as_chunks().0) {
        let to = out[len..].first_chunk_mut().expect("a step fits");
        len += steps.keep(values, found, has.into(), to);
    }
    for (&value, &found) in rest.iter().zip(&found[eights.len() * LANES..]) {
        out[len] = value;
        len += usize::from(found == u16::from(has));
    }
    len
}

/// Leaves in `space` the values that are in either array, and returns how many.
#[inline(always)]
pub(super) fn unite_arrays(
    steps: impl Steps,
    few: &[Le16],
    many: &[Le16],
    space: &mut MergeSpace,
) -> usize {
    let (ranks, out) = space.room(few.len(), few.len() + many.len());
    locate::<true, _>(steps, few, many, ranks);
    let (mut copied, mut len) = (0, 0);
    for (&value, &rank) in few.iter().zip(&*ranks) {
        let rank = usize::from(rank);
        let between = rank - copied;
        // Mostly one vector is enough, and the next write covers its excess.
        let vector = many[copied..].first_chunk::<WIDE>();
        if let Some(vector) = vector {
            out[len..][..WIDE].copy_from_slice(vector);
        }
        if vector.is_none() || between > WIDE {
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
