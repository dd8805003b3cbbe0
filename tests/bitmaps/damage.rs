//! Damaged bytes, and bytes in another format than the one named.

use rand::Rng;
use rowsift::{Format, Selection, bitmap_to_ranges};

use crate::model::decode::decode;
use crate::model::encode::{Encoder, Runs, wrap};
use crate::model::{Set, check};
use crate::{FORMATS, hex, seeded};

const ONE: &str = "3a300000 01000000 0000 0000 10000000 0100";

#[track_caller]
pub fn assert_refused(bytes: &[u8], format: Format, cause: &str) {
    check::bitmap(bytes, format, None, &mut seeded(0));
    let direct = bitmap_to_ranges(bytes, format, &mut []).unwrap_err();
    for error in [direct, Selection::from_bitmap(bytes, format).unwrap_err()] {
        assert!(error.to_string().contains(cause), "{error}");
    }
}

fn encoded(set: &Set, format: Format, runs: Runs) -> Vec<u8> {
    let random = &mut seeded(0);
    Encoder { runs, random }.encode(set, format)
}

fn sample() -> Set {
    let starts = (0..5).flat_map(|key| [key << 16 | 5, key << 16 | 900]);
    starts.map(|first| (first, first + 2)).collect()
}

#[test]
fn each_fault_in_a_32_bit_bitmap_is_named() {
    for (bytes, cause) in [
        ("", "truncated"),
        ("39300000 00000000", "not a Roaring cookie"),
        ("3a300000 01000100", "container count is 65537"),
        ("3a300000 00000000 00", "1 bytes are left over"),
        ("3b300000 01 0000 0000 0000", "no runs"),
        ("3b300000 01 0000 0100 0100 ffff 0100", "goes past 65535"),
        ("3b300000 01 0000 0500 0200 0100 0200 0300 0200", "overlap"),
        (
            "3b300000 01 0000 0100 0200 0900 0000 0300 0000",
            "out of order",
        ),
        (
            "3b300000 01 0000 0500 0100 0100 0200",
            "given as 6, but it holds 3",
        ),
        ("3b300000 00 0000 0100 0200 0100", "1 follows 2"),
        ("3b300000 00 0000 0100 0200 0200", "2 follows 2"),
        ("3b300000 00 0000 0100 ffff 0000", "0 follows 65535"),
        (
            "3b300100 00 0100 0000 0100 0000 0500 0600",
            "keys are out of order",
        ),
        (
            "3a300000 01000000 0000 0000 11000000 0100",
            "offset is given as 17",
        ),
    ] {
        assert_refused(&hex(bytes), Format::Roaring32, cause);
    }
}

#[test]
fn a_bitset_must_hold_as_many_values_as_it_says() {
    let mut bytes = encoded(&Set::from_iter([(0, 4999)]), Format::Roaring32, Runs::Never);
    *bytes.last_mut().unwrap() = 0x80;
    assert_refused(
        &bytes,
        Format::Roaring32,
        "given as 5000, but it holds 5001",
    );
    let mut full = encoded(
        &Set::from_iter([(0, 65_535)]),
        Format::Roaring32,
        Runs::Never,
    );
    full[4000] = 0x7f;
    assert_refused(
        &full,
        Format::Roaring32,
        "given as 65536, but it holds 65535",
    );
}

/// Vector loops have a body and a tail, and each must check the order.
#[test]
fn disorder_is_found_at_every_place_in_a_container() {
    for count in (2..40).chain([63, 64, 65, 66, 300]) {
        let set = (0..count).map(|index| (index * 200, index * 200)).collect();
        for (runs, size, cause) in [(Runs::Never, 2, "follows"), (Runs::Always, 4, "overlap")] {
            let valid = encoded(&set, Format::Roaring32, runs);
            for back in 1..count as usize {
                let at = valid.len() - back * size;
                let (mut repeated, mut swapped) = (valid.clone(), valid.clone());
                repeated.copy_within(at - size..at, at);
                swapped[at - size..at + size].rotate_left(size);
                assert_refused(&repeated, Format::Roaring32, cause);
                assert_refused(&swapped, Format::Roaring32, cause);
            }
        }
    }
}

