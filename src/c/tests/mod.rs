//! A panic behind each export and each Arrow callback stays in the library. It comes back as a
//! status, with the outputs that a failure promises, and what the call owned is still released.

/// Makes each export panic in a new `$call`, checks it and the outputs in brackets, and gives the
/// exports' names.
macro_rules! inject {
    ($call:ident: $($export:ident($($argument:expr),*) [$($output:ident),*];)*) => {
        vec![$({
            #[allow(unused_mut)]
            let (name, mut $call) = (stringify!($export), Call::new());
            let mut error = rowsift_error { message: [0; 512] };
            injection::arm();
            // SAFETY: the arguments are live, and the buffers as large as the call is told.
            let status = unsafe { $export($($argument,)* &mut error) };
            assert_eq!(status, ROWSIFT_INTERNAL, "{name}");
            // SAFETY: the message started out as NULs, and is written with one.
            let message = unsafe { CStr::from_ptr(error.message.as_ptr()) };
            assert_eq!(message, c"rowsift panicked: injected panic", "{name}");
            $(assert_eq!($call.$output, Default::default(), "{name}");)*
            $call.check_after(name, stringify!($($argument)*));
            name
        }),*]
    };
}

mod bitmaps;
mod parquet;

use std::collections::BTreeSet;

use crate::panic::{guard, injection};

/// These return a constant or read an atomic, and have no status to report with.
const CANNOT_PANIC: [&str; 3] = [
    "rowsift_version",
    "rowsift_kernel_name",
    "rowsift_live_bytes",
];

/// Runs a function that has no status, and checks that it met the panic.
fn survives(body: impl FnOnce()) {
    injection::arm();
    body();
    guard(|| Ok(())).expect("the function ran outside a guard");
}

/// The header's functions.
fn exports() -> BTreeSet<&'static str> {
    let lines = include_str!("../../../include/rowsift.h").lines();
    let code = lines.filter(|line| !line.trim_start().starts_with("//"));
    let heads = code.filter_map(|line| line.split_once('('));
    let heads = heads.filter(|(head, _)| !head.starts_with("typedef"));
    let names = heads.filter_map(|(head, _)| head.rsplit([' ', '*']).next());
    names.filter(|name| name.starts_with("rowsift_")).collect()
}

#[test]
fn a_panic_behind_any_export_stays_in_the_library() {
    let covered = [
        CANNOT_PANIC.to_vec(),
        bitmaps::inject_behind_fallible_exports(),
        bitmaps::inject_behind_releases(),
        parquet::inject_behind_fallible_exports(),
        parquet::inject_behind_releases(),
    ];
    assert_eq!(BTreeSet::from_iter(covered.concat()), exports());
}
