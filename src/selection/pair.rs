//! And, or and and-not of two containers that have the same key.
//!
//! An array that the result lies within is filtered. Other arrays and runs are merged. What is left
//! has a bitset, or fills one, and is combined a word at a time.

use super::builder::{Builder, clear_for, out_of_memory};
use super::intervals;
use super::store::Part;
use crate::bitmap::Keyed;
use crate::error::Result;
use crate::kernel::Container::{self, Array, Bitset, Runs};
use crate::kernel::{self, Le16, MergeSpace, Run, UNIVERSE, WORDS};

/// A builder, and the scratch that is kept from one pair to the next.
#[derive(Default)]
pub(super) struct Pairs {
    pub(super) builder: Builder,
    space: MergeSpace,
    runs: Vec<Run>,
}

impl Pairs {
    pub(super) fn and(&mut self, left: Keyed<'_>, right: Keyed<'_>) -> Result<()> {
        let (few, many) = by_cardinality(left, right);
        match (few.container, many.container) {
            _ if many.cardinality == UNIVERSE => self.builder.push(few),
            (Array(values), other) | (other, Array(values)) => {
                self.sift(left.key, values, other, true)
            }
            (Runs(one), Runs(other)) => self.merge(left.key, one.len() + other.len(), |out| {
                intervals::intersect(out, one, other)
            }),
            _ => self.by_words(left, right, |one, other| one & other),
        }
    }

    pub(super) fn or(&mut self, left: Keyed<'_>, right: Keyed<'_>) -> Result<()> {
        let (few, many) = by_cardinality(left, right);
        match (few.container, many.container) {
            _ if many.cardinality == UNIVERSE => self.builder.push(many),
            (Array(few), Array(many)) if few.len() + many.len() <= Container::MAX_ARRAY => {
                let len = kernel::unite_arrays(few, many, self.space_for(few.len() + many.len())?);
                self.builder.push_values(left.key, self.space.values(len))
            }
            (Array(values), Runs(runs)) | (Runs(runs), Array(values)) => {
                let len =
                    kernel::sift_array(values, Runs(runs), false, self.space_for(values.len())?);
                clear_for(&mut self.runs, runs.len() + len)?;
                intervals::unite(&mut self.runs, runs, self.space.values(len));
                self.builder.push_runs(left.key, &self.runs)
            }
            (Runs(one), Runs(other)) => self.merge(left.key, one.len() + other.len(), |out| {
                intervals::unite(out, one, other)
            }),
            (Array(values), _) => self.edit(many, values, |word, bit| word | bit),
            _ => self.by_words(left, right, |one, other| one | other),
        }
    }

    pub(super) fn and_not(&mut self, left: Keyed<'_>, right: Keyed<'_>) -> Result<()> {
        match (left.container, right.container) {
            _ if right.cardinality == UNIVERSE => Ok(()),
            (Array(values), other) => self.sift(left.key, values, other, false),
            (Runs(runs), Array(holes)) => self.merge(left.key, runs.len() + holes.len(), |out| {
                intervals::subtract(out, runs, holes)
            }),
            (Runs(runs), Runs(holes)) => self.merge(left.key, runs.len() + holes.len(), |out| {
                intervals::subtract(out, runs, holes)
            }),
            (Bitset(_), Array(values)) => self.edit(left, values, |word, bit| word & !bit),
            _ => self.by_words(left, right, |one, other| one & !other),
        }
    }

    fn sift(&mut self, key: u64, values: &[Le16], other: Container<'_>, has: bool) -> Result<()> {
        let len = kernel::sift_array(values, other, has, self.space_for(values.len())?);
        self.builder.push_values(key, self.space.values(len))
    }

    fn space_for(&mut self, values: usize) -> Result<&mut MergeSpace> {
        self.space.reserve(values).map_err(out_of_memory)?;
        Ok(&mut self.space)
    }

    /// `fill` makes at most `most` runs.
    fn merge(&mut self, key: u64, most: usize, fill: impl FnOnce(&mut Vec<Run>)) -> Result<()> {
        clear_for(&mut self.runs, most)?;
        fill(&mut self.runs);
        self.builder.push_runs(key, &self.runs)
    }

    /// Applies `change` to the word of `base` that holds each value's bit.
    fn edit(
        &mut self,
        base: Keyed<'_>,
        values: &[Le16],
        change: impl Fn(u64, u64) -> u64,
    ) -> Result<()> {
        let mut words = to_words(base);
        for value in values.iter().map(|&value| u16::from_le_bytes(value)) {
            let word = &mut words[usize::from(value / 64)];
            *word = change(*word, 1 << (value % 64));
        }
        self.builder.push_words(base.key, &mut words)
    }

    fn by_words(
        &mut self,
        left: Keyed<'_>,
        right: Keyed<'_>,
        operation: impl Fn(u64, u64) -> u64,
    ) -> Result<()> {
        let mut words = to_words(left);
        if let Bitset(others) = right.container {
            for (word, &other) in words.iter_mut().zip(others) {
                *word = operation(*word, u64::from_le_bytes(other));
            }
        } else {
            for (word, &other) in words.iter_mut().zip(&to_words(right)) {
                *word = operation(*word, other);
            }
        }
        self.builder.push_words(left.key, &mut words)
    }
}

