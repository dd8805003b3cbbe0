//! A cache of open pages: what it saves, what it holds, and whose pages it gives out.

use std::sync::Arc;
use std::{fs, thread};

use arrow::array::{Int64Array, ListArray};
use arrow::datatypes::Int32Type;
use bytes::Bytes;
use parquet::basic::Compression;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rowsift::ErrorKind::{Corrupt, LimitExceeded};
use rowsift::{Cache, ParquetFile, ParquetOptions, live_bytes};

use crate::support::heap;
use crate::support::isolate::isolated;
use crate::support::model::Table;
use crate::support::parts::Parts;
use crate::support::read::{assert_fails, drain, open, options, scanner, take};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};

fn cached(cache: &Cache) -> ParquetOptions {
    options(|o| o.cache(cache))
}

#[test]
fn a_warm_lookup_reads_nothing_even_from_a_reopened_file() {
    for (case, properties) in write::variants(pages_of(100).set_dictionary_enabled(true)) {
        let (bytes, cache) = (
            write::file(&write::people(3000), properties),
            Cache::new(1 << 30),
        );
        let expected = Table::of(&bytes).take(&[2500, 7]);
        let look_up = |name: &[u8]| {
            let (file, recorder) = Recorder::open(&bytes);
            take(
                &file.with_identity(name).unwrap(),
                &[2500, 7],
                &cached(&cache),
            )
            .assert_is(&expected, &case);
            (recorder.take_calls().len(), cache.hits(), cache.misses())
        };
        // Each column has two pages and a dictionary.
        assert!(matches!(look_up(b"people"), (1.., 0, 9)), "{case}");
        assert_eq!(look_up(b"people"), (0, 9, 9), "{case}");
        assert!(matches!(look_up(b"others"), (1.., 9, 18)), "{case}");
    }
}

/// Two files with one footer, whose middle values differ.
fn twins() -> [Bytes; 2] {
    [5, 6].map(|n| {
        write::file(
            &write::column("n", Int64Array::from(vec![1, n, 9])),
            pages_of(3),
        )
    })
}

#[test]
fn files_with_no_identity_never_share_pages() {
    let cache = Cache::new(1 << 20);
    let middles = twins().map(|bytes| take(&open(&bytes), &[1], &cached(&cache)).numbers(0));
    assert_eq!(middles, [[5], [6]]);
}

#[test]
fn a_file_that_is_replaced_under_its_name_is_read_anew() {
    let (cache, directory) = (Cache::new(1 << 20), tempfile::tempdir().unwrap());
    let path = directory.path().join("n.parquet");
    let middle = |file: ParquetFile| {
        take(&file.with_identity(b"n").unwrap(), &[1], &cached(&cache)).numbers(0)
    };
    for (seconds, bytes) in [5, 6].into_iter().zip(twins()) {
        fs::write(&path, bytes).unwrap();
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        fs::File::open(&path).unwrap().set_modified(time).unwrap();
        assert_eq!(middle(ParquetFile::open_path(&path).unwrap()), [seconds]);
    }
    // A source has no time, so here it is the footer that differs.
    for (name, n) in [("a", 7), ("b", 8)] {
        let bytes = write::file(
            &write::column(name, Int64Array::from(vec![1, n, 9])),
            pages_of(3),
        );
        assert_eq!(middle(Recorder::open(&bytes).0), [n as u64]);
    }
    assert_fails(
        open(&twins()[0]).with_identity(&[0; 16 << 10 | 1]),
        LimitExceeded,
        "identity",
    );
}

