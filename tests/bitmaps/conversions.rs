//! Selections to and from the `roaring` crate's bitmaps.

use roaring::{RoaringBitmap, RoaringTreemap};
use rowsift::{ErrorKind, Selection};

/// Nothing, an array, a bitset, a full container, runs, and the last position of 32 bits.
fn sets() -> [Vec<u64>; 6] {
    [
        Vec::new(),
        vec![3, 70_000],
        (0..60_000).step_by(3).collect(),
        (65_536..131_072).collect(),
        (0..200_000).filter(|row| row % 1000 < 900).collect(),
        vec![0, u32::MAX.into()],
    ]
}

fn positions(selection: &Selection) -> Vec<u64> {
    let mut positions = vec![0; selection.cardinality() as usize];
    selection.reader().next_positions(&mut positions);
    positions
}

#[test]
fn a_bitmap_and_a_selection_convert_both_ways() {
    for set in sets() {
        let mut bitmap = RoaringBitmap::from_iter(set.iter().map(|&row| row as u32));
        for _ in ["as built", "with runs"] {
            assert_eq!(positions(&Selection::try_from(&bitmap).unwrap()), set);
            bitmap.optimize();
        }
        let converted = RoaringBitmap::try_from(&Selection::from_positions(&set).unwrap());
        assert_eq!(
            Vec::from_iter(converted.unwrap().iter().map(u64::from)),
            set
        );
    }
}

#[test]
fn a_treemap_and_a_selection_convert_both_ways() {
    for low in sets() {
        let high = [0, 1 << 63, u64::MAX << 32];
        let set = Vec::from_iter(
            high.iter()
                .flat_map(|high| low.iter().map(move |low| high | low)),
        );
        let treemap = RoaringTreemap::from_iter(&set);
        assert_eq!(positions(&Selection::try_from(&treemap).unwrap()), set);
        let converted = RoaringTreemap::try_from(&Selection::from_positions(&set).unwrap());
        assert_eq!(Vec::from_iter(converted.unwrap()), set);
    }
}

#[test]
fn a_position_past_32_bits_does_not_fit_a_bitmap() {
    let refused = RoaringBitmap::try_from(&Selection::from_positions(&[1 << 32]).unwrap());
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::InvalidArgument);
}
