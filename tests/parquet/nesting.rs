//! Lists, maps and structs: deep, long, empty, null, and in their older spellings.

use std::sync::Arc;

use arrow::array::ListArray;
use arrow::datatypes::{DataType, Field, Int32Type};
use bytes::Bytes;
use parquet::data_type;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::support::generate;
use crate::support::model::Table;
use crate::support::parts::{Parts, id};
use crate::support::read::{assert_reads, assert_reads_any, selections};
use crate::support::write::{self, pages_of};

#[derive(Clone, Copy, Debug)]
enum Nest {
    List,
    Map,
    Struct,
}

impl Nest {
    fn around(self, inner: Field, nullable: bool) -> Field {
        match self {
            Self::List => Field::new_list("list", inner.with_name("element"), nullable),
            Self::Map => {
                let key = Field::new("key", DataType::Utf8, false);
                let value = inner.with_name("value");
                Field::new_map("map", "key_value", key, value, false, nullable)
            }
            Self::Struct => {
                let sibling = Field::new("flag", DataType::Boolean, true);
                Field::new_struct("struct", vec![inner, sibling], nullable)
            }
        }
    }
}

#[test]
fn every_pair_of_nestings_with_every_nullability() {
    let mut rng = StdRng::seed_from_u64(3);
    let nests = [Nest::List, Nest::Map, Nest::Struct];
    for (outer, inner) in nests.into_iter().flat_map(|a| nests.map(|b| (a, b))) {
        for nulls in 0..8 {
            let leaf = Field::new("leaf", DataType::Int32, nulls & 1 != 0);
            let field = outer.around(inner.around(leaf, nulls & 2 != 0), nulls & 4 != 0);
            let batch = generate::batch(&mut rng, vec![field], 200);
            let (case, properties) = generate::one_of(&mut rng, &write::variants(pages_of(30)));
            let case = format!("{outer:?} of {inner:?}, nulls {nulls:03b}, {case}");
            assert_reads_any(&write::file(&batch, properties), case);
        }
    }
}

#[test]
fn forty_levels_of_nesting() {
    let nest = |inner, level: usize| match level % 13 {
        4 => Nest::List.around(inner, true),
        9 if level < 13 => Nest::Map.around(inner, true),
        _ => Nest::Struct.around(inner, level.is_multiple_of(2)),
    };
    let field = (0..40).fold(Field::new("leaf", DataType::Utf8, true), nest);
    let batch = generate::batch(&mut StdRng::seed_from_u64(4), vec![field], 60);
    for (case, properties) in write::variants(pages_of(16)) {
        assert_reads_any(&write::file(&batch, properties), case);
    }
}

#[test]
fn lists_over_tiny_pages_with_whole_pages_passed_over() {
    for (case, properties) in write::variants(pages_of(2)) {
        let file = write::file(&write::people(40), properties);
        let whole = Table::of(&file);
        for first in 0..8 {
            for gap in 1..8 {
                assert_reads(&file, &whole, &[first, first + gap, 39], &case);
            }
        }
    }
}

#[test]
fn a_list_longer_than_a_batch_among_short_ones() {
    let list = |row: i32| Some((0..if row == 20 { 70_000 } else { row % 3 }).map(Some));
    let lists = ListArray::from_iter_primitive::<Int32Type, _, _>((0..40).map(list));
    let batch = write::column("list", lists);
    for (case, properties) in write::variants(pages_of(15)) {
        let file = write::file(&batch, properties);
        let whole = Table::of(&file);
        for rows in [&[19, 21][..], &[20], &[20, 21], &[39]] {
            assert_reads(&file, &whole, rows, &case);
        }
    }
}

/// A file of one int32 leaf, given level by level, with a page for each entry of `pages`.
fn levelled(schema: &str, pages: &[Vec<(i16, i16)>]) -> Bytes {
    let schema = Arc::new(parse_message_type(&format!("message m {{ {schema} }}")).unwrap());
    let properties = pages_of(1).set_write_batch_size(usize::MAX / 2);
    let properties = Arc::new(properties.set_offset_index_disabled(true).build());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, properties).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    let (leaf, mut numbers) = (column.typed::<data_type::Int32Type>(), 0..);
    for page in pages {
        let (repetition, definition): (Vec<_>, Vec<_>) = page.iter().copied().unzip();
        let deepest = leaf.get_descriptor().max_def_level();
        let present = definition.iter().filter(|&&level| level == deepest);
        let values = Vec::from_iter(numbers.by_ref().take(present.count()));
        leaf.write_batch(&values, Some(&definition), Some(&repetition))
            .unwrap();
    }
    column.close().unwrap();
    group.close().unwrap();
    writer.into_inner().unwrap().into()
}

#[test]
fn lists_in_the_spellings_of_older_writers() {
    // Each with its deepest definition level.
    for (schema, deepest) in [
        ("repeated int32 a;", 1),
        ("repeated group a { optional int32 b; }", 2),
        ("optional group a { repeated int32 b; }", 2),
        ("optional group a (LIST) { repeated int32 element; }", 2),
        ("required group a (LIST) { repeated int32 array; }", 1),
        (
            "optional group a (LIST) { repeated group array { required int32 b; } }",
            2,
        ),
        (
            "optional group a (LIST) { repeated group a_tuple { optional int32 b; } }",
            3,
        ),
        (
            "optional group a (LIST) { repeated group bag { optional int32 array_element; } }",
            3,
        ),
        (
            "optional group a (MAP) { repeated group key_value { required int32 key; } }",
            2,
        ),
    ] {
        let shallow = (0..=deepest).map(|level| (0, level));
        let page = Vec::from_iter(shallow.chain([(1, deepest), (1, deepest), (0, 0)]));
        assert_reads_any(&levelled(schema, &vec![page; 5]), schema);
    }
}

/// Version 1 allows it when there is no offset index.
#[test]
fn a_row_that_goes_on_in_the_next_pages() {
    let (start, more) = ((0, 1), (1, 1));
    let pages = [
        vec![start, more, start, more],
        vec![start, more, more],
        vec![start, more, start],
        vec![start, start, more],
    ];
    let mut parts = Parts::of(&levelled("repeated int32 a;", &pages));
    // No writer at hand splits a row, so these pages lose their first row's start afterwards.
    for page in &mut parts.chunks[0][1..3] {
        let length = u32::from_le_bytes(page.body[..4].try_into().unwrap()) as usize;
        assert_eq!((length, page.body[4]), (2, 3), "one bit-packed group");
        page.body[5] |= 1;
    }
    let file = parts.with_footer(|footer| {
        footer.set(&[id::FILE_ROWS], 5);
        footer.set(&[id::ROW_GROUPS, 0, id::GROUP_ROWS], 5);
    });
    let whole = Table::of(&file);
    assert_eq!(whole.rows[1].children()[0].children().len(), 7);
    for rows in selections(5).into_iter().chain([vec![1], vec![3]]) {
        assert_reads(&file, &whole, &rows, "a split row");
    }
}
