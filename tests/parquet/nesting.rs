//! Lists, maps and structs: deep, long, empty, null, and in their older spellings.

use arrow::array::ListArray;
use arrow::datatypes::{DataType, Field, Int32Type};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::support::model::Table;
use crate::support::read::{assert_reads, assert_reads_any};
use crate::support::write::{self, pages_of};
use crate::support::{generate, levels};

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
        assert_reads_any(&levels::file(schema, &vec![page; 5], false), schema);
    }
}
