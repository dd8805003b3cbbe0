//! What metadata rules out, what that saves, and which metadata is not believed.

use arrow::array::{Float64Array, Int64Array, StringArray, UInt32Array};
use bytes::Bytes;
use parquet::file::properties::{EnabledStatistics, WriterPropertiesBuilder};
use rowsift::Op::{Eq, Ge, Gt, IsNull, Lt};
use rowsift::Precision::{Exact, Pages};
use rowsift::{Filter, Precision};

use crate::filters::{passing, test};
use crate::support::layout::{Layout, needed, union};
use crate::support::parts::{Parts, id};
use crate::support::read::{exact, listed};
use crate::support::recorder::Recorder;
use crate::support::thrift::Thrift;
use crate::support::write::{self, pages_of};

fn in_groups(statistics: EnabledStatistics) -> WriterPropertiesBuilder {
    pages_of(100)
        .set_max_row_group_row_count(Some(1000))
        .set_statistics_enabled(statistics)
}

/// The selected rows, and the first row of each data page that was fetched.
fn selected(bytes: &Bytes, filter: &Filter, precision: Precision) -> (Vec<u64>, Vec<u64>) {
    let (file, recorder) = Recorder::open(bytes);
    let rows = listed(
        &file
            .select(filter, None, None, &exact(), precision)
            .unwrap(),
    );
    let (fetched, mut pages) = (
        union(recorder.take_calls().concat()),
        Layout::of(bytes).pages,
    );
    pages.retain(|page| {
        fetched
            .iter()
            .any(|range| range.start < page.bytes.end && page.bytes.start < range.end)
    });
    (rows, pages.iter().map(|page| page.rows.start).collect())
}

fn rows(range: std::ops::Range<u64>) -> Vec<u64> {
    range.collect()
}

#[test]
fn statistics_rule_out_row_groups_and_the_column_index_pages() {
    let filter = test("id", Ge, 1250).and(&test("id", Lt, 1530)).unwrap();
    let file = |statistics| write::file(&write::ids(3000), in_groups(statistics));
    assert_eq!(
        selected(&file(EnabledStatistics::None), &filter, Pages),
        (rows(0..3000), vec![])
    );
    assert_eq!(
        selected(&file(EnabledStatistics::Chunk), &filter, Pages),
        (rows(1000..2000), vec![])
    );
    assert_eq!(
        selected(&file(EnabledStatistics::Page), &filter, Pages),
        (rows(1200..1600), vec![])
    );
    // The two pages between are proved to pass.
    assert_eq!(
        selected(&file(EnabledStatistics::Page), &filter, Exact),
        (rows(1250..1530), vec![1200, 1500])
    );
}

#[test]
fn bloom_filters_and_dictionaries_rule_out_what_lies_between_the_bounds() {
    // Each row group has every third number.
    let numbers = || (0..3000).map(|n| n % 1000 / 10 * 3 + n / 1000);
    let texts = write::column(
        "n",
        StringArray::from_iter_values(numbers().map(|n| n.to_string())),
    );
    let numbers = write::column("n", Int64Array::from_iter_values(numbers()));
    let base = || in_groups(EnabledStatistics::Chunk);
    for properties in [
        base().set_bloom_filter_enabled(true),
        base().set_dictionary_enabled(true),
    ] {
        for (batch, filter) in [
            (&numbers, test("n", Eq, 151)),
            (&texts, test("n", Eq, "151")),
        ] {
            let file = write::file(batch, properties.clone());
            assert_eq!(selected(&file, &filter, Pages), (rows(1000..2000), vec![]));
            assert_eq!(
                selected(&file, &filter, Exact),
                (rows(1500..1510), Vec::from_iter((1000..2000).step_by(100)))
            );
        }
    }
}

#[test]
fn a_later_column_is_read_only_for_the_rows_still_undecided() {
    let bytes = write::paged_people();
    let (layout, (file, recorder)) = (Layout::of(&bytes), Recorder::open(&bytes));
    let filter = test("id", Eq, 1234)
        .and(&Filter::test(&["tags"], IsNull, &[]).unwrap().not().unwrap())
        .unwrap();
    assert_eq!(
        listed(&file.select(&filter, None, None, &exact(), Exact).unwrap()),
        [1234]
    );
    let (start, len) = layout.metadata.row_group(1).column(2).byte_range();
    let mut fetched = recorder.take_calls().concat();
    fetched.retain(|range| (start..start + len).contains(&range.start));
    assert_eq!(fetched, needed(&layout.touched(&[1234])[2..]));
}