#[test]
fn a_repeated_or_disordered_bucket_is_refused_rather_than_lost() {
    for (first, second) in [("00000000", "00000000"), ("01010101", "00000000")] {
        let buckets = format!("{first} {ONE} {second} {ONE}");
        for (head, format) in [
            ("0200000000000000", Format::Roaring64),
            ("00 00000002", Format::Roaring64JavaLegacy),
            ("01 00000002", Format::Roaring64JavaLegacy),
        ] {
            assert_refused(&hex(&format!("{head} {buckets}")), format, "bucket keys");
        }
    }
    let negative_last = hex(&format!("01 00000002 00000000 {ONE} ffffffff {ONE}"));
    assert_refused(&negative_last, Format::Roaring64JavaLegacy, "-1 follows 0");
}

#[test]
fn bytes_in_another_format_are_refused_and_that_format_is_named() {
    let names = "ROARING32 ROARING64 ROARING64_JAVA_LEGACY DELETION_VECTOR DELTA_INLINE";
    for (actual, name) in FORMATS.into_iter().zip(names.split(' ')) {
        for set in [sample(), Set::from_iter([(1, 1)]), Set::default()] {
            let bytes = encoded(&set, actual, Runs::Never);
            for named in FORMATS.into_iter().filter(|&named| named != actual) {
                assert_refused(&bytes, named, &format!("valid as {name}"));
            }
        }
    }
}

#[test]
fn the_tree_layout_of_java_is_refused_and_the_accepted_formats_are_named() {
    assert_refused(&[0], Format::Roaring64, "Roaring64Bitmap");
    assert_refused(&[0], Format::Roaring64JavaLegacy, "ROARING32, ROARING64,");
}

#[test]
fn a_deletion_vector_is_checked_against_its_frame() {
    let format = Format::DeletionVector;
    let record = encoded(&sample(), format, Runs::Sometimes);
    let (end, mut changed) = (record.len(), record.clone());
    changed[end - 1] ^= 1;
    assert_refused(&changed, format, "CRC");
    assert_refused(&record[..end - 1], format, "truncated");
    assert_refused(&record[..end - 8], format, "exactly 8 bytes short");
    assert_refused(&[&[1], &record[..]].concat(), format, "at offset 1");
    assert_refused(&wrap(&hex("01020304"), format), format, "magic");
    let followed = [&record[..], b"the next record"].concat();
    check::bitmap(&followed, format, Some(&sample()), &mut seeded(0));
}

#[test]
fn text_that_is_not_z85_is_refused() {
    for (text, cause) in [
        ("^Bg9^0", "has 6 characters"),
        ("^Bg9^00 00", "at character 5"),
        ("#####", "not Z85"),
        ("###31", "not Z85"),
        ("###00^Bg9^", "at character 0"),
        ("", "cardinality is 0"),
        ("00000", "magic"),
    ] {
        assert_refused(text.as_bytes(), Format::DeltaInline, cause);
    }
}

#[test]
fn every_truncation_is_refused() {
    for format in FORMATS {
        let bytes = encoded(&sample(), format, Runs::Sometimes);
        for len in 0..bytes.len() {
            check::bitmap(&bytes[..len], format, None, &mut seeded(0));
        }
    }
}

#[test]
fn a_changed_byte_is_refused_or_read_as_the_model_reads_it() {
    let random = &mut seeded(0);
    let (mut refused, mut read) = (0, 0);
    for format in FORMATS {
        for runs in [Runs::Never, Runs::Sometimes, Runs::Always] {
            let content = Encoder { runs, random }.content(&sample(), format);
            for at in 0..content.len() {
                for flip in [1, 0x80, random.random()] {
                    let mut changed = content.clone();
                    changed[at] ^= flip;
                    let bytes = wrap(&changed, format);
                    let expected = decode(&bytes, format);
                    check::bitmap(&bytes, format, expected.as_ref(), random);
                    *expected.map_or(&mut refused, |_| &mut read) += 1;
                }
            }
        }
    }
    assert!(
        refused > 100 && read > 100,
        "{refused} refused, {read} read"
    );
}
