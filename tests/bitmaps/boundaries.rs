//! Runs and gaps across the places where a container, a bucket or the sign of a long changes.

use rowsift::{ErrorKind, Format, Range, Selection};

use crate::model::encode::{Encoder, Runs};
use crate::model::{Set, check, fits};
use crate::{FORMATS, seeded};

const BOUNDARIES: [u128; 5] = [1 << 16, 1 << 31, 1 << 32, 1 << 63, 1 << 64];

fn check_stored(set: &Set, formats: &[Format], runs: &[Runs]) {
    let random = &mut seeded(set.cardinality());
    for &format in formats.iter().filter(|&&format| fits(set, format)) {
        for &runs in runs {
            let bytes = Encoder { runs, random }.encode(set, format);
            check::bitmap(&bytes, format, Some(set), random);
        }
    }
    check::selection(&Selection::from_ranges(set.ranges()).unwrap(), set, random);
}

/// Runs of `len` with gaps of one, `side` of them on each side of the one that starts at `start`.
fn runs_around(start: u128, len: u128, side: u128) -> Set {
    let firsts = (0..=2 * side).map(|index| start + index * (len + 1) - side * (len + 1));
    let firsts = firsts.map_while(|first| u64::try_from(first).ok());
    firsts
        .map(|first| (first, first.saturating_add(len as u64 - 1)))
        .collect()
}

#[test]
fn runs_of_each_length_cross_each_boundary() {
    for boundary in BOUNDARIES {
        for len in [1, 9, 31, 64, 256] {
            // The boundary falls before a run, within it, after it, and after its gap.
            for before in [0, 1, len / 2, len - 1, len, len + 1] {
                // Few enough for arrays, then enough for bitsets.
                for side in [3, 4200 / len + 1] {
                    let set = runs_around(boundary - before, len, side);
                    let formats = [Format::Roaring32, Format::Roaring64];
                    check_stored(&set, &formats, &[Runs::Never, Runs::Always]);
                }
            }
            check_stored(
                &runs_around(boundary - 1, len, 20),
                &FORMATS,
                &[Runs::Sometimes],
            );
        }
    }
}

#[test]
fn a_long_run_is_cut_only_at_its_one_gap() {
    const LEN: u64 = 200_000;
    for start in [0, (1 << 32) - LEN / 2, u64::MAX - (LEN - 1)] {
        for gap in [1, 17] {
            for at in [1, 63, 65_535, 65_536, LEN / 2 - 1, LEN / 2, LEN - gap - 1] {
                let bounds = [
                    (start, start + at - 1),
                    (start + at + gap, start + (LEN - 1)),
                ];
                let set = Set::from_iter(bounds);
                check_stored(&set, &[Format::Roaring64], &[Runs::Never, Runs::Always]);
            }
        }
    }
}

#[test]
fn the_extremes_are_one_range_each() {
    let top = u64::MAX;
    for bounds in [
        (0, 0),
        (top, top),
        (top / 2, top / 2 + 1),
        (top - 65_536, top),
    ] {
        check_stored(
            &Set::from_iter([bounds]),
            &FORMATS,
            &[Runs::Never, Runs::Always],
        );
    }
    let all = Set::from_iter([(0, u32::MAX.into())]);
    check_stored(&all, &[Format::Roaring32], &[Runs::Always]);
}

#[test]
fn the_empty_set_is_read_in_every_format() {
    check_stored(&Set::default(), &FORMATS, &[Runs::Never; 8]);
}

#[test]
fn arrays_and_runs_of_every_short_length_and_at_the_largest_are_read() {
    for count in (1..80).chain(4094..4099).chain([32_768]) {
        for step in [1, 2] {
            let values = (0..count).map(|index| 65_535 - index * step);
            let set = values.map(|value| (value, value)).collect();
            check_stored(&set, &[Format::Roaring32], &[Runs::Never, Runs::Always]);
        }
    }
}

#[test]
fn ranges_that_end_before_they_start_are_refused() {
    let ranges = [Range { first: 1, last: 2 }, Range { first: 9, last: 8 }];
    let error = Selection::from_ranges(&ranges).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidArgument);
    assert!(error.to_string().contains("range 1"), "{error}");
}

#[test]
fn a_selection_is_written_only_in_a_standard_format_that_can_hold_it() {
    let selection = Selection::from_positions(&[1 << 32]).unwrap();
    for format in FORMATS {
        let refusal = selection.serialize(format).err().map(|error| error.kind());
        let expected = (format != Format::Roaring64).then_some(ErrorKind::InvalidArgument);
        assert_eq!(refusal, expected);
    }
}
