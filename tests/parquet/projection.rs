//! Which columns come back, and in what order.

use std::collections::HashMap;

use arrow::datatypes::{DataType, Field};
use bytes::Bytes;
use parquet::arrow::PARQUET_FIELD_ID_META_KEY;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rowsift::ErrorKind::InvalidArgument;
use rowsift::{Counter, ParquetOptions};

use crate::support::model::{Table, shape, steps};
use crate::support::read::{assert_fails, drain, open, options, projecting, reader, rows};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};
use crate::support::{generate, import};

const ROWS: [u64; 7] = [0, 1, 2, 57, 58, 130, 199];

fn with_id(field: Field, id: i32) -> Field {
    let id = (PARQUET_FIELD_ID_META_KEY.to_owned(), id.to_string());
    field.with_metadata(HashMap::from([id]))
}

fn orders() -> Bytes {
    let leaf = |name, id| with_id(Field::new(name, DataType::Int32, true), id);
    let pair = |name, id, [a, b]: [&'static str; 2]| {
        let fields = vec![leaf(a, id + 1), leaf(b, id + 2)];
        with_id(Field::new_struct(name, fields, true), id)
    };
    let key = with_id(Field::new("key", DataType::Utf8, false), 41);
    let value = pair("value", 42, ["low", "high"]);
    let bounds = Field::new_map("bounds", "key_value", key, value, false, true);
    let lines = Field::new_list("lines", pair("element", 31, ["item", "count"]), true);
    let fields = vec![
        leaf("id", 1),
        leaf("buyer.city", 2),
        pair("buyer", 20, ["city", "zip"]),
        with_id(lines, 30),
        with_id(bounds, 40),
    ];
    let batch = generate::batch(&mut StdRng::seed_from_u64(5), fields, 200);
    write::file(&batch, pages_of(50))
}

/// Paths, written with slashes between their steps and spaces between them.
fn paths(text: &str) -> Vec<Vec<String>> {
    let path = |path: &str| path.split('/').map(str::to_owned).collect();
    text.split(' ').map(path).collect()
}

fn by_name(text: &str) -> ParquetOptions {
    projecting(&paths(text))
}

#[test]
fn fields_come_back_in_the_order_first_named_at_every_level() {
    let file = orders();
    let whole = Table::of(&file).take(&ROWS);
    for projection in [
        "lines id",
        "id id",
        "buyer.city buyer/city",
        "buyer/zip id buyer/city",
        "buyer/zip buyer",
        "buyer buyer/zip",
        "lines/element",
        "lines/element/count",
        "lines/element/count lines/element/item",
        "bounds/key",
        "bounds/value/high",
        "bounds/value/high bounds/key bounds/value/low",
    ] {
        let read = rows(&file, Some(&ROWS), &by_name(projection)).unwrap();
        read.assert_is(&whole.project(&paths(projection)), projection);
    }
}

#[test]
fn field_ids_name_fields_at_any_depth_and_mix_with_names() {
    let file = orders();
    let ids = options(|o| o.field_id(44).column(&["id"]).field_id(32).field_id(20));
    let expected = paths("bounds/value/high id lines/element/item buyer");
    let expected = Table::of(&file).take(&ROWS).project(&expected);
    let read = rows(&file, Some(&ROWS), &ids).unwrap();
    read.assert_is(&expected, "ids");
}

#[test]
fn the_schema_carries_every_field_id() {
    fn ids(field: &Field) -> Vec<i32> {
        let own = field.metadata().get(PARQUET_FIELD_ID_META_KEY);
        let below = steps(field).into_iter().flat_map(|(_, child)| ids(child));
        own.map(|id| id.parse().unwrap())
            .into_iter()
            .chain(below)
            .collect()
    }
    let fields = import::fields(open(&orders()).schema().unwrap());
    assert_eq!(shape(&fields), shape(&Table::of(&orders()).fields));
    let expected = [1, 2, 20, 21, 22, 30, 31, 32, 33, 40, 41, 42, 43, 44];
    assert_eq!(ids(&Field::new_struct("", fields, false)), expected);
}

#[test]
fn an_unknown_field_is_refused_by_name() {
    for (options, name) in [
        (by_name("id price"), "price"),
        (by_name("ID"), "id"),
        (by_name("buyer/street"), "street"),
        (by_name("id/deeper"), "deeper"),
        (by_name("lines/count"), "count"),
        (options(|o| o.field_id(-77)), "-77"),
        (options(|o| o.column(&[])), "path"),
        (options(|o| o.position_column("id")), "id"),
    ] {
        assert_fails(rows(&orders(), None, &options), InvalidArgument, name);
    }
}

#[test]
fn a_name_that_arrow_cannot_carry_is_an_error() {
    let result = rows(&orders(), None, &options(|o| o.position_column("a\0b")));
    assert!(result.unwrap_err().to_string().contains("NUL"));
}

#[test]
fn an_empty_projection_counts_rows_and_reads_nothing() {
    let (file, recorder) = Recorder::open(&orders());
    let mut counting = reader(&file, &ROWS, &options(|o| o.no_columns()));
    let counted = drain(&mut counting).unwrap();
    assert_eq!((counted.fields.len(), counted.rows.len()), (0, ROWS.len()));
    assert_eq!(counting.counter(Counter::Rows), ROWS.len() as u64);

    let positions = options(|o| o.no_columns().position_column("_pos"));
    let table = drain(&mut reader(&file, &ROWS, &positions)).unwrap();
    assert_eq!(shape(&table.fields), "_pos: UInt64");
    assert_eq!(table.numbers(0), ROWS);
    assert!(recorder.take_calls().is_empty());
}
