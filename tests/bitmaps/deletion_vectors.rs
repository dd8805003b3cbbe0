//! What the readers of Delta, Iceberg and Paimon let a writer get away with, and what stays damage.

use rowsift::Format::{self, DeletionVector, DeltaInline};

use crate::corpus::assert_holds;
use crate::damage::assert_refused;
use crate::hex;
use crate::model::encode::wrap;

const NINE: &str = "3a300000 01000000 0000 0000 10000000 0900";
const EMPTY: &str = "3a300000 00000000";

/// A 32-bit bitmap as the only one in each layout that `format` has.
fn layouts(bitmap: &str, format: Format) -> Vec<Vec<u8>> {
    let size = hex(bitmap).len() as u32;
    let heads = [
        "d1d33964 0100000000000000 00000000".into(),
        format!("d0d33964 01000000 {:08x}", size.swap_bytes()),
        match format {
            DeletionVector => "5e43f2d0".into(),
            _ => format!("6439d3d0 00000001 {size:08x}"),
        },
    ];
    Vec::from(heads.map(|head| wrap(&hex(&format!("{head} {bitmap}")), format)))
}

#[track_caller]
fn assert_read(bitmap: &str, format: Format, positions: &[u64]) {
    for bytes in layouts(bitmap, format) {
        assert_holds(&bytes, format, positions);
    }
}

#[track_caller]
fn assert_damaged(bitmap: &str, format: Format, cause: &str) {
    for bytes in layouts(bitmap, format) {
        assert_refused(&bytes, format, cause);
    }
}

#[test]
fn any_number_of_zeros_may_follow_the_bitmap() {
    for format in [DeletionVector, DeltaInline] {
        for zeros in [0, 1, 3, 4, 8, 1000] {
            assert_read(&format!("{NINE} {}", "00".repeat(zeros)), format, &[9]);
        }
    }
}

#[test]
fn other_bytes_may_follow_it_only_under_a_crc() {
    let followed = format!("{NINE} 0a00");
    assert_read(&followed, DeletionVector, &[9]);
    assert_damaged(&followed, DeltaInline, "left over");
}

#[test]
fn the_crc_covers_the_padding() {
    for mut record in layouts(&format!("{NINE} 00000000"), DeletionVector) {
        let last_zero = record.len() - 5;
        record[last_zero] = 1;
        assert_refused(&record, DeletionVector, "CRC");
    }
}

#[test]
fn offsets_are_not_read() {
    // Zeros, offsets from the wrong start, each container's offset at the other, and past the end.
    for offsets in [
        "00000000 00000000",
        "28000000 2a000000",
        "1a000000 18000000",
        "ffffffff ffffffff",
    ] {
        let bitmap = format!("3a300000 02000000 0000 0000 0100 0000 {offsets} 0900 0200");
        assert_read(&bitmap, DeletionVector, &[9, 65_538]);
        assert_read(&bitmap, DeltaInline, &[9, 65_538]);
        assert_refused(&hex(&bitmap), Format::Roaring32, "offset");
    }
}

#[test]
fn under_a_crc_the_runs_alone_say_what_a_container_holds() {
    let miscounted = "3b300100 03 0000 0500 0100 0000 0100 0100 0200 0100 0700 0100";
    assert_read(miscounted, DeletionVector, &[1, 2, 3, 65_543, 65_544]);
    assert_damaged(miscounted, DeltaInline, "given as 6, but it holds 3");
    let emptied = "3b300100 01 0000 ffff 0100 0000 0000 0700";
    assert_read(emptied, DeletionVector, &[65_543]);
    assert_damaged(emptied, DeltaInline, "no runs");
}

#[test]
fn the_native_layout_of_delta_numbers_its_buckets_and_steps_by_their_sizes() {
    let buckets = format!("15000000 {NINE} 000000 08000000 {EMPTY} 12000000 {NINE}");
    let content = hex(&format!("d0d33964 03000000 {buckets}"));
    for format in [DeletionVector, DeltaInline] {
        assert_holds(&wrap(&content, format), format, &[9, 2 << 32 | 9]);
        let cut = hex(&format!("d0d33964 01000000 11000000 {NINE}"));
        assert_refused(&wrap(&cut, format), format, "truncated");
    }
}

#[test]
fn the_last_group_of_z85_may_be_short() {
    // The first 32 of the 34 bytes of a vector of one value. The last two are 09 00, or 2304.
    let whole = "^Bg9^0rr910000000000iXQKl0rr91000005c8Xg";
    assert_holds(format!("{whole}##0r9").as_bytes(), DeltaInline, &[9]);
    // 09 00 00 is 589,824.
    assert_holds(format!("{whole}#0@S9").as_bytes(), DeltaInline, &[9]);
    assert_refused(format!("{whole}###09").as_bytes(), DeltaInline, "truncated");
}

/// Java's reader takes these unchecked, and its answers then contradict each other.
#[test]
fn a_right_crc_does_not_excuse_a_bitmap_with_no_one_meaning() {
    let bitset = format!("3a300000 01000000 0000 0010 10000000 {}", "55".repeat(8192));
    for (bitmap, cause) in [
        ("3b300000 00 0000 0100 0200 0100", "1 follows 2"),
        ("3b300000 01 0000 0500 0200 0100 0200 0300 0200", "overlap"),
        ("3b300000 01 0000 0100 0100 ffff 0100", "goes past 65535"),
        (
            "3b300100 00 0100 0000 0100 0000 0500 0600",
            "keys are out of order",
        ),
        ("3b300000 00 0000 0900 0100 0200", "truncated"),
        (&bitset, "given as 4097, but it holds 32768"),
    ] {
        assert_damaged(bitmap, DeletionVector, cause);
        assert_damaged(bitmap, DeltaInline, cause);
    }
}
