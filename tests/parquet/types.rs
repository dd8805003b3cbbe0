//! How Parquet's types become Arrow's, and the values that need a check on the way.

use std::collections::HashMap;
use std::sync::Arc;

use arrow::array::{DictionaryArray, NullArray, RecordBatch};
use arrow::datatypes::{DataType, Int8Type, TimeUnit};
use bytes::Bytes;
use parquet::arrow::ArrowWriter;
use parquet::data_type::{
    ByteArray, ByteArrayType, FixedLenByteArray, FixedLenByteArrayType, Int32Type, Int64Type,
    Int96Type,
};
use rowsift::ErrorKind::Corrupt;
use rowsift::{Int96, ParquetOptions};

use crate::support::model::{Table, Value};
use crate::support::parts::{Parts, id};
use crate::support::read::{assert_fails, assert_reads_any, options, rows};
use crate::support::write::{self, declared, pages_of};

fn read_all(file: &Bytes) -> Table {
    rows(file, None, &ParquetOptions::new()).unwrap()
}

fn leaves(table: &Table) -> Vec<Vec<u8>> {
    let bytes = |row: &Value| match &row.children()[0] {
        Value::Leaf(bytes) => bytes.clone(),
        other => panic!("{other:?} is not a leaf"),
    };
    table.rows.iter().map(bytes).collect()
}

fn byte_arrays(declaration: &str, values: &[&[u8]], dictionary: bool) -> Bytes {
    let values = Vec::from_iter(values.iter().map(|&value| ByteArray::from(value)));
    let properties = pages_of(100).set_dictionary_enabled(dictionary);
    declared::<ByteArrayType>(declaration, &values, properties)
}

fn fixed_arrays(declaration: &str, values: &[Vec<u8>]) -> Bytes {
    let values = Vec::from_iter(values.iter().cloned().map(FixedLenByteArray::from));
    declared::<FixedLenByteArrayType>(declaration, &values, pages_of(100))
}

#[test]
fn converted_types_mean_what_their_logical_types_do() {
    for annotation in "INT_8 INT_16 INT_32 UINT_8 UINT_16 UINT_32 DATE TIME_MILLIS".split(' ') {
        let declaration = format!("int32 a ({annotation})");
        let file = declared::<Int32Type>(&declaration, &[0, 1, 100, 127], pages_of(3));
        assert_reads_any(&file, annotation);
    }
    for annotation in "INT_64 UINT_64 TIME_MICROS TIMESTAMP_MILLIS TIMESTAMP_MICROS".split(' ') {
        let declaration = format!("int64 a ({annotation})");
        let file = declared::<Int64Type>(&declaration, &[0, -1, 86_399_999], pages_of(2));
        assert_reads_any(&file, annotation);
    }
}

#[test]
fn annotations_that_arrow_lacks_keep_their_bytes() {
    for (annotation, expected) in [
        ("UTF8", DataType::Utf8),
        ("JSON", DataType::Utf8),
        ("ENUM", DataType::Binary),
        ("BSON", DataType::Binary),
    ] {
        let table = read_all(&byte_arrays(
            &format!("binary a ({annotation})"),
            &[b"{}"],
            false,
        ));
        assert_eq!(table.fields[0].data_type(), &expected, "{annotation}");
        assert_eq!(leaves(&table), [b"{}"]);
    }
    for (annotation, width) in [("UUID", 16), ("INTERVAL", 12)] {
        let values = [Vec::from_iter(0..width)];
        let declaration = format!("fixed_len_byte_array({width}) a ({annotation})");
        let table = read_all(&fixed_arrays(&declaration, &values));
        let expected = DataType::FixedSizeBinary(width.into());
        assert_eq!(table.fields[0].data_type(), &expected);
        assert_eq!(leaves(&table), values);
    }
}

#[test]
fn an_annotation_that_does_not_fit_its_physical_type_is_ignored() {
    let (converted_type, utf8) = (6, 0);
    let file = Parts::of(&write::file(&write::ids(5), pages_of(5)))
        .with_footer(|footer| footer.set(&[id::SCHEMA, 1, converted_type], utf8));
    let table = read_all(&file);
    assert_eq!(table.fields[0].data_type(), &DataType::Int64);
    assert_eq!(table.numbers(0), [0, 1, 2, 3, 4]);
}

#[test]
fn a_column_of_unknown_type_is_all_nulls() {
    let nulls = [("nothing", Arc::new(NullArray::new(300)) as _, true)];
    let batch = RecordBatch::try_from_iter_with_nullable(nulls).unwrap();
    assert_reads_any(&write::file(&batch, pages_of(100)), "unknown");
}

#[test]
fn the_arrow_schema_stored_in_a_file_is_ignored() {
    let batch = write::column("a", DictionaryArray::<Int8Type>::from_iter(["x", "y", "x"]));
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    let table = read_all(&writer.into_inner().unwrap().into());
    assert_eq!(table.fields[0].data_type(), &DataType::Utf8);
    assert_eq!(table.fields[0].metadata(), &HashMap::new());
    assert_eq!(leaves(&table), [b"x", b"y", b"x"]);
}

