//! What calls allocate, and what they do when they cannot.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use rowsift::{ErrorKind, Format, Range, Selection, bitmap_to_ranges};

use crate::model::Set;
use crate::model::encode::{Encoder, Runs, wrap};
use crate::{FORMATS, hex, seeded};

thread_local! {
    static ASKED: Cell<usize> = const { Cell::new(0) };
    static LARGEST_GRANTED: Cell<usize> = const { Cell::new(usize::MAX) };
    /// How many more requests of `SMALL` bytes or over are granted.
    static GRANTS_LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// More than an error's message, or the handle of a selection, takes.
const SMALL: usize = 512;

struct Metered;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

// SAFETY: it passes each request on to the system's allocator, or refuses it.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ASKED.set(ASKED.get().saturating_add(layout.size()));
        if !grant(layout.size()) {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        ASKED.set(ASKED.get().saturating_add(size));
        // Under a cap on address space, shrinking cannot fail.
        if size > layout.size() && !grant(size) {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's promise.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn grant(size: usize) -> bool {
    let left = GRANTS_LEFT.get().checked_sub(usize::from(size >= SMALL));
    GRANTS_LEFT.set(left.unwrap_or(0));
    left.is_some() && size <= LARGEST_GRANTED.get()
}

/// The result of `body`, and how many bytes it asked for in all.
fn metered<T>(body: impl FnOnce() -> T) -> (T, usize) {
    // The first use reads an environment variable.
    rowsift::kernel_name();
    ASKED.set(0);
    (body(), ASKED.get())
}

/// Three of every four rows.
fn dense(rows: u64) -> Set {
    (0..rows).step_by(4).map(|row| (row, row + 2)).collect()
}

fn encoded(set: &Set, format: Format) -> Vec<u8> {
    let (runs, random) = (Runs::Never, &mut seeded(0));
    Encoder { runs, random }.encode(set, format)
}

#[test]
fn ranges_come_straight_from_the_bytes() {
    let set = dense(200_000);
    let mut out = vec![Range::default(); set.ranges().len()];
    for format in FORMATS
        .into_iter()
        .filter(|&one| one != Format::DeltaInline)
    {
        let bytes = encoded(&set, format);
        let (count, asked) = metered(|| bitmap_to_ranges(&bytes, format, &mut out).unwrap());
        assert_eq!((count, asked), (out.len(), 0));
    }
}

#[test]
fn a_reader_allocates_nothing() {
    let selection = Selection::from_ranges(dense(200_000).ranges()).unwrap();
    let (mut reader, mut ranges) = (selection.reader(), [Range::default(); 100]);
    let (counts, asked) = metered(|| {
        [
            reader.next_positions(&mut [0; 100]),
            reader.skip(100_000) as usize,
            reader.next_ranges(&mut ranges),
            reader.window_offsets(65_500, 100, &mut [0; 100]),
            reader.window_mask(65_500, 100, &mut [0; 13]).unwrap(),
        ]
    });
    assert_eq!((counts, asked), ([100, 100_000, 100, 75, 75], 0));
}

#[test]
fn a_size_that_the_bytes_cannot_hold_drives_no_allocation() {
    let inline = |content| wrap(&hex(content), Format::DeltaInline);
    for (bytes, format) in [
        (hex("3a300000 ffffffff"), Format::Roaring32),
        (hex("3a300000 00000100"), Format::Roaring32),
        (hex("3b30ffff"), Format::Roaring32),
        (hex("3b300000 01 0000 ffff ffff"), Format::Roaring32),
        (hex("ffffffffffffffff"), Format::Roaring64),
        (hex("00 7fffffff"), Format::Roaring64JavaLegacy),
        (hex("01 ffffffff"), Format::Roaring64JavaLegacy),
        (hex("7fffffff 5e43f2d0 3a300000"), Format::DeletionVector),
        (inline("6439d3d0 7fffffff"), Format::DeltaInline),
        (
            inline("6439d3d0 00000001 7fffffff 3a300000 00000000"),
            Format::DeltaInline,
        ),
    ] {
        let (result, asked) = metered(|| Selection::from_bitmap(&bytes, format));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Corrupt);
        assert!(asked < 8192, "{asked} bytes for {bytes:x?}");
    }
}

#[test]
fn ranges_past_the_limit_are_refused_before_anything_is_built() {
    for last in [u64::MAX, u64::MAX / 2, (1 << 38) + 65_536] {
        let (result, asked) = metered(|| Selection::from_ranges(&[Range { first: 0, last }]));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::LimitExceeded);
        assert!(asked < 1024, "{asked} bytes");
    }
}

