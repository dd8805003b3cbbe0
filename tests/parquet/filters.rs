//! Which rows a filter selects, and which filters are refused. tests/python holds them to DuckDB.

use std::thread;

use arrow::array::{Float32Array, Float64Array, Int8Array, UInt64Array};
use bytes::Bytes;
use parquet::data_type::{ByteArrayType, Int96Type};
use parquet::file::properties::EnabledStatistics;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rowsift::ErrorKind::{Corrupt, InvalidArgument, LimitExceeded};
use rowsift::Op::{Eq, Ge, Gt, In, IsNull, Le, Lt, Ne, StartsWith};
use rowsift::Precision::{Exact, Pages};
use rowsift::{Cache, Filter, Literal, Op, ParquetOptions, Result};

use crate::properties::seeds;
use crate::support::generate::{self, one_of};
use crate::support::model::Table;
use crate::support::parts::{Parts, id};
use crate::support::predicate::Predicate;
use crate::support::read::{assert_fails, listed, open, options, selection, take};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};

pub fn test<'a>(column: &str, op: Op, literal: impl Into<Literal<'a>>) -> Filter {
    Filter::test(&[column], op, &[literal.into()]).unwrap()
}

pub fn passing(file: &Bytes, filter: &Filter) -> Result<Vec<u64>> {
    Ok(listed(&open(file).select(
        filter,
        None,
        None,
        &ParquetOptions::new(),
        Exact,
    )?))
}

#[test]
fn random_filters_on_random_files_equal_the_model() {
    let mut pruned = 0;
    for seed in seeds() {
        let rng = &mut StdRng::seed_from_u64(seed);
        let fields = Vec::from_iter(
            [0, 0, 0, 2]
                .into_iter()
                .enumerate()
                .map(|(n, depth)| generate::field(rng, &format!("c{n}"), depth)),
        );
        let rows = one_of(rng, &[1, 65, 1000, 3000]);
        let batch = generate::batch(rng, fields, rows);
        let (mut properties, layout) = generate::layout(rng, &batch);
        if rng.random() {
            let cut = one_of(rng, &[None, Some(2), Some(17)]);
            properties = (properties.set_statistics_enabled(EnabledStatistics::Page))
                .set_statistics_truncate_length(cut)
                .set_column_index_truncate_length(cut);
        }
        let bytes = write::file(
            &batch,
            properties.set_bloom_filter_enabled(rng.random_bool(0.3)),
        );
        let file = if rng.random() {
            open(&bytes)
        } else {
            Recorder::open(&bytes).0
        };
        let (whole, cache) = (Table::of(&bytes), Cache::new(one_of(rng, &[5000, 1 << 30])));
        for depth in [0, 0, 0, 0, 0, 0, 1, 2, 3, 5] {
            let Predicate {
                filter,
                text,
                values,
            } = Predicate::random(rng, &whole, depth);
            let [include, exclude] = [0.4, 0.2].map(|chance| {
                rng.random_bool(chance)
                    .then(|| selection(&generate::positions(rng, rows)))
            });
            let is_asked = |row: &u64| {
                include.as_ref().is_none_or(|it| it.contains(*row))
                    && !exclude.as_ref().is_some_and(|it| it.contains(*row))
            };
            let asked = Vec::from_iter((0..rows as u64).filter(is_asked));
            let mut options = options(|o| {
                o.ignore_offset_index(rng.random_bool(0.2))
                    .read_ahead(one_of(rng, &[0, 1 << 20]))
            });
            if rng.random_bool(0.3) {
                options.cache(&cache);
            }
            let [exact, pages] = [Exact, Pages].map(|precision| {
                file.select(
                    &filter,
                    include.as_ref(),
                    exclude.as_ref(),
                    &options,
                    precision,
                )
                .unwrap()
            });
            let expected = Vec::from_iter(
                asked
                    .iter()
                    .copied()
                    .filter(|&row| values[row as usize] == Some(true)),
            );
            assert!(listed(&exact) == expected, "seed {seed}: {text}\n{layout}");
            assert_eq!(
                exact.and_not(&pages).unwrap().cardinality(),
                0,
                "seed {seed}: {text}"
            );
            assert_eq!(
                pages.and_not(&selection(&asked)).unwrap().cardinality(),
                0,
                "seed {seed}: {text}"
            );
            pruned += usize::from(pages.cardinality() < asked.len() as u64);
        }
    }
    assert!(pruned >= seeds().count() / 2, "{pruned}");
}