#[test]
fn decimals_are_sign_extended_from_any_width() {
    for width in 1..=16usize {
        let precision = ((8 * width - 1) as f64 * 2f64.log10()) as u32;
        let most = 10i128.pow(precision) - 1;
        let numbers = [0, 1, -1, most, -most];
        let values = numbers.map(|n| n.to_be_bytes()[16 - width..].to_vec());
        let annotation = format!("a (DECIMAL({precision},1))");
        let fixed = format!("fixed_len_byte_array({width}) {annotation}");
        let slices = values.each_ref().map(Vec::as_slice);
        for file in [
            fixed_arrays(&fixed, &values),
            byte_arrays(&format!("binary {annotation}"), &slices, false),
            byte_arrays(&format!("binary {annotation}"), &slices, true),
        ] {
            assert_eq!(read_all(&file).integers(0), numbers.map(Some), "{fixed}");
        }
    }
}

#[test]
fn a_decimal_padded_beyond_its_precision_is_read() {
    let numbers = [12_345i128, -12_345];
    let values = numbers.map(|n| n.to_be_bytes().to_vec());
    let file = fixed_arrays("fixed_len_byte_array(16) a (DECIMAL(5,2))", &values);
    assert_eq!(read_all(&file).integers(0), numbers.map(Some));
}

#[test]
fn a_decimal_too_wide_for_its_type_is_never_cut_short() {
    let file = byte_arrays("binary a (DECIMAL(20,0))", &[&[7], &[1; 17]], false);
    let defaults = ParquetOptions::new();
    let first = rows(&file, Some(&[0]), &defaults).unwrap();
    assert_eq!(first.integers(0), [Some(7)]);
    assert_fails(rows(&file, Some(&[1]), &defaults), Corrupt, "decimal");
}

const JULIAN_1970: i64 = 2_440_588;
const DAY_NANOS: i128 = 86_400_000_000_000;

/// A file of INT96 values, each a day since 1970 and nanoseconds from its start.
fn instants(values: &[(i64, i64)], dictionary: bool) -> Bytes {
    let stored = values.iter().map(|&(day, nanos)| {
        vec![
            nanos as u32,
            (nanos >> 32) as u32,
            (day + JULIAN_1970) as u32,
        ]
        .into()
    });
    let properties = pages_of(2).set_dictionary_enabled(dictionary);
    declared::<Int96Type>("int96 a", &Vec::from_iter(stored), properties)
}

#[test]
fn int96_is_rounded_down_to_the_unit_asked_for() {
    // Paimon writes negative nanoseconds before 1970.
    let values = [(0, 0), (19_723, 123_456_789), (-1, 999), (-3, -1_500)];
    for (unit, arrow_unit, nanos_in_unit) in [
        (Int96::Nanos, TimeUnit::Nanosecond, 1),
        (Int96::Micros, TimeUnit::Microsecond, 1_000),
        (Int96::Millis, TimeUnit::Millisecond, 1_000_000),
    ] {
        let nanos = values.map(|(day, nanos)| i128::from(day) * DAY_NANOS + i128::from(nanos));
        let expected = nanos.map(|nanos| Some(nanos.div_euclid(nanos_in_unit)));
        for dictionary in [false, true] {
            let table = rows(
                &instants(&values, dictionary),
                None,
                &options(|o| o.int96(unit)),
            );
            let table = table.unwrap();
            assert_eq!(table.integers(0), expected);
            let timestamp = DataType::Timestamp(arrow_unit, None);
            assert_eq!(table.fields[0].data_type(), &timestamp);
        }
    }
}

#[test]
fn int96_in_the_year_9999_is_right_or_an_error() {
    let last_day = 2_932_896;
    for dictionary in [false, true] {
        let file = instants(&[(1, 0), (last_day, 5_000)], dictionary);
        let error = rows(&file, None, &ParquetOptions::new()).unwrap_err();
        assert!(error.to_string().contains("INT96"), "{error}");
        let unselected = rows(&file, Some(&[0]), &ParquetOptions::new()).unwrap();
        assert_eq!(unselected.integers(0), [Some(DAY_NANOS)]);

        let micros = rows(&file, Some(&[1]), &options(|o| o.int96(Int96::Micros))).unwrap();
        assert_eq!(micros.integers(0), [Some(253_402_214_400_000_005)]);
        let raw = rows(&file, Some(&[1]), &options(|o| o.int96(Int96::Raw))).unwrap();
        let day = (last_day + JULIAN_1970) as u32;
        let stored = [&5_000u64.to_le_bytes()[..], &day.to_le_bytes()].concat();
        assert_eq!(leaves(&raw), [stored]);
    }
}

#[test]
fn only_the_selected_strings_must_be_utf8() {
    let values: [&[u8]; 3] = [b"good", b"\xc1", b"also good"];
    for dictionary in [false, true] {
        let file = byte_arrays("binary title (STRING)", &values, dictionary);
        let error = assert_fails(rows(&file, None, &ParquetOptions::new()), Corrupt, "utf-8");
        assert!(error.to_string().contains("title"), "{error}");
        let good = rows(&file, Some(&[0, 2]), &ParquetOptions::new()).unwrap();
        assert_eq!(leaves(&good), [values[0], values[2]]);

        let binary = rows(&file, None, &options(|o| o.strings_as_binary(true))).unwrap();
        assert_eq!(binary.fields[0].data_type(), &DataType::Binary);
        assert_eq!(leaves(&binary), values);
    }
}

#[test]
fn a_character_split_between_two_strings_is_not_utf8() {
    for dictionary in [false, true] {
        let file = byte_arrays("binary a (STRING)", &[b"caf\xc3", b"\xa9"], dictionary);
        assert_fails(rows(&file, None, &ParquetOptions::new()), Corrupt, "utf-8");
    }
}
