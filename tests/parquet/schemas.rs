//! Schemas as older or careless writers spell them. The expected types are the format's, from its
//! backward-compatibility rules.

use rowsift::ErrorKind::Corrupt;
use rowsift::ParquetOptions;

use crate::support::levels;
use crate::support::model::{Table, Value, shape};
use crate::support::parts::{Parts, id};
use crate::support::read::{assert_fails, assert_same_rows, open, rows, scanner};
use crate::support::thrift::{Thrift, int32};
use crate::support::write::{self, pages_of};

fn text(value: &Value) -> String {
    let inside = || Vec::from_iter(value.children().iter().map(text)).join(",");
    match value {
        Value::Null => "null".into(),
        Value::Leaf(_) => value.integer().unwrap().to_string(),
        Value::List(_) => format!("[{}]", inside()),
        Value::Struct(_) => format!("({})", inside()),
    }
}

#[test]
fn a_repeated_group_of_one_repeated_field_is_the_element() {
    let entries = "repeated group map (MAP_KEY_VALUE) { required int32 k; required int32 v; }";
    let elements = "repeated group list { required int32 element; }";
    for (annotation, inside, kind, expected) in [
        (
            "(LIST)",
            "repeated int32 array;",
            "list<Int32>",
            "([[0,1],[2],[]])",
        ),
        ("(LIST)", elements, "list<Int32>", "([[0,1],[2],[]])"),
        (
            "(MAP)",
            entries,
            "map<Int32, Int32>",
            "([[(0,0),(1,1)],[(2,2)],[]])",
        ),
        (
            "(MAP_KEY_VALUE)",
            entries,
            "map<Int32, Int32>",
            "([[(0,0),(1,1)],[(2,2)],[]])",
        ),
        (
            "",
            "repeated int32 b;",
            "struct<b: list<Int32>>",
            "([([0,1]),([2]),([])])",
        ),
    ] {
        for name in ["array", "a_tuple", "list"] {
            let schema = format!(
                "required group a (LIST) {{ repeated group {name} {annotation} {{ {inside} }} }}"
            );
            let file = levels::file(&schema, &[vec![(0, 2), (2, 2), (1, 2), (1, 1)]], true);
            let read = rows(&file, None, &ParquetOptions::new()).unwrap();
            assert_eq!(shape(&read.fields), format!("a: list<{kind}>"), "{schema}");
            assert_eq!(text(&read.rows[0]), expected, "{schema}");
        }
    }
}

#[test]
fn a_null_key_is_read_and_only_arrow_refuses_it() {
    let schema =
        "required group a (MAP) { repeated group map { optional int32 k; optional int32 v; } }";
    let file = open(&levels::file(schema, &[vec![(0, 2), (0, 1)]], true));
    let mut reader = scanner(&file, ParquetOptions::new().batch_size(1));
    let mut next = || reader.next_batch().unwrap().unwrap().into_arrow();
    next().unwrap();
    assert_fails(next(), Corrupt, "null key");
}

#[test]
fn elements_that_other_readers_overlook() {
    let file = write::file(&write::people(60), pages_of(20));
    let (parts, children) = (Parts::of(&file), 5);
    let negative = parts.with_footer(|footer| *footer.at(&[id::SCHEMA, 1, children]) = int32(-1));
    assert_same_rows(&negative, &file, "a column of -1 children");

    let outside = parts.with_footer(|footer| footer.set(&[id::SCHEMA, 0, children], 2));
    let two = Table::of(&file).project(&[vec!["id".into()], vec!["name".into()]]);
    rows(&outside, None, &ParquetOptions::new())
        .unwrap()
        .assert_is(&two, "a field outside the root");

    let latin = parts
        .with_footer(|footer| *footer.at(&[id::SCHEMA, 1, 4]) = Thrift::Binary(b"n\xe9".to_vec()));
    let read = rows(&latin, None, &ParquetOptions::new()).unwrap();
    assert_eq!(read.fields[0].name(), "n\u{fffd}");
    assert_eq!(read.rows, Table::of(&file).rows);
}
