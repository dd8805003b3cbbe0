//! One memory budget for many readers.

use std::thread;

use bytes::Bytes;
use rowsift::{Counter, ErrorKind, MemoryBudget, ParquetOptions, ParquetReader};

use crate::support::model::Table;
use crate::support::read::{assert_fails, drain, open, options, rows, scanner};
use crate::support::recorder::Recorder;
use crate::support::write::{self, pages_of};

/// Three compressed pages, of 160 KB each once open.
fn large_pages() -> Bytes {
    let properties = pages_of(20_000).set_compression(write::codecs()[1]);
    write::file(&write::ids(60_000), properties)
}

fn within(budget: &MemoryBudget) -> ParquetOptions {
    options(|o| o.memory_budget(budget).batch_size(100))
}

fn begun(file: &Bytes, budget: &MemoryBudget) -> rowsift::Result<ParquetReader> {
    let mut reader = scanner(&open(file), &within(budget));
    reader.next_batch().map(|_| reader)
}

#[test]
fn it_counts_what_its_readers_hold_until_they_end() {
    let (file, budget) = (large_pages(), MemoryBudget::new(1 << 30));
    let mut first = begun(&file, &budget).unwrap();
    let one = budget.used();
    assert!(one >= 160_000);
    assert_eq!(budget.peak() as u64, first.counter(Counter::PeakMemory));
    let second = begun(&file, &budget).unwrap();
    let both = budget.used();
    assert!(both >= one + 160_000);
    drop(second);
    assert_eq!(budget.used(), one);
    drain(&mut first).unwrap();
    assert!(
        budget.used() < 16_000,
        "a reader that has ended holds no page"
    );
    drop(first);
    assert_eq!(budget.used(), 0);
    assert!(budget.peak() >= both);
}

#[test]
fn the_reader_that_would_pass_it_fails_alone() {
    let (file, budget) = (large_pages(), MemoryBudget::new(1 << 20));
    let mut readers = Vec::from_iter((0..7).map_while(|_| begun(&file, &budget).ok()));
    assert!((2..7).contains(&readers.len()), "{}", readers.len());
    let used = budget.used();
    assert_fails(
        begun(&file, &budget),
        ErrorKind::LimitExceeded,
        "memory budget of 1048576",
    );
    assert_eq!(budget.used(), used);
    readers.truncate(1);
    assert_eq!(drain(&mut readers[0]).unwrap().rows.len(), 60_000 - 100);
    begun(&file, &budget).unwrap();
    assert!(budget.peak() <= budget.limit());
}

#[test]
fn batches_and_read_ahead_shrink_to_fit_it() {
    let file = write::file(&write::ids(200_000), pages_of(1000));
    let budget = MemoryBudget::new(200_000);
    let options = options(|o| o.memory_budget(&budget).batch_size(200_000));
    let read = drain(&mut scanner(&Recorder::open(&file).0, &options));
    read.unwrap().assert_is(&Table::of(&file), "");
}

#[test]
fn a_readers_own_limit_still_holds() {
    let budget = MemoryBudget::new(1 << 30);
    let read = rows(&large_pages(), None, within(&budget).memory_limit(50_000));
    assert_fails(read, ErrorKind::LimitExceeded, "memory limit of 50000");
    assert_eq!(budget.used(), 0);
    let read = rows(&large_pages(), None, &within(&MemoryBudget::new(0)));
    assert_fails(read, ErrorKind::InvalidArgument, "memory budget");
}

#[test]
fn a_batch_that_is_kept_takes_none_of_it() {
    let budget = MemoryBudget::new(1 << 30);
    let file = open(&write::paged_people());
    let batch = scanner(&file, within(&budget).dictionaries(true)).next_batch();
    assert_eq!(budget.used(), 0);
    assert_eq!(batch.unwrap().unwrap().rows(), 100);
}

#[test]
fn many_threads_get_their_rows_or_the_limit() {
    let (file, budget) = (large_pages(), MemoryBudget::new(700_000));
    let positions = Vec::from_iter((0..60_000).step_by(97));
    let expected = Table::of(&file).take(&positions);
    let read = || {
        for _ in 0..20 {
            match rows(&file, Some(&positions), &within(&budget)) {
                Ok(read) => read.assert_is(&expected, ""),
                Err(error) => assert_eq!(error.kind(), ErrorKind::LimitExceeded),
            }
        }
    };
    thread::scope(|scope| (0..6).for_each(|_| drop(scope.spawn(read))));
    assert_eq!(budget.used(), 0);
    assert!((160_000..=700_000).contains(&budget.peak()));
}
