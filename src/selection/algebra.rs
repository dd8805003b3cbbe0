//! And, or and and-not, container by container.
//!
//! A container that has no partner, or a full one, is copied or dropped. An array that the result
//! lies within is filtered. Two small containers are merged as runs. Any other pair is combined as
//! bitsets, which costs the same whatever they hold.

use super::Selection;
use super::builder::{Builder, append_run};
use super::cursor::contains;
use super::store::Part;
use crate::bitmap::Stored;
use crate::error::Result;
use crate::kernel::{Container, Le16, Run, SPAN, WORDS, run_bounds};

/// Up to this many bytes of containers, going through their runs beats going through a bitset.
pub(super) const SMALL: usize = 512;

impl Selection {
    /// The positions that are in both selections.
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if memory runs out.
    pub fn and(&self, other: &Self) -> Result<Self> {
        combine(self, other, |left, right| left & right)
    }

    /// The positions that are in either selection.
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if memory runs out.
    pub fn or(&self, other: &Self) -> Result<Self> {
        combine(self, other, |left, right| left | right)
    }

    /// The positions that are in this selection and not in `other`.
    ///
    /// # Errors
    /// [`LimitExceeded`](crate::ErrorKind::LimitExceeded) if memory runs out.
    pub fn and_not(&self, other: &Self) -> Result<Self> {
        combine(self, other, |left, right| left & !right)
    }
}

/// `operation` works on 64 positions at a time, and selects none that neither side has.
fn combine(
    left: &Selection,
    right: &Selection,
    operation: impl Fn(u64, u64) -> u64 + Copy,
) -> Result<Selection> {
    let (keeps_left, keeps_right) = (operation(1, 0) != 0, operation(0, 1) != 0);
    if keeps_left && right.cardinality() == 0 {
        return Ok(left.clone());
    }
    let mut builder = Builder::default();
    let mut runs = Vec::new();
    let (left, right) = (&*left.0, &*right.0);
    // The likely size. Growing to it would copy the result several times.
    let bytes = match (keeps_left, keeps_right) {
        (true, true) => left.data.len().max(right.data.len()),
        (true, false) => left.data.len(),
        _ => left.data.len().min(right.data.len()),
    };
    builder.reserve(0, bytes + bytes / 16)?;
    let (mut at_left, mut at_right) = (0, 0);
    loop {
        match (left.get(at_left), right.get(at_right)) {
            (Some(one), Some(other)) if one.key == other.key => {
                combine_pair(&mut builder, &mut runs, one, other, operation)?;
                at_left += 1;
                at_right += 1;
            }
            (Some(one), other) if other.is_none_or(|other| one.key < other.key) => match other {
                _ if keeps_left => {
                    builder.push(one)?;
                    at_left += 1;
                }
                Some(other) => at_left = left.find_position(at_left, other.key << 16),
                None => break,
            },
            (_, Some(other)) if keeps_right => {
                builder.push(other)?;
                at_right += 1;
            }
            (Some(one), Some(_)) => at_right = right.find_position(at_right, one.key << 16),
            _ => break,
        }
    }
    Ok(builder.finish())
}

fn combine_pair(
    builder: &mut Builder,
    runs: &mut Vec<Run>,
    left: Stored<'_>,
    right: Stored<'_>,
    operation: impl Fn(u64, u64) -> u64,
) -> Result<()> {
    // Beside a full container, the result depends only on the fate of the other's 1 and 0.
    let beside_full = if right.cardinality == SPAN {
        Some((left, right, operation(0b10, 0b11)))
    } else if left.cardinality == SPAN {
        Some((right, left, operation(0b11, 0b10)))
    } else {
        None
    };
    // Likewise for the values of an array, if the other side can add none to them.
    let within_left = (operation(0, 1) == 0).then(|| (left, right, operation(0b11, 0b10)));
    let within_right = (operation(1, 0) == 0).then(|| (right, left, operation(0b10, 0b11)));
    let within = within_left.into_iter().chain(within_right);
    if beside_full.is_none()
        && let Some((within, other, fates)) = within.min_by_key(|(side, ..)| side.cardinality)
        && let Container::Array(values) = within.container
    {
        return filter_array(builder, values, other, fates);
    }
    match beside_full {
        Some((_, _, 0b00)) => Ok(()),
        Some((other, _, 0b10)) => builder.push(other),
        Some((_, full, 0b11)) => builder.push(full),
        _ if left.container.bytes().len() + right.container.bytes().len() <= SMALL => {
            merge_runs(runs, left.container, right.container, operation);
            builder.push_runs(left.key, runs)
        }
        _ => {
            let mut words = to_words(left);
            if let Container::Bitset(others) = right.container {
                for (word, &other) in words.iter_mut().zip(others) {
                    *word = operation(*word, u64::from_le_bytes(other));
                }
            } else {
                for (word, &other) in words.iter_mut().zip(&to_words(right)) {
                    *word = operation(*word, other);
                }
            }
            builder.push_words(left.key, &mut words)
        }
    }
}

/// Keeps a value that `other` lacks if bit 0 of `fates` is set, and one that it has if bit 1 is.
fn filter_array(
    builder: &mut Builder,
    values: &[Le16],
    other: Stored<'_>,
    fates: u64,
) -> Result<()> {
    /// A binary search costs about as much as setting the bits of this many bytes of a container.
    const SEARCH: usize = 32;
    let keeps = |found: u64| fates >> (found & 1) & 1 != 0;
    match other.container {
        Container::Bitset(words) => builder.push_kept(other.key, values, |value| {
            keeps(u64::from_le_bytes(words[usize::from(value / 64)]) >> (value % 64))
        }),
        container if values.len() * SEARCH <= container.bytes().len() + SMALL => {
            builder.push_kept(other.key, values, |value| {
                keeps(contains(container, value.into()).into())
            })
        }
        _ => {
            let words = to_words(other);
            builder.push_kept(other.key, values, |value| {
                keeps(words[usize::from(value / 64)] >> (value % 64))
            })
        }
    }
}

#[inline(always)]
fn to_words(stored: Stored<'_>) -> [u64; WORDS] {
    let (mut words, from, to) = ([0; WORDS], 0, SPAN);
    Part { stored, from, to }.set_bits(&mut words, 0);
    words
}

/// Sweeps over the places where either side's runs start or end.
fn merge_runs(
    runs: &mut Vec<Run>,
    left: Container<'_>,
    right: Container<'_>,
    operation: impl Fn(u64, u64) -> u64,
) {
    runs.clear();
    let mut sides = [(left, 0), (right, 0)];
    let mut at = 0;
    while at < SPAN {
        let [(in_left, left_change), (in_right, right_change)] =
            sides.each_mut().map(|(container, slot)| {
                *slot += usize::from(span(*container, *slot).is_some_and(|(_, end)| end <= at));
                let (start, end) = span(*container, *slot).unwrap_or((SPAN, SPAN));
                if start <= at { (1, end) } else { (0, start) }
            });
        let change = left_change.min(right_change);
        if operation(in_left, in_right) != 0 {
            append_run(runs, at, change);
        }
        at = change;
    }
}

/// The bounds of the value or run at `slot` of a container that is [`SMALL`].
#[inline]
pub(super) fn span(container: Container<'_>, slot: usize) -> Option<(u32, u32)> {
    match container {
        Container::Array(values) => {
            let value = u32::from(u16::from_le_bytes(*values.get(slot)?));
            Some((value, value + 1))
        }
        Container::Runs(runs) => runs.get(slot).map(|&run| run_bounds(run)),
        Container::Bitset(_) => unreachable!("a bitset is not small"),
    }
}