/// The file with other statistics for its one chunk: each field's id, and its bytes.
fn claiming(file: &Bytes, fields: &[(i16, &[u8])], has_order: bool) -> Bytes {
    Parts::of(file).with_footer(|footer| {
        let fields = fields
            .iter()
            .map(|&(id, bytes)| (id, Thrift::Binary(bytes.into())));
        *footer.at(&id::of_column(0, id::STATISTICS)) = Thrift::Struct(fields.collect());
        if !has_order {
            footer.remove(&[id::COLUMN_ORDERS]);
        }
    })
}

#[test]
fn doubtful_statistics_drop_no_row() {
    const OLD_MAX: i16 = 1;
    const OLD_MIN: i16 = 2;
    const MAX: i16 = 5;
    const MIN: i16 = 6;
    let file = |batch| write::file(&batch, pages_of(10));
    let floats = file(write::column(
        "a",
        Float64Array::from(vec![Some(-0.0), Some(f64::NAN), Some(2.0), None]),
    ));
    let texts = file(write::column(
        "a",
        StringArray::from(vec!["a", "é", "sixteen letters, and more"]),
    ));
    let unsigned = file(write::column("a", UInt32Array::from(vec![1, u32::MAX])));
    let [zero, two, nan] = [0.0, 2.0, f64::NAN].map(f64::to_le_bytes);
    let is_null = Filter::test(&["a"], IsNull, &[]).unwrap();
    let cases = [
        (
            claiming(&floats, &[(MAX, &two), (MIN, &zero)], true),
            test("a", Gt, 5),
            1,
        ),
        (
            claiming(&floats, &[(MAX, &two), (MIN, &zero)], true),
            test("a", Eq, -0.0),
            0,
        ),
        (
            claiming(&floats, &[(MAX, &two), (MIN, &zero)], true),
            is_null,
            3,
        ),
        (
            claiming(&floats, &[(MAX, &nan), (MIN, &two)], true),
            test("a", Lt, 1),
            0,
        ),
        (
            claiming(&floats, &[(MAX, &zero), (MIN, &two)], true),
            test("a", Eq, 2),
            2,
        ),
        (
            claiming(&floats, &[(MAX, &two[..4]), (MIN, &[])], true),
            test("a", Eq, 2),
            2,
        ),
        (
            claiming(&texts, &[(OLD_MAX, b"t"), (OLD_MIN, b"a")], true),
            test("a", Eq, "é"),
            1,
        ),
        (
            claiming(&texts, &[(MAX, b"t"), (MIN, b"a")], false),
            test("a", Eq, "é"),
            1,
        ),
        (
            claiming(&texts, &[(MAX, b"sixteen letters,"), (MIN, b"a")], true),
            test("a", Eq, "sixteen letters, and more"),
            2,
        ),
        (
            claiming(
                &unsigned,
                &[(OLD_MAX, &[1, 0, 0, 0]), (OLD_MIN, &[0; 4])],
                true,
            ),
            test("a", Gt, 5),
            1,
        ),
    ];
    for (case, (file, filter, row)) in cases.iter().enumerate() {
        assert_eq!(passing(file, filter).unwrap(), [*row], "case {case}");
    }
    // The same bounds are believed where nothing is in doubt.
    let believed = claiming(&texts, &[(MAX, b"t"), (MIN, b"a")], true);
    assert_eq!(passing(&believed, &test("a", Eq, "é")).unwrap(), []);
}

#[test]
fn damaged_indexes_and_bloom_filters_never_fail_a_select() {
    let properties = pages_of(10).set_statistics_enabled(EnabledStatistics::Page);
    let file = write::file(
        &write::ids(40),
        properties
            .set_bloom_filter_enabled(true)
            .set_bloom_filter_max_ndv(40),
    );
    let layout = Layout::of(&file);
    let end = layout
        .metadata
        .row_group(0)
        .column(0)
        .offset_index_offset()
        .unwrap() as usize;
    for (at, byte) in
        (layout.data_end as usize..end).flat_map(|at| [(at, 0), (at, 0x19), (at, 0xff)])
    {
        let mut damaged = file.to_vec();
        damaged[at] = byte;
        // A bound that is changed to another sound one cannot be noticed, and may prove anything of its page.
        let passed = passing(&damaged.into(), &test("id", Eq, 25)).unwrap();
        assert!(passed.len() <= 11, "byte {at}");
    }
}
