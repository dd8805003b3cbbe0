//! Stored bitmaps to ranges and positions, beside CRoaring and the `roaring` crate.
//!
//! Usage: `ranges [convert] [walk] [combine] [scale]`; all of them without arguments. `ROWSIFT_KERNEL` picks
//! a lower kernel, and `ROWSIFT_CORPUS` names a folder whose `real/*.bin` hold bitmaps back to back.

mod combine;
mod convert;
mod scale;
mod shapes;
mod walk;

use std::process::ExitCode;
use std::time::Duration;

/// How long the contenders of one table row are timed.
const BUDGET: Duration = Duration::from_millis(400);

const TABLES: [(&str, fn()); 4] = [
    ("convert", convert::table),
    ("walk", walk::table),
    ("combine", combine::table),
    ("scale", scale::table),
];

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let is_table = |word: &String| TABLES.iter().any(|(name, _)| name == word);
    if !wanted.iter().all(is_table) {
        eprintln!("usage: ranges [convert] [walk] [combine] [scale]");
        return ExitCode::FAILURE;
    }
    println!("{}", rowsift_bench::timing::hardware());
    for (name, table) in TABLES {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!();
            table();
        }
    }
    ExitCode::SUCCESS
}
