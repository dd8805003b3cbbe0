//! Random schemas, values, layouts, options and calls, against the model.
//!
//! `ROWSIFT_SEEDS=FIRST..END` runs other seeds, or repeats one that failed.

use std::env;
use std::ops::Range;

use arrow::datatypes::Field;
use bytes::Bytes;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rowsift::{Counter, ParquetOptions, ParquetReader};

use crate::support::generate::{self, one_of};
use crate::support::model::{Table, steps};
use crate::support::read::{next, open, projecting, selection};
use crate::support::recorder::Recorder;
use crate::support::write;

fn seeds() -> Range<u64> {
    let text = env::var("ROWSIFT_SEEDS").unwrap_or("0..120".into());
    let (first, end) = text.split_once("..").expect("ROWSIFT_SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

fn random_path(rng: &mut StdRng, field: &Field) -> Vec<String> {
    let (name, child) = one_of(rng, &steps(field));
    let mut path = vec![name.to_owned()];
    if !steps(child).is_empty() && rng.random_bool(0.7) {
        path.extend(random_path(rng, child));
    }
    path
}

/// Settings that change how rows are fetched and batched, and never which.
fn vary_settings(rng: &mut StdRng, options: &mut ParquetOptions, threads: usize) {
    let batch_size = one_of(rng, &[3, 63, 64, 65, 500, 8192]);
    options.batch_size(batch_size).threads(threads);
    options.verify_checksums(rng.random());
    if rng.random() {
        options.read_ahead(one_of(rng, &[0, 300, 10_000]));
        options.merge_gap(one_of(rng, &[0, 50, 5_000]));
    }
}

/// Reads `file` once, in a random way, with skips between the batches.
fn assert_random_read(rng: &mut StdRng, file: &Bytes, whole: &Table, threads: usize, case: &str) {
    let rows = whole.rows.len();
    let include = rng.random_bool(0.8).then(|| generate::positions(rng, rows));
    let exclude = rng.random_bool(0.3).then(|| generate::positions(rng, rows));
    let mut positions = include
        .clone()
        .unwrap_or_else(|| (0..rows as u64).collect());
    positions.retain(|row| {
        exclude
            .as_ref()
            .is_none_or(|e| e.binary_search(row).is_err())
    });

    let (mut options, mut expected) = (ParquetOptions::new(), whole.take(&positions));
    if rng.random_bool(0.3) {
        let root = Field::new_struct("", whole.fields.clone(), false);
        let paths = Vec::from_iter((0..3).map(|_| random_path(rng, &root)));
        (options, expected) = (projecting(&paths), expected.project(&paths));
    }
    let mut expected = expected.with_positions("position", &positions);
    if rng.random_bool(0.2) {
        let limit = rng.random_range(0..=rows);
        options.limit(limit as u64);
        expected.rows.truncate(limit);
    }
    vary_settings(rng, options.position_column("position"), threads);
    let case = format!("{case}\n{options:?}");

    let file = match rng.random() {
        true => open(file),
        false => Recorder::open(file).0,
    };
    let [include, exclude] = [include, exclude].map(|rows| rows.as_deref().map(selection));
    let reader = ParquetReader::open(&file, include.as_ref(), exclude.as_ref(), &options);
    assert_next_and_skip(rng, &mut reader.unwrap(), &expected, &case);
}

fn assert_next_and_skip(rng: &mut StdRng, reader: &mut ParquetReader, rows: &Table, case: &str) {
    let skips = one_of(rng, &[0.0, 0.1, 0.5]);
    let (mut done, mut returned, total) = (0, 0, rows.rows.len() as u64);
    while done < total {
        if rng.random_bool(skips) {
            let most = one_of(rng, &[2, 70, total]);
            let count = rng.random_range(0..=most);
            let skipped = reader.skip(count).unwrap_or_else(|e| panic!("{e}\n{case}"));
            assert_eq!(skipped, count.min(total - done), "{case}");
            done += skipped;
            continue;
        }
        if rng.random_bool(0.05) {
            reader.set_batch_size(rng.random_range(1..300)).unwrap();
        }
        let batch = next(reader).unwrap_or_else(|error| panic!("{error}\n{case}"));
        let length = batch.rows.len() as u64;
        assert!((1..=total - done).contains(&length), "{length}; {case}");
        batch.assert_is(&rows.take(&Vec::from_iter(done..done + length)), case);
        (done, returned) = (done + length, returned + length);
    }
    assert!(reader.next_batch().unwrap().is_none(), "{case}");
    assert_eq!(reader.counter(Counter::Rows), returned, "{case}");
}

fn assert_random_files(depth: usize, sizes: &[usize], threads: usize) {
    for seed in seeds() {
        let rng = &mut StdRng::seed_from_u64(seed * 100 + (depth * 10 + threads) as u64);
        let columns = 0..rng.random_range(1..=3);
        let fields = columns.map(|n| generate::field(rng, &format!("c{n}"), depth));
        let (fields, rows) = (fields.collect(), one_of(rng, sizes));
        let batch = generate::batch(rng, fields, rows);
        let (properties, layout) = generate::layout(rng, &batch);
        let file = write::file(&batch, properties);
        let (whole, case) = (Table::of(&file), format!("seed {seed}, {layout}"));
        for _ in 0..3 {
            assert_random_read(rng, &file, &whole, threads, &case);
        }
    }
}

#[test]
fn flat_columns() {
    assert_random_files(0, &[1, 65, 1000, 4000, 20_000], 1);
}

#[test]
fn lists_maps_and_structs_of_leaves() {
    assert_random_files(1, &[1, 65, 1000, 4000], 1);
}

#[test]
fn deeply_nested_columns() {
    assert_random_files(3, &[1, 65, 400], 1);
}

#[test]
fn on_three_threads() {
    assert_random_files(1, &[1, 65, 1000, 4000], 3);
}
