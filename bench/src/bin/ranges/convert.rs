//! Stored bytes to ranges in one call, into a buffer with room enough.

use std::ffi::c_void;
use std::hint::black_box;

use croaring::{Bitmap, BitmapView, Portable, RangeInclusive};
use roaring::RoaringBitmap;
use rowsift::Range;
use rowsift_bench::timing::{geometric_mean, medians};

use crate::BUDGET;
use crate::shapes::{self, OTHERS, ROWS, STANDARD, Shape};

/// A shape with more ranges than this counts towards the mean.
const FRAGMENTED: usize = 1000;

/// The peers' ranges, which are half the size of rowsift's.
type Range32 = RangeInclusive<u32>;

unsafe extern "C" {
    fn rowsift_bitmap_to_ranges(
        bytes: *const u8,
        len: usize,
        format: u32,
        out: *mut Range,
        capacity: usize,
        count: *mut usize,
        error: *mut c_void,
    ) -> i32;
}

/// Goes through the C entry point.
pub fn with_rowsift(bytes: &[u8], out: &mut [Range]) -> usize {
    let (mut count, error) = (0, std::ptr::null_mut());
    let (room, capacity) = (out.as_mut_ptr(), out.len());
    // SAFETY: each pointer comes with its own length.
    let status = unsafe {
        rowsift_bitmap_to_ranges(
            bytes.as_ptr(),
            bytes.len(),
            1,
            room,
            capacity,
            &mut count,
            error,
        )
    };
    assert_eq!(status, 0);
    count
}

fn with_croaring(bytes: &[u8], out: &mut [Range32]) -> usize {
    let bitmap = Bitmap::try_deserialize::<Portable>(bytes).unwrap();
    bitmap.cursor().read_many_ranges(out)
}

/// CRoaring at its fastest: it neither copies nor checks the bytes.
fn with_croaring_view(bytes: &[u8], out: &mut [Range32]) -> usize {
    // SAFETY: the bytes are valid, as `with_croaring` has found before this runs.
    let view = unsafe { BitmapView::deserialize::<Portable>(bytes) };
    view.cursor().read_many_ranges(out)
}

fn with_roaring(bytes: &[u8], out: &mut [Range32]) -> usize {
    let bitmap = RoaringBitmap::deserialize_from(bytes).unwrap();
    let (mut values, mut count) = (bitmap.iter(), 0);
    while let Some(range) = values.next_range() {
        out[count] = range.into();
        count += 1;
    }
    count
}

/// Checks that all four agree, and returns the number of ranges.
pub fn checked_count(bytes: &[u8]) -> usize {
    let count = rowsift::bitmap_to_ranges(bytes, rowsift::Format::Roaring32, &mut []).unwrap();
    let mut ours = vec![Range::default(); count];
    assert_eq!(with_rowsift(bytes, &mut ours), count);
    for peer in [with_croaring, with_croaring_view, with_roaring] {
        let mut theirs = vec![Range32::default(); count + 1];
        assert_eq!(peer(bytes, &mut theirs), count);
        let same = |(ours, theirs): (&Range, &Range32)| {
            (ours.first, ours.last) == (theirs.start.into(), theirs.last.into())
        };
        assert!(ours.iter().zip(&theirs).all(same));
    }
    count
}

fn contender<T: Clone + Default>(
    bitmaps: &[Vec<u8>],
    room: usize,
    convert: impl Fn(&[u8], &mut [T]) -> usize,
) -> impl FnMut() {
    let mut out = vec![T::default(); room];
    move || {
        for bytes in bitmaps {
            black_box(convert(black_box(bytes), black_box(&mut out)));
        }
    }
}

/// Prints a row, and returns its number of ranges and the speed-up over the fastest peer.
fn row(name: &str, bitmaps: &[Vec<u8>]) -> (usize, f64) {
    let counts: Vec<_> = bitmaps.iter().map(|bytes| checked_count(bytes)).collect();
    let room = counts.iter().copied().max().unwrap_or_default();
    let mut filled = vec![0u8; room * size_of::<Range>()];
    let times = medians(
        BUDGET,
        &mut [
            &mut contender(bitmaps, room, with_croaring),
            &mut contender(bitmaps, room, with_croaring_view),
            &mut contender(bitmaps, room, with_roaring),
            &mut contender(bitmaps, room, with_rowsift),
            &mut || {
                for count in &counts {
                    black_box(&mut filled[..count * size_of::<Range>()]).fill(1);
                }
            },
        ],
    );
    let speed_up = times[0].min(times[1]).min(times[2]) / times[3];
    let ranges = counts.iter().sum();
    let cells: Vec<_> = times
        .iter()
        .map(|time| format!("{:.2}", time * 1e6))
        .collect();
    println!(
        "| {name} | {ranges} | {} | {speed_up:.1}x |",
        cells.join(" | ")
    );
    (ranges, speed_up)
}

pub fn table() {
    println!("Stored bytes to ranges, in microseconds\n");
    println!(
        "| shape | ranges | CRoaring | CRoaring, unchecked view | `roaring` | rowsift | \
         `memset` of the output | speed-up |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    let standard = STANDARD.map(|(name, shape)| row(name, &[shape.stored(ROWS)]));
    for (name, shape) in OTHERS {
        row(name, &[shape.stored(ROWS)]);
    }
    for (name, shape) in [
        ("one run, as bitsets", Shape::Periodic(1, 1)),
        (
            "runs of 50,000, as bitsets",
            Shape::Periodic(50_000, 50_001),
        ),
        ("runs of 256, as bitsets", Shape::Periodic(256, 257)),
    ] {
        row(name, &[shape.stored_without_runs(ROWS)]);
    }
    for (name, bitmaps) in shapes::real() {
        row(&format!("{name}, {} bitmaps", bitmaps.len()), &bitmaps);
    }
    let fragmented = standard.iter().filter(|(ranges, _)| *ranges > FRAGMENTED);
    let speed_ups: Vec<_> = fragmented.map(|&(_, speed_up)| speed_up).collect();
    println!(
        "\nThe {} standard shapes with over {FRAGMENTED} ranges: geometric mean {:.1}x, least {:.1}x",
        speed_ups.len(),
        geometric_mean(&speed_ups),
        speed_ups.iter().copied().fold(f64::INFINITY, f64::min)
    );
}