#[test]
fn numbers_compare_by_exact_value() {
    let number = |integer, scale| Literal::Number { integer, scale };
    let file = |batch| {
        write::file(
            &batch,
            pages_of(2).set_statistics_enabled(EnabledStatistics::Page),
        )
    };
    let bytes = file(write::column("n", Int8Array::from(vec![-128, -1, 2, 127])));
    let longs = file(write::column(
        "n",
        UInt64Array::from(vec![0, (1 << 53) + 1, u64::MAX]),
    ));
    let doubles = file(write::column(
        "n",
        Float64Array::from(vec![-0.0, 0.1, 0.5, f64::MAX, f64::INFINITY, -f64::NAN]),
    ));
    let floats = file(write::column(
        "n",
        Float32Array::from(vec![0.1, 16_777_216.0]),
    ));
    let cases: [(&Bytes, Op, Literal<'_>, &[u64]); 22] = [
        (&bytes, Eq, number(200, 2), &[2]),
        (&bytes, Eq, number(25, 1), &[]),
        (&bytes, Le, number(-5, 1), &[0, 1]),
        (&bytes, Gt, number(-15, 1), &[1, 2, 3]),
        (&bytes, Ne, 383.into(), &[0, 1, 2, 3]),
        (&bytes, Lt, number(1, i32::MIN), &[0, 1, 2, 3]),
        (&bytes, Gt, number(-1, i32::MAX), &[2, 3]),
        (&bytes, Ge, 1.5.into(), &[2, 3]),
        (&bytes, Lt, f64::NAN.into(), &[0, 1, 2, 3]),
        (&bytes, Le, f64::NEG_INFINITY.into(), &[]),
        (&longs, Gt, (-1).into(), &[0, 1, 2]),
        (&longs, Gt, 9_007_199_254_740_992.0.into(), &[1, 2]),
        (
            &longs,
            Eq,
            Literal::WideNumber {
                bytes: &[255, 255, 255, 255, 255, 255, 255, 255, 0],
                scale: 0,
            },
            &[2],
        ),
        (&doubles, Eq, 0.into(), &[0]),
        // The float nearest to a tenth is above it.
        (&doubles, Le, number(1, 1), &[0]),
        (&doubles, Eq, number(5, 1), &[2]),
        (&doubles, Gt, number(1, -400), &[4, 5]),
        (&doubles, Lt, number(1, 400), &[0]),
        (&doubles, Eq, f64::NAN.into(), &[5]),
        (&floats, Eq, 0.1.into(), &[]),
        (&floats, Eq, f64::from(0.1_f32).into(), &[0]),
        (&floats, Lt, 16_777_217.into(), &[0, 1]),
    ];
    for (file, op, literal, expected) in cases {
        assert_eq!(
            passing(file, &test("n", op, literal)).unwrap(),
            expected,
            "{op:?} {literal:?}"
        );
    }
}

#[test]
fn int96_is_seconds_and_a_decimal_may_have_any_length() {
    let instants = [
        [0, 0, 2_440_587],
        [500_000_000, 0, 2_440_588],
        [0, 0, 5_000_000],
    ]
    .map(|words| Vec::from(words).into());
    let file = write::declared::<Int96Type>(
        "int96 a",
        &instants,
        pages_of(1).set_statistics_enabled(EnabledStatistics::Page),
    );
    assert_eq!(passing(&file, &test("a", Ge, 0.5)).unwrap(), [1, 2]);
    assert_eq!(passing(&file, &test("a", Eq, -86_400)).unwrap(), [0]);
    let decimals = [&[0xff][..], &[0, 0, 1], &[1, 0]].map(|bytes| bytes.to_vec().into());
    let file = write::declared::<ByteArrayType>("binary a (DECIMAL(9,2))", &decimals, pages_of(3));
    assert_eq!(passing(&file, &test("a", Lt, 1)).unwrap(), [0, 1]);
}

#[test]
fn a_bad_filter_names_its_column() {
    let file = write::paged_people();
    let under_list = Filter::test(&["tags", "element"], IsNull, &[]).unwrap();
    for (filter, cause) in [
        (test("nmae", Eq, "x"), "no column `nmae`"),
        (test("name", Eq, 1), "column `name`: it holds strings"),
        (test("id", StartsWith, "1"), "column `id`: it holds numbers"),
        (
            test("id", Lt, -1).and(&test("id", Eq, true)).unwrap(),
            "with a boolean",
        ),
        (test("tags", Eq, 1), "column `tags`"),
        (under_list, "column `tags.element`: it is under a list"),
    ] {
        assert_fails(passing(&file, &filter), InvalidArgument, cause);
    }
    for (op, literals) in [
        (Eq, &[][..]),
        (IsNull, &[1.into()]),
        (StartsWith, &[1.into()]),
    ] {
        assert_fails(
            Filter::test(&["id"], op, literals),
            InvalidArgument,
            "column `id`",
        );
    }
}

#[test]
fn large_filters_work_on_a_small_stack() {
    let file = write::paged_people();
    let run =
        move || {
            let evens = Vec::from_iter((0..3000).step_by(2));
            let list = Vec::from_iter((0..100_000).map(|n| Literal::from(2 * n)));
            assert_eq!(
                passing(&file, &Filter::test(&["id"], In, &list).unwrap()).unwrap(),
                evens
            );

            let chain = |join: &dyn Fn(Filter, i64) -> Result<Filter>| {
                (1..10_000).try_fold(test("id", Eq, 0), join).unwrap()
            };
            assert_eq!(
                passing(&file, &chain(&|all, n| all.or(&test("id", Eq, 2 * n)))).unwrap(),
                evens
            );
            let nested = chain(&|all, n| {
                test("id", Ge, 0)
                    .and(&all.not()?.not()?)?
                    .or(&test("id", Eq, 2 * n))
            });
            assert_eq!(passing(&file, &nested).unwrap(), evens);
            let pairs =
                chain(&|all, n| {
                    all.or(&test("id", Eq, 2 * n)
                        .and(&test("name", Ne, "").or(&Filter::test(&["name"], IsNull, &[])?)?)?)
                });
            assert_eq!(passing(&file, &pairs).unwrap(), evens);
        };
    thread::Builder::new()
        .stack_size(96 << 10)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn a_filter_past_the_limit_is_refused_as_it_is_made() {
    let doubled = (0..64).try_fold(test("id", Eq, 0), |filter, _| filter.or(&filter));
    assert_fails(doubled, LimitExceeded, "limit of 2000000");
    let wide = Literal::WideNumber {
        bytes: &[1; 257],
        scale: 0,
    };
    assert_fails(
        Filter::test(&["id"], Eq, &[wide]),
        LimitExceeded,
        "257 bytes",
    );
}

#[test]
fn selections_that_span_slabs_and_containers_are_whole() {
    let properties = pages_of(30_000).set_max_row_group_row_count(Some(550_001));
    let file = open(&write::file(&write::ids(2_300_000), properties));
    let filter = test("id", Gt, 70_000)
        .and(&test("id", Ne, 1_100_002))
        .unwrap();
    let selected = file
        .select(&filter, None, None, &ParquetOptions::new(), Exact)
        .unwrap();
    assert!(
        listed(&selected)
            .into_iter()
            .eq((70_001..2_300_000).filter(|&n| n != 1_100_002))
    );
}

#[test]
fn a_reader_that_follows_finds_the_filters_pages_in_the_cache() {
    let (file, recorder) = Recorder::open(&write::paged_people());
    let options = options(|o| o.cache(&Cache::new(1 << 30)).column(&["name"]));
    let selected = file
        .select(&test("name", Eq, "name-7"), None, None, &options, Exact)
        .unwrap();
    recorder.take_calls();
    assert_eq!(take(&file, &listed(&selected), &options).rows.len(), 55);
    assert!(recorder.take_calls().is_empty());
}

#[test]
fn a_wrong_index_is_dropped_and_a_wrong_page_is_not_believed() {
    let mut parts = Parts::of(&write::file(&write::ids(300), pages_of(100)));
    let shifted = parts.with_index(0, |index| index.set(&[id::LOCATIONS, 1, id::FIRST_ROW], 90));
    assert_eq!(passing(&shifted, &test("id", Eq, 150)).unwrap(), [150]);
    parts.chunks[0][0]
        .header
        .set(&[id::DATA_V1, id::VALUES], 90);
    let include = selection(&[5, 150]);
    let selected = open(&parts.assemble()).select(
        &test("id", Eq, 150),
        Some(&include),
        None,
        &ParquetOptions::new(),
        Exact,
    );
    assert_fails(selected, Corrupt, "fewer rows");
}