fn by_cardinality<'a>(one: Keyed<'a>, other: Keyed<'a>) -> (Keyed<'a>, Keyed<'a>) {
    if one.cardinality <= other.cardinality {
        (one, other)
    } else {
        (other, one)
    }
}

#[inline(always)]
fn to_words(keyed: Keyed<'_>) -> [u64; WORDS] {
    if let Bitset(words) = keyed.container {
        return std::array::from_fn(|at| u64::from_le_bytes(words[at]));
    }
    let (mut words, from, to) = ([0; WORDS], 0, UNIVERSE);
    Part { keyed, from, to }.set_bits(&mut words, 0);
    words
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::rngs::SmallRng;
    use rand::{Rng, SeedableRng};
    use roaring::RoaringBitmap;

    use crate::kernel::for_each_kernel;
    use crate::{Format, Selection};

    /// How many runs, their greatest length, and how many values they start among. So arrays on each
    /// side of a block's size, crowded and scattered; then runs; then bitsets; then a full container.
    const SHAPES: [(u32, u32, u32); 14] = [
        (1, 1, 4),
        (8, 1, 40),
        (16, 1, 65536),
        (17, 1, 65536),
        (40, 1, 100),
        (700, 1, 65536),
        (2100, 1, 65536),
        (2100, 1, 6000),
        (3, 50, 100),
        (9, 9000, 65536),
        (900, 40, 65536),
        (6000, 1, 65536),
        (6000, 20, 65536),
        (40, 1 << 20, 1),
    ];

    fn container((runs, longest, among): (u32, u32, u32), random: &mut SmallRng) -> RoaringBitmap {
        let mut bitmap = RoaringBitmap::new();
        for _ in 0..runs {
            let start = random.random_range(0..among);
            bitmap.insert_range(start..(start + random.random_range(1..=longest)).min(1 << 16));
        }
        bitmap
    }

    fn ours(bitmap: &RoaringBitmap) -> Selection {
        let mut bytes = Vec::new();
        bitmap.serialize_into(&mut bytes).unwrap();
        Selection::from_bitmap(&bytes, Format::Roaring32).unwrap()
    }

    fn theirs(selection: crate::Result<Selection>) -> RoaringBitmap {
        let bytes = selection.unwrap().serialize(Format::Roaring32).unwrap();
        RoaringBitmap::deserialize_from(&bytes[..]).unwrap()
    }

    #[test]
    fn arrays_of_like_size_are_united_at_every_length_around_a_block() {
        let random = &mut SmallRng::seed_from_u64(2);
        let mut array = |len: usize, among: std::ops::Range<u32>| {
            let chosen = rand::seq::index::sample(random, among.len(), len).into_iter();
            RoaringBitmap::from_iter(chosen.map(|at| among.start + at as u32))
        };
        // Mostly shared, at either end of the container; apart; and scattered.
        let places = [
            (0..70, 0..70),
            (65466..65536, 65466..65536),
            (65466..65536, 0..70),
            (0..70, 65466..65536),
            (0..65536, 0..65536),
        ];
        for_each_kernel(|| {
            for (left, right) in &places {
                for (few, many) in (15..=33).flat_map(|few| (few..=66).map(move |many| (few, many)))
                {
                    let (a, b) = (array(few, left.clone()), array(many, right.clone()));
                    assert_eq!(theirs(ours(&a).or(&ours(&b))), a | b);
                }
            }
        });
    }

    #[test]
    fn every_pair_of_kinds_agrees_with_the_roaring_crate_on_every_kernel() {
        let random = &mut SmallRng::seed_from_u64(1);
        let mut bitmaps = Vec::new();
        for shape in SHAPES.into_iter().chain(SHAPES) {
            let low = container(shape, random);
            let high = low.iter().rev().map(|value| 65535 - value).collect();
            bitmaps.extend([low, high]);
        }
        bitmaps.iter_mut().for_each(|bitmap| _ = bitmap.optimize());
        let both = Vec::from_iter(bitmaps.iter().map(|bitmap| (ours(bitmap), bitmap)));
        let kind = |(ours, _): &(Selection, _)| match ours.0.get(0).unwrap().container {
            super::Array(_) => "array",
            super::Bitset(_) => "bitset",
            super::Runs(_) => "runs",
        };
        assert_eq!(BTreeSet::from_iter(both.iter().map(kind)).len(), 3);
        for_each_kernel(|| {
            for (i, (left, a)) in both.iter().enumerate() {
                for (j, (right, b)) in both.iter().enumerate() {
                    assert!(theirs(left.and(right)) == *a & *b, "{i} and {j}");
                    assert!(theirs(left.or(right)) == *a | *b, "{i} or {j}");
                    assert!(theirs(left.and_not(right)) == *a - *b, "{i} and not {j}");
                }
            }
        });
    }
}
