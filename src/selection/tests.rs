//! Counted proofs that a call's work follows its answer, and not what lies before it.
//!
//! They count the containers that are looked at, by a search or for their content. The work within
//! one is bounded by its 8 KiB.

use super::store::VISITS;
use super::{Selection, SelectionReader};
use crate::kernel::Range;

const BATCH: u32 = 1024;

/// Selects the first 1,000 of every 2,048 rows.
fn striped(positions: u64) -> Selection {
    let firsts = (0..positions / 1000).map(|stripe| stripe * 2048);
    let stripe = |first| Range {
        first,
        last: first + 999,
    };
    Selection::from_ranges(&Vec::from_iter(firsts.map(stripe))).unwrap()
}

fn position_of(ordinal: u64) -> u64 {
    ordinal / 1000 * 2048 + ordinal % 1000
}

fn visits(body: impl FnOnce()) -> usize {
    VISITS.set(0);
    body();
    VISITS.get()
}

fn next(reader: &mut SelectionReader) -> u64 {
    let mut position = [0];
    assert_eq!(reader.next_positions(&mut position), 1);
    position[0]
}

#[test]
fn a_late_batch_costs_a_binary_search_however_long_the_prefix() {
    for prefix in [100_000, 1_200_000, 120_000_000] {
        let selection = striped(prefix + 10_000);
        let search = selection.0.entries.len().ilog2() as usize + 2;
        let start = position_of(prefix);
        let calls: [&dyn Fn(&mut SelectionReader); 5] = [
            &|reader| {
                assert_eq!(reader.skip(prefix), prefix);
                assert_eq!(next(reader), start);
            },
            &|reader| {
                reader.seek(start - 1);
                assert_eq!(next(reader), start);
            },
            &|reader| assert_eq!(reader.window_offsets(start, BATCH, &mut [0; 1024]), 1000),
            &|reader| {
                assert_eq!(
                    reader.window_mask(start, BATCH, &mut [0; 128]).unwrap(),
                    1000
                )
            },
            &|_| {
                assert_eq!(
                    selection.slice(start, BATCH.into()).unwrap().cardinality(),
                    1000
                )
            },
        ];
        for (index, call) in calls.into_iter().enumerate() {
            let visits = visits(|| call(&mut selection.reader()));
            let most = 3 * search + 12;
            assert!(
                (1..=most).contains(&visits),
                "call {index}: {visits} visits after {prefix}"
            );
        }
    }
}

#[test]
fn ten_times_the_positions_take_ten_times_the_visits() {
    let walks: [fn(&mut SelectionReader, u64) -> usize; 5] = [
        |reader, _| reader.next_positions(&mut [0; BATCH as usize]),
        |reader, _| reader.next_ranges(&mut [Range::default(); 2]) * 1000,
        |reader, _| reader.skip(BATCH.into()) as usize,
        |reader, start| reader.window_offsets(start, 2048, &mut [0; 1000]),
        |reader, start| reader.window_mask(start, 2048, &mut [0; 256]).unwrap(),
    ];
    let selections = [12_000_000, 120_000_000].map(striped);
    for (index, walk) in walks.into_iter().enumerate() {
        let [usual, large] = selections.each_ref().map(|selection| {
            visits(|| {
                let mut reader = selection.reader();
                let counts = (0..).step_by(2048).map(|start| walk(&mut reader, start));
                let total: usize = counts.take_while(|&count| count > 0).sum();
                assert_eq!(total as u64, selection.cardinality());
            })
        });
        assert!(
            usual > 0 && large <= usual * 101 / 10,
            "walk {index}: {usual}, then {large}"
        );
    }
}

#[test]
fn a_small_selection_meets_a_large_one_without_walking_it() {
    let large = striped(120_000_000);
    let small = Selection::from_positions(&[5, position_of(119_999_999)]).unwrap();
    let visits = visits(|| {
        assert_eq!(large.and(&small).unwrap().cardinality(), 2);
        assert_eq!(small.and(&large).unwrap().cardinality(), 2);
        assert_eq!(small.and_not(&large).unwrap().cardinality(), 0);
    });
    assert!(visits < 100, "{visits} visits");
}
