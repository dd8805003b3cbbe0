//! Random schemas, values, layouts, options and calls, against the model.
//!
//! `ROWSIFT_SEEDS=FIRST..END` runs other seeds, or repeats one that failed.

use std::env;
use std::io::Write;
use std::ops::Range;

use arrow::array::ListArray;
use arrow::datatypes::{Field, Int32Type};
use bytes::Bytes;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rowsift::{Cache, Counter, ErrorKind, ParquetFile, ParquetOptions, ParquetReader};

use crate::support::generate::{self, one_of};
use crate::support::model::{Table, steps};
use crate::support::parts::{Parts, id};
use crate::support::read::{next, open, projecting, reader, selection};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};

pub fn seeds() -> Range<u64> {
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
    options.dictionaries(rng.random());
    if rng.random() {
        options.read_ahead(one_of(rng, &[0, 300, 10_000]));
        options.merge_gap(one_of(rng, &[0, 50, 5_000]));
    }
}

/// No random file needs this much, whatever its codecs.
const AMPLE_MEMORY: usize = 64 << 20;

/// Reads `file` in a random way, with skips between the batches. A read that its memory limit
/// stops is repeated under higher ones, until every row has been checked.
///
/// If it had such a limit and many rows to read, says whether the first limit was enough.
fn assert_random_read(
    rng: &mut StdRng,
    file: &Bytes,
    whole: &Table,
    threads: usize,
    case: &str,
) -> Option<bool> {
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
    // Columns then end their batches at different rows, and carry the rest over to the next.
    let first_limit = rng
        .random_bool(0.35)
        .then(|| one_of(rng, &[20_000, 60_000, 200_000]));

    let mut local = tempfile::NamedTempFile::new().unwrap();
    let file = match rng.random_range(0..3) {
        0 => open(file),
        1 => Recorder::open(file).0,
        _ => {
            local.write_all(file).unwrap();
            ParquetFile::open_path(local.path()).unwrap()
        }
    };
    if rng.random() {
        options.cache(&Cache::new(one_of(rng, &[3000, 50_000, 1 << 30])));
    }
    // Earlier reads leave the places of some pages with the file, and some pages in the cache.
    for _ in 0..rng.random_range(0..3) {
        let some = rng.random_range(0..=rows);
        let mut earlier = reader(&file, &generate::positions(rng, some), &options);
        while earlier.next_batch().unwrap().is_some() {}
    }
    let taken = rng.random_bool(0.25).then(|| {
        let picks = (0..expected.rows.len().min(700))
            .map(|_| rng.random_range(0..expected.rows.len() as u64));
        let picks = Vec::from_iter(picks);
        expected = expected.take(&picks);
        Vec::from_iter(picks.iter().map(|&pick| positions[pick as usize]))
    });
    let [include, exclude] = [include, exclude].map(|rows| rows.as_deref().map(selection));
    let mut limit = first_limit;
    loop {
        if let Some(limit) = limit {
            options.memory_limit(limit);
        }
        let case = format!("{case}\n{options:?}");
        let reader = match &taken {
            Some(taken) => ParquetReader::open_take(&file, taken, &options),
            None => ParquetReader::open(&file, include.as_ref(), exclude.as_ref(), &options),
        };
        let read = reader.and_then(|mut one| assert_next_and_skip(rng, &mut one, &expected, &case));
        match (read, limit) {
            (Ok(()), _) => break,
            (Err(error), Some(low @ ..AMPLE_MEMORY))
                if error.kind() == ErrorKind::LimitExceeded =>
            {
                limit = Some(2 * low);
            }
            (Err(error), _) => panic!("{error}\n{case}"),
        }
    }
    (limit.is_some() && expected.rows.len() >= 20).then_some(limit == first_limit)
}

/// A reader that refused every low limit would otherwise never be seen to work within one.
fn assert_often_fits(fits: &[bool]) {
    let fitted = fits.iter().filter(|&&fits| fits).count();
    // A few seeds, given by hand, are no sample.
    if seeds().count() >= 100 {
        assert!(
            fitted >= 5.max(fits.len() / 4),
            "{fitted} of {} reads fit",
            fits.len()
        );
    }
}