#[test]
fn many_threads_share_a_cache_of_any_size() {
    let files = [
        write::paged_people(),
        write::file(
            &write::people(2000),
            pages_of(64).set_offset_index_disabled(true),
        ),
    ];
    let files = files.map(|bytes| (Table::of(&bytes), Recorder::open(&bytes).0));
    for size in [0, 2000, 10_000, 100_000, 1 << 30] {
        let (cache, files) = (&Cache::new(size), &files);
        thread::scope(|scope| {
            for seed in 0..6 {
                scope.spawn(move || {
                    let rng = &mut StdRng::seed_from_u64(seed);
                    for (whole, file) in files.iter().cycle().take(40) {
                        let positions = [(); 9].map(|()| rng.random_range(0..file.rows()));
                        let taken = take(
                            file,
                            &positions,
                            cached(cache).threads(1 + seed as usize % 2),
                        );
                        taken.assert_is(&whole.take(&positions), size);
                        assert!(cache.bytes() <= size);
                    }
                });
            }
        });
        assert!(cache.hits() > 0 || size < 10_000, "{size}");
    }
}

#[test]
fn a_large_scan_does_not_flush_the_pages_of_lookups() {
    let file = open(&write::file(&write::ids(400_000), pages_of(1000)));
    let (cache, hot) = (Cache::new(300_000), [5, 90_000, 200_500, 399_999]);
    let scan = || {
        let mut reader = scanner(&file, &cached(&cache));
        while reader.next_batch().unwrap().is_some() {}
    };
    for _ in 0..3 {
        take(&file, &hot, &cached(&cache));
    }
    scan();
    let misses = cache.misses();
    take(&file, &hot, &cached(&cache));
    assert_eq!(cache.misses(), misses);
}

#[test]
fn the_heap_agrees_with_its_size_and_it_keeps_no_file_alive() {
    isolated(|| {
        for codec in [Compression::UNCOMPRESSED, Compression::SNAPPY] {
            let properties = pages_of(500)
                .set_dictionary_enabled(true)
                .set_compression(codec);
            let bytes = Arc::<[u8]>::from(&write::file(&write::people(100_000), properties)[..]);
            let (cache, before) = (Cache::new(200_000), live_bytes());
            let file = ParquetFile::open_memory(Arc::clone(&bytes)).unwrap();
            drain(&mut scanner(&file, &cached(&cache))).unwrap();
            drop(file);
            assert_eq!(Arc::strong_count(&bytes), 1);
            let (counted, with) = (cache.bytes(), heap::live());
            drop(cache);
            let held = with - heap::live();
            assert!(
                (100_000..=200_000).contains(&held) && held <= counted,
                "{held} of {counted}"
            );
            assert_eq!(live_bytes(), before);
        }
    });
}

#[test]
fn an_unchecked_page_is_not_given_to_a_reader_that_checks() {
    let mut parts = Parts::of(&write::file(&write::ids(10), pages_of(10))).with_checksums();
    parts.chunks[0][0].body[0] = 99;
    let (file, cache) = (open(&parts.assemble()), Cache::new(1 << 20));
    assert_eq!(take(&file, &[0], &cached(&cache)).numbers(0), [99]);
    let checked = drain(&mut scanner(&file, cached(&cache).verify_checksums(true)));
    assert_fails(checked, Corrupt, "checksum");
}

#[test]
fn rows_far_apart_in_a_long_page_are_found_by_its_marks() {
    let lists = (0..60_000)
        .map(|n| (n % 7 != 0).then(|| (0..n % 5).map(move |i| (i != 1).then_some(n % 900 + i))));
    let lists = write::column(
        "list",
        ListArray::from_iter_primitive::<Int32Type, _, _>(lists),
    );
    let flat = (0..200_000).map(|n| (n % 3 != 0).then_some(n / 9 % 5000));
    for batch in [lists, write::column("flat", Int64Array::from_iter(flat))] {
        let properties = pages_of(200_000).set_dictionary_enabled(true);
        let (bytes, cache) = (write::file(&batch, properties), Cache::new(1 << 30));
        let (whole, file, rng) = (
            Table::of(&bytes),
            open(&bytes),
            &mut StdRng::seed_from_u64(0),
        );
        for count in (1..12).chain([300]) {
            let mut positions =
                Vec::from_iter((0..count).map(|_| rng.random_range(1..file.rows())));
            positions.extend([positions[0] - 1, file.rows() - 1]);
            positions.sort_unstable();
            take(&file, &positions, cached(&cache).batch_size(3))
                .assert_is(&whole.take(&positions), count);
        }
    }
}
