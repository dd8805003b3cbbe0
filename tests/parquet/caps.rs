//! A host that is short of address space or of stack gets rows or an error, and stays up.
#![cfg(target_os = "linux")]

use std::{fs, thread};

use bytes::Bytes;
use rowsift::ErrorKind::LimitExceeded;
use rowsift::{ParquetFile, ParquetOptions, ParquetReader, Result};

use crate::support::isolate::isolated;
use crate::support::parts::{self, Parts, element, id};
use crate::support::read::{assert_fails, options};
use crate::support::recorder::Recorder;
use crate::support::thrift::{Thrift, int32};
use crate::support::write::{self, pages_of};

/// Opens a file and exports all of it, keeping every batch. Returns its rows.
fn read(open: impl FnOnce() -> Result<ParquetFile>, options: &ParquetOptions) -> Result<usize> {
    let file = open()?;
    let mut reader = ParquetReader::open(&file, None, None, options)?;
    let _schemas = (file.schema()?, reader.schema()?);
    let (mut rows, mut arrays) = (0, Vec::new());
    while let Some(batch) = reader.next_batch()? {
        rows += batch.rows();
        arrays.push(batch.into_arrow()?);
    }
    Ok(rows)
}

/// Runs `body` in a copy of this process that can map only `spare` more bytes. Returns its code.
fn capped(spare: u64, body: impl FnOnce() -> i32) -> i32 {
    let status = fs::read_to_string("/proc/self/statm").unwrap();
    let pages: u64 = status.split(' ').next().unwrap().parse().unwrap();
    // SAFETY: no other thread of an isolated test is at work, and the child ends without returning.
    unsafe {
        let mapped = pages * libc::sysconf(libc::_SC_PAGESIZE) as u64;
        let child = libc::fork();
        if child == 0 {
            let mut cap = libc::rlimit {
                rlim_cur: mapped,
                rlim_max: mapped + spare,
            };
            libc::setrlimit(libc::RLIMIT_AS, &raw const cap);
            // What the heap has free would be room too.
            while !std::hint::black_box(libc::malloc(4000)).is_null() {}
            cap.rlim_cur = cap.rlim_max;
            libc::setrlimit(libc::RLIMIT_AS, &raw const cap);
            libc::_exit(body());
        }
        let mut status = 0;
        libc::waitpid(child, &raw mut status, 0);
        assert!(
            libc::WIFEXITED(status),
            "signal {} with {spare} bytes to spare",
            libc::WTERMSIG(status)
        );
        libc::WEXITSTATUS(status)
    }
}

/// Tries ever looser caps, of which the first must be too tight and the last enough.
fn assert_survives_any_cap(file: &Bytes, rows: usize, most: u64, options: &ParquetOptions) {
    let outcomes = Vec::from_iter((1..=25).map(|step| {
        capped((256 << 10) + most * step * step / 625, || {
            match read(
                || ParquetFile::open_source(std::sync::Arc::new(Recorder::new(file))),
                options,
            ) {
                Ok(read) => i32::from(read != rows) * 2,
                Err(error) => 1 + i32::from(error.kind() != LimitExceeded),
            }
        })
    }));
    assert!(
        outcomes[0] == 1 && outcomes[24] == 0 && !outcomes.contains(&2),
        "{outcomes:?}"
    );
}

#[test]
fn ten_thousand_columns_under_any_cap_on_address_space() {
    isolated(|| {
        assert_survives_any_cap(&parts::wide(10_000), 10, 120 << 20, &ParquetOptions::new())
    });
}

#[test]
fn every_codec_under_any_cap_on_address_space() {
    isolated(|| {
        for (number, codec) in write::codecs().into_iter().enumerate() {
            let file = write::file(
                &write::ids(300_000),
                pages_of(100_000).set_compression(codec),
            );
            assert_survives_any_cap(
                &file,
                300_000,
                [30, 200][number % 2] << 20,
                &options(|o| o.threads(1 + number % 2)),
            );
        }
    });
}

#[test]
fn many_pages_under_any_cap_on_address_space() {
    isolated(|| {
        for indexed in [false, true] {
            let file = write::file(
                &write::ids(20_000),
                pages_of(1).set_offset_index_disabled(!indexed),
            );
            assert_survives_any_cap(&file, 20_000, 60 << 20, &ParquetOptions::new());
        }
    });
}

/// Less than a JVM leaves for a native call.
fn on_a_small_stack(file: Bytes, options: ParquetOptions) -> Result<usize> {
    let stack = if cfg!(debug_assertions) {
        96 << 10
    } else {
        64 << 10
    };
    let read = move || read(|| ParquetFile::open_memory(file), &options);
    thread::Builder::new()
        .stack_size(stack)
        .spawn(read)
        .unwrap()
        .join()
        .unwrap()
}

#[test]
fn structs_of_any_depth_allowed_fit_a_small_stack() {
    isolated(|| {
        let nested = |depth: usize| {
            let groups = (0..=depth).map(|level| element("a", level, usize::from(level < depth)));
            parts::with_schema(1, groups.collect(), 1)
        };
        for depth in 0..=127 {
            for options in [ParquetOptions::new(), options(|o| o.field_id(depth as i32))] {
                assert_eq!(on_a_small_stack(nested(depth), options).unwrap(), 10);
            }
        }
        assert_fails(
            ParquetFile::open_memory(nested(128)),
            LimitExceeded,
            "nesting",
        );
    });
}

/// A repeated group is a list and a struct at once.
#[test]
fn lists_of_any_depth_allowed_fit_a_small_stack() {
    isolated(|| {
        for depth in 1..=128 {
            let mut parts = Parts::of(&write::file(&write::ids(10), pages_of(10)));
            let page = &mut parts.chunks[0][0];
            let run_of_ten = |level| [2, 0, 0, 0, 10 << 1, level];
            page.set_body([&run_of_ten(0)[..], &run_of_ten(depth), &page.body].concat());
            let file = parts.with_footer(|footer| {
                let name = Thrift::Binary(b"group".to_vec());
                let group = Thrift::Struct(vec![(3, int32(2)), (4, name), (5, int32(1))]);
                footer.set(&[id::SCHEMA, 1, 3], 2);
                footer
                    .items(&[id::SCHEMA])
                    .splice(1..1, vec![group; usize::from(depth) - 1]);
            });
            assert_eq!(on_a_small_stack(file, ParquetOptions::new()).unwrap(), 10);
        }
    });
}

#[test]
fn every_codec_fits_a_small_stack() {
    isolated(|| {
        for codec in write::codecs() {
            let file = write::file(
                &write::people(20_000),
                pages_of(20_000).set_compression(codec),
            );
            assert_eq!(
                on_a_small_stack(file, ParquetOptions::new()).unwrap(),
                20_000
            );
        }
    });
}