fn assert_next_and_skip(
    rng: &mut StdRng,
    reader: &mut ParquetReader,
    rows: &Table,
    case: &str,
) -> rowsift::Result<()> {
    let skips = one_of(rng, &[0.0, 0.1, 0.5]);
    let (mut done, mut returned, total) = (0, 0, rows.rows.len() as u64);
    while done < total {
        if rng.random_bool(skips) {
            let most = one_of(rng, &[2, 70, total]);
            let count = rng.random_range(0..=most);
            let skipped = reader.skip(count)?;
            assert_eq!(skipped, count.min(total - done), "{case}");
            done += skipped;
            continue;
        }
        if rng.random_bool(0.05) {
            reader.set_batch_size(rng.random_range(1..300)).unwrap();
        }
        let batch = next(reader)?;
        let length = batch.rows.len() as u64;
        assert!((1..=total - done).contains(&length), "{length}; {case}");
        batch.assert_is(&rows.take(&Vec::from_iter(done..done + length)), case);
        (done, returned) = (done + length, returned + length);
    }
    assert!(reader.next_batch().unwrap().is_none(), "{case}");
    assert_eq!(reader.counter(Counter::Rows), returned, "{case}");
    Ok(())
}

fn assert_random_files(depth: usize, sizes: &[usize], threads: usize) {
    let mut fits = Vec::new();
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
            fits.extend(assert_random_read(rng, &file, &whole, threads, &case));
        }
    }
    assert_often_fits(&fits);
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

/// The body of a version 1 page of repetition levels, definition levels and values.
fn list_page(entries: &[(u8, u8, i32)]) -> Vec<u8> {
    let runs_of_one = |level: fn(&(u8, u8, i32)) -> u8| {
        let length = (2 * entries.len() as u32).to_le_bytes();
        let runs = entries.iter().flat_map(move |entry| [2, level(entry)]);
        length.into_iter().chain(runs)
    };
    let present = entries.iter().filter(|entry| entry.1 == 3);
    let values = present.flat_map(|entry| entry.2.to_le_bytes());
    let levels = runs_of_one(|entry| entry.0).chain(runs_of_one(|entry| entry.1));
    levels.chain(values).collect()
}

/// With no offset index, a version 1 page may end anywhere in a row.
#[test]
fn rows_cut_across_pages() {
    for seed in seeds() {
        let rng = &mut StdRng::seed_from_u64(seed);
        let (longest, mut entries) = (one_of(rng, &[3, 12, 150]), Vec::new());
        let mut list =
            |row: i32| {
                let is_null = row == 0 || rng.random_bool(0.1);
                let length = if is_null {
                    0
                } else {
                    rng.random_range(0..longest)
                };
                let elements =
                    Vec::from_iter((0..length).map(|_| rng.random_bool(0.8).then(|| rng.random())));
                entries.extend((length == 0).then_some((0, u8::from(!is_null), 0)));
                entries.extend(elements.iter().enumerate().map(
                    |(place, value): (_, &Option<i32>)| {
                        (
                            u8::from(place > 0),
                            2 + u8::from(value.is_some()),
                            value.unwrap_or(0),
                        )
                    },
                ));
                (!is_null).then_some(elements)
            };
        let lists = Vec::from_iter((0..200).map(&mut list));
        let batch = write::column(
            "list",
            ListArray::from_iter_primitive::<Int32Type, _, _>(lists),
        );
        let file = write::file(&batch, pages_of(200).set_offset_index_disabled(true));
        let mut parts = Parts::of(&file);
        let template = parts.chunks[0][0].clone();
        let pages = entries
            .chunks(one_of(rng, &[1, 7, 64, 300]))
            .map(|entries| {
                let mut page = template.clone();
                page.set_body(list_page(entries));
                page.header
                    .set(&[id::DATA_V1, id::VALUES], entries.len() as i64);
                page
            });
        parts.chunks[0] = pages.collect();
        let (whole, threads) = (Table::of(&file), one_of(rng, &[1, 2]));
        assert_random_read(
            rng,
            &parts.assemble(),
            &whole,
            threads,
            &format!("seed {seed}"),
        );
    }
}