#[test]
fn running_out_of_memory_is_an_error() {
    let set = dense(1 << 21);
    let selection = Selection::from_ranges(set.ranges()).unwrap();
    let backwards = Vec::from_iter((0..1 << 16).rev());
    let stored = FORMATS.map(|format| (encoded(&set, format), format));
    let long = [Range {
        first: 0,
        last: 1 << 36,
    }];

    LARGEST_GRANTED.set(200_000);
    let opened = stored.map(|(bytes, format)| Selection::from_bitmap(&bytes, format).err());
    let others = [
        Selection::from_ranges(&long).err(),
        Selection::from_ranges(set.ranges()).err(),
        Selection::from_positions(&backwards).err(),
        selection.and(&selection).err(),
        selection.or(&selection).err(),
        selection.slice(1, u64::MAX).err(),
        selection.serialize(Format::Roaring32).err(),
    ];
    LARGEST_GRANTED.set(usize::MAX);

    for error in opened.into_iter().chain(others) {
        assert_eq!(
            error.map(|error| error.kind()),
            Some(ErrorKind::LimitExceeded)
        );
    }
}

/// Lets memory run out at each of `call`'s allocations in turn. One that cannot fail aborts the suite.
#[track_caller]
fn assert_each_allocation_may_fail<T>(call: impl Fn() -> rowsift::Result<T>) {
    for grants in 0.. {
        GRANTS_LEFT.set(grants);
        let result = call();
        GRANTS_LEFT.set(usize::MAX);
        match result {
            Ok(_) => return assert!(grants > 0, "the call allocates nothing"),
            Err(error) => assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}"),
        }
    }
}

/// `count` runs of `len`, one every `step`.
fn stripes(count: u64, len: u64, step: u64) -> Set {
    (0..count)
        .map(|run| (run * step, run * step + len - 1))
        .collect()
}

#[test]
fn memory_may_run_out_at_any_allocation_while_a_selection_is_made() {
    // They end as an array, as runs and as a bitset, and each spans two containers.
    for set in [
        stripes(3000, 1, 30),
        stripes(2000, 9, 40),
        stripes(9000, 2, 8),
    ] {
        let positions = Vec::from_iter(set.positions_from(0));
        assert_each_allocation_may_fail(|| Selection::from_positions(&positions));
        assert_each_allocation_may_fail(|| Selection::from_ranges(set.ranges()));
        for format in FORMATS {
            let (runs, random) = (Runs::Always, &mut seeded(0));
            let bytes = Encoder { runs, random }.encode(&set, format);
            assert_each_allocation_may_fail(|| Selection::from_bitmap(&bytes, format));
        }
    }
    let few = Vec::from_iter((0..256).map(|row| 3 * row));
    assert_each_allocation_may_fail(|| Selection::from_positions(&few));
}

#[test]
fn memory_may_run_out_while_runs_that_touch_are_joined() {
    let mut bytes = hex("3b300000 01 0000 cf07 d007");
    for pair in 0..1000u16 {
        bytes.extend(
            [3 * pair, 0, 3 * pair + 1, 0]
                .map(u16::to_le_bytes)
                .concat(),
        );
    }
    assert_each_allocation_may_fail(|| bitmap_to_ranges(&bytes, Format::Roaring32, &mut []));
}

#[test]
fn memory_may_run_out_at_any_allocation_while_selections_are_derived() {
    let made = |set: Set| Selection::from_ranges(set.ranges()).unwrap();
    let runs = [stripes(2000, 9, 40), stripes(1500, 20, 50)].map(made);
    let (bitset, sparse) = (made(stripes(16_384, 2, 8)), made(stripes(2000, 1, 300)));
    let array = made(stripes(3000, 1, 30));
    for (left, right) in [
        (&runs[0], &runs[1]),
        (&runs[0], &bitset),
        (&bitset, &runs[1]),
        (&sparse, &array),
        (&array, &runs[0]),
    ] {
        assert_each_allocation_may_fail(|| left.and(right));
        assert_each_allocation_may_fail(|| left.or(right));
        assert_each_allocation_may_fail(|| left.and_not(right));
    }
    assert_each_allocation_may_fail(|| runs[0].and_not(&sparse));
    for selection in [&runs[0], &bitset, &sparse] {
        assert_each_allocation_may_fail(|| selection.slice(7, u64::MAX));
        assert_each_allocation_may_fail(|| selection.serialize(Format::Roaring64));
    }
}
