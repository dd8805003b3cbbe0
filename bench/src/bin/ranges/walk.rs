//! Stored bytes to every position, a batch at a time.

use std::hint::black_box;

use croaring::{Bitmap, Portable};
use roaring::RoaringBitmap;
use rowsift::{Format, Selection};
use rowsift_bench::timing::medians;

use crate::BUDGET;
use crate::shapes::{self, ROWS, STANDARD};

pub const BATCH: usize = 1024;

pub fn with_rowsift(bytes: &[u8], batch: &mut [u64], mut take: impl FnMut(&[u64])) {
    let selection = Selection::from_bitmap(bytes, Format::Roaring32).unwrap();
    let mut reader = selection.reader();
    while let count @ 1.. = reader.next_positions(batch) {
        take(&batch[..count]);
    }
}

fn with_croaring(bytes: &[u8], batch: &mut [u32], mut take: impl FnMut(&[u32])) {
    let bitmap = Bitmap::try_deserialize::<Portable>(bytes).unwrap();
    let mut cursor = bitmap.cursor();
    while let count @ 1.. = cursor.read_many(batch) {
        take(&batch[..count]);
    }
}

fn with_roaring(bytes: &[u8], batch: &mut [u32], mut take: impl FnMut(&[u32])) {
    let bitmap = RoaringBitmap::deserialize_from(bytes).unwrap();
    let mut values = bitmap.iter();
    while let filled @ [_, ..] = values.next_many(batch) {
        take(filled);
    }
}

fn collect(walk: impl FnOnce(&mut [u32], &mut dyn FnMut(&[u32]))) -> Vec<u32> {
    let mut all = Vec::new();
    walk(&mut [0; BATCH], &mut |batch| all.extend_from_slice(batch));
    all
}

/// `next_many` of `roaring` 0.12.0 drops a run that fills a container.
fn roaring_is_right(bytes: &[u8]) -> bool {
    collect(|batch, take| with_roaring(bytes, batch, take))
        == collect(|batch, take| with_croaring(bytes, batch, take))
}

/// Checks that rowsift agrees with CRoaring, and returns the number of positions.
pub fn checked_count(bytes: &[u8]) -> usize {
    let theirs = collect(|batch, take| with_croaring(bytes, batch, take));
    let mut expected = theirs.iter().map(|&position| u64::from(position));
    with_rowsift(bytes, &mut [0; BATCH], |batch| {
        assert!(
            batch
                .iter()
                .copied()
                .eq(expected.by_ref().take(batch.len()))
        );
    });
    assert_eq!(expected.next(), None);
    theirs.len()
}

pub fn consume<T>(batch: &[T]) {
    black_box(batch);
}

fn contender<T: Copy + Default>(
    bitmaps: &[Vec<u8>],
    walk: impl Fn(&[u8], &mut [T]),
) -> impl FnMut() {
    let mut batch = vec![T::default(); BATCH];
    move || bitmaps.iter().for_each(|bytes| walk(bytes, &mut batch))
}

fn row(name: &str, bitmaps: &[Vec<u8>]) {
    let positions: usize = bitmaps.iter().map(|bytes| checked_count(bytes)).sum();
    let mut times = medians(
        BUDGET,
        &mut [
            &mut contender(bitmaps, |bytes, batch| with_croaring(bytes, batch, consume)),
            &mut contender(bitmaps, |bytes, batch| with_roaring(bytes, batch, consume)),
            &mut contender(bitmaps, |bytes, batch| with_rowsift(bytes, batch, consume)),
        ],
    );
    if !bitmaps.iter().all(|bytes| roaring_is_right(bytes)) {
        times[1] = f64::INFINITY;
    }
    let cell = |time: &f64| match time.is_finite() {
        true => format!("{:.3}", time * 1e9 / positions as f64),
        false => "wrong answer".into(),
    };
    let cells: Vec<_> = times.iter().map(cell).collect();
    let speed_up = times[0].min(times[1]) / times[2];
    println!(
        "| {name} | {positions} | {} | {speed_up:.1}x |",
        cells.join(" | ")
    );
}

pub fn table() {
    println!("Stored bytes to positions in batches of {BATCH}, in nanoseconds per position\n");
    println!("| shape | positions | CRoaring | `roaring` | rowsift | speed-up |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, shape) in STANDARD {
        row(name, &[shape.stored(ROWS)]);
    }
    for (name, bitmaps) in shapes::real() {
        row(&format!("{name}, {} bitmaps", bitmaps.len()), &bitmaps);
    }
}
