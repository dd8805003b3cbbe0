//! Readers that decode on several threads, and files that several threads share.

use std::thread;

use parquet::basic::Compression;
use rowsift::ErrorKind::Corrupt;
use rowsift::ParquetOptions;

use crate::support::model::Table;
use crate::support::parts::Parts;
use crate::support::read::{assert_fails, drain, next, open, options, reader, scanner, selections};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};

#[test]
fn any_number_of_threads_gives_the_rows_in_order_and_reads_on_the_callers() {
    for (case, properties) in write::variants(pages_of(130)) {
        let properties = properties
            .set_compression(Compression::SNAPPY)
            .set_column_dictionary_enabled("name".into(), true)
            .set_max_row_group_row_count(Some(1700));
        let bytes = write::file(&write::people(4000), properties);
        let (whole, (file, recorder)) = (Table::of(&bytes), Recorder::open(&bytes));
        for positions in selections(4000) {
            for threads in [2, 3, 16] {
                let options = options(|o| o.threads(threads).batch_size(300).read_ahead(9000));
                let read = drain(&mut reader(&file, &positions, &options)).unwrap();
                read.assert_is(&whole.take(&positions), format_args!("{threads}, {case}"));
            }
        }
        let caller = thread::current().id();
        assert!(recorder.threads().iter().all(|&thread| thread == caller));
    }
}

#[test]
fn damage_met_ahead_of_the_consumer_is_reported_in_its_turn() {
    let properties = pages_of(100).set_compression(Compression::SNAPPY);
    let mut parts = Parts::of(&write::file(&write::ids(1000), properties));
    parts.chunks[0][5].body.fill(0xff);
    let file = open(&parts.assemble());
    let options = options(|o| o.threads(2).batch_size(100));
    let [mut failing, mut skipping] = [(); 2].map(|()| scanner(&file, &options));
    for first in (0..500).step_by(100) {
        assert_eq!(next(&mut failing).unwrap().numbers(0)[0], first);
        assert_eq!(next(&mut skipping).unwrap().numbers(0)[0], first);
    }
    assert_fails(failing.next_batch(), Corrupt, "id");
    skipping.skip(100).unwrap();
    let rest = drain(&mut skipping).unwrap().numbers(0);
    assert_eq!(rest, Vec::from_iter(600..1000));
}

#[test]
fn many_threads_read_one_file_at_once() {
    let bytes = write::paged_people();
    let (whole, (file, _recorder)) = (Table::of(&bytes), Recorder::open(&bytes));
    thread::scope(|scope| {
        for positions in selections(3000) {
            let (file, whole) = (&file, &whole);
            scope.spawn(move || {
                let read = drain(&mut reader(file, &positions, &ParquetOptions::new()));
                read.unwrap().assert_is(&whole.take(&positions), "shared");
            });
        }
    });
}

#[test]
fn a_reader_moves_between_threads() {
    for threads in [1, 2] {
        let options = options(|o| o.batch_size(500).threads(threads));
        let mut reader = scanner(&open(&write::paged_people()), &options);
        for first in (0..3000).step_by(500) {
            let batch = thread::scope(|scope| scope.spawn(|| next(&mut reader)).join());
            assert_eq!(batch.unwrap().unwrap().numbers(0)[0], first);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn threads_start_only_on_request_and_end_with_their_reader() {
    let running = || std::fs::read_dir("/proc/self/task").unwrap().count();
    crate::support::isolate::isolated(|| {
        let (file, before) = (open(&write::paged_people()), running());
        for threads in [1, 4] {
            let mut reader = scanner(&file, &options(|o| o.threads(threads).batch_size(10)));
            next(&mut reader).unwrap();
            let started = running() - before;
            assert!(started < threads && (started > 0) == (threads > 1));
        }
        // A joined thread leaves the list a moment later. The cap on time ends a wait in vain.
        while running() > before {
            thread::yield_now();
        }
    });
}
