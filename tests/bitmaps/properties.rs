//! Random sets, against the model, a plain set and the `roaring` crate.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::seq::SliceRandom;
use roaring::{RoaringBitmap, RoaringTreemap};
use rowsift::{Format, Range, Selection};

use crate::model::encode::{Encoder, Runs};
use crate::model::{Set, Stretch, check, fits};
use crate::{FORMATS, seeded};

fn sets() -> impl Strategy<Value = Set> {
    let most = prop_oneof![Just(1 << 18), Just(u64::from(u32::MAX)), Just(u64::MAX)];
    (vec(any::<Stretch>(), 0..5), most).prop_map(|(recipe, most)| Set::from_recipe(&recipe, most))
}

/// A selection whose containers are of any kind, since each kind takes other code.
fn stored(set: &Set, seed: u64) -> Selection {
    let (runs, random) = (Runs::Sometimes, &mut seeded(seed));
    let bytes = Encoder { runs, random }.encode(set, Format::Roaring64);
    Selection::from_bitmap(&bytes, Format::Roaring64).unwrap()
}

fn treemap(set: &Set) -> RoaringTreemap {
    RoaringTreemap::from_sorted_iter(set.positions_from(0)).unwrap()
}

fn positions(selection: &Selection) -> Vec<u64> {
    let mut positions = vec![0; selection.cardinality() as usize + 1];
    let count = selection.reader().next_positions(&mut positions);
    positions.truncate(count);
    positions
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        max_shrink_iters: 200,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_format_gives_back_the_set(set in sets(), seed: u64) {
        let random = &mut seeded(seed);
        for format in FORMATS.into_iter().filter(|&format| fits(&set, format)) {
            let bytes = Encoder { runs: Runs::Sometimes, random }.encode(&set, format);
            check::bitmap(&bytes, format, Some(&set), random);
        }
    }

    #[test]
    fn what_the_roaring_crate_writes_is_read(set in sets(), optimized: bool, seed: u64) {
        let mut theirs = treemap(&set);
        if optimized {
            theirs.optimize();
        }
        let mut bytes = Vec::new();
        theirs.serialize_into(&mut bytes).unwrap();
        check::bitmap(&bytes, Format::Roaring64, Some(&set), &mut seeded(seed));
    }

    #[test]
    fn the_roaring_crate_reads_what_is_written(set in sets(), seed: u64) {
        for ours in [stored(&set, seed), Selection::from_ranges(set.ranges()).unwrap()] {
            let bytes = ours.serialize(Format::Roaring64).unwrap();
            let theirs = RoaringTreemap::deserialize_from(&bytes[..]).unwrap();
            prop_assert!(theirs.iter().eq(set.positions_from(0)));
            if fits(&set, Format::Roaring32) {
                let bytes = ours.serialize(Format::Roaring32).unwrap();
                let theirs = RoaringBitmap::deserialize_from(&bytes[..]).unwrap();
                prop_assert!(theirs.iter().map(u64::from).eq(set.positions_from(0)));
            }
        }
    }

    #[test]
    fn algebra_agrees_with_the_model_and_the_roaring_crate(a in sets(), b in sets(), seed: u64) {
        let (left, right) = (stored(&a, seed), stored(&b, !seed));
        check::algebra((&left, &a), (&right, &b));
        check::algebra((&right, &b), (&left, &a));
        let (a, b) = (treemap(&a), treemap(&b));
        for (ours, theirs) in [
            (left.and(&right), &a & &b),
            (left.or(&right), &a | &b),
            (left.and_not(&right), &a - &b),
        ] {
            let bytes = ours.unwrap().serialize(Format::Roaring64).unwrap();
            prop_assert!(RoaringTreemap::deserialize_from(&bytes[..]).unwrap() == theirs);
        }
    }

    #[test]
    fn small_selections_behave_as_plain_sets(
        a in vec(65_400..65_700u64, 0..400),
        b in vec(65_400..65_700u64, 0..400),
        start in 65_300..65_800u64,
        len in 0..400u64,
    ) {
        let [left, right] = [&a, &b].map(|values| Selection::from_positions(values).unwrap());
        let [a, b] = [a, b].map(BTreeSet::from_iter);
        let window = a.range(start..start + len).map(|position| position - start).collect();
        for (ours, plain) in [
            (left.and(&right), &a & &b),
            (left.or(&right), &a | &b),
            (left.and_not(&right), &a - &b),
            (left.slice(start, len), window),
        ] {
            prop_assert_eq!(positions(&ours.unwrap()), Vec::from_iter(plain));
        }
        prop_assert_eq!(left.contains(start), a.contains(&start));
    }

    #[test]
    fn positions_and_ranges_may_be_unsorted_and_may_repeat(set in sets(), seed: u64) {
        let random = &mut seeded(seed);
        let mut values = Vec::from_iter(set.positions_from(0));
        check::same(&positions(&Selection::from_positions(&values).unwrap()), &values);
        values.extend_from_within(..values.len() / 3);
        values.partial_shuffle(random, 1000);
        check::selection(&Selection::from_positions(&values).unwrap(), &set, random);

        let pieces = |&Range { first, last }| {
            let middle = first + (last - first) / 2;
            [(first, middle), (middle, middle), (last.min(middle.saturating_add(1)), last)]
        };
        let pieces = set.ranges().iter().flat_map(pieces);
        let mut ranges = Vec::from_iter(pieces.map(|(first, last)| Range { first, last }));
        ranges.shuffle(random);
        check::selection(&Selection::from_ranges(&ranges).unwrap(), &set, random);
    }

    #[test]
    fn readers_on_many_threads_leave_the_selection_as_it_was(set in sets(), seed: u64) {
        let (selection, set) = (&stored(&set, seed), &set);
        let before = selection.serialize(Format::Roaring64).unwrap();
        std::thread::scope(|scope| {
            for thread in 0..3 {
                scope.spawn(move || check::walk(selection, set, 100, &mut seeded(seed ^ thread)));
            }
        });
        prop_assert!(selection.serialize(Format::Roaring64).unwrap() == before);
    }

    /// A file reader skips pages, and never asks about their rows.
    #[test]
    fn batches_with_skipped_pages_get_their_own_rows(
        set in sets(),
        pages in vec((1..5000u32, 0..4u8), 1..60),
        seed: u64,
    ) {
        let mut reader = stored(&set, seed).reader();
        let mut start = 0;
        for (len, way) in pages {
            let (page, end) = (set.slice(start, len.into()), start + u64::from(len));
            let rows = Vec::from_iter(page.positions_from(0).map(|offset| start + offset));
            match way {
                0 => reader.seek(end),
                1 => prop_assert_eq!(reader.skip(page.cardinality()), page.cardinality()),
                2 => {
                    let mut out = vec![0; rows.len()];
                    let count = reader.next_positions(&mut out);
                    check::same(&out[..count], &rows);
                }
                _ => {
                    let mut out = vec![0; len as usize];
                    let count = reader.window_offsets(start, len, &mut out);
                    let found = out[..count].iter().map(|&offset| start + u64::from(offset));
                    check::same(&Vec::from_iter(found), &rows);
                }
            }
            start = end;
        }
    }
}
