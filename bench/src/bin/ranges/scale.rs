//! How the time grows from 1.2 million rows to 120 million.

use std::hint::black_box;

use rowsift::{Format, Range, Selection, SelectionReader};
use rowsift_bench::timing::medians;

use crate::shapes::{ROWS, Shape};
use crate::walk::{BATCH, consume};
use crate::{BUDGET, convert, walk};

const SIZES: [u32; 3] = [ROWS, ROWS * 10, ROWS * 100];

const SHAPES: [(&str, Shape); 3] = [
    ("9 of every 10", Shape::Periodic(9, 10)),
    ("random 1%", Shape::Random(0.01)),
    ("mixed", Shape::Mixed),
];

/// A bitmap of one size, whose answers have been checked.
struct Case {
    rows: u32,
    bytes: Vec<u8>,
    positions: usize,
    ranges: usize,
}

impl Case {
    fn new(shape: Shape, rows: u32) -> Self {
        let bytes = shape.stored(rows);
        Self {
            rows,
            positions: walk::checked_count(&bytes),
            ranges: convert::checked_count(&bytes),
            bytes,
        }
    }

    fn open(&self) -> SelectionReader {
        let selection = Selection::from_bitmap(&self.bytes, Format::Roaring32);
        selection.unwrap().reader()
    }

    fn positions(&self) -> impl FnMut() {
        let mut batch = vec![0; BATCH];
        move || walk::with_rowsift(&self.bytes, &mut batch, consume)
    }

    fn streamed_ranges(&self) -> impl FnMut() {
        let mut batch = vec![Range::default(); BATCH];
        move || {
            let (mut reader, mut total) = (self.open(), 0);
            while let count @ 1.. = reader.next_ranges(black_box(&mut batch)) {
                total += count;
            }
            assert_eq!(total, self.ranges);
        }
    }

    fn masks(&self) -> impl FnMut() {
        let mut mask = [0; BATCH / 8];
        move || {
            let mut reader = self.open();
            let window = |start| reader.window_mask(start, BATCH as u32, black_box(&mut mask));
            let counts = (0..self.rows.into()).step_by(BATCH).map(window);
            assert_eq!(counts.map(Result::unwrap).sum::<usize>(), self.positions);
        }
    }

    fn all_ranges(&self) -> impl FnMut() {
        let mut out = vec![Range::default(); self.ranges];
        move || assert_eq!(convert::with_rowsift(&self.bytes, &mut out), self.ranges)
    }

    fn memset(&self) -> impl FnMut() {
        let mut out = vec![0u8; self.ranges * size_of::<Range>()];
        move || black_box(&mut out).fill(1)
    }
}

/// Each size is timed by itself, so that a large one does not empty the caches for a small one.
fn row<'a, F: FnMut()>(shape: &str, job: &str, cases: &'a [Case; 3], start: fn(&'a Case) -> F) {
    let time = |case| medians(BUDGET / 2, &mut [&mut start(case)])[0] * 1e3;
    let [small, medium, large] = cases.each_ref().map(time);
    let growth = large / medium;
    println!("| {shape} | {job} | {small:.3} | {medium:.3} | {large:.2} | {growth:.1}x |");
}

pub fn table() {
    println!("From stored bytes, by the number of rows, in milliseconds\n");
    println!("| shape | job | 1.2 million | 12 million | 120 million | last step |");
    println!("|---|---|--:|--:|--:|--:|");
    for (name, shape) in SHAPES {
        let cases = SIZES.map(|rows| Case::new(shape, rows));
        row(name, "positions in batches", &cases, Case::positions);
        row(name, "ranges in batches", &cases, Case::streamed_ranges);
        row(name, "a mask per batch", &cases, Case::masks);
        row(name, "all ranges in one call", &cases, Case::all_ranges);
        row(name, "`memset` of that output", &cases, Case::memset);
    }
}
